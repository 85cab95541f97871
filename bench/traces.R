# Times the readers of PyTorch traces and Nsight Systems databases beside simdjson and RSQLite:
#   make bench-traces [ROWS=2000000]
# TRACES may name a folder of real PyTorch traces, which are then timed too.
#
# Each timing is one read in a fresh process, and the contenders take turns. The peers only load
# the data: they build no table of events and resolve no names.
source("bench/measure.R")
source("bench/trace-inputs.R")
source("bench/training-trace.R")

repeats <- 7
share <- as.numeric(c(commandArgs(trailingOnly = TRUE), 2e6)[[1]]) / 2e6 # of the usual sizes
wanted <- getOption("contenders", ".") # a pattern for their names
reported <- list()

inR <- function(call, use = identity) {
  force(call)
  force(use)
  function() callr::r(measure, list(call, use))[c("seconds", "peak")]
}

# For a contender so slow that one run is enough.
once <- function(run) {
  delayedAssign("timing", run())
  function() timing
}

# The medians of each contender, which take turns.
timeAll <- function(contenders, repeats) {
  shape <- c(seconds = 0, peak = 0)
  apply(replicate(repeats, vapply(contenders, function(run) run(), shape)), 1:2, median)
}

simdjson <- tempfile()
flags <- c("-O2", "-march=native", "-std=c++17", "bench/simdjson.cpp", "-lsimdjson", "-o", simdjson)
invisible(processx::run("c++", flags))

inSimdjson <- function(path, withLoading) {
  function() {
    seconds <- scan(text = processx::run(simdjson, path)$stdout, quiet = TRUE)
    c(seconds = seconds[[if (withLoading) 1 else 2]], peak = NA)
  }
}

fetchTables <- function(path) {
  bquote(RSQLite::dbDisconnect({
    database <- RSQLite::dbConnect(RSQLite::SQLite(), .(path))
    tables <- lapply(RSQLite::dbListTables(database), RSQLite::dbReadTable, conn = database)
    database
  }))
}

report <- function(title, path, gputime, peers) {
  profile <- RCUDAProf::readCUDAProfile(path)
  stopifnot(is.null(gputime) || isTRUE(all.equal(sum(profile$gputime, na.rm = TRUE), gputime)))
  read <- function(...) inR(as.call(c(quote(RCUDAProf::readCUDAProfile), path, list(...))))
  contenders <- c(
    "RCUDAProf, 2 threads" = read(threads = 2),
    "RCUDAProf, 1 thread" = read(threads = 1),
    "only kernels" = read(kinds = "kernel"),
    "only kernels and ranges" = read(kinds = c("kernel", "range")),
    "only a hundredth of the time" = read(window = max(profile$start, na.rm = TRUE) * c(0.5, 0.51)),
    peers
  )
  contenders <- contenders[grepl(wanted, names(contenders))]
  medians <- timeAll(contenders, repeats)
  size <- file.size(path) / 2^20
  cat(sprintf("\n%s: %.0f MiB, %d rows\n", title, size, nrow(profile)))
  print(round(digits = 2, cbind(
    seconds = medians["seconds", ],
    "time / ours" = medians["seconds", ] / medians[["seconds", 1]],
    "peak MiB" = medians["peak", ],
    "peak / file" = medians["peak", ] / size
  )))
  reported[[title]] <<- c(reported[[title]], list(list(medians = medians, size = size)))
}

reportTrace <- function(title, path, gputime = NULL) {
  packed <- tempfile(fileext = ".json.gz")
  on.exit(unlink(packed))
  system2("gzip", c("-c", shQuote(path)), stdout = packed)
  report(title, path, gputime, list(
    "2 threads, gzipped" = inR(bquote(RCUDAProf::readCUDAProfile(.(packed), threads = 2))),
    "simdjson" = inSimdjson(path, withLoading = TRUE),
    "simdjson, once loaded" = inSimdjson(path, withLoading = FALSE)
  ))
}

set.seed(1)
trace <- tempfile(fileext = ".json")
for (megabytes in c(50, 500) * share) {
  gputime <- writeTrainingTrace(trace, megabytes)
  reportTrace("Synthetic PyTorch trace", trace, gputime)
}
for (real in list.files(Sys.getenv("TRACES"), "[.]json$", full.names = TRUE)) {
  reportTrace(basename(real), real)
}

for (events in c(1e6, 1e7) * share) {
  export <- tempfile(fileext = ".sqlite")
  gputime <- writeNsightDatabase(export, events)
  report("Nsight Systems export", export, gputime, list(RSQLite = once(inR(fetchTables(export)))))
  unlink(export)
}
