#' Compare recordings from before and after a change
#'
#' Says for each method, operator or other group, and for the total, whether it became slower or
#' faster, with an interval drawn from the noise between repeats. Five recordings a side are a good
#' start, and one is enough if it has several steps. With fewer than two repeats there is a ratio
#' but no interval, and the verdict is `unsure`. A simulator's statistics and a compiler's register
#' counts have no noise, so one log a side is enough for them.
#'
#' @section Matching:
#' Methods are paired by `method`. The rest are paired by signature, then by [kernelName()] and then
#' with namespaces left out (`at::f` for `at::native::f`), copies by direction and source files by
#' base name, but only where that names a single method on each side. So two tools' spellings meet,
#' and template instances and overloads stay apart.
#'
#' Libraries choose other kernels in another version or on another GPU. Pair such profiles by what
#' stays the same: `by = "op"`, `"module"`, `"category"`, `"range"` or `c("op", "shapes")`. A group
#' holds all its kernels, copies and memsets, and work without a value is a group too. The printout
#' suggests this where a tenth of each side's kernel time has no partner.
#'
#' @section Steps:
#' Where every recording has a `step` column, times are per step if a side has only one recording,
#' if the sides differ in their number of steps, or if a side's recordings are unequal windows of
#' one loop. Work outside the steps is then left out, as are the steps that [gpuSteps()] finds to be
#' warm-up or cut off. Other slow steps count.
#'
#' With two recordings a side or more, each one's mean step is a repeat. With fewer, each step is.
#' Steps of one recording share its clocks and its temperature, so their interval says nothing of
#' how one run differs from the next.
#'
#' @section Sweeps:
#' Tables that were read with `params =` are compared point by point, and the result starts with the
#' parameters. If each point would have just one recording, a parameter is taken to number the
#' repeats where its values are consecutive (1, 2, 3 or a, b, c), where the sides share none of
#' them, or where it has a name such as `rep`, `trial` or `seed`. To choose for yourself, name the
#' settings in `by`: `c("size", "method")`, or `"size"` for the totals alone.
#'
#' @section Verdicts:
#' | verdict | the whole interval lies |
#' | --- | --- |
#' | `slower` | above `1 + tolerance` |
#' | `faster` | below `1 / (1 + tolerance)` |
#' | `same` | between those two |
#' | `unsure` | in none of these, or there is no interval |
#' | `added`, `removed` | (only one side has the method) |
#'
#' For throughput, occupancy, efficiency, hit rates and other measures of speed, a fall is `slower`.
#'
#' The intervals hold for all rows at once: if nothing changed, the chance of any `slower` or
#' `faster` is at most `1 - level`. They are t intervals for the logarithm of the ratio, with
#' variances pooled over both sides and moderated across methods (Smyth 2004). The prior is worth at
#' most four methods, since shared noise makes them agree, and no variance falls below 0.6 of the
#' method's own. The risk is divided as by Bonferroni, with at least a fifth for the total, which is
#' not moderated. The intervals assume that both sides are about equally noisy, and know nothing of
#' a drift between the two.
#'
#' Recordings from different devices raise a warning of class `rcudaprof_warning_devices`. Nothing
#' is `faster` or `same` if work is missing from only some recordings, as when one side is a subset.
#'
#' [summariseRepeats()] says which recordings count, and what `metric` can measure.
#'
#' @inheritParams summariseRepeats
#' @param old,new Two tables of the same class: profiles, builds, metrics or simulator logs.
#' @param tolerance The relative change that does not matter: 0.05 is 5%.
#' @param level The confidence that all the intervals hold.
#' @param warmup How many launches of each method to drop from the start of each run, or how many
#'   steps where times are per step. The table must have single launches.
#' @param by The columns to pair by: any that both tables or their [profileRuns()] have.
#' @param per `"recording"` or `"step"`: what a time is the total of. `NULL` chooses; see Steps.
#' @return A data frame of class `ProfileComparison`. For each metric it has the `(total)` and then
#'   the methods, largest absolute change first.
#'
#'   | column | meaning |
#'   | --- | --- |
#'   | those in `by` | the group; a `method` is spelt as in `old`, with `name`, its [kernelName()] |
#'   | `kind` | the method's kind, `"group"` without a method, or `"total"` |
#'   | `metric`, `unit` | what was measured |
#'   | `old`, `new` | the mean per recording or step; `NA` on the side that lacks the method |
#'   | `ratio`, `lower`, `upper` | `new / old` and its interval |
#'   | `verdict` | see Verdicts |
#'   | `oldCalls`, `newCalls` | the mean number of calls per recording or step |
#' @references Smyth, G. K. (2004). Linear models and empirical Bayes methods for assessing
#'   differential expression in microarray experiments. *Statistical Applications in Genetics and
#'   Molecular Biology* 3(1).
#' @seealso [expectNoRegression()] for tests, [profileRepeat()] to record, and
#'   [printing] and [plotting].
#' @examples
#' sampleFile <- function(name) system.file("extdata", name, package = "RCUDAProf")
#' old <- readCUDAProfile(sampleFile("synthetic-repeats-old.txt"))
#' new <- readCUDAProfile(sampleFile("synthetic-repeats-new.txt"))
#' comparison <- compareProfiles(old, new)
#' comparison
#' comparison$name[comparison$verdict == "slower"]
#' compareProfiles(old, new, by = "kind")
#' @aliases ProfileComparison
#' @export
compareProfiles <- function(old, new, tolerance = 0.05, warmup = 0, level = 0.95, metric = NULL,
                            by = "method", per = NULL) {
  comparison <- newComparison(old, new, tolerance, warmup, level, metric, by, per)
  cautions <- currentOverview(comparison)$cautions
  incomplete <- unlist(cautions[c("leftOut", "lessWork", "ranks")], use.names = FALSE)
  if (length(incomplete)) warnProf("recordings", paste(incomplete, collapse = "\n"))
  if (length(cautions$devices)) warnProf("devices", cautions$devices[[1]])
  comparison
}

