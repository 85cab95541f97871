# rbind() of tables. Base R keeps only the first argument's attributes, so the runs are merged here.

#' @export
rbind.RCUDAProfTable <- function(..., deparse.level = 1) { # nolint: object_name_linter.
  # As for any data frame, an argument with no columns adds nothing, and options are no rows.
  isOption <- rlang::names2(list(...)) %in% names(formals(rbind.data.frame))
  tables <- Filter(length, list(...)[!isOption])
  class <- tableClass(tables[[1]])
  if (length(class) == 0 || !all(vapply(tables, inherits, NA, class))) {
    return(do.call(rbind, lapply(list(...), function(x) if (is.data.frame(x)) bareTable(x) else x)))
  }

  lapply(tables, checkTable)
  bindTables(lapply(unname(tables), upgradeTable), class)
}

bindTables <- function(tables, class) {
  owner <- rep(seq_along(tables), vapply(tables, function(x) nlevels(x$run), 0L))
  byTable <- function(values) splitAt(values, owner, length(tables))
  # Only runs of one name can be the same run.
  isNamesake <- isRepeated(unlist(lapply(tables, function(x) levels(x$run))))
  runs <- bindFrames(Map(tables, byTable(isNamesake), f = function(x, chosen) {
    replace(withDigests(x, chosen), "run", list(levels(x$run)))
  }))
  first <- firstOfSameRun(runs, isNamesake)
  isFirst <- first == seq_along(first)
  target <- match(first, which(isFirst))
  labels <- make.unique(runs$run[isFirst])
  bind <- function(frames) bindWithRuns(frames, byTable(target), labels)

  data <- bind(lapply(tables, bareTable))
  positions <- unlist(lapply(tables, rowPositions))
  problems <- bind(lapply(tables, attr, "problems"))
  isBack <- isDroppedRun(problems) &
    paste(problems$text, problems$file) %in% paste(runs$run, runs$file)[runs$status != "ok"]
  sides <- lapply(tables, sideTables)
  sides <- lapply(stats::setNames(nm = unique(unlist(lapply(sides, names)))), function(name) {
    # A side table is never cut within a run, so a run that comes again adds no rows.
    bind(Map(sides, byTable(isFirst), f = function(own, isNew) {
      side <- own[[name]]
      if (is.null(side)) newFrame(list()) else sliceFrame(side, isNew[side$run])
    }))
  })

  runs$recording <- renameRecordings(runs, owner, labels[target])
  # What lies between two subsets is not known. Repeated rows may be in either.
  mayRepeat <- !all(isFirst) || "repeated" %in% runs$.extent
  runs$.extent[first[!isFirst]] <- if (class == "CUDAProfileInfo") "subset" else "trimmed"
  for (flag in intersect(c(".isEdited", names(unreadColumns)), names(runs))) {
    runs[[flag]][first[isFlagged(runs, flag)]] <- TRUE
  }
  runs <- withRowCounts(sliceFrame(runs, which(isFirst)), countRows(data$run, positions, mayRepeat))
  runs$recording <- separateNamesakes(runs)
  runs$run <- newFactor(seq_along(labels), labels)
  bound <- newTable(
    data, class, runs, sliceFrame(problems, which(!duplicated(problems) & !isBack)), sides,
    positionsToStore(positions, data$run, runs)
  )
  attr(bound, "runs")$recording <- joinRecordings(runs, sweepParameters(bound))
  bound
}

# For each run, the first that is the same. Subsets come together again if they agree in every fact
# and in the digest of their whole. Whole runs stay apart, as when a file is read twice.
firstOfSameRun <- function(runs, isNamesake) {
  facts <- runs[c(setdiff(runFactNames(runs), c("recording", "rows")), ".wholeRows")]
  facts$.digest <- comparableDigests(runs)
  identity <- seq_along(isNamesake)
  hashes <- vapply(which(isNamesake), function(i) rlang::hash(sliceColumns(facts, i)), "")
  identity[isNamesake] <- which(isNamesake)[match(hashes, hashes)]
  hasSubset <- identity %in% identity[!is.na(runs$.extent)]
  again <- !hasSubset & duplicated(identity)
  if (any(again)) {
    warnProf("runs", sprintf(
      "Several of the tables hold %s. Each copy counts as a run of its own.",
      listSome(unique(runs$run[again]))
    ))
  }
  ifelse(hasSubset, identity, seq_along(identity))
}

# Two runs that had one label and one rank were not recorded together, and must not be added up.
separateNamesakes <- function(runs) {
  count <- occurrences(c(runs)[c("recording", "run", "rank", "process")])
  paste0(runs$recording, ifelse(count > 1, paste0(".", count - 1), ""))
}

# Ranks that were read one by one are joined as if they had been read together, or they would pass
# for repeats. No recording is split for that, and none gets a rank twice.
joinRecordings <- function(runs, parameters) {
  before <- runs$recording
  if (all(is.na(runs$rank))) {
    return(before)
  }
  joined <- joinRanksByJob(runs, c(runs)[parameters])
  isSplit <- before %in% before[joined != joined[match(before, before)]]
  isTwice <- !is.na(runs$rank) & occurrences(list(joined, runs$rank)) > 1
  ifelse(joined %in% joined[isSplit | isTwice], before, joined)
}

# A recording that is named after a run follows that run's new label.
renameRecordings <- function(runs, owner, labels) {
  namesake <- match(paste(owner, runs$recording), paste(owner, runs$run))
  ifelse(is.na(namesake), runs$recording, labels[namesake])
}

# Binds frames whose column `run`, where they have one, refers to runs of their own. `targets` has
# for each frame the places of those runs among `labels`.
bindWithRuns <- function(frames, targets, labels) {
  bound <- bindFrames(Map(frames, targets, f = function(frame, target) {
    if ("run" %in% names(frame)) frame$run <- target[as.integer(frame$run)]
    frame
  }))
  if ("run" %in% names(bound)) bound$run <- newFactor(bound$run, labels)
  bound
}
