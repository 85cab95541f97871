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
# clock or its threads, so that takes a second read, which a pipe does not allow.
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
  cut <- which(Reduce(`|`, lacks))
  if (length(cut) == 0) {
    return(x)
  }
  runs <- withHistory(attr(x, "runs"))
  for (name in names(lacks)) {
    runs[[name]] <- knownOr(lacks[[name]], optionalColumn(runs, name))
    if (all(is.na(runs[[name]]))) runs[[name]] <- NULL
  }
  unread <- found$unread
  countsOfRuns <- splitAt(unread$count, unread$run, nrow(runs))
  runs$.wholeRows[cut] <- (runs$rows + vapply(countsOfRuns, sum, 0))[cut]
  # The rows that were not read cannot be hashed. Such runs know each other by their facts.
  runs$.digest[cut] <- do.call(paste, c(lacks, list(runs$.wholeRows)))[cut]
  runs$.extent[cut] <- unreadExtents(unread, selection, nrow(runs))[cut]
  positions <- positionsInWhole(runs$rows, unread)
  newTable(bareTable(x), tableClass(x), runs, attr(x, "problems"), sideTables(x), positions)
}

# Without a window, work is left unread only if it lies amid that which is read.
unreadExtents <- function(unread, selection, runCount) {
  extent <- rep("trimmed", runCount)
  if (leavesOutCalls(selection)) extent[unread$run[unread$kind == "api"]] <- "lacks calls"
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

leavesOutCalls <- function(selection) selection$leftOut[[match("api", recordModel()$kinds$name)]]

selectRows <- function(x, selection, unreadKinds, threads) {
  isWanted <- !isKind(x$kind, recordModel()$kinds$name[selection$leftOut])
  if (!is.null(selection$window)) isWanted <- isWanted & isInWindow(x, selection$window)
  if (all(isWanted)) {
    return(x)
  }
  if (!any(isWanted)) warnOfNoRows(union(as.character(x$kind), unreadKinds), selection)
  rows <- which(isWanted)
  chosen <- restoreRows(sliceInParallel(x, rows, threads), x, rows)
  # The calls that a window leaves out ended before its first gap, or began after its last.
  if (!leavesOutCalls(selection) && "lacks calls" %in% extentOf(attr(chosen, "runs"))) {
    before <- extentOf(attr(x, "runs"))[match(levels(chosen$run), levels(x$run))]
    isSpared <- extentOf(attr(chosen, "runs")) %in% "lacks calls" & !before %in% "lacks calls"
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

lacksLaunches <- function(runs) optionalColumn(runs, ".lacksLaunches") %in% TRUE

# Sentences on what reading less has cost, or NULL.
unreadCautions <- function(runs) {
  lacksRanges <- optionalColumn(runs, ".lacksRanges") %in% TRUE
  isWindow <- optionalColumn(runs, ".lacksFarEvents") %in% TRUE & !lacksRanges
  isPartly <- lacksLaunches(runs) & !lacksRanges
  caution <- function(affected, what) if (any(affected)) runsCaution(runs, affected, what)
  c(
    caution(lacksRanges, "had no ranges read, and so no range, step, op or category"),
    caution(isWindow, "had a window read, so no inferred step, and no op for memory outside it"),
    caution(isPartly, "had records left unread, so no pass, category, flops or inferred step"),
    caution(lacksLaunches(runs), "had no check for lost launches, which takes a whole read")
  )
}

# For an answer that finds its facts missing, which need not be the recording's fault.
stopIfUnread <- function(x) {
  cautions <- unreadCautions(runTable(x))
  if (length(cautions)) {
    cause <- sub("[.]$", "", cautions[[1]])
    stopProf("subset", sprintf("%s. Read the file without `kinds` and `window`.", cause))
  }
}
