# Whether a comparison is per step, and which steps count.

# NULL for a comparison per recording. Otherwise each side has `counted`, the `recording` and `step`
# of those that count; `all`, how many each recording has; and whether the steps `areRepeats`.
stepsToCompare <- function(tables, measures, sweep, per, warmup) {
  if (identical(per, "recording")) {
    return(NULL)
  }
  hasSteps <- all(vapply(c(measures$old, measures$new), isStepped, NA))
  if (!hasSteps && identical(per, "step")) stopWithoutStepsToCompare(tables)
  if (!hasSteps) {
    return(NULL)
  }
  steps <- lapply(tables, countedSteps, warmup)
  points <- Map(tables, steps, sweep$ofRuns, f = function(x, steps, point) {
    splitAt(steps$all, point[match(names(steps$all), runTable(x)$recording)], sweep$count)
  })
  isPaired <- lengths(points$old) > 0 & lengths(points$new) > 0
  isSingle <- function(steps) !varies(beforePause(names(steps)))
  areFew <- any(isPaired & (vapply(points$old, isSingle, NA) | vapply(points$new, isSingle, NA)))
  differ <- any(isPaired & lengths(Map(intersect, points$old, points$new)) == 0)
  differ <- differ || any(vapply(steps, areUnequalWindows, NA))
  if (identical(per, "step") || differ || (areFew && any(unlist(points) > 1))) {
    lapply(steps, c, list(areRepeats = areFew))
  }
}

stopWithoutStepsToCompare <- function(tables) {
  for (x in tables) if (is.null(x[["step"]])) stopIfUnread(x, "step")
  stopProf("argument", paste(
    "`per = \"step\"` needs steps in every run of both profiles, and `by` without \"step\".",
    "See ?gpuSteps for how to record them."
  ))
}

# Recordings of different steps of one loop repeat each other only if they are equally long.
areUnequalWindows <- function(steps) varies(steps$all) && !anyDuplicated(steps$counted$step)

# A run or a kind of row that has no steps at all would drop out unseen. Copies may lie outside.
isStepped <- function(measure) {
  rows <- measure$rows
  if (!is.numeric(rows[["step"]]) || nrow(rows) == 0 || "step" %in% measure$keys) {
    return(FALSE)
  }
  groups <- groupRows(list(rows$run, isKind(rows$kind, kindsOutsideTotal())))
  !anyNA(groupSums(groups, rows$step))
}

# A step counts if every rank that has steps has it, and none was warming up or cut off in it.
countedSteps <- function(x, warmup) {
  rows <- which(isOnGpu(x$kind) & !is.na(x$step))
  columns <- sliceColumns(c(x)[c("run", "step")], rows)
  steps <- groupKeys(columns, groupRows(columns))
  steps <- sliceFrame(steps, order(steps$run, steps$step))
  recording <- runTable(x)$recording[as.integer(steps$run)]
  columns <- list(recording = recording, step = steps$step)
  groups <- groupRows(columns)
  keys <- groupKeys(columns, groups)
  ranks <- c(table(recording[!duplicated(steps$run)]))
  isInAll <- groupSums(groups, occurrences(list(steps$run)) > warmup) == ranks[keys$recording]
  isCounted <- isInAll & is.na(matchKeys(keys, unsettledSteps(x)))
  list(counted = sliceFrame(keys, which(isCounted)), all = c(table(keys$recording)))
}

# Warm-up, and a first or last step of which the recording has only a fraction. Any other outlier is
# a cost that recurs.
unsettledSteps <- function(x) {
  activities <- findActivities(x)
  steps <- timeSteps(x, activities, deviceTimeline(x, activities))$table
  isAtEnd <- !duplicated(steps$lane) | !duplicated(steps$lane, fromLast = TRUE)
  isShort <- steps$phase == "outlier" & beyondSteady(steps, steps$busy) < -steps$busy
  isUnsettled <- steps$phase %in% c("warm-up", "incomplete") | isAtEnd & isShort
  sliceFrame(steps[c("recording", "step")], which(isUnsettled))
}

# The `table` of repeats among the `recordings` that count, and the `id` of each row's repeat.
# `recording` and `step` describe the rows.
repeatsOfSteps <- function(steps, recordings, recording, step) {
  counted <- sliceFrame(steps$counted, which(steps$counted$recording %in% recordings))
  row <- matchKeys(list(recording, step), list(match(counted$recording, recordings), counted$step))
  groups <- groupRows(if (steps$areRepeats) counted else counted["recording"])
  table <- groupKeys(counted["recording"], groups)
  table$steps <- tabulate(groups$id, nrow(table))
  list(table = table, id = groups$id[row])
}

# Steps that are no slower can hide a longer start-up, or a solver that needs more of them.
beyondStepsCaution <- function(tallies, rows, plan) {
  total <- rows[rows$kind == "total", ][1, ]
  whole <- vapply(tallies, function(side) side[[1]]$whole, 0)
  steps <- vapply(names(tallies), function(side) {
    mean(plan$steps[[side]]$all[unique(tallies[[side]][[1]]$repeats$recording)])
  }, 0)
  unexplained <- whole[["new"]] - whole[["old"]] - steps[["old"]] * (total$new - total$old)
  if (isTRUE(unexplained > (plan$tolerance + roundingError) * whole[["old"]])) {
    sprintf(
      paste(
        "A recording went from %s in %s to %s in %s, which the times per step do not explain.",
        "Use `per = \"recording\"` to judge that, or `per = \"step\"` if only the steps matter."
      ),
      formatTime(whole[["old"]]), countOf(round(steps[["old"]], 1), "step"),
      formatTime(whole[["new"]]), formatCalls(steps[["new"]])
    )
  }
}
