# Rules about time in which the GPU has nothing to do.

idleRule <- function(facts) {
  gaps <- facts$gaps
  idle <- sumOf(facts$timed$idle)
  span <- sumOf(facts$timed$span)
  startUp <- sumOf(facts$startUp$time[facts$startUp$inGap])
  delayed <- facts$delayed
  unexplained <- sumOf(gaps$duration[union(gaps$doubtful, delayed)])
  if (!isMaterial(facts, idle - startUp - unexplained, 0.2)) {
    return(NULL)
  }
  duration <- replace(gaps$duration, delayed, 0)
  byCause <- sumsAt(gaps$cause, duration, length(gapCauses()))
  shares <- sort(stats::setNames(byCause / sum(duration), gapCauses()), decreasing = TRUE)
  causesWith <- function(share) union(names(shares)[[1]], names(which(shares >= share)))
  listed <- causesWith(0.1)
  place <- idlePlace(facts, listed[[1]])
  evidence <- c(
    sprintf(
      "It had no work for %s of %s, in %s; the longest lasted %s.", formatShare(idle / span),
      formatTime(span * facts$perDevice), countOf(length(duration), "gap"),
      formatTime(max(gaps$duration))
    ),
    if (!identical(listed, "unknown")) {
      sprintf("By cause: %s.", toString(paste(listed, formatShare(shares[listed]))))
    },
    place$evidence,
    if (any(facts$runs$status == "partial")) "Records were lost, so it may have been less idle."
  )
  causes <- setdiff(causesWith(1 / 3), "unknown")
  needsNoTool <- isTRUE(place$isNamed) || mayBeUnread(facts$x, "stack")
  fault(
    facts$idle, evidence, place$remedy %||% causeRemedies(causes, needsNoTool),
    place$site, longestGap(facts, which.max(duration)),
    advice = if (listed[[1]] == "unknown") {
      c("The cause is in calls of the host that this profile lacks.", callsRecipe(facts$x))
    }
  )
}

# It `needsNoTool` to find the code at fault where that is named, or a whole read may name it.
causeRemedies <- function(causes, needsNoTool) {
  c(
    causes, if ("host code" %in% causes && !needsNoTool) "find the code",
    if ("launch delay" %in% causes) c("graphs", "wider graphs")
  )
}

longestGap <- function(facts, chosen) {
  following <- facts$gaps$following[chosen]
  duration <- facts$gaps$duration[chosen]
  exampleAt(facts$x, following, facts$x$start[following] - duration, duration)
}

# No remedy is known to win this time, so none is at stake.
delayRule <- function(facts) {
  gaps <- facts$delayed
  idle <- sumOf(facts$timed$idle)
  time <- max(sumOf(facts$gaps$duration[gaps]), min(delayOnPath(facts) / facts$perDevice, idle))
  if (!isMaterial(facts, time, 0.1)) {
    return(NULL)
  }
  example <- longestGap(facts, if (length(gaps)) gaps else which.max(facts$gaps$duration))
  evidence <- sprintf(
    "For %s of the time the GPU ran nothing, in gaps of up to %s that no recorded event explains.",
    formatShare(time / facts$total), formatTime(example$duration)
  )
  fault(NA, evidence, c("queued", "unrecorded"), example = example)
}

# Where to look: the code, call or range that the idle time lies in, or else what it follows.
idlePlace <- function(facts, cause) {
  place <- switch(cause,
    `launch delay` = launchBound(facts) %||% blockingCall(facts, cause),
    `host code` = ,
    `garbage collection` = awaitedFunction(facts) %||% launchBound(facts) %||%
      slowStatement(facts, sumOf(facts$timed$idle)) %||% idleRange(facts),
    unknown = idleRange(facts),
    queued = NULL,
    blockingCall(facts, cause)
  )
  place %||% precedingWork(facts)
}

# A model whose idle time lies in short gaps waits for the launch of each operator.
launchBound <- function(facts) {
  duration <- facts$gaps$duration
  launches <- workWhere(facts, facts$work$lane > 0 & !facts$work$isGraphed %in% TRUE)
  isShort <- sumOf(duration[duration < longGap]) >= sumOf(duration) / 2
  if (!"torch" %in% facts$traits || !isShort || nrow(launches) == 0) {
    return(NULL)
  }
  host <- hostRows(facts)
  count <- sum(isInState(host, "launch call")) * facts$perRecording
  if (count == 0) {
    return(NULL)
  }
  code <- sliceFrame(host, which(isInState(host, "host code") & isPlace(host$method)))
  broadcasts <- sumOf(code$duration[matchesText(code$method, "flatten_dense_tensors")])
  list(
    evidence = c(
      sprintf(
        "The host needs %s for each launch, and the GPU %s to run it.",
        formatTime(sumOf(host$duration) / count),
        formatTime(sumOf(launches$gputime) / sumOf(launches$calls))
      ),
      if (nrow(code) > 0) {
        places <- listLargest(code$method, code$duration, quote = quoteRangeName)
        sprintf("The host spends longest in %s.", places)
      }
    ),
    remedy = c(
      "launch-bound", "compile", "graph breaks", "graphs", "wider graphs", "stack cost",
      if (broadcasts >= sumOf(host$duration) / 20) "buffer broadcasts"
    )
  )
}

# The function of R that most of the gaps' samples fall in, if that is much of the idle time.
awaitedFunction <- function(facts) {
  inR <- gapCauses()[facts$gaps$cause] %in% c("host code", "garbage collection")
  top <- busiestFunction(facts$x, facts$gaps$samples, sumOf(facts$gaps$duration[inR]))
  if (isTRUE(top$time >= sumOf(facts$timed$idle) / 10)) {
    whole <- if (all(is.na(facts$x[["step"]]))) "the time" else "each step"
    share <- formatShare(top$time / sumOf(facts$timed$span))
    sampledPlace(top, sprintf("The GPU waits %s of %s for", share, whole))
  }
}

