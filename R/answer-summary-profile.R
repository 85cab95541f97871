#' Summarise a profile
#'
#' Totals a profile by method, or by any other columns, keeping GPU work and API calls apart.
#'
#' Where the profile has time stamps, the printout starts with how busy the GPU was; see
#' [gpuBreakdown()]. Then come the device and the totals. With several runs it gives the mean and
#' standard deviation of their GPU times; a run that is not `ok` or has no GPU time is named and
#' left out of those. With `by = "run"` it lists each run's total, and warns if the runs that it
#' averages had different commands.
#'
#' By a column of a model, such as `op`, `module`, `category`, `pass` or `step`, there is one row
#' for each group that has GPU work; see [attribution]. Its `kind` is the one with most of its time,
#' and its `cputime` is that of its CUDA calls. Add `"kind"` to `by` to keep the kinds apart.
#'
#' Times are sums, so kernels that ran at once add up to more than the time that passed.
#'
#' @section Stacks and functions:
#' `by = "stack"` and `by = "function"` need the R stacks of [profileCUDA()] or the Python stacks of
#' a PyTorch trace, and add two columns of GPU time. `self` is that of the work which a function or
#' stack launched itself, and so equals `gputime`. `total` adds that of all it called, once however
#' often it recurs. Totals overlap, and only `self` adds up. Work without a stack has the key `NA`.
#' Kinds are joined as for the columns of a model, so a function has one row.
#'
#' An R function is named as it was called, as in [summaryRprof()]. A Python function also has the
#' place of its definition, and the instances of an `nn.Module` count as one. A stack prints from
#' its innermost frame outwards; `cat()` shows it whole.
#'
#' @param object A `CUDAProfileInfo` table.
#' @param by The names of the columns to group by: any of `object` or of its `profileRuns()`.
#'   `"name"` groups by [kernelName()], which joins overloads and the spellings of different tools.
#'   `"code"` gives the line profile of a capture, and groups by `location` too.
#'   `"function"` groups by the functions on the `stack`.
#' @param ... Must be empty.
#' @return A data frame of class `CUDAProfileSummaryInfo` with a row for each `kind` and group. GPU
#'   work comes first, then API calls, then the other kinds, each with the largest time first. Times
#'   are in microseconds. A sum is over the known values, and is `NA` if none is known.
#'
#'   | column | meaning |
#'   | --- | --- |
#'   | `kind`, and those in `by` | the group |
#'   | `name` | with `method`: its [kernelName()] for a kernel, else the method itself |
#'   | `file`, `line` | with `code`: the parts of `location`, or `NA` without source references |
#'   | `numCalls` | the number of calls |
#'   | `gputime`, `cputime` | total time on the GPU and on the host |
#'   | `percent` | 0 to 100, of all GPU time or of all API time; `NA` for other kinds |
#'   | `mean`, `min`, `max` | time per call: on the GPU for GPU work, else on the host |
#'   | `bytes`, `gctime`, counters | sums, where the file had them; never of a column of your own |
#'   | `self`, `total` | with `stack` or `function`: GPU time without and with what was called |
#' @seealso [printing] for the printout and for knitting.
#' @examples
#' file <- system.file("extdata", "synthetic-nvprof-trace.csv", package = "RCUDAProf")
#' profile <- readCUDAProfile(file)
#' summary(profile)
#' summary(profile, by = "stream")
#'
#' # It is a data frame.
#' kernels <- subset(summary(profile), kind == "kernel")
#' kernels$gputime / kernels$numCalls
#' @aliases CUDAProfileSummaryInfo
#' @export
summary.CUDAProfileInfo <- function(object, by = "method", ...) {
  checkNoDots(..., .hint = severalColumnsHint)
  object <- standardTable(object)
  if (needsStacks(object, by) && is.null(object[["stack"]])) stopWithoutStacks(object)
  derived <- list(
    name = function() methodNames(object$method, object$kind),
    `function` = function() innermostFunctions(object$stack)
  )
  if (is.character(by) && "code" %in% by) by <- union(by, intersect("location", names(object)))
  reserved <- c(profileStatistics, if (needsStacks(object, by)) c("self", "total"))
  columns <- groupingColumns(object, by, reserved, derived, canBeEmpty = TRUE)
  columns <- c(list(kind = object$kind), columns[names(columns) != "kind"])
  if (isByFunction(object, by)) columns$stack <- object$stack
  # The verdict needs the activities, and the usual groups are unions of those.
  activities <- if (hasTimeStamps(object)) findActivities(object)
  canMerge <- !is.null(activities) && all(names(columns) %in% activityColumns)
  groups <- if (canMerge) mergeGroups(activities, columns) else groupRows(columns)

  verdict <- if (!is.null(activities)) {
    timelineVerdict(object, activities, deviceTimeline(object, activities))
  }
  overview <- list(
    by = setdiff(by, "kind"), runs = runsWithSteps(object), verdict = verdict,
    parameters = sweepParameters(object), sweep = sweepVerdict(object)
  )
  rows <- summaryRows(object, columns, groups)
  if ("stack" %in% by) {
    rows <- stackRows(rows)
  } else if (isByFunction(object, by)) {
    rows <- functionRows(rows)
  }
  newProfileSummary(rows, overview, joinsKinds(by, hasTotals(rows)))
}

