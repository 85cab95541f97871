# Times each reader beside its fastest peer, reads of a selection beside whole ones, and readers and
# answers on ten times the input:
#   make bench [ROWS=2000000]
# At the usual size, it writes its tables into docs/speed.md.
# It needs 6 GB of disk and 8 GB of memory.
source("bench/inputs.R")
options(contenders = "2 threads|^only|simdjson|RSQLite")
source("bench/traces.R")

page <- "docs/speed.md"

asTable <- function(rows) {
  rows <- do.call(rbind, rows)
  cells <- rbind(colnames(rows), "---", rows)
  paste("|", apply(cells, 1, paste, collapse = " | "), "|")
}

inSeconds <- function(seconds) sprintf("%.2f s", seconds)

speedRow <- function(input, size, ours, peer, theirs, target) {
  c(
    input = sprintf("%s, %.0f MiB", input, size), RCUDAProf = inSeconds(ours), peer = peer,
    "its time" = inSeconds(theirs), "speed / peer" = sprintf("%.2f", theirs / ours), target = target
  )
}

# `small` and `large` are seconds and peak memory.
growthRow <- function(job, small, large) {
  ratios <- sprintf("%.1f", large / small)
  c(
    job = job, small = inSeconds(small[[1]]), "ten times that" = inSeconds(large[[1]]),
    "time grows by" = ratios[[1]], "memory grows by" = ratios[[2]]
  )
}

# ---- Traces and databases, which traces.R has timed at both sizes ----

oursOf <- function(report) report$medians[, "RCUDAProf, 2 threads"]

traceRow <- function(input, report, peer, target, ours = "RCUDAProf, 2 threads", name = peer) {
  seconds <- report$medians["seconds", ]
  speedRow(input, report$size, seconds[[ours]], name, seconds[[peer]], target)
}

traces <- reported[["Synthetic PyTorch trace"]]
exports <- reported[["Nsight Systems export"]]
speeds <- list(
  traceRow("PyTorch trace", traces[[2]], "simdjson", "1.25"),
  traceRow("the same trace", traces[[2]], "simdjson, once loaded", ""),
  traceRow(
    "the same trace gzipped", traces[[2]], "RCUDAProf, 2 threads", "0.83",
    ours = "2 threads, gzipped", name = "our read of the plain file"
  ),
  traceRow("Nsight Systems export", exports[[2]], "RSQLite", "5")
)
growths <- list(
  growthRow("reading: PyTorch trace", oursOf(traces[[1]]), oursOf(traces[[2]])),
  growthRow("reading: Nsight Systems export", oursOf(exports[[1]]), oursOf(exports[[2]]))
)

selectionRow <- function(input, report, selection) {
  own <- report$medians[, selection]
  shares <- sprintf("%.2f", own / oursOf(report))
  c(
    input = input, read = selection, time = inSeconds(own[[1]]),
    "of a whole read's time" = shares[[1]], "of its memory" = shares[[2]]
  )
}

asked <- grep("^only", colnames(traces[[2]]$medians), value = TRUE)
selections <- c(
  lapply(asked, selectionRow, input = "PyTorch trace", report = traces[[2]]),
  lapply(asked, selectionRow, input = "Nsight Systems export", report = exports[[2]])
)

# ---- Text ----

useColumns <- function(table) {
  lapply(table, function(column) {
    sum(if (is.character(column)) nzchar(column) else unclass(column), na.rm = TRUE)
  })
}

targets <- c("old log" = "2", "nvprof trace" = "3", "nsys stats trace" = "3", "nvcc -time" = "2.5")
threadCounts <- unique(pmin(c(2, 4, 8, 16), parallel::detectCores()))

for (name in names(textInputs)) {
  input <- textInputs[[name]]
  path <- tempfile(fileext = ".csv")
  total <- suppressWarnings(input$write(path, 2e6 * share * input$share))
  read <- bquote(.(call("::", quote(RCUDAProf), as.name(input$reader)))(.(path), threads = 2))
  stopifnot(all.equal(sum(eval(read)[[input$time]]), total))
  freads <- lapply(threadCounts, function(threads) {
    bquote(data.table::fread(.(path), skip = .(input$skip), header = FALSE, nThread = .(threads)))
  })
  isUsed <- name == "old log"
  seconds <- timeAll(lapply(c(read, freads), inR, if (isUsed) useColumns else identity), 5)[1, ]
  speeds[[name]] <- speedRow(
    paste0(name, if (isUsed) " with every column then used"), file.size(path) / 2^20, seconds[[1]],
    "`fread` at its best", min(seconds[-1]), targets[[name]]
  )
  small <- timeAll(list(inR(read)), 3)[, 1]
  repeatRows(input, path, 10)
  growths[[name]] <- growthRow(paste("reading:", name), small, timeAll(list(inR(read)), 3)[, 1])
  unlink(path)
}

# ---- Answers, about the PyTorch traces ----

timeAnswers <- function(path) {
  library(RCUDAProf)
  loadNamespace("cli")
  profile <- readCUDAProfile(path)
  answers <- c(
    "summary", "gpuBreakdown", "gpuGaps", "gpuSteps", "gpuEfficiency", "gpuMemory", "criticalPath",
    "diagnoseProfile"
  )
  vapply(answers, function(answer) {
    before <- sum(gc(reset = TRUE)[, 2])
    seconds <- system.time(match.fun(answer)(profile), gcFirst = FALSE)[["elapsed"]]
    heap <- gc()
    c(seconds, sum(heap[, ncol(heap)]) - before)
  }, numeric(2))
}

answerTimes <- function(path) apply(replicate(3, callr::r(timeAnswers, list(path))), 1:2, median)
large <- answerTimes(trace)
invisible(writeTrainingTrace(trace, 50 * share))
small <- answerTimes(trace)
for (answer in colnames(small)) {
  growths[[answer]] <- growthRow(sprintf("`%s()`", answer), small[, answer], large[, answer])
}

# ---- A trace of 5 GB ----

read <- bquote(RCUDAProf::readCUDAProfile(.(trace), threads = 2))
timings <- lapply(c(500, 5000) * share, function(megabytes) {
  writeTrainingTrace(trace, megabytes)
  apply(replicate(3, callr::r(measure, list(read))), 1, median)
})
usual <- timings[[1]]
huge <- timings[[2]]
shown <- c("seconds", "peak")
growths$huge <- growthRow("reading: PyTorch trace, from 0.5 to 5 GB", usual[shown], huge[shown])
delays <- interruptDelays(trace, signals = 10) / 1000
aboutHuge <- c(
  sprintf(
    "From 0.5 to 5 GB, the user time grows by %.1f, and the read peaks at %.0f MiB.",
    huge[["user"]] / usual[["user"]], huge[["peak"]]
  ),
  sprintf(
    "Ten interrupts ended it after a median of %.2f s, and at most %.2f s.",
    delays[["median"]], delays[["longest"]]
  )
)

# ---- The page ----

tables <- c(asTable(speeds), "", asTable(selections), "", asTable(growths), "", aboutHuge)
writeLines(c("", tables))
if (share == 1) {
  lines <- readLines(page)
  bounds <- match(c("<!-- make bench writes from here -->", "<!-- to here -->"), lines)
  writeLines(c(head(lines, bounds[[1]]), "", tables, "", tail(lines, 1 - bounds[[2]])), page)
}
