#' Merge summaries of separate profiles
#'
#' Gives the summary that the profiles would have had if they had been read together, up to the
#' order in which doubles are added. Only the printout's headline is missing, since that needs
#' the events. Summaries of subsets of one run are refused, as they may overlap.
#'
#' @param summaries A list of summaries of profiles with the same `by`, such as
#'   `mapProfiles(file, summary)` returns, or a list of results of [gpuCollectives()]. `NULL`
#'   elements are passed over.
#' @return A `CUDAProfileSummaryInfo` data frame; see [summary.CUDAProfileInfo()]. Collectives are
#'   matched across the ranks, and give a `GPUCollectives`.
#' @examples
#' file <- system.file("extdata", "synthetic-nvprof-summary.txt", package = "RCUDAProf")
#' mergeSummaries(list(summary(readNvprof(c(a = file))), summary(readNvprof(c(b = file)))))
#' @export
mergeSummaries <- function(summaries) {
  overviews <- mergeableOverviews(summaries)
  if (any(vapply(summaries, inherits, NA, "GPUCollectives"))) {
    return(mergeCollectives(overviews))
  }
  by <- overviews[[1]]$by
  merged <- mergeOverviews(overviews)
  rows <- sumSummaryRows(merged$rows, summaryKeys(merged$rows))
  # A stack of one profile may go on in another.
  if ("stack" %in% by) rows <- stackRows(rows)
  overview <- list(by = by, runs = merged$runs, parameters = overviews[[1]]$parameters)
  newProfileSummary(rows, overview, !is.null(overviews[[1]]$byKind))
}

# The `runs` and `rows` of several summaries, named as if their profiles had been read together.
mergeOverviews <- function(overviews) {
  runs <- lapply(overviews, `[[`, "runs")
  owner <- rep(seq_along(runs), vapply(runs, nrow, 0L))
  targets <- splitAt(seq_along(owner), owner, length(runs))
  runs <- bindFrames(lapply(runs, function(x) replace(x, "run", list(as.character(x$run)))))
  checkDistinctRuns(runs)
  labels <- make.unique(runs$run)
  before <- paste(owner, runs$recording)
  runs$recording <- renameRecordings(runs, owner, labels)
  runs$recording <- separateNamesakes(runs)
  runs$run <- newFactor(seq_along(labels), labels)
  runs$recording <- joinRecordings(runs, unique(unlist(lapply(overviews, `[[`, "parameters"))))

  rows <- lapply(overviews, rowsByKind)
  rowOwner <- rep(seq_along(rows), vapply(rows, nrow, 0L))
  rows <- bindWithRuns(rows, targets, labels)
  if ("recording" %in% names(rows)) {
    renamed <- runs$recording[match(paste(rowOwner, rows$recording), before)]
    rows$recording <- knownOr(renamed, rows$recording)
  }
  list(runs = runs, rows = rows)
}

# A summary does not say which rows it is of, so subsets of one run may overlap.
checkDistinctRuns <- function(runs) {
  digest <- comparableDigests(runs)
  isShared <- !is.na(digest) & occurrences(list(runs$run, runs$file, digest)) > 1
  if (any(isShared)) {
    stopProf("subset", sprintf(
      "Several summaries are of subsets of %s. Join the subsets with rbind(), and summarise that.",
      listSome(unique(runs$run[isShared]))
    ))
  }
}

mergeableOverviews <- function(summaries) {
  summaries <- if (rlang::is_bare_list(summaries)) unname(Filter(Negate(is.null), summaries))
  allAre <- function(class) length(summaries) > 0 && all(vapply(summaries, inherits, NA, class))
  if (!allAre("CUDAProfileSummaryInfo") && !allAre("GPUCollectives")) {
    stopProf("argument", paste(
      "`summaries` must be a list of one or more summaries of profiles, or of results of",
      "gpuCollectives()."
    ))
  }
  overviews <- lapply(summaries, currentOverview)
  if (any(vapply(overviews, is.null, NA)) || length(unique(lapply(overviews, `[[`, "by"))) > 1) {
    stopProf("argument", "Summaries merge only if they are unchanged and have the same `by`.")
  }
  overviews
}

# Each row is taken as an aggregate of its timed calls, which may be fewer than `numCalls`.
sumSummaryRows <- function(sums, keys) {
  groups <- groupRows(sums[keys])
  rows <- groupKeys(sums[keys], groups)
  time <- ownTime(sums)
  aggregates <- list(
    gputime = sums$gputime, cputime = sums$cputime, mintime = sums$min, maxtime = sums$max,
    calls = ifelse(time > 0 & !is.na(sums$mean), round(time / sums$mean), sums$numCalls)
  )
  # A function that only calls others has no calls of its own, and so no extremes.
  hasNoCalls <- sums$numCalls %in% 0
  aggregates$mintime[hasNoCalls] <- Inf
  aggregates$maxtime[hasNoCalls] <- -Inf
  rows[profileStatistics] <- timeStatistics(aggregates, groups, rows$kind)[profileStatistics]
  rows[rows$numCalls %in% 0, c("mean", "min", "max")] <- NA_real_
  additive <- setdiff(names(sums), c(keys, setdiff(profileStatistics, "numCalls")))
  for (name in union(intersect(measuredSums(), additive), additive)) {
    rows[[name]] <- groupSums(groups, sums[[name]])
  }
  rows
}
