# Times how long a read goes on after Ctrl-C, for each kind of input:  make bench-interrupt
#
# A second process reads the same input again and again, and gets the signal at random moments.
source("bench/inputs.R")
source("bench/measure.R")
source("bench/trace-inputs.R")
source("bench/training-trace.R")

rows <- as.numeric(c(commandArgs(trailingOnly = TRUE), 1e6)[[1]])

paths <- file.path(tempdir(), c("small.csv", "large.csv", "trace.json", "export.sqlite"))
writers <- list(writeOldLog, writeOldLog, writeTrainingTrace, writeNsightDatabase)
sizes <- c(100, rows, rows / 1e4, rows / 2)
for (i in seq_along(paths)) writers[[i]](paths[[i]], sizes[[i]])
packed <- paste0(paths[[2]], ".gz")
system2("gzip", c("-1", "-c", shQuote(paths[[2]])), stdout = packed)

inputs <- list(
  plain = paths[[2]], gzip = packed, JSON = paths[[3]], SQLite = paths[[4]],
  "5,000 files" = rep(paths[[1]], 5000), "small file, then gzip" = c(paths[[1]], packed)
)
cat("Milliseconds for a whole read, and from the signal until R has control:\n")
print(t(vapply(inputs, interruptDelays, numeric(3))))
