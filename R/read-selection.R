# Reads only some kinds of record, or a window of time. The native reader passes over what it can
# (see src/table/wanted.h), and the rest is an ordinary subset. A run for which it did so has
#
#   .lacksRanges     TRUE if its ranges were not read, and so nothing was attributed;
#   .lacksLaunches   TRUE if not all of its calls and work were, which some checks and joins need;
#   .lacksFarEvents  TRUE if a trace's events were read only as far as they explain the window.

# NULL for a whole read.
newSelection <- function(kinds, window) {
  known <- recordModel()$kinds$name
  if (is.factor(kinds)) kinds <- as.character(kinds)
  if (!is.null(kinds) && !(isText(kinds) && length(kinds) > 0 && all(kinds %in% known))) {
    stopProf("argument", sprintf("`kinds` must be some of %s.", toString(dQuote(known, FALSE))))
  }
  isWindow <- is.numeric(window) && length(window) == 2 && isTRUE(window[[1]] < window[[2]])
  if (!is.null(window) && !isWindow) {
    stopProf("argument", "`window` must be a start and a later end, in microseconds.")
  }
  if (!is.null(kinds) || !is.null(window)) {
    list(leftOut = !known %in% (kinds %||% known), window = if (isWindow) as.double(window))
  }
}

# `read` takes inputs and a selection. Only all of a file's records can settle a doubt about its
# clock, threads or launches, so that takes a second read, which a pipe does not allow.
readSelection <- function(read, inputs, selection) {
  if (!is.null(selection) && all(vapply(inputs$sources, canReadAgain, NA))) {
    found <- read(inputs, selection)
    if (!any(found$files$needsAll)) {
      return(found)
    }
  }
  read(inputs, NULL)
}

# Gives the runs of a table as it was read the history that they would have as subsets of the whole.
noteUnread <- function(x, found, selection) {
  ofRuns <- function(isSo) ifelse(rep(isSo, found$files$runs), TRUE, NA)
  lacks <- list(
    .lacksRanges = ofRuns(found$files$lacksRanges),
    .lacksFarEvents = ofRuns(found$files$lacksFarEvents),
    .lacksLaunches = ofRuns(found$files$lacksLaunches)
  )
  if (all(is.na(unlist(lacks)))) {
    return(x)
  }
  runs <- withHistory(attr(x, "runs"))
  for (name in names(lacks)) {
    runs[[name]] <- knownOr(lacks[[name]], optionalColumn(runs, name))
    if (all(is.na(runs[[name]]))) runs[[name]] <- NULL
  }
  unread <- found$unread
  countsOfRuns <- splitAt(unread$count, unread$run, nrow(runs))
  cut <- which(lengths(countsOfRuns) > 0)
  runs$.wholeRows[cut] <- (runs$rows + vapply(countsOfRuns, sum, 0))[cut]
  runs$.digest[cut] <- unreadDigest
  runs$.extent[cut] <- unreadExtents(unread, selection, nrow(runs))[cut]
  positions <- positionsInWhole(runs$rows, unread)
  runs <- withoutEmptyHistory(runs)
  newTable(bareTable(x), tableClass(x), runs, attr(x, "problems"), sideTables(x), positions)
}

# The rows that were not read cannot be hashed. Such a run is known by its facts and its size.
unreadDigest <- "unread"

# That also holds for the other subsets of its file, however they were read.
comparableDigests <- function(runs) {
  digest <- optionalColumn(runs, ".digest")
  isOfSameFile <- runs$file %in% runs$file[digest %in% unreadDigest]
  replace(digest, isOfSameFile & !is.na(digest), unreadDigest)
}

# Without a window, work is left unread only if it lies amid that which is read.
unreadExtents <- function(unread, selection, runCount) {
  extent <- rep("trimmed", runCount)
  extent[unread$run[unread$kind %in% unwantedCalls(selection)]] <- "lacks calls"
  if (is.null(selection$window)) extent[unread$run[isOnGpu(unread$kind)]] <- "subset"
  extent
}

# The rows of a run come in sequences, each up to some unread rows or to the run's end.
positionsInWhole <- function(counts, unread) {
  run <- c(unread$run, seq_along(counts))
  inOrder <- order(run, method = "radix")
  first <- match(run[inOrder], run[inOrder])
  ends <- c(unread$after, counts)[inOrder]
  starts <- replace(c(0, ends)[seq_along(ends)], first, 0)
  passed <- cumsum(c(0, c(unread$count, 0 * counts)[inOrder]))[seq_along(ends)]
  sequence(ends - starts, starts + passed - passed[first] + 1)
}

unwantedKinds <- function(selection) recordModel()$kinds$name[selection$leftOut]

