# The flame graph: GPU time over the frames that launched it.

flamePlot <- function(x, n = 18) {
  tree <- callTree(x, frameFunction) %||% stopWithoutStacks(x, "plot")
  total <- sum(tree$nodes$total[tree$nodes$parent == 0])
  if (!isTRUE(total > 0 && is.finite(total))) cannotPlot("This profile has no GPU time to divide.")
  depth <- max(tree$nodes$depth)
  if (depth > n) tree <- callTree(x, function(frames) frameFunction(withoutPlumbing(frames)))
  boxes <- flameBoxes(withinDepth(tree$nodes, n))
  isDrawn <- boxes$total >= total / 2000
  narrow <- boxes$total[!isDrawn & !is.na(boxes$kind)]
  boxes <- boxes[isDrawn, ]
  boxes$fill <- knownOr(boxes$kind, frameShades(boxes$frame))
  notes <- c(
    if (depth > n) sprintf("Frames were left out to fit %d rows into %d. See `n`.", depth, n),
    if (length(narrow)) notShown(paste(formatTime(sum(narrow)), "in boxes too narrow to draw"))
  )
  subtitle <- paste(formatTime(total), "in all. Each box stands on its caller, widest first")
  ggplot2::ggplot(boxes, ggplot2::aes(
    xmin = .data$start, xmax = .data$start + .data$total, ymin = .data$depth - 1, ymax = .data$depth
  )) +
    ggplot2::geom_rect(ggplot2::aes(fill = .data$fill), colour = "white", linewidth = 0.2) +
    boxLabels(ggplot2::aes(label = .data$frame, isCode = !is.na(.data$kind))) +
    colourScale("fill", c(frameColours, byKind("reportColour")), boxes$kind) +
    ggplot2::scale_x_continuous(labels = timeLabels, expand = c(0.025, 0)) +
    ggplot2::scale_y_continuous(breaks = NULL, expand = c(0, 0)) +
    # A few rows should not swell to fill the page.
    ggplot2::expand_limits(x = c(0, total), y = 6) +
    plotFrame(flameTitle(x), subtitle, notes = notes, runs = runTable(x)) +
    ggplot2::theme(
      panel.grid.major.x = ggplot2::element_blank(), axis.ticks.x = ggplot2::element_line()
    )
}

# Pale, so that the work stands out. They differ only to tell neighbours apart.
frameColours <- c(frame1 = "#f9e3c3", frame2 = "#f5d2ab", frame3 = "#f3e9d9")

frameShades <- function(frames) rep_len(names(frameColours), length(frames))[match(frames, frames)]

flameTitle <- function(x) {
  isKnown <- function(name) !all(is.na(x[[name]][isOnGpu(x$kind)]))
  known <- Filter(isKnown, pathColumns)
  paste("GPU time by", if ("stack" %in% known) "call stack" else toString(known))
}

withoutPlumbing <- function(frames) replace(frames, isPlumbing(frames), NA)

# Adds the `start` of each node's box: within that of its parent, after its wider siblings.
flameBoxes <- function(nodes) {
  nodes$start <- 0
  for (level in treeLevels(nodes)) {
    level <- level[orderRows(list(nodes$parent[level], -nodes$total[level], nodes$frame[level]))]
    parent <- nodes$parent[level]
    before <- cumsum(nodes$total[level]) - nodes$total[level]
    base <- if (parent[[1]] > 0) nodes$start[parent] else 0
    nodes$start[level] <- base + before - before[match(parent, parent)]
  }
  nodes
}

# ---- Fitting the rows ----

# A chain is a run of frames of which each calls only the next, so all but one can go without
# hiding how the time divides. Each chain keeps as many as fit. Only if one each is still too many
# do the innermost frames go. The leaves always stay.
withinDepth <- function(nodes, n) {
  if (max(nodes$depth) <= n) {
    return(nodes)
  }
  rank <- rankInChain(nodes)
  for (most in rev(seq_len(min(max(rank), n)))) {
    shorter <- keepFrames(nodes, rank <= most)
    if (max(shorter$depth) <= n) break
  }
  keepFrames(shorter, shorter$depth < n)
}

