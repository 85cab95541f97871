# Choosing rows. table-history.R describes what a table remembers of that.

# For a `data` whose rows are the `rows` of `template`. An NA among those gives a row of no run.
restoreRows <- function(data, template, rows) {
  data <- bareTable(data)
  template <- upgradeTable(template)
  run <- template$run[rows]
  ofRuns <- if (anyNA(unclass(run))) rows[!is.na(run)] else rows
  if (!canRestore(data, template) || (length(rows) > 0 && length(ofRuns) == 0)) {
    return(data)
  }
  data$run <- run
  before <- attr(template, "runs")
  positions <- rowPositions(template, rows)
  isInOrder <- isFALSE(is.unsorted(rows, strictly = TRUE))
  mayRepeat <- "repeated" %in% before[[".extent"]] ||
    (!isInOrder && anyDuplicated(rows, incomparables = NA))
  counts <- countRows(run, positions, mayRepeat)
  isCut <- counts$all > 0 & (counts$all != before$rows | counts$distinct != counts$all)

  runs <- withDigests(template, isCut)
  if (any(isCut)) {
    extent <- subsetExtents(template, ofRuns, isCut)
    runs$.extent[isCut] <- worseExtent(runs$.extent, extent)[isCut]
  }
  runs <- withRowCounts(runs, counts)
  # Runs that never had a row stay for as long as all the others do.
  isKept <- counts$all > 0 | all(counts$all > 0 | before$rows == 0)
  problems <- attr(template, "problems")
  if (!all(isKept | before$status == "ok")) {
    problems <- bindFrames(list(problems, droppedRuns(template, isKept, isCut)))
  }
  table <- newTable(
    data, tableClass(template), runs, problems, sideTables(template),
    positionsToStore(positions, run, runs)
  )
  keepRuns(table, which(isKept))
}

# Joins and bind_rows() do not say where their rows came from. Those that `template` lacks may be of
# another run with the same name, or count work twice.
restoreByContent <- function(data, template) {
  data <- newFrame(c(data))
  if (!canRestore(data, template) || !all(levels(data$run) %in% levels(template$run))) {
    return(data)
  }
  required <- requiredColumns(tableClass(template))
  ours <- c(template)[required]
  theirs <- c(data)[required]
  rows <- if (identical(ours, theirs)) seq_len(nrow(data)) else matchRows(theirs, ours)
  if (anyNA(rows)) data else restoreRows(data, template, rows)
}

# For each row of `columns`, an equal one of `among`, or NA. None is given twice.
matchRows <- function(columns, among) {
  if (!all(vapply(c(columns, among), isGroupable, NA))) {
    return(NA)
  }
  isOwn <- rep(c(TRUE, FALSE), c(length(columns[[1]]), length(among[[1]])))
  content <- groupRows(Map(function(a, b) c(as.vector(a), as.vector(b)), columns, among))$id
  id <- groupRows(list(content, occurrences(list(content, isOwn))))$id
  match(id[isOwn], id[!isOwn])
}

# The extent that each run of `x` has if only its `rows` are kept, for the runs that this cuts.
subsetExtents <- function(x, rows, isCut) {
  if (!inherits(x, "CUDAProfileInfo")) {
    return(rep("trimmed", length(isCut)))
  }
  if (!is.numeric(x$start) || !is.numeric(x$gputime) || !isGroupable(x$kind)) {
    return(rep("subset", length(isCut)))
  }
  # A few rows and their neighbours mostly show that work was lost, and more rows cannot undo that.
  # This spares each group of a split() a pass over the whole table.
  firsts <- groupRows(list(.subset(x$run, rows), .subset(x$kind, rows)))$first
  few <- rows[union(firsts, spreadOver(length(rows)))]
  others <- union(pmin(few + 1L, nrow(x)), spreadOver(nrow(x), length(few)))
  extent <- timelineExtents(x, few, others[tabulate(match(rows, others), length(others)) == 0])
  if (all(extent[isCut] == "subset")) {
    return(extent)
  }
  # What ran before or after all of the rows matters only as a sign that a run had GPU work.
  reach <- max(runOffsets(attr(x, "runs")), 0) + max(x$gputime, 0, na.rm = TRUE)
  starts <- x$start[rows]
  isFar <- x$start < min(starts, Inf, na.rm = TRUE) - reach |
    x$start > max(starts, -Inf, na.rm = TRUE) + reach
  isFar[groupRows(list(x$run, x$kind))$first] <- FALSE
  timelineExtents(x, rows, which(!replace(knownOr(isFar, FALSE), rows, TRUE)))
}