unwantedCalls <- function(selection) intersect(callKinds, unwantedKinds(selection))

selectRows <- function(x, selection, unreadKinds, threads) {
  isWanted <- !isKind(x$kind, unwantedKinds(selection))
  if (!is.null(selection$window)) isWanted <- isWanted & isInWindow(x, selection$window)
  if (all(isWanted)) {
    return(x)
  }
  if (!any(isWanted)) warnOfNoRows(union(as.character(x$kind), unreadKinds), selection)
  rows <- which(isWanted)
  chosen <- restoreRows(sliceInParallel(x, rows, threads), x, rows)
  # The calls that a window leaves out ended before its first gap, or began after its last.
  lacksCalls <- extentOf(attr(chosen, "runs")) %in% "lacks calls"
  if (!is.null(selection$window) && any(lacksCalls)) {
    hasOtherCause <- extentOf(attr(x, "runs")) %in% "lacks calls"
    hasOtherCause[x$run[isKind(x$kind, unwantedCalls(selection))]] <- TRUE
    isSpared <- lacksCalls & !hasOtherCause[match(levels(chosen$run), levels(x$run))]
    attr(chosen, "runs")$.extent[isSpared] <- "trimmed"
  }
  if (.row_names_info(x) > 0) row.names(chosen) <- attr(x, "row.names")[rows]
  chosen
}

sliceInParallel <- function(x, rows, threads) {
  columns <- checkMemory(.Call(C_slice_numbers, x, rows, threads), "choosing rows")
  isLeft <- vapply(columns, is.null, NA)
  columns[isLeft] <- sliceColumns(c(x)[isLeft], rows)
  newFrame(stats::setNames(columns, names(x)))
}

# Work that began earlier counts too, or its time within the window would pass for idle.
isInWindow <- function(x, window) {
  counts <- attr(x, "runs")$rows
  isUntimed <- counts > 0 & tabulate(x$run[is.na(x$start)], length(counts)) == counts
  if (any(isUntimed)) {
    stopProf("untimed", sprintf(
      "`window` needs to know when each record started, which %s does not say.",
      listSome(levels(x$run)[isUntimed])
    ))
  }
  end <- x$start + knownOr(knownOr(x$gputime, x$cputime), 0)
  knownOr(x$start < window[[2]] & (x$start >= window[[1]] | end > window[[1]]), FALSE)
}

warnOfNoRows <- function(kinds, selection) {
  warnProf("empty", paste0(
    "No record is as asked for. There are records of the kinds ", toString(kinds),
    if (!is.null(selection$window)) ", and `window` is in microseconds", "."
  ))
}

# ---- What reading less has cost ----

# For each flag of a run, the columns that it may then lack.
unreadColumns <- list(
  .lacksRanges = c(
    "range", "step", "pass", "op", "module", "category", "shapes", "dtype", "flops", "stack"
  ),
  .lacksLaunches = c("step", "pass", "category", "flops"),
  .lacksFarEvents = "step"
)

isFlagged <- function(runs, flag) optionalColumn(runs, flag) %in% TRUE

mayHideLostLaunches <- function(runs) {
  isFlagged(runs, ".lacksLaunches") | isFlagged(runs, ".lacksFarEvents")
}

# Sentences, or NULL.
unreadCautions <- function(runs) {
  lacksRanges <- isFlagged(runs, ".lacksRanges")
  isWindow <- isFlagged(runs, ".lacksFarEvents") & !lacksRanges
  isPartly <- isFlagged(runs, ".lacksLaunches") & !lacksRanges
  caution <- function(affected, what) if (any(affected)) runsCaution(runs, affected, what)
  c(
    caution(lacksRanges, "had no ranges read, and so no range, step, op or category"),
    caution(isWindow, "had a window read, so no inferred step, and no op for its memory"),
    caution(isPartly, "had records left unread, so no pass, category, flops or inferred step"),
    caution(mayHideLostLaunches(runs), "had no check for lost launches, which takes a whole read")
  )
}

mayBeUnread <- function(x, column) {
  flags <- names(Filter(function(columns) column %in% columns, unreadColumns))
  any(vapply(flags, function(flag) any(isFlagged(runTable(x), flag)), NA))
}

readWholeAdvice <- "Read the file without `kinds` and `window`."

# Takes the place of advice on how to record a missing `column`. NULL if that advice is right.
whyUnread <- function(x, column) {
  if (mayBeUnread(x, column)) {
    sprintf("Finding `%s` takes records that were left unread. %s", column, readWholeAdvice)
  }
}

stopIfUnread <- function(x, column) {
  if (mayBeUnread(x, column)) stopProf("subset", whyUnread(x, column))
}
