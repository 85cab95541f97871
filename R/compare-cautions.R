# What the reader must know about the recordings behind repeats and comparisons.

# Sentences by their cause, since the causes differ in whether they warn or fail a gate. These are
# about one point of a sweep, or the whole of any other comparison.
pointCautions <- function(tallies, runs, rows, plan) {
  bothRuns <- bindFrames(lapply(names(runs), function(side) {
    recording <- paste(side, runs[[side]]$recording, recycle0 = TRUE)
    data.frame(recording, runs[[side]]["deviceName"])
  }))
  list(
    leftOut = bySide(Map(leftOutCaution, tallies, runs)), lessWork = subsetCaution(tallies),
    ranks = ranksCaution(tallies), devices = devicesCaution(bothRuns),
    tooFew = tooFewCaution(vapply(tallies, repeatCount, 0L), plan),
    beyondSteps = if (!is.null(plan$steps) && plan$checksWhole) {
      beyondStepsCaution(tallies, rows, plan)
    },
    commands = bySide(lapply(runs, mixedCommandsCaution)),
    warmUp = bySide(lapply(tallies, warmUpCaution))
  )
}

# Those of all `points`, and those about the tables themselves.
tableCautions <- function(tables, rows, points, parameters) {
  causes <- unique(unlist(lapply(points, function(point) names(point$cautions))))
  cautions <- sapply(causes, simplify = FALSE, function(cause) {
    sentences <- lapply(points, function(point) point$cautions[[cause]])
    labels <- rep(vapply(points, `[[`, "", "label"), lengths(sentences))
    labels <- split(labels, factor(unlist(sentences), unique(unlist(sentences))))
    where <- sprintf("At %s: ", vapply(labels, listSome, ""))
    paste0(replace(where, lengths(labels) == length(points), ""), names(labels))
  })
  cautions$leftOut <- c(cautions$leftOut, bySide(lapply(tables, droppedRunsCaution)))
  cautions$lessWork <- c(cautions$lessWork, linkCaution(tables), uncheckedCaution(tables))
  c(cautions, list(
    parameters = bySide(lapply(tables, mixedParametersCaution, parameters)),
    counters = if ("unsure" %in% rows$verdict) countersCaution(tables, parameters),
    unpaired = if (inherits(tables$old, "CUDAProfileInfo")) unpairedCaution(rows, tables)
  ))
}

bySide <- function(sentences) {
  sentences <- unlist(sentences)
  sprintf("%s: %s", capitalise(names(sentences)), sentences)
}

tooFewCaution <- function(counts, plan) {
  if (any(counts < plan$needed)) {
    sprintf(
      "Too few %s to judge: %d old and %d new, where each side needs %d or more.",
      if (isTRUE(plan$steps$old$areRepeats)) "steps" else "recordings",
      counts[["old"]], counts[["new"]], plan$needed
    )
  }
}

leftOutCaution <- function(tallies, runs) {
  leftOut <- if (length(tallies)) unlist(lapply(tallies, `[[`, "leftOut")) else runs$recording
  isLeftOut <- runs$recording %in% leftOut
  if (!any(isLeftOut)) {
    return(NULL)
  }
  runs <- runs[isLeftOut, ]
  # Each recording is named by the run that is most to blame.
  runs <- runs[order(match(runs$status, c("failed", "partial", "empty", "ok"))), ]
  runs <- runs[!duplicated(runs$recording), ]
  reasons <- ifelse(runs$status == "ok", "measurements missing", runs$status)
  sprintf(
    "Left out %s: %s.", countOf(nrow(runs), "recording"),
    listSome(sprintf("%s (%s)", printable(runs$run), reasons))
  )
}

droppedRunsCaution <- function(x) {
  problems <- attr(x, "problems")
  dropped <- problems$text[isDroppedRun(problems)]
  if (length(dropped)) {
    sprintf("A subset dropped runs that were not ok: %s.", listSome(printable(dropped)))
  }
}

# A run that lost launches is left out, since it would seem faster.
uncheckedCaution <- function(tables) {
  if (any(vapply(tables, function(x) any(mayHideLostLaunches(runTable(x))), NA))) {
    "Runs that were read in part may have lost launches unseen. Read them whole, and subset that."
  }
}

