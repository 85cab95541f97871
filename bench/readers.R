# Times the text readers beside read.csv, fread, vroom and `wc -l`:
#   make bench-readers [ROWS=2000000]
#
# Each timing is one read in a fresh R process, since a grown heap and a warm string cache would
# flatter whichever reader came later. The contenders take turns, so drift hits them alike.
source("bench/inputs.R")
source("bench/measure.R")

rows <- as.numeric(c(commandArgs(trailingOnly = TRUE), 2e6)[[1]])
repeats <- 9
threadCounts <- unique(pmin(c(1, 2, 4, 8, 16), parallel::detectCores()))

# The peers are told where the rows start, which spares them nvprof's row of units.
contenders <- function(input, path) {
  reader <- call("::", quote(RCUDAProf), as.name(input$reader))
  freads <- lapply(threadCounts, function(threads) {
    bquote(data.table::fread(.(path), skip = .(input$skip), header = FALSE, nThread = .(threads)))
  })
  c(
    list(
      "RCUDAProf, threads: 2" = bquote(.(reader)(.(path), threads = 2)),
      "RCUDAProf, threads: 1" = bquote(.(reader)(.(path), threads = 1))
    ),
    setNames(freads, paste("fread, threads:", threadCounts)),
    list(
      "vroom, not lazy" = bquote(vroom::vroom(
        .(path), ",",
        skip = .(input$skip), col_names = FALSE, altrep = FALSE, show_col_types = FALSE
      )),
      "read.csv" = bquote(utils::read.csv(.(path), skip = .(input$skip), header = FALSE)),
      "wc -l" = bquote(base::system2("wc", c("-l", shQuote(.(path))), stdout = TRUE))
    )
  )
}

# vroom and read.csv are so far behind that one turn is enough.
compare <- function(calls) {
  turn <- function(calls) {
    shape <- c(seconds = 0, user = 0, peak = 0, result = 0)
    vapply(calls, function(call) callr::r(measure, list(call)), shape)
  }
  isSlow <- grepl("^(vroom|read.csv)", names(calls))
  medians <- apply(replicate(repeats, turn(calls[!isSlow])), 1:2, median)
  medians <- cbind(medians, turn(calls[isSlow]))[, names(calls)]
  bestFread <- min(medians["seconds", startsWith(names(calls), "fread")])
  data.frame(
    seconds = round(medians["seconds", ], 3),
    "speed / fread" = round(bestFread / medians["seconds", ], 2),
    "peak MB" = round(medians["peak", ]),
    "result MB" = round(medians["result", ]),
    check.names = FALSE
  )
}

set.seed(1)
for (name in names(textInputs)) {
  input <- textInputs[[name]]
  count <- rows * input$share
  path <- tempfile(fileext = ".csv")
  total <- suppressWarnings(input$write(path, count)) # some phases use no temporary file
  calls <- contenders(input, path)
  table <- eval(calls[[1]])
  stopifnot(nrow(table) == count, all.equal(sum(table[[input$time]]), total))
  cat(sprintf("\n%s: %.0f rows, %.0f MB\n", name, count, file.size(path) / 2^20))
  print(compare(calls))
  unlink(path)
}
