# Evaluates a call, in a fresh process, and gives its elapsed and user seconds, and in MiB its peak
# memory and what its value holds of R's heap. The times include that of `use` on the value.
measure <- function(call, use = identity) {
  megabytes <- function(field) {
    as.numeric(gsub("\\D", "", grep(field, readLines("/proc/self/status"), value = TRUE))) / 1024
  }
  loadNamespace(as.character(call[[1]][[2]]))
  heap <- function() sum(gc()[, 2])
  heapBefore <- heap()
  before <- megabytes("VmRSS")
  times <- system.time(use(value <- eval(call)), gcFirst = FALSE)
  measures <- c(
    seconds = times[["elapsed"]], user = times[["user.self"]], peak = megabytes("VmHWM") - before,
    result = heap() - heapBefore
  )
  rm(value)
  measures
}

# Prints the time at which each interrupt has ended a read.
readUntilInterrupted <- function(files, signals) {
  loadNamespace("RCUDAProf")
  cat("ready\n")
  for (i in seq_len(signals)) {
    tryCatch(repeat RCUDAProf::readCUDAProfile(files), interrupt = function(signal) {
      cat(sprintf("%.6f\n", Sys.time()))
    })
  }
}

nextLine <- function(reader) {
  while (!length(line <- reader$read_output_lines(1)) && reader$is_alive()) reader$poll_io(100)
  line
}

# Milliseconds for a whole read, and from a signal at a random moment until R has control.
interruptDelays <- function(files, signals = 5) {
  seconds <- system.time(RCUDAProf::readCUDAProfile(files))[["elapsed"]]
  reader <- callr::r_bg(readUntilInterrupted, list(files, signals), supervise = TRUE)
  nextLine(reader)
  delay <- vapply(stats::runif(signals, 0.05, 1) * seconds, function(moment) {
    Sys.sleep(moment)
    sent <- as.numeric(Sys.time())
    reader$interrupt()
    as.numeric(nextLine(reader)) - sent
  }, 0)
  round(1000 * c(read = seconds, median = stats::median(delay), longest = max(delay)))
}
