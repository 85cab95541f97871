# What a table remembers of what was done to it since it was read. Its table of runs has
#
#   rows        how many rows each run has now;
#   .extent     NA for a whole run, else one of `extents`;
#   .wholeRows  how many rows such a run had when it was whole;
#   .digest     a hash of what those rows measured, by which its subsets know each other;
#   .isEdited   TRUE if the times or kinds of its events were changed.
#
# A column that no run needs is absent. The attribute `positions` has each row's place in its whole
# run, unless that is evident from the order.

# From better to worse. A "trimmed" run has lost nothing from between its GPU work, as when a time
# window or a device is chosen. The next has lost calls from there, and a "subset" GPU work.
extents <- c("trimmed", "lacks calls", "subset", "repeated")

emptyHistory <- list(
  .extent = NA_character_, .wholeRows = NA_real_, .digest = NA_character_, .isEdited = NA
)

withHistory <- function(runs) {
  history <- Map(optionalColumn, list(runs), names(emptyHistory), emptyHistory)
  facts <- c(runs)[setdiff(names(runs), names(emptyHistory))]
  newFrame(c(facts, stats::setNames(history, names(emptyHistory))))
}

withoutEmptyHistory <- function(runs) {
  isEmpty <- names(runs) %in% names(emptyHistory)
  isEmpty[isEmpty] <- vapply(c(runs)[isEmpty], function(column) all(is.na(column)), NA)
  newFrame(c(runs)[!isEmpty])
}

extentOf <- function(runs) optionalColumn(runs, ".extent", NA_character_)

hasEditedTimes <- function(runs) optionalColumn(runs, ".isEdited") %in% TRUE

worseExtent <- function(a, b) extents[pmax(match(a, extents), match(b, extents), na.rm = TRUE)]

rowPositions <- function(x, rows = seq_len(nrow(x))) {
  attr(x, "positions")[rows] %||% evidentPositions(.subset(x$run, rows), attr(x, "runs"), rows)
}

evidentPositions <- function(run, runs, rows = seq_along(run)) {
  rows - as.integer(cumsum(runs$rows) - runs$rows)[run]
}

positionsToStore <- function(positions, run, runs) {
  if (!identical(positions, evidentPositions(run, runs))) positions
}

# For each run, the number of `all` its rows and of the `distinct` ones.
countRows <- function(run, positions, mayRepeat) {
  all <- tabulate(run, nlevels(run))
  first <- if (mayRepeat) groupRows(list(run, positions))$first
  list(all = all, distinct = if (mayRepeat) tabulate(run[first], nlevels(run)) else all)
}

# A run that has each of its rows once is whole again.
withRowCounts <- function(runs, counts) {
  runs$rows[] <- counts$all
  runs$.extent[runs$.extent %in% "repeated"] <- "subset"
  runs$.extent[which(counts$distinct == runs$.wholeRows)] <- NA
  runs$.extent[counts$all > counts$distinct] <- "repeated"
  runs$.wholeRows[is.na(runs$.extent)] <- runs$.digest[is.na(runs$.extent)] <- NA
  withoutEmptyHistory(runs)
}

# The runs of `x` with their history, in which the `chosen` ones that are still whole get a digest.
withDigests <- function(x, chosen) {
  runs <- withHistory(attr(x, "runs"))
  chosen <- which(chosen & is.na(runs$.digest))
  if (length(chosen) == 0) {
    return(runs)
  }
  measured <- switch(tableClass(x),
    CUDAProfileInfo = c("method", "start", "gputime", "cputime"),
    GPGPUSimStats = names(x), # its statistics are not declared
    standardColumns(tableClass(x))$name
  )
  columns <- c(x)[setdiff(intersect(measured, names(x)), "run")]
  digest <- function(columns) rlang::hash(unlist(lapply(columns, hashColumn)))
  isAsRead <- nrow(runs) == 1 && is.null(attr(x, "positions"))
  runs$.digest[chosen] <- if (isAsRead) {
    digest(columns)
  } else {
    inOrder <- order(rowPositions(x))
    rowsOfRuns <- splitAt(inOrder, as.integer(x$run)[inOrder], nrow(runs))
    vapply(rowsOfRuns[chosen], function(rows) digest(sliceColumns(columns, rows)), "")
  }
  runs$.wholeRows[chosen] <- runs$rows[chosen]
  runs
}

