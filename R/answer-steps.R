#' Time by step
#'
#' Divides each GPU's work into the steps of a loop, sets warm-up and outliers apart, and says what
#' differs in those.
#'
#' Work belongs to the step that launched it; see [attribution] for how steps are found. A step's
#' `duration` runs from the end of the work before it to the end of its own, so it includes the wait
#' for its input. One that follows no other, such as the first, begins when the host began it.
#'
#' With three steps or more on a device, one is slow if it exceeds their median `duration` by a
#' tenth and by four median absolute deviations. Slow steps at the start are `warm-up`. Any other,
#' and one that keeps the GPU busy for under half the usual time, is an `outlier`. In a subset,
#' such as a window of time, a first or last step with fewer launches than those between is
#' `incomplete`, and takes no part in this.
#'
#' A profile without steps raises an error of class `rcudaprof_error_unrecorded`, and one without
#' time stamps is treated as in [gpuBreakdown()].
#'
#' @inherit gpuBreakdown params
#' @return A data frame of class `GPUSteps` with a row for each step and device, by device and then
#'   by step. Times are in microseconds.
#'
#'   | column | meaning |
#'   | --- | --- |
#'   | `recording`, `host`, `device`, `rank`, `run` | as in [gpuBreakdown()] |
#'   | `step` | its number |
#'   | `start` | of its first work, on the clock of the recording |
#'   | `duration` | how long it took; see above |
#'   | `span`, `busy`, `idle`, `compute`, `copy`, `communication` | as in [gpuBreakdown()] |
#'   | `overlap`, `copyOverlap` | likewise |
#'   | `numCalls` | its kernels, copies and memsets |
#'   | `phase` | a factor: `warm-up`, `steady`, `outlier` or `incomplete` |
#'   | `differs` | unless it is steady: what took more or less time than in a steady step |
#' @seealso `summary(x, by = "step")` for totals, [cudaStep()] to mark steps in R.
#' @examples
#' file <- system.file("extdata", "synthetic-capture.csv", package = "RCUDAProf")
#' profile <- readCUDAProfile(file)
#' steps <- gpuSteps(profile)
#' steps
#'
#' # Only the steady steps.
#' summary(profile[profile$step %in% steps$step[steps$phase == "steady"], ])
#' @export
gpuSteps <- function(x) {
  checkProfile(x)
  x <- standardTable(x)
  activities <- findActivities(x)
  timeline <- deviceTimeline(x, activities)
  checkTimed(x, activities, timeline)
  steps <- timeSteps(x, activities, timeline)
  if (nrow(steps$table) == 0) stopWithoutSteps(x)
  runs <- runTable(x)
  rows <- withoutFalseIdle(steps$table, runs)
  rows$differs <- stepDifferences(x, activities, steps)
  rows$differs[rows$phase == "incomplete"] <- "the subset may lack some of its work"
  rows$lane <- NULL
  outside <- sumOf(x$gputime[is.na(steps$id)])
  newSummary(rows, "GPUSteps", list(runs = runs, lane = steps$table$lane, outside = outside))
}

stopWithoutSteps <- function(x) {
  stopIfUnread(x, "step")
  stopProf("unrecorded", paste(
    "This profile has no steps: nothing marks them, and its work does not repeat in a way that",
    "shows them. Call cudaStep() after each step in R, call `step()` of torch.profiler with a",
    "`schedule`, or put an NVTX range named \"step\" around each. Record the host's calls too.",
    "If RCUDAProf 0.2.0 read the file, read it again."
  ))
}

stepPhases <- c("warm-up", "steady", "outlier", "incomplete")