# 1 for the frame that says most in its chain: a module, or else the one that starts the chain and
# so tells it from its siblings. The innermost come next.
rankInChain <- function(nodes) {
  isOnlyChild <- c(0, tabulate(nodes$parent, nrow(nodes)))[nodes$parent + 1] == 1
  isStart <- !isOnlyChild | !is.na(nodes$kind)
  chain <- ifelse(isStart, seq_len(nrow(nodes)), keptAncestors(nodes, isStart))
  ranked <- order(!isModuleFrame(nodes$frame), !isStart, -nodes$depth)
  replace(chain, ranked, occurrences(list(chain[ranked])))
}

# What stood on a frame that goes stands on its caller, and leaves that then match become one.
keepFrames <- function(nodes, isKept) {
  isLeaf <- !is.na(nodes$kind)
  isKept <- isKept | isLeaf
  nodes$parent <- c(0L, cumsum(isKept))[keptAncestors(nodes, isKept) + 1]
  nodes <- sliceFrame(nodes, which(isKept))
  for (level in treeLevels(nodes)) {
    nodes$depth[level] <- c(0L, nodes$depth)[nodes$parent[level] + 1] + 1L
  }
  # Leaves come after all frames, so no parent is renumbered.
  ownNumber <- seq_len(nrow(nodes)) * is.na(nodes$kind)
  groups <- groupRows(list(ownNumber, nodes$parent, nodes$frame, nodes$kind))
  merged <- groupKeys(nodes[c("frame", "parent", "depth", "kind")], groups)
  merged$total <- groupSums(groups, nodes$total)
  merged
}

# ---- Labels ----

# A layer that writes in each box as much of its label as fits. That is known only when it is drawn.
boxLabels <- function(mapping) {
  geom <- ggplot2::ggproto(
    NULL, ggplot2::Geom,
    required_aes = c("xmin", "xmax", "ymin", "ymax", "label", "isCode"),
    draw_panel = function(data, panel_params, coord) { # nolint: object_name_linter.
      boxes <- coord$transform(data, panel_params)
      grid::delayGrob(fittedLabels(boxes), list(fittedLabels = fittedLabels, boxes = boxes))
    }
  )
  ggplot2::layer(geom, "identity", mapping = mapping, position = "identity", show.legend = FALSE)
}

fittedLabels <- function(boxes) {
  # R's PDF device has no ellipsis.
  rlang::local_options(cli.unicode = FALSE)
  height <- grid::convertHeight(grid::unit(boxes$ymax[[1]] - boxes$ymin[[1]], "npc"), "pt", TRUE)
  size <- min(8, 0.85 * height)
  # Zooming cuts a box at the edge of the panel.
  boxes$xmin <- pmax(boxes$xmin, 0)
  widths <- grid::convertWidth(grid::unit(pmin(boxes$xmax, 1) - boxes$xmin, "npc"), "pt", TRUE)
  # Each character of a monospaced font is 0.6 of its size wide.
  room <- floor((widths - 4) / (0.6 * size))
  shown <- which(room >= 5)
  if (length(shown) == 0) {
    return(grid::nullGrob())
  }
  grid::textGrob(
    boxText(boxes$label[shown], boxes$isCode[shown], room[shown]),
    x = grid::unit(boxes$xmin[shown], "npc") + grid::unit(2, "pt"),
    y = (boxes$ymin[shown] + boxes$ymax[shown]) / 2, hjust = 0,
    gp = grid::gpar(fontsize = size, fontfamily = "mono", col = "grey10")
  )
}

# Where `room` is short, a frame loses its file and a kernel its namespaces before either is cut.
boxText <- function(labels, isCode, room) {
  full <- printable(ifelse(isCode, labels, withoutFolders(labels)))
  name <- withoutPythonWords(sub(" [(][^()]*[)]$", "", full))
  name[isCode] <- vapply(full[isCode], simplifyCode, "", width = 0)
  cutEnd(ifelse(textWidth(full) <= room, full, name), room)
}