# NULL for a column without values, which rbind() may have added. Each text is hashed once.
hashColumn <- function(column) {
  if (!isGroupable(column) || (is.na(column[1]) && all(is.na(column)))) {
    return(NULL)
  }
  if (!is.character(column) && !is.factor(column)) {
    return(rlang::hash(.Call(C_hash_numbers, column)))
  }
  groups <- groupRows(list(column))
  c(hashColumn(groups$id), rlang::hash(as.character(column[groups$first])))
}

# `x`, having noted the runs whose events differ in its edited `data`.
noteEditedTimes <- function(x, data) {
  if (!inherits(x, "CUDAProfileInfo")) {
    return(x)
  }
  changed <- unlist(lapply(c("kind", "gputime", "cputime"), function(name) {
    changedRows(data[[name]], x[[name]])
  }))
  # A start that has become unknown is reported as such.
  moved <- changedRows(data$start, x$start)
  moved <- moved[!is.na(data$start[moved])]
  if (length(changed) + length(moved) == 0) {
    return(x)
  }
  runs <- withHistory(attr(x, "runs"))
  hasRows <- function(rows) tabulate(x$run[rows], nrow(runs)) > 0
  isMoved <- hasRows(moved) & !isShifted(data, x)
  runs$.isEdited[isMoved | hasRows(changed)] <- TRUE
  # Copies of a row that were given other starts are events of their own.
  isMadeUp <- isMoved & runs$.extent %in% "repeated"
  if (any(isMadeUp)) {
    runs[isMadeUp, c(".extent", ".wholeRows", ".digest")] <- NA
    rows <- which(isMadeUp[x$run])
    attr(x, "positions") <- replace(rowPositions(x), rows, rows)
  }
  reviseTable(x, bareTable(x), withoutEmptyHistory(runs))
}

changedRows <- function(new, old) {
  if (identical(new, old)) {
    return(integer())
  }
  if (!isGroupable(new) || !isGroupable(old)) {
    return(seq_len(NROW(old)))
  }
  which(xor(is.na(new), is.na(old)) | as.vector(new) != as.vector(old))
}

# Whether all starts of each run moved by one amount, to the nanosecond. That changes no gap.
isShifted <- function(data, x) {
  if (!is.numeric(data$start) || !is.numeric(x$start)) {
    return(FALSE)
  }
  isKnown <- !is.na(data$start)
  shifts <- split((data$start - x$start)[isKnown], x$run[isKnown])
  vapply(shifts, function(shift) all(abs(shift - shift[1]) < 0.001), NA) %in% TRUE
}

# Version 0.2.0 kept a checksum and the number of rows that were read. It had no side tables, and
# noted neither counters nor failed builds.
upgradeTable <- function(x) {
  runs <- attr(x, "runs", exact = TRUE)
  if (is.null(runs[["checksum"]]) || !identical(levels(x[["run"]]), levels(runs$run))) {
    return(x)
  }
  runs <- withHistory(withCounters(runs, x))
  runs[c(".extent", ".wholeRows", ".digest")] <- list("subset", runs$rows, format(runs$checksum))
  runs$checksum <- NULL
  counts <- tabulate(x$run, nrow(runs))
  runs <- withRowCounts(runs, list(all = counts, distinct = pmin(counts, runs$rows)))
  # The row names of a subset are all that is left of its positions.
  numbers <- attr(x, "row.names")
  x <- newTable(
    bareTable(x), tableClass(x), runs, attr(x, "problems"), sideTablesFromMetadata(attr(x, "runs")),
    positions = if (is.integer(numbers) && !all(is.na(extentOf(runs)))) numbers
  )
  if (inherits(x, "NvccTime") && all(is.na(extentOf(runs)))) noteFailedBuilds(x) else x
}
