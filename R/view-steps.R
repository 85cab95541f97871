# What the printout of gpuSteps() says.

stepsView <- function(x, n) {
  overview <- currentOverview(x)
  if (is.null(overview)) {
    return(editedSummaryView(x, "From a list of steps", n, c("step", "duration", "busy", "phase")))
  }
  rows <- overview$rows
  rows$gpu <- stepDevices(rows, overview$lane)
  apart <- rows[rows$phase != "steady", ]
  list(
    titleBlock(stepsVerdict(rows)),
    textBlock(if (overview$outside > 0) {
      sprintf("%s of GPU work lies in no step.", formatTime(overview$outside))
    }),
    cautionBlock(c(statusCautions(overview$runs), cutStepsCaution(rows, overview$runs))),
    if (varies(rows$gpu)) steadyStepsBlock(rows, n) else stepsBlock(rows, n),
    if (nrow(apart) > 0) stepsApartBlock(apart, n, varies(rows$gpu))
  )
}

# Only a step between two others is sure to be whole, and shows whether those are.
cutStepsCaution <- function(rows, runs) {
  isUnsure <- extentOf(runs) %in% c("trimmed", "lacks calls") &
    runs$run %in% rows$run[tabulate(rows$gpu)[rows$gpu] < 3]
  if (any(isUnsure)) runsCaution(runs, isUnsure, "may have had its steps cut by a subset")
}

# What to call the device of each row, as a factor. Recordings of different steps of one loop, as
# from profileCUDA(steps = ), share their devices.
stepDevices <- function(rows, lane) {
  device <- groupRows(rows[c("host", "rank", "device")])$id
  if (all(occurrences(list(device, rows$step)) == 1)) lane <- device
  first <- which(!duplicated(lane))
  newFactor(match(lane, lane[first]), make.unique(deviceLabels(rows[first, ]), " #"))
}

stepsVerdict <- function(rows) {
  steady <- rows[rows$phase == "steady", ]
  gpusOfSteps <- tabulate(groupRows(rows[c("recording", "step")])$id)
  count <- length(gpusOfSteps)
  busy <- if (!anyNA(steady$idle)) ratioOf(sum(steady$busy), sum(steady$duration))
  gpus <- max(gpusOfSteps)
  recordings <- length(unique(rows$recording))
  devices <- paste(collapse = "", c(
    if (gpus > 1) paste(" on", countOf(gpus, "GPU")),
    if (recordings > 1) paste(" in", countOf(recordings, "recording"))
  ))
  subject <- if (count == 1) "it" else if (nrow(steady) < nrow(rows)) "a steady one" else "each"
  paste0(
    countOf(count, "step"), devices, ": ", subject, " takes ", if (subject == "each") "about ",
    formatTime(stats::median(steady$duration)),
    if (isTRUE(busy >= 0)) paste(", with the GPU busy for", formatShare(min(busy, 1)))
  )
}

stepTimeColumns <- function(rows) {
  time <- function(header, name, priority) {
    if (any(rows[[name]] > 0)) numberColumn(header, rows[[name]], formatTime, priority)
  }
  busy <- replace(pmin(100 * ratioOf(rows$busy, rows$duration), 100), is.na(rows$idle), NA)
  list(
    numberColumn("Duration", rows$duration, formatTime),
    numberColumn("Busy", busy, formatPercent), barColumn(busy),
    time("Compute", "compute", 4), time("Copy", "copy", 2), time("Comms", "communication", 3),
    numberColumn("Launches", rows$numCalls, formatCount, priority = 1)
  )
}

stepsBlock <- function(steps, n) {
  rows <- firstRows(steps, n)
  phase <- if (any(rows$phase != "steady")) dataColumn(rows, "phase", "Phase", priority = 5)
  tableBlock(
    c(list(numberColumn("Step", rows$step, formatNumber)), stepTimeColumns(rows), list(phase)),
    footer = moreRows(nrow(steps) - nrow(rows))
  )
}

steadyStepsBlock <- function(steps, n) {
  steady <- steps[steps$phase == "steady", ]
  measures <- c("duration", "busy", "idle", "compute", "copy", "communication", "numCalls")
  gpu <- droplevels(steady$gpu)
  medians <- stats::aggregate(steady[measures], list(gpu = gpu), stats::median)
  rows <- firstRows(medians, n)
  shown <- seq_len(nrow(rows))
  keys <- list(
    labelColumn("GPU", levels(gpu)[shown]), numberColumn("Steps", tabulate(gpu)[shown], formatCount)
  )
  tableBlock(
    c(keys, stepTimeColumns(rows)), "Medians of the steady steps",
    moreRows(nrow(medians) - nrow(rows))
  )
}

stepsApartBlock <- function(apart, n, withDevices) {
  rows <- apart[sort(largest(apart$duration, min(n, nrow(apart)))), ]
  tableBlock(
    title = "Set apart", footer = moreRows(nrow(apart) - nrow(rows)),
    details = as.list(rows$differs),
    list(
      if (withDevices) labelColumn("GPU", as.character(rows$gpu)),
      numberColumn("Step", rows$step, formatNumber), labelColumn("Phase", as.character(rows$phase)),
      numberColumn("Duration", rows$duration, formatTime)
    )
  )
}