sampledPlace <- function(top, opening) {
  list(site = top[c("code", "location")], evidence = c(
    sprintf("%s %s.", opening, functionLabel(top$name, top$location)),
    if (top$collecting >= top$time / 10) {
      sprintf("R was collecting garbage for %s of that.", formatShare(top$collecting / top$time))
    }
  ))
}

# The statement that spent longest outside CUDA, if that could be much of `time`.
slowStatement <- function(facts, time) {
  work <- workWhere(facts, facts$work$kind %in% c("statement", "api") & !is.na(facts$work$code))
  # A call that has a line further in cannot be taken off the time of its statement.
  if (!all(work$code %in% work$code[work$kind == "statement"])) {
    return(NULL)
  }
  statements <- groupRows(work[c("code", "location")])
  own <- groupSums(statements, work$cputime * ifelse(work$kind == "api", -1, 1))
  if (any(own >= time / 4, na.rm = TRUE)) {
    slowest <- which.max(own)
    site <- sliceFrame(work[siteColumns], statements$first[[slowest]])
    collecting <- groupSums(statements, work$gctime)[[slowest]]
    list(site = site, evidence = c(
      sprintf(
        "The statement that spends longest outside CUDA is %s, with %s.",
        siteLabel(site), formatTime(own[[slowest]])
      ),
      if (isTRUE(collecting >= own[[slowest]] / 10)) {
        sprintf("R measured %s of garbage collection in it.", formatTime(collecting))
      }
    ))
  }
}

blockingCall <- function(facts, cause) {
  gaps <- which(facts$gaps$cause == match(cause, gapCauses()) & !is.na(facts$gaps$call))
  calls <- workOfRows(facts, facts$gaps$call[gaps], facts$gaps$duration[gaps])
  if (nrow(calls) > 0) {
    site <- mainSite(facts, calls, calls$stake)
    list(site = site, evidence = sprintf(
      "The host was in %s%s.", listLargest(callName(calls$method), calls$stake),
      if (is.null(site)) "" else paste(", mainly from", siteLabel(site))
    ))
  }
}

# The range that holds most idle time, of those that the idlest device spends nearly all idle.
idleRange <- function(facts) {
  x <- facts$x
  work <- facts$work
  lane <- which.max(facts$timeline$devices$idle)
  run <- facts$timeline$devices$run[lane]
  isRange <- work$kind %in% "range" & work$isTimed & work$run %in% run
  if (!any(isRange)) {
    return(NULL)
  }
  rows <- which(isRange[facts$activities$id])
  idleUntil <- idleClock(facts, lane)
  inside <- idleUntil(x$start[rows] + x$cputime[rows]) - idleUntil(x$start[rows])
  # Ranges are often numbered, as "write 1" and "write 2".
  byName <- groupRows(list(unnumbered(x$method[rows])))
  idle <- groupSums(byName, inside)
  covered <- groupSums(byName, x$cputime[rows])
  # Of ranges that nest around the same idle time, the innermost says most.
  fit <- idle * idle / covered
  share <- idle / facts$timeline$devices$idle[[lane]]
  isAround <- covered >= 0.95 * facts$timeline$devices$span[[lane]]
  isAround <- isAround | !isPlace(x$method[rows[byName$first]])
  candidates <- which(idle >= 0.75 * covered & share >= 0.25 & share < 1.001 & !isAround)
  if (length(candidates)) {
    best <- candidates[[which.max(fit[candidates])]]
    row <- rows[[byName$first[[best]]]]
    isOneOfMany <- varies(x$method[rows[byName$id == best]])
    site <- sliceFrame(work[siteColumns], facts$activities$id[[row]])
    list(site = site, isNamed = TRUE, evidence = sprintf(
      "%s of it%s lies within %s%s.", formatShare(share[[best]]),
      if (nrow(facts$timed) > 1) paste(" on", deviceLabels(facts$timeline$devices)[[lane]]) else "",
      quoteRangeName(x$method[[row]]), if (isOneOfMany) " and its like" else ""
    ))
  }
}

siteColumns <- c("code", "location", "range")

unnumbered <- function(names) {
  distinct <- unique(names)
  gsub("(?<![(\\w])[0-9]+", "", distinct, perl = TRUE)[match(names, distinct)]
}

# A function that gives how long a device has been idle by given times.
idleClock <- function(facts, lane) {
  counts <- facts$timeline$devices$gaps
  own <- sumOf(counts[seq_len(lane - 1)]) + seq_len(counts[[lane]])
  duration <- facts$gaps$duration[own]
  start <- cummax(facts$x$start[facts$gaps$following[own]] - duration)
  before <- cumsum(duration) - duration
  function(time) {
    gap <- pmax(findInterval(time, start), 1L)
    before[gap] + pmin(pmax(time - start[gap], 0), duration[gap])
  }
}

precedingWork <- function(facts) {
  work <- workWhere(facts, facts$work$idleAfter > 0)
  top <- largestGroup(work$method, work$idleAfter)
  site <- mainSite(facts, work, work$idleAfter)
  if (!is.null(site) && (!is.na(site$code) || top$share < 0.25)) {
    label <- paste("work from", siteLabel(site))
    list(site = site, evidence = sprintf("%s of it follows %s.", formatShare(site$share), label))
  } else if (top$share >= 0.25) {
    label <- quoteMethod(work$method[top$first], work$kind[top$first])
    list(evidence = sprintf("%s of it follows %s.", formatShare(top$share), label))
  }
}