newComparison <- function(old, new, tolerance, warmup, level, metric, by, per) {
  checkComparable(old, new)
  tables <- list(old = standardTable(old), new = standardTable(new))
  if (!is.numeric(tolerance) || !isTRUE(is.finite(tolerance) & tolerance >= 0)) {
    stopProf("argument", "`tolerance` must be a single number, 0 or more: 0.05 is 5%.")
  }
  checkWholeNumber(warmup, least = 0)
  checkLevel(level)
  checkPairing(tables, by, per)

  sweep <- sweepPoints(tables, by)
  measures <- sharedMeasures(lapply(tables, measuresOf, metric, setdiff(by, names(sweep$points))))
  steps <- stepsToCompare(tables, measures, sweep, per, warmup)
  isExact <- all(vapply(measures$old, `[[`, NA, "exact"))
  plan <- list(
    tolerance = tolerance, warmup = warmup, steps = steps, needed = if (isExact) 1 else 2,
    alpha = (1 - level) / length(measures$old) / sweep$count, checksWhole = is.null(per),
    hasGroups = !all(by %in% names(sweep$points))
  )
  points <- lapply(splitByPoint(tables, measures, sweep), comparePoint, plan)
  rows <- bindFrames(lapply(points, `[[`, "rows"))
  cautions <- tableCautions(tables, rows, points, names(sweep$points))
  if (length(cautions$lessWork)) rows$verdict[rows$verdict %in% c("faster", "same")] <- "unsure"
  if (isExact && any(rows$upper > rows$lower * (1 + roundingError), na.rm = TRUE)) {
    cautions$inexact <- paste(
      "These metrics have no noise, yet differ between recordings, which may not be repeats.",
      "Compare one log, or one setting, at a time."
    )
  }
  newSummary(rows, "ProfileComparison", list(
    tolerance = tolerance, level = level, cautions = cautions, parameters = names(sweep$points),
    recordings = Reduce(`+`, lapply(points, `[[`, "recordings")),
    steps = if (!is.null(steps)) Reduce(`+`, lapply(points, `[[`, "steps")),
    stepsRepeat = isTRUE(steps$old$areRepeats), isExact = isExact && is.null(cautions$inexact),
    higherIsBetter = names(Filter(function(measure) measure$higherIsBetter, measures$old))
  ))
}