# Returns `table`, which has a row for each step and `lane` of the timeline, and `id`, the row of
# that table for each row of `x` that is GPU work in a step.
timeSteps <- function(x, activities, timeline) {
  lane <- timeline$lane[activities$id]
  step <- numericColumn(x, "step") %||% NA_real_
  start <- x$start + timeline$offset[activities$id]
  isWork <- lane > 0 & !is.na(start + x$gputime)
  work <- which(isWork & !is.na(step))
  columns <- list(lane = lane[work], step = step[work])
  groups <- groupRows(columns)
  keys <- groupKeys(columns, groups)
  sorted <- order(keys$lane, keys$step)
  keys <- sliceFrame(keys, sorted)
  id <- order(sorted)[groups$id]

  role <- match(activities$table$role, workRoles())[activities$id[work]]
  alike <- groupRows(list(id, role))
  usage <- sweepLanes(list(
    activity = alike$id, start = start[work], duration = as.double(x$gputime[work]),
    lane = id[alike$first], offset = NULL, role = role[alike$first],
    laneCount = nrow(keys), withGaps = FALSE
  ))$usage
  outside <- which(isWork & is.na(step))
  others <- list(lane = lane[outside], start = start[outside])
  others$end <- others$start + x$gputime[outside]

  devices <- timeline$devices[c("recording", "host", "device", "rank", "run")]
  began <- hostStarts(x, devices$run[keys$lane], keys$step)
  table <- newFrame(c(
    sliceColumns(devices, keys$lane), keys, usage["start"],
    list(duration = stepDurations(keys, usage, began, others)),
    usage[setdiff(names(usage), c("start", "gaps"))],
    list(numCalls = sumsAt(id, x$calls[work], nrow(keys)))
  ))
  isWhole <- !isIncompleteStep(table, runTable(x))
  phases <- lapply(split(table[isWhole, c("duration", "busy")], table$lane[isWhole]), phasesOf)
  phase <- replace(rep("incomplete", nrow(table)), isWhole, unlist(phases))
  table$phase <- factor(phase, stepPhases)
  list(table = table, id = replace(rep(NA_integer_, nrow(x)), work, id))
}

# The first start of any row in each `step` of a `run`, on the clock of its recording.
hostStarts <- function(x, run, step) {
  columns <- list(run = as.integer(x$run), step = optionalColumn(x, "step"))
  groups <- groupRows(columns)
  first <- groupTimings(groups, x$start, rep(1, nrow(x)))$min
  run <- as.integer(run)
  first[matchKeys(list(run, step), groupKeys(columns, groups))] + runOffsets(runTable(x))[run]
}

# Work of no step, such as a validation, lengthens none. `others` has its `lane`, `start` and `end`.
stepDurations <- function(steps, usage, began, others) {
  laneCount <- max(steps$lane, others$lane, 0)
  durations <- Map(
    splitAt(seq_along(steps$lane), steps$lane, laneCount),
    splitAt(seq_along(others$lane), others$lane, laneCount),
    f = function(own, other) {
      start <- usage$start[own]
      end <- start + usage$span[own]
      other <- other[order(others$start[other])]
      before <- c(-Inf, cummax(others$end[other]))[findInterval(start, others$start[other]) + 1]
      previous <- pmax(c(-Inf, utils::head(cummax(end), -1)), pmin(before, start))
      stride <- diff(steps$step[own])
      follows <- c(FALSE, stride == min(stride, Inf))
      from <- ifelse(follows, previous, pmax(previous, pmin(began[own], start, na.rm = TRUE)))
      end - ifelse(from < end, from, start)
    }
  )
  as.double(unlist(durations, use.names = FALSE))
}

# A window of time cuts a device's first and last step, which then have the fewest launches.
isIncompleteStep <- function(steps, runs) {
  isIncomplete <- lapply(split(steps$numCalls, steps$lane), function(calls) {
    calls < if (length(calls) > 2) min(calls[-c(1, length(calls))]) else max(calls)
  })
  unlist(isIncomplete, use.names = FALSE) & !is.na(extentOf(runs))[as.integer(steps$run)]
}

# For the steps of one device.
phasesOf <- function(steps) {
  phase <- rep("steady", nrow(steps))
  if (nrow(steps) >= 3) {
    usual <- stats::median(steps$duration)
    isSlow <- steps$duration - usual > max(usual / 10, 4 * stats::mad(steps$duration, constant = 1))
    phase[isSlow | steps$busy < stats::median(steps$busy) / 2] <- "outlier"
    phase[cumsum(!isSlow) == 0] <- "warm-up"
  }
  phase
}
