# The plot of gpuSteps().

stepColours <- function() {
  colourOf(compute = "blue", communication = "pink", copy = "orange", idle = "grey")
}

phaseShapes <- c(`warm-up` = 17, outlier = 8, incomplete = 1)

stepsPlot <- function(x, n = 4) {
  device <- c("recording", "host", "device", "rank", "run")
  times <- c("duration", "busy", "idle", "compute", "communication", "overlap")
  data <- plotData(x, c(device, times, "step", "phase"))
  rows <- data$rows
  if (nrow(rows) == 0) cannotPlot("There are no steps to plot.")
  rows$gpu <- stepDevices(rows, groupRows(rows[device])$id)
  title <- if (any(rows$phase == "steady")) stepsVerdict(rows) else "Time by step"
  hidden <- max(nlevels(rows$gpu) - n, 0)
  shown <- rows[as.integer(rows$gpu) <= n, ]
  rows <- slowestOfNeighbours(shown)
  apart <- rows[rows$phase != "steady", ]
  segments <- stepSegments(rows)
  ggplot2::ggplot(segments, ggplot2::aes(.data$step, .data$time)) +
    ggplot2::geom_col(
      ggplot2::aes(fill = .data$use),
      width = rows$width[[1]], position = ggplot2::position_stack(reverse = TRUE)
    ) +
    ggplot2::geom_point(ggplot2::aes(y = .data$duration, shape = .data$phase), apart, size = 2) +
    list(
      if (varies(rows$gpu)) ggplot2::facet_wrap("gpu", ncol = 1),
      if (nrow(apart)) ggplot2::scale_shape_manual(NULL, values = phaseShapes)
    ) +
    ggplot2::scale_x_continuous(
      breaks = function(limits) unique(round(pretty(limits))), labels = formatNumber
    ) +
    ggplot2::scale_y_continuous(labels = timeLabels, expand = ggplot2::expansion(c(0, 0.05))) +
    colourScale("fill", stepColours(), segments$use[segments$time > 0]) +
    plotFrame(
      title, "Communication and copies count where no computing hides them",
      x = "Step", runs = data$runs,
      notes = c(
        if (nrow(rows) < nrow(shown)) "Each bar is the slowest of its neighbours.",
        notShownCount(hidden, "more GPU")
      )
    )
}

# At most about `count` steps of each device, each with the `width` of its bar.
slowestOfNeighbours <- function(rows, count = 300) {
  stride <- ggplot2::resolution(rows$step, zero = FALSE)
  width <- stride * max(ceiling(diff(range(rows$step)) / stride / count), 1)
  rows <- rows[order(-rows$duration), ]
  rows$step <- min(rows$step) + (rows$step - min(rows$step)) %/% width * width
  rows$width <- if (width > stride) width else 0.85 * width
  rows[groupRows(rows[c("gpu", "step")])$first, ]
}

stepSegments <- function(rows) {
  # Work that ran beside the step before, such as a prefetch, adds nothing to the duration.
  busy <- pmin(rows$busy, rows$duration)
  compute <- pmin(rows$compute, busy)
  exposed <- pmin(rows$communication - rows$overlap, busy - compute)
  times <- list(
    compute = compute, communication = exposed, copy = busy - compute - exposed,
    idle = replace(rows$duration - rows$busy, is.na(rows$idle), 0)
  )
  data.frame(
    gpu = rows$gpu, step = rows$step, time = pmax(unlist(times, use.names = FALSE), 0),
    use = factor(rep(names(times), each = nrow(rows)), names(times))
  )
}