# `point` is one of splitByPoint(). A comparison of anything but sweeps has just one.
comparePoint <- function(point, plan) {
  if (is.null(plan$steps)) point$runs <- lapply(point$runs, joinPauses)
  tallies <- lapply(c(old = "old", new = "new"), function(side) {
    steps <- plan$steps[[side]]
    lapply(point$measures[[side]], tallyRecordings, point$runs[[side]], plan$warmup, steps)
  })
  measures <- point$measures$old
  rows <- bindFrames(Map(
    compareTallies, tallies$old, tallies$new, measures, names(measures),
    tolerance = plan$tolerance, alpha = plan$alpha
  ))
  isTotal <- rows$kind == "total"
  if (!plan$hasGroups) rows <- rows[isTotal | !rows$metric %in% rows$metric[isTotal], ]
  cautions <- pointCautions(tallies, point$runs, rows, plan)
  isAbsent <- length(point$setting) > 0 & vapply(point$runs, nrow, 0L) == 0
  if (any(isAbsent)) {
    rows$verdict[] <- if (isAbsent[["old"]]) "added" else "removed"
    cautions$tooFew <- NULL
    if (isAbsent[["new"]]) cautions$lostPoint <- "The new sweep lacks this point."
  }
  repeats <- lapply(tallies, function(side) side[[1]]$repeats)
  list(
    rows = newFrame(c(lapply(point$setting, rep, nrow(rows)), rows)),
    cautions = cautions, label = settingLabel(point$setting),
    recordings = vapply(tallies, recordingCount, 0L),
    steps = vapply(repeats, function(side) sum(side$steps), 0)
  )
}

recordingCount <- function(tallies) {
  max(vapply(tallies, function(tally) length(unique(tally$repeats$recording)), 0L))
}

checkComparable <- function(old, new) {
  for (side in list(old, new)) {
    if (!inherits(side, "RCUDAProfTable")) stopWithoutTable(side, "`old` and `new` must be tables")
  }
  if (tableClass(old) != tableClass(new)) {
    stopProf("argument", sprintf(
      "`old` is a %s table and `new` is a %s table. Read both with the same reader.",
      tableClass(old), tableClass(new)
    ))
  }
}

checkPairing <- function(tables, by, per) {
  if (!is.null(per) && !(isString(per) && per %in% c("recording", "step"))) {
    stopProf("argument", "`per` must be NULL, \"recording\" or \"step\".")
  }
  if (!isText(by) || length(by) == 0) {
    stopProf("argument", "`by` must name at least one column, such as \"method\" or \"op\".")
  }
  for (name in setdiff(by, c("method", runFactNames(runTable(tables$old))))) {
    isKnown <- vapply(tables, function(x) !all(is.na(x[[name]])), NA)
    if (sum(isKnown) == 1) {
      stopIfUnread(tables[!isKnown][[1]], name)
      stopProf("argument", sprintf(
        "Cannot pair by `%s`, which `%s` does not record.", name, names(tables)[!isKnown]
      ))
    }
  }
}

sharedMeasures <- function(measures) {
  old <- measures$old
  new <- measures$new
  # A table without rows names no metrics, but must still be reported as empty.
  withoutRows <- function(measure) replace(measure, "rows", list(measure$rows[0, ]))
  if (length(old) == 0) old <- lapply(new, withoutRows)
  if (length(new) == 0) new <- lapply(old, withoutRows)
  shared <- Filter(function(name) identical(old[[name]]$unit, new[[name]]$unit), names(old))
  if (length(shared) == 0) {
    stopProf("recordings", "`old` and `new` have no usual metric in common. Name one in `metric`.")
  }
  list(old = old[shared], new = new[shared])
}

compareTallies <- function(old, new, measure, metric, tolerance, alpha) {
  pairs <- matchMethods(old$keys, new$keys)
  keys <- bindFrames(list(old$keys, new$keys))
  keys <- sliceFrame(keys, ifelse(is.na(pairs$old), nrow(old$keys) + pairs$new, pairs$old))
  rows <- describeMethods(keys, measure, metric)
  isTotal <- rows$kind == "total"

  before <- tallyMoments(old, "value", pairs$old)
  after <- tallyMoments(new, "value", pairs$new)
  rows$old <- before$mean
  rows$new <- after$mean
  rows[c("ratio", "lower", "upper")] <- ratioIntervals(before, after, isTotal, alpha, measure$exact)
  rows$verdict <- judgeRatios(rows$lower, rows$upper, tolerance, measure$higherIsBetter)
  # A side without recordings says nothing about which methods it has.
  if (nrow(old$repeats) > 0) rows$verdict[!isTotal][is.na(pairs$old)] <- "added"
  if (nrow(new$repeats) > 0) rows$verdict[!isTotal][is.na(pairs$new)] <- "removed"
  rows$oldCalls <- tallyMoments(old, "calls", pairs$old)$mean
  rows$newCalls <- tallyMoments(new, "calls", pairs$new)$mean

  change <- abs(rowSums(cbind(rows$new, -rows$old), na.rm = TRUE))
  sliceFrame(rows, order(!isTotal, rows$kind %in% kindsOutsideTotal(), -change))
}
