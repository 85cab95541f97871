# What R was doing while the GPU was idle, from the samples of its stack that capture takes.

# A row for each sample of the side table and each of the chosen `gaps` that it falls in: the `gap`,
# the `sample` and the `time`. NULL without samples.
samplesInGaps <- function(x, gaps, chosen) {
  samples <- sideTables(x)$samples
  if (is.null(samples) || length(chosen) == 0) {
    return(NULL)
  }
  following <- gaps$following[chosen]
  ofRun <- split(seq_len(nrow(samples)), samples$run)
  # The gaps of one device never overlap.
  devices <- groupRows(list(x$run[following], x$device[following]))
  pairs <- lapply(splitAt(chosen, devices$id, length(devices$first)), function(own) {
    own <- own[order(x$start[gaps$following[own]])]
    to <- x$start[gaps$following[own]]
    rows <- as.integer(ofRun[[as.character(x$run[gaps$following[own[[1]]]])]])
    found <- samplesBetween(samples, rows, cummax(to - gaps$duration[own]), to)
    found$gap <- own[found$gap]
    found
  })
  newFrame(do.call(Map, c(list(f = c), unname(pairs))))
}

# Of the samples in `rows`, for intervals that are in order and apart.
samplesBetween <- function(samples, rows, from, to) {
  first <- findInterval(samples$start[rows], to) + 1L
  count <- pmax(findInterval(samples$end[rows], from) - first + 1L, 0L)
  sample <- rep(rows, count)
  gap <- sequence(count, first)
  start <- samples$start[sample]
  end <- samples$end[sample]
  share <- (pmin(end, to[gap]) - pmax(start, from[gap])) / (end - start)
  list(gap = gap, sample = sample, time = samples$time[sample] * ifelse(end > start, share, 1))
}

isCollecting <- function(samples) endsWith(as.character(samples$stack), "<GC>")

# Adds `samples`, for the gaps that R spent outside CUDA, and puts those in which it was mostly seen
# collecting garbage down to that.
withSamples <- function(x, gaps) {
  seen <- samplesInGaps(x, gaps, which(gaps$cause == match("host code", gapCauses())))
  if (!is.null(seen)) {
    collecting <- seen$time * isCollecting(sideTables(x)$samples)[seen$sample]
    byGap <- groupRows(list(seen$gap))
    isMostly <- groupSums(byGap, collecting) > groupSums(byGap, seen$time) / 2
    gaps$cause[seen$gap[byGap$first[which(isMostly)]]] <- match("garbage collection", gapCauses())
    gaps$samples <- seen
  }
  gaps
}

# The `stack`, `function`, `file` and `line` of each gap, or NULL if `x` has no stacks.
gapStacks <- function(x, gaps) {
  samples <- sideTables(x)$samples
  if (is.null(x[["stack"]]) && is.null(samples)) {
    return(NULL)
  }
  atCall <- function(name) as.character(x[[name]] %||% NA)[gaps$call]
  stack <- atCall("stack")
  location <- atCall("location")
  seen <- gaps$samples
  if (!is.null(seen)) {
    alike <- groupRows(list(seen$gap, samples$stack[seen$sample]))
    ranked <- alike$first[order(-groupSums(alike, seen$time))]
    main <- ranked[!duplicated(seen$gap[ranked])]
    stack[seen$gap[main]] <- samples$stack[seen$sample[main]]
    location[seen$gap[main]] <- samples$location[seen$sample[main]]
  }
  c(list(stack = stack, `function` = functionsToBlame(x, stack, location)), splitLocation(location))
}

# The function that holds the user's innermost line. Without one, it is the outermost under which
# nothing calls CUDA, since those outside it are the loop itself and those inside are its details.
functionsToBlame <- function(x, stacks, locations) {
  distinct <- groupRows(list(stacks, locations))
  all <- splitStacks(stacks[distinct$first])
  frames <- all$frames[all$frame]
  names <- frameName(all$frames)[all$frame]
  isNamed <- !(isPlumbing(all$frames)[all$frame] | names %in% c(profilingFunctions, pseudoFrames))
  calling <- frameName(splitStacks(unique(x[["stack"]]))$frames)
  location <- locations[distinct$first][all$stack]
  # A lazy argument brings its line into the function that forces it, so the outermost holds it.
  holders <- which(endsWith(frames, sprintf(" (%s)", location)))
  holders <- holders[!duplicated(all$stack[holders])]

  blamed <- rep(NA_character_, length(distinct$first))
  # Of several frames of a stack the last one stays, and each rule overrules those before it.
  rules <- list(
    which(isNamed), rev(which(isNamed & !names %in% calling)), holders[isNamed[holders]]
  )
  for (at in rules) blamed[all$stack[at]] <- names[at]
  blamed[distinct$id]
}

profilingFunctions <- c("profileCUDA", "profileRepeat", "cudaRange")

pseudoFrames <- c("<top level>", "<GC>", "<outer frames missing>")

# The function in which R spent most of what was `seen`, with its `time`, the `code` and `location`
# of its main line, and the time that it was `collecting` garbage. The samples were at most `total`.
busiestFunction <- function(x, seen, total) {
  if (length(seen$sample) == 0) {
    return(NULL)
  }
  samples <- sliceFrame(sideTables(x)$samples, seen$sample)
  time <- seen$time * min(1, total / sumOf(seen$time))
  name <- functionsToBlame(x, samples$stack, samples$location)
  # The lines of one function count together. A line that is in none counts by itself.
  file <- splitLocation(samples$location)$file
  alike <- groupRows(list(name, file, ifelse(is.na(name), samples$location, NA)))
  own <- which(alike$id == which.max(groupSums(alike, time)))
  lines <- groupRows(list(samples$location[own]))
  main <- own[[lines$first[[which.max(groupSums(lines, time[own]))]]]]
  if (!is.na(name[[main]]) || !is.na(samples$location[[main]])) {
    list(
      name = name[[main]], code = samples$code[[main]], location = samples$location[[main]],
      time = sumOf(time[own]), collecting = sumOf(time[own][isCollecting(samples)[own]])
    )
  }
}

# As in: `collate()` at data.R:88
functionLabel <- function(name, location) {
  name <- ifelse(is.na(name), "the code", quoteName(paste0(name, "()")))
  paste0(name, ifelse(is.na(location), "", paste(" at", printable(location))))
}