# `sides` has the tallies of each table. Subsets that were taken alike are as good as whole runs.
subsetCaution <- function(sides) {
  isUneven <- function(...) {
    repeats <- bindFrames(lapply(list(...), `[[`, "repeats"))
    calls <- split(knownOr(repeats$calls, 0), repeats$isSubset)
    length(calls) == 2 && min(calls[["TRUE"]]) < min(calls[["FALSE"]]) * (1 - roundingError)
  }
  if (any(unlist(do.call(Map, c(isUneven, unname(sides)))))) {
    "Some recordings lost launches to a subset, and others none. Choose the same rows of each."
  }
}

# A compilation that fails in its first phase leaves no row, but the build then never links.
linkCaution <- function(tables) {
  links <- function(x) inherits(x, "NvccTime") && "link" %in% buildSteps(x)
  if (links(tables$old) && !links(tables$new)) {
    "The old build links and the new one does not, so it may have stopped early."
  }
}

# The ranks' times are added up, and a rank that crashed may have left no file.
ranksCaution <- function(tallies) {
  ranks <- vapply(tallies, function(side) max(side[[1]]$repeats$ranks, 0), 0)
  if (ranks[["new"]] > 0 && ranks[["new"]] < ranks[["old"]]) {
    sprintf("The old recordings have %d ranks, and the new ones only %d.", ranks[[1]], ranks[[2]])
  }
}

warmUpCaution <- function(tallies) {
  methods <- unique(unlist(lapply(tallies, `[[`, "onlyWarmUp")))
  if (length(methods)) {
    names <- shortenNames(kernelName(methods), 40, "code", identity = methods)
    sprintf("Not counted, as all their launches were warm-up: %s.", listSome(names))
  }
}

# The processes of one recording may differ, but each recording should have the same ones.
mixedCommandsCaution <- function(runs) {
  if (length(distinctByRecording(runs$command, runs$recording)) > 1) {
    "The recordings had different commands, so they may not be repeats."
  }
}

# A parameter that numbers the repeats has a new value in each recording. One that groups them is a
# setting, and unless the comparison is `paired` by it, its effect would be taken for noise.
mixedParametersCaution <- function(x, paired = NULL) {
  runs <- runTable(x)
  groupsRecordings <- function(name) {
    points <- recordingsByPoint(runs, paired)
    count <- length(recordingsByPoint(runs, c(paired, name)))
    count > length(points) && count < sum(points)
  }
  settings <- Filter(groupsRecordings, settingNames(x))
  if (length(settings)) {
    sprintf(
      "The recordings differ in %s, so they may not be repeats. Subset the table to one setting.",
      toString(quoteName(settings))
    )
  }
}

# Kernels get new names with a library's version and with the GPU. Operators keep theirs.
unpairedCaution <- function(rows, tables) {
  isKernel <- rows$kind == "kernel" & rows$metric == rows$metric[1]
  share <- function(time, isUnpaired) sumOf(time[isKernel & isUnpaired]) / sumOf(time[isKernel])
  shares <- c(share(rows$old, rows$verdict == "removed"), share(rows$new, rows$verdict == "added"))
  if (!isTRUE(min(shares) >= 0.1)) {
    return(NULL)
  }
  isInBoth <- function(name) all(vapply(tables, function(x) !all(is.na(x[[name]])), NA))
  steadier <- Filter(isInBoth, setdiff(c("op", "module", "range", "code", "category"), names(rows)))
  if (length(steadier)) {
    sprintf(
      "Kernels with %s of the old time and %s of the new have no partner. To pair them, use %s.",
      formatShare(shares[[1]]), formatShare(shares[[2]]), sprintf("`by = \"%s\"`", steadier[[1]])
    )
  }
}

# The different sets of known `values` that recordings have.
distinctByRecording <- function(values, recording) {
  isKnown <- !is.na(values)
  unique(unname(lapply(split(values[isKnown], recording[isKnown]), function(v) sort(unique(v)))))
}

# Drivers differ in whether a name starts with the maker's, and tools in spaces and underscores.
devicesCaution <- function(runs) {
  names <- strsplit(as.character(runs$deviceName), ", ", fixed = TRUE)
  plain <- gsub("^nvidia|[^a-z0-9]", "", tolower(unlist(names)))
  if (length(distinctByRecording(plain, rep(runs$recording, lengths(names)))) > 1) {
    devices <- printable(unique(runs$deviceName[!is.na(runs$deviceName)]))
    sprintf("The recordings are from different devices: %s.", listSome(sprintf("`%s`", devices)))
  }
}
