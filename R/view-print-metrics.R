# The print and knit methods of metrics and their summary.

#' @rdname printing
#' @export
print.CUDAMetrics <- function(x, n = 10, ...) printAs(metricsView, x, n)

#' @rdname printing
#' @export
print.CUDAMetricsSummary <- function(x, n = 15, ...) printAs(metricsSummaryView, x, n)

#' @export
print.CUDALaunches <- function(x, ...) {
  rows <- as.data.frame(x)
  method <- rows[["method"]]
  if (is.character(method)) rows$method <- methodLabels(method, rep("kernel", length(method)))
  print(rows, ...)
  invisible(x)
}

#' @exportS3Method knitr::knit_print
knit_print.CUDAMetrics <- function(x, n = 10, ...) { # nolint: object_name_linter.
  knitAs(metricsView, x, n)
}

#' @exportS3Method knitr::knit_print
knit_print.CUDAMetricsSummary <- function(x, n = 15, ...) { # nolint: object_name_linter.
  knitAs(metricsSummaryView, x, n)
}
