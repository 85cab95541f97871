# What is said of a profile that lacks time stamps.

# max() reads a compact column in blocks, where is.na() would expand it element by element.
hasTimeStamps <- function(x) is.numeric(x$start) && max(x$start, -Inf, na.rm = TRUE) > -Inf

# Refuses a profile whose GPU work has no time stamps, and warns if only some of it has none.
checkTimed <- function(x, activities, timeline) {
  devices <- timeline$devices
  untimed <- is.na(devices$span)
  if (!any(untimed)) {
    return(checkAllPlaced(x, activities, timeline))
  }
  remedy <- traceRecipe(x, devices$recording[untimed])
  if (all(untimed)) {
    stopProf("untimed", paste("This profile does not say when its GPU work ran.", remedy))
  }
  warnProf("untimed", sprintf(
    "No time stamps on the GPU work of %s, so its idle time is unknown. %s",
    listSome(unique(devices$recording[untimed])), remedy
  ))
}

# Work without a start cannot be laid on its device's timeline, and would pass for idle time.
checkAllPlaced <- function(x, activities, timeline) {
  rows <- if (anyNA(x$start)) which(is.na(x$start))
  unplaced <- sumOf(x$gputime[rows[timeline$lane[activities$id[rows]] > 0]])
  if (unplaced > 0) {
    warnProf("untimed", sprintf(
      "%s of GPU work has no time stamps and is left out, so idle time may be overstated.",
      formatTime(unplaced)
    ))
  }
}

# How to record time stamps, and the host's calls with them, with the tool that made these runs.
traceRecipe <- function(x, recordings = runTable(x)$recording) {
  runs <- runTable(x)
  problems <- attr(x, "problems")
  causes <- problems$cause[problems$run %in% runs$run[runs$recording %in% recordings[1]]]
  otherDevice <- grep("^It has events of another accelerator", causes, value = TRUE)
  if (length(otherDevice)) {
    return(sub("It", "The trace", otherDevice[[1]], fixed = TRUE))
  }
  tool <- sub("-(sqlite|stats|window)$", "", runs$format[match(recordings[1], runs$recording)])
  sprintf("Record with %s.", switch(tool,
    nvprof = "`nvprof -o trace.nvvp`, which keeps every event",
    `cuda-profiler` = "`profileCommand()`; the old profiler needs the option `gpustarttimestamp`",
    nsys = "`nsys profile`, and read the file that `nsys export --type sqlite` makes",
    ncu = "`nsys profile` or `profileCommand()`; Nsight Compute has no timeline",
    `torch-table` = "`export_chrome_trace()` of `torch.profiler`",
    rocprof = "`rocprofv3 --runtime-trace --output-format json`",
    xla = "`jax.profiler.trace()` or TensorFlow's profiler, with the host's tracer on",
    kineto = "both CPU and CUDA among the activities of `torch.profiler`",
    "`profileCUDA()` or `profileCommand()` and their default `config`"
  ))
}

# How to get the host's calls. Those of a subset were recorded if it lost any or still has some.
callsRecipe <- function(x) {
  extent <- extentOf(runTable(x))
  if ("lacks calls" %in% extent) {
    "Keep the kinds \"api\" and \"overhead\" in the subset, or ask about the whole profile."
  } else if (!all(is.na(extent)) && any(isKind(x$kind, "api"))) {
    "They may lie outside the subset, so ask about the whole profile."
  } else {
    traceRecipe(x)
  }
}

# subsetNote() speaks of the runs that lost their calls to a subset.
missingCallsNote <- function(x, activities) {
  table <- activities$table
  runs <- runTable(x)
  lacking <- setdiff(table$run[isOnGpu(table$kind)], table$run[table$kind %in% "api"])
  lacking <- setdiff(lacking, runs$run[extentOf(runs) %in% "lacks calls"])
  if (length(lacking)) {
    paste(
      "The causes of idle time need the host's CUDA calls, which were not recorded.",
      traceRecipe(x, runs$recording[runs$run %in% lacking])
    )
  }
}

untimedNotice <- function(x) {
  runs <- runTable(x)
  hasRows <- function(rows) tabulate(x$run[rows], nrow(runs)) > 0
  onGpu <- isOnGpu(x$kind)
  counted <- onGpu | !any(onGpu)
  isUntimed <- hasRows(counted) & !hasRows(counted & !is.na(x$start))
  if (!any(isUntimed)) {
    return(NULL)
  }
  isWhole <- all(isUntimed) || all(is.na(x$start))
  lacks <- if (isWhole) "This profile has" else "The timeline leaves out work that has"
  where <- if (!isWhole) paste0(", in ", listSome(runs$run[isUntimed]))
  paste0(lacks, " no time stamps", where, ". ", traceRecipe(x, runs$recording[isUntimed]))
}