spreadOver <- function(n, count = 2000) as.integer(seq(1, max(n, 1), length.out = min(n, count)))

# What the host was in while the GPU was idle.
callKinds <- c("api", "overhead")

timelineExtents <- function(x, kept, leftOut) {
  rows <- c(kept, leftOut)
  isKept <- seq_along(rows) <= length(kept)
  columns <- sliceColumns(c(x)[c("run", "kind", "device")], rows)
  groups <- groupRows(columns)
  keys <- groupKeys(columns, groups)
  onGpu <- which(isOnGpu(keys$kind) & !is.na(keys$run))
  devices <- physicalDevices(x, as.integer(keys$run[onGpu]), keys$device[onGpu])
  byRow <- function(values, otherwise) replace(rep(otherwise, nrow(keys)), onGpu, values)[groups$id]
  lane <- byRow(devices$lane, NA_integer_)
  start <- x$start[rows] + byRow(devices$offset, 0)
  end <- start + x$gputime[rows]
  run <- as.integer(columns$run)

  work <- which(isKept & !is.na(lane))
  lost <- which(!isKept & !is.na(lane))
  calls <- which(!isKept & (keys$kind %in% callKinds)[groups$id])
  extreme <- function(f, times, group, none) {
    byGroup <- splitAt(times[work], group[work], max(group, 0, na.rm = TRUE))
    vapply(unname(byGroup), f, 0, none, na.rm = TRUE)
  }
  # A device's gaps lie between the first end and the last start of its work.
  isInGap <- end[lost] > extreme(min, end, lane, Inf)[lane[lost]] &
    start[lost] < extreme(max, start, lane, -Inf)[lane[lost]]
  isAmidWork <- start[calls] > extreme(min, start, run, Inf)[run[calls]] &
    start[calls] < extreme(max, start, run, -Inf)[run[calls]]
  extent <- rep("trimmed", nlevels(x$run))
  extent[run[calls[knownOr(isAmidWork, TRUE)]]] <- "lacks calls"
  extent[run[work[lane[work] %in% lane[lost[which(isInGap)]]]]] <- "subset"
  extent[run[lost[is.na(start[lost]) | !run[lost] %in% run[work]]]] <- "subset"
  extent
}

# Problems that name the runs which are not ok, and which a subset drops though nobody chose to: a
# condition on kernels has no say about a run that crashed before it launched any.
droppedRuns <- function(x, isKept, isCut) {
  runs <- attr(x, "runs")
  isChosen <- any(isKept) & !any(isCut) & runs$rows > 0 &
    !runs$recording %in% runs$recording[isKept]
  for (name in setdiff(sweepParameters(x), c("rank", "host"))) {
    setting <- unique(runs[[name]][isKept])
    if (length(setting) == 1) isChosen <- isChosen | !runs[[name]] %in% setting
  }
  dropped <- which(!isKept & !isChosen & runs$status != "ok")
  labels <- levels(runs$run)[dropped]
  newFrame(list(
    run = runs$run[rep(NA_integer_, length(dropped))], file = runs$file[dropped],
    type = rep("skipped", length(dropped)), text = labels,
    cause = sprintf("A subset dropped run '%s', whose status was %s.", labels, runs$status[dropped])
  ))
}

# Unlike a file that was left out, such a problem has a text: the run's label.
isDroppedRun <- function(problems) problems$type == "skipped" & !is.na(problems$text)
