# What the findings on a profile leave unsaid: what bounds it, and what could not be checked.

# `hidden` has the rules whose faults lie off the path, and `lacks` the missing facts of each rule.
profileNotes <- function(facts, hidden, lacks, hasFindings) {
  if (!any(isOnGpu(facts$work$kind))) {
    return(paste("No GPU work was recorded, so little could be checked.", traceRecipe(facts$x)))
  }
  hidden <- unlist(lapply(hidden, `[[`, "hidden"))
  c(
    boundNote(facts),
    if (length(hidden)) {
      sprintf("Off the critical path, so with next to nothing at stake: %s.", toString(hidden))
    },
    endsNote(facts),
    if (hasFindings && nrow(facts$timeline$devices) > 1) {
      paste(
        "Times at stake are for one device and recording, on average.",
        "The other figures are totals over all of them."
      )
    },
    kernelsNote(facts), notAppliedNotes(facts, lacks),
    if (mayBeUnread(facts$x, "category")) {
      paste("Not checked, as records were left unread: the rules for models.", readWholeAdvice)
    }
  )
}

# The shares of the path between the first and the last GPU work.
boundNote <- function(facts) {
  work <- workWhere(facts, facts$work$lane > 0 & facts$work$hasPath)
  path <- facts$path
  between <- sumOf(c(work$onPath, path$duration[path$isBetween & !isInState(path, "GPU work")]))
  length <- min(between, max(facts$total * facts$perDevice, sumOf(work$onPath)))
  if (nrow(work) == 0) {
    return(NULL)
  }
  if (length < 100) {
    return("There is too little GPU work to say what bounds it.")
  }
  delay <- min(delayOnPath(facts), length - sumOf(work$onPath))
  byRole <- function(role) sumOf(work$onPath[work$role == role])
  times <- c(
    kernels = byRole("compute"), copies = byRole("copy"), communication = byRole("communication"),
    `unexplained delays` = delay, `the host and its launches` = length - sumOf(work$onPath) - delay
  )
  main <- which.max(times)
  paste(collapse = " ", c(
    "From the first GPU work to the last, the critical path goes through",
    paste0(listShares(times / length), "."),
    if (facts$isIncomplete) {
      "Long stays in host code count as unexplained here, as the host's waits were not recorded."
    },
    if (main == 1) c(categoriesSentence(work), utilisationSentence(facts)),
    if (main == 5 && facts$idle < times[[main]] / 2) {
      sprintf("A faster host would gain only the GPU's idle time, %s.", formatTime(facts$idle))
    }
  ))
}

utilisationSentence <- function(facts) {
  if (sumOf(facts$x[["flops"]]) > 0) {
    rated <- tryCatch(ratedWork(facts$x, NULL), rcudaprof_error_unrecorded = function(error) NULL)
    share <- sum(rated$computeTime) / sum(rated$gputime)
    if (is.finite(share) && sum(rated$gputime) >= facts$total / 5) {
      sprintf("The products reach %s of the GPU's peak; see gpuEfficiency().", formatShare(share))
    }
  }
}

endsNote <- function(facts) {
  ends <- facts$ends
  note <- if (sum(ends) > 0) pathEndsNote(ends, facts$total * facts$perDevice + sum(ends))
  delay <- delayOnPath(facts, isBetween = FALSE)
  if (!is.null(note) && delay >= ends[["before"]] / 2 && delay > 0) {
    waited <- "Launched work waited %s of that, as it does behind work from before the recording."
    return(paste(note, sprintf(waited, formatTime(delay))))
  }
  note
}

# "a (60%), b (30%)": the largest, and any other that has a tenth.
listShares <- function(shares) {
  shares <- sort(shares, decreasing = TRUE)
  shares <- shares[seq_len(max(sum(shares >= 0.1), 1))]
  toString(sprintf("%s (%s)", names(shares), formatShare(shares)))
}

categoriesSentence <- function(work) {
  work <- sliceFrame(work, which(work$role == "compute"))
  shares <- c(tapply(work$onPath, work$category, sum)) / sumOf(work$onPath)
  shares <- shares[names(shares) != "other"]
  if (sumOf(shares) >= 0.5) sprintf("Those kernels are mostly %s.", listShares(shares))
}

kernelsNote <- function(facts) {
  kernels <- workWhere(facts, facts$work$role == "compute" & !facts$work$isMeasured)
  if (facts$total == 0 || sumOf(kernels$onPath) < facts$total * facts$perDevice / 2) {
    return(NULL)
  }
  isOpaque <- sumOf(kernels$onPath[kernels$kind == "graph"]) > sumOf(kernels$onPath) / 2
  isAmd <- "rocprof" %in% facts$runs$format || any(matchesText(facts$work$method, "^hip|^Cijk_"))
  paste(c(
    sprintf("Kernels take most of the time: %s.", listWork(kernels, kernels$gputime)),
    if (isOpaque) {
      "To see the kernels within a graph, record with `nsys profile --cuda-graph-trace=node`."
    } else if (!isAmd) {
      "To see what limits them, record with `ncu` and pass its `readCUDAMetrics()` as `metrics`."
    }
  ), collapse = " ")
}

# A note for each way of recording that would allow more rules.
notAppliedNotes <- function(facts, lacks) {
  rule <- rep(names(lacks), lengths(lacks))
  needed <- recordedFacts[unlist(lacks, use.names = FALSE)]
  how <- vapply(needed, function(fact) fact$how %||% traceRecipe(facts$x), "")
  how[names(needed) == "calls"] <- callsRecipe(facts$x)
  vapply(unique(how), USE.NAMES = FALSE, FUN.VALUE = "", function(recipe) {
    sprintf(
      "Not checked, for lack of %s: %s. %s",
      toString(unique(vapply(needed[how == recipe], `[[`, "", "name"))),
      toString(quoteName(unique(rule[how == recipe]))), recipe
    )
  })
}