# With how many `.steps` each run has, since runs of unequal length are no repeats.
runsWithSteps <- function(x) {
  runs <- runsWithGpuTime(x)
  if (is.numeric(x[["step"]])) runs$.steps <- unname(lengths(stepsByRun(x)))
  runs
}

summaryRows <- function(x, columns, groups) {
  by <- names(columns)
  rows <- groupKeys(columns, groups)
  if ("method" %in% by && !"name" %in% by) rows$name <- methodNames(rows$method, rows$kind)
  places <- if ("location" %in% by) splitLocation(rows$location)
  for (name in setdiff(names(places), by)) rows[[name]] <- places[[name]]
  rows[profileStatistics] <- timeStatistics(x, groups, rows$kind)[profileStatistics]
  for (name in setdiff(additiveColumns(x), names(rows))) {
    rows[[name]] <- groupSums(groups, x[[name]])
  }
  rows
}

# Summed where a profile has them. They come before any counters.
measuredSums <- function() {
  columns <- standardColumns("CUDAProfileInfo")
  columns$name[columns$addsUp & !columns$isRequired]
}

additiveColumns <- function(x) c(intersect(measuredSums(), names(x)), counterColumns(x))

profileStatistics <- c("numCalls", "gputime", "cputime", "percent", "mean", "min", "max")

splitLocation <- function(location) {
  line <- suppressWarnings(as.integer(sub(".*:", "", location)))
  list(file = sub(":\\d+$", "", location), line = line)
}

# Equal times go by their keys, so that a merged summary has the order of the whole. Rounding hides
# the order in which they were added up.
inSummaryOrder <- function(rows) {
  time <- signif(ownTime(rows), 12)
  byKeys <- order(orderRows(rows[summaryKeys(rows)]))
  total <- if (hasTotals(rows)) signif(rows$total, 12) else double(nrow(rows))
  sliceFrame(rows, order(sectionOf(rows$kind), -time, -total, replace(byKeys, is.na(time), 0)))
}

# The keys, and what is derived from them, come before the statistics.
summaryKeys <- function(rows) names(rows)[seq_len(match("numCalls", names(rows)) - 1)]

# Kinds whose times can be compared and added share a section.
sectionOf <- function(kind) {
  sections <- ifelse(isOnGpu(kind), "gpu", as.character(kind))
  factor(sections, union(c("gpu", names(byKind("heading"))), sections))
}

sectionAddsUp <- function(section) !isFALSE(kindProperty(section, "addsUp"))

# The time that a row is about. GPU rows of old logs have a host time as well, for their launch.
ownTime <- function(rows) as.double(ifelse(isOnGpu(rows$kind), rows$gputime, rows$cputime))

timeStatistics <- function(x, groups, kind) {
  timings <- function(time) groupTimings(groups, time, x$calls, x[["mintime"]], x[["maxtime"]])
  onGpu <- isOnGpu(kind)
  gpu <- timings(x$gputime)
  host <- if (all(onGpu)) list(total = groupSums(groups, x$cputime)) else timings(x$cputime)
  own <- lapply(stats::setNames(nm = names(gpu)), function(name) {
    replace(gpu[[name]], !onGpu, as.double(host[[name]][!onGpu]))
  })

  percent <- rep(NA_real_, length(kind))
  for (rows in list(onGpu, kind %in% "api")) {
    percent[rows] <- percentOf(own$total[rows], sumKnown(own$total[rows]))
  }
  c(
    list(numCalls = groupSums(groups, x$calls), gputime = gpu$total, cputime = host$total),
    list(percent = percent), own[c("mean", "min", "max")]
  )
}
