# The report on a profile: its views, and the layers of its timeline.

profileReport <- function(x, findings) {
  totals <- summary(x, by = "kind")
  activities <- reportActivities(x)
  focus <- if (!is.null(findings)) onSharedClock(runTable(x), findings$run, findings$start)
  events <- eventsLayer(x, activities, focus)
  breakdown <- tryAnswer(gpuBreakdown(x))
  breakdown <- if (!is.character(breakdown)) breakdownView(breakdown, allRows)
  answers <- list(
    Steps = stepsReport(x), Operators = operatorsReport(x, activities$table),
    Efficiency = efficiencyReport(x), Code = codeReport(x, activities$table),
    `Idle time` = idleReport(x, blocksOfType(breakdown, "table"), focus),
    `Critical path` = pathReport(x, focus), Memory = memoryReport(x),
    Ranks = ranksReport(x, breakdown)
  )
  layers <- withoutNulls(list(
    events = events, steps = answers$Steps$layer, gaps = answers$`Idle time`$layer,
    path = answers$`Critical path`$layer
  ))
  list(
    title = "CUDA profile",
    verdict = currentOverview(totals)$verdict %||% busiestMethod(summary(x)),
    printout = c(
      profileHeading("", currentOverview(totals)), blocksOfType(breakdown, "text"),
      list(textBlock(sprintf("Steps: %s", sub(":", ";", answers$Steps$fact))))
    ),
    notice = untimedNotice(x), lacks = lapply(answers, `[[`, "lacks"),
    views = c(totalsViews(x, activities$table), lapply(answers, `[[`, "view")),
    layers = lapply(layers, `[[`, "packed"), timeline = reportTimeline(layers, answers)
  )
}

reportTimeline <- function(layers, answers) {
  if (is.null(layers$events$extent)) {
    return(NULL)
  }
  extent <- range(unlist(lapply(c(layers, answers), `[[`, "extent")))
  counters <- unlist(unname(lapply(answers, `[[`, "counters")), recursive = FALSE)
  withoutNulls(list(
    extent = extent, focus = layers$events$focus %||% extent,
    detailed = Find(length, lapply(layers, `[[`, "detailed")),
    counters = as.list(counters)
  ))
}

busiestMethod <- function(totals) {
  top <- which(totals$percent > 0)[1]
  if (is.na(top)) {
    return("No GPU time was recorded")
  }
  section <- sectionOf(totals$kind)
  # Overloads share the name that is shown, and so its share.
  percent <- totals$percent * (section == section[[top]])
  name <- largestGroup(paste(totals$kind, methodNames(totals$method, totals$kind)), percent)
  shareVerdict(
    subjectOf(totals$method[[name$first]], totals$kind[[name$first]]), name$share * sumOf(percent),
    formatTime(sumKnown(ownTime(totals)[section == section[[top]]])),
    if (section[[top]] == "gpu") "of GPU time" else "in API calls"
  )
}

# ---- Tables that the page adds up, for whichever range is selected ----

layerFilter <- function(layer, ...) {
  list(layer = layer, where = asObject(lapply(list(...), packTexts)))
}

# `by` and `splits` name fields of the layer. `...` are conditions on others.
totalsBlock <- function(title, layer, by, ..., time = "Time", calls = "Calls", addsUp = TRUE,
                        splits = character(), isSplit = FALSE) {
  list(
    type = "totals", title = title, filter = layerFilter(layer, ...), by = I(by),
    splits = I(splits), isSplit = isSplit, timeHeader = time, callsHeader = calls, addsUp = addsUp
  )
}

gpuTotalsBlock <- function(title, by, ...) {
  totalsBlock(title, "events", by, section = "gpu", time = "GPU time", calls = "Launches", ...)
}

totalsViews <- function(x, activities) {
  runs <- runTable(x)
  parameters <- Filter(function(name) varies(activities[[name]]), sweepParameters(x))
  settings <- groupRows(c(list(integer(nrow(activities))), activities[parameters]))
  splits <- c(parameters, if (length(settings$first) < length(unique(activities$run))) "runLabel")
  # Repeats add up, but ranks and the runs of a sweep are there to be told apart.
  isSplit <- length(parameters) > 0 || anyDuplicated(runs$recording) > 0
  sections <- intersect(c(levels(sectionOf(activities$kind)), "python"), reportSections(activities))
  tables <- lapply(stats::setNames(nm = setdiff(sections, "gpu")), function(section) {
    isStatement <- section == "statement" && !is.null(activities[["location"]])
    kind <- if (section == "python") "range" else section
    title <- knownOr(kindProperty(kind, "heading"), kind)
    totalsBlock(
      if (section == "python") sub("^\\w+", "Calls of Python", title) else title, "events",
      c("label", if (isStatement) "location"), section = section,
      time = if (kind %in% kindsWith("nests")) "Host time" else "Time",
      addsUp = sectionAddsUp(kind), splits = splits, isSplit = isSplit
    )
  })
  list(
    Kernels = if ("gpu" %in% sections) {
      list(gpuTotalsBlock("GPU work", "label", splits = splits, isSplit = isSplit))
    },
    Host = unname(tables)
  )
}

# Those of `names` that some GPU work has a value of.
knownOfWork <- function(activities, names) {
  onGpu <- isOnGpu(activities$kind)
  Filter(function(name) !all(is.na(activities[[name]][onGpu])), names)
}

operatorsReport <- function(x, activities) {
  known <- knownOfWork(activities, c("module", "op", "category", "pass", "range"))
  levels <- intersect(c("module", "op"), known)
  if (length(levels) == 0) levels <- intersect("range", known)
  if (length(levels) == 0) {
    return(list(lacks = whyUnread(x, "op") %||% paste(
      "No operators or ranges lie around the GPU's work. Add ranges with `cudaRange()` or NVTX,",
      "or record the CPU's activity with `torch.profiler`."
    )))
  }
  tree <- list(
    type = "tree", filter = layerFilter("events", section = "gpu"), levels = I(c(levels, "label")),
    title = paste("GPU time by", toString(tolower(groupingHeaders[levels])), "and kernel")
  )
  flat <- lapply(setdiff(known, c("module", "range")), function(name) {
    gpuTotalsBlock(paste("By", tolower(groupingHeaders[[name]])), name)
  })
  list(view = c(list(tree), flat))
}

codeReport <- function(x, activities) {
  known <- knownOfWork(activities, c("stack", "code", "location"))
  if (!any(c("stack", "code") %in% known)) {
    return(list(lacks = whyUnread(x, "stack") %||% paste(
      "The code behind each launch was not recorded. `profileCUDA()` records it for R, and",
      "`with_stack=True` for PyTorch."
    )))
  }
  flame <- if ("stack" %in% known) {
    list(
      type = "flame", title = "GPU time by call stack",
      filter = layerFilter("events", section = "gpu"),
      sources = sourceListings(sliceFrame(activities, which(isOnGpu(activities$kind))), runTable(x))
    )
  }
  lines <- if ("code" %in% known) gpuTotalsBlock("By statement", setdiff(known, "stack"))
  list(view = list(flame, lines))
}
