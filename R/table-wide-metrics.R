#' Give each metric a column
#'
#' Turns the long table of [readCUDAMetrics()] into one with a row for each launch, ready for
#' arithmetic, models and scatter plots.
#'
#' A column is named after its metric. Where one name has several units, the unit is added:
#' `Memory Throughput (%)` and `Memory Throughput (byte/s)`. A name that still repeats is numbered,
#' as by [make.unique()].
#'
#' @param x A `CUDAMetrics` table.
#' @param metrics The names of the metrics to keep, in the order wanted. `NULL` keeps all.
#' @return A data frame with a row for each launch, aggregate or compiled function: `run`,
#'   a sweep's parameters, `launch`, `method`, `device`, `calls`, for a build `arch` and `tool`, and
#'   then the metrics. These are numbers in base units, except that a metric made of words is
#'   character. The attribute `units` names the unit of each. `method` is spelled as in the
#'   file, and prints as its [kernelName()].
#' @seealso [summary.CUDAMetrics()] for a row per kernel.
#' @examples
#' metrics <- readCUDAMetrics(system.file("extdata", "synthetic-ncu.csv", package = "RCUDAProf"))
#' wide <- wideMetrics(metrics, c("Duration", "Memory Throughput"))
#' wide
#' attr(wide, "units")
#' @export
wideMetrics <- function(x, metrics = NULL) {
  if (!inherits(x, "CUDAMetrics")) {
    stopProf("argument", "`x` must be a table from readCUDAMetrics().")
  }
  x <- standardTable(x)
  keyColumns <- union(c("run", sweepParameters(x)), subjectColumns(x))
  x <- bareTable(x)
  subjects <- metricSubjects(x)
  keys <- groupKeys(x[keyColumns], subjects)
  kept <- chosenMetrics(x, metrics)
  cells <- sliceFrame(x, kept)
  variables <- metricVariables(cells, subjects$id[kept], reserved = names(keys))
  columns <- spreadMetrics(cells, variables, subjects$id[kept], nrow(keys))
  structure(launchFrame(c(keys, columns)), units = variables$units)
}

# The class only changes how `method` prints.
launchFrame <- function(columns) {
  structure(newFrame(columns), class = c("CUDALaunches", "data.frame"))
}

subjectColumns <- function(x) {
  intersect(c("run", "launch", "method", "device", "calls", "arch", "tool"), names(x))
}

# Groups the rows by what was measured. Aggregates have no number, and two of them can agree in
# every column (one kernel with two grids), so a metric that comes again belongs to the next.
metricSubjects <- function(x) {
  subjects <- groupRows(as.list(x)[subjectColumns(x)])
  if (!anyNA(x$launch)) {
    return(subjects)
  }
  again <- occurrences(list(subjects$id, x$section, x$metric))
  groupRows(list(subjects$id, replace(again, !is.na(x$launch), 1L)))
}

# The positions of the rows of some metrics, in the order of their names.
chosenMetrics <- function(x, metrics) {
  if (is.null(metrics)) {
    return(seq_len(nrow(x)))
  }
  if (!isText(metrics)) {
    stopProf("argument", "`metrics` must be a character vector of metric names.")
  }
  unknown <- setdiff(metrics, x$metric)
  if (length(unknown)) {
    stopProf("argument", sprintf(
      "There is no metric `%s`. The table has: %s.", unknown[[1]], listSome(unique(x$metric), 12)
    ))
  }
  order(match(x$metric, metrics), na.last = NA)
}

# Which column of the wide form each row feeds (`id`), and the columns' `units`, by name.
metricVariables <- function(x, subject, reserved) {
  # A cell such as <INVALID> has lost the unit that its metric has elsewhere.
  unit <- x$unit
  isKnown <- !is.na(x$value)
  unitless <- which(!isKnown & unit %in% "")
  unit[unitless] <- unit[isKnown][match(x$metric[unitless], x$metric[isKnown])]
  unit[is.na(unit)] <- ""

  variables <- groupRows(list(x$metric, unit, occurrences(list(subject, x$metric, unit))))
  name <- x$metric[variables$first]
  unit <- unit[variables$first]
  needsUnit <- name %in% name[unit != unit[match(name, name)]] & nzchar(unit)
  name[needsUnit] <- sprintf("%s (%s)", name, unit)[needsUnit]
  name <- make.unique(c(reserved, name))[length(reserved) + seq_along(name)]
  list(id = variables$id, units = stats::setNames(unit, name))
}

# A list with a vector of `count` values for each variable, in which `position` places each row.
spreadMetrics <- function(x, variables, position, count) {
  lapply(split(seq_len(nrow(x)), newFactor(variables$id, names(variables$units))), function(i) {
    hasWords <- all(is.na(x$value[i])) && any(isWord(x$text[i]))
    values <- if (hasWords) x$text[i] else x$value[i]
    replace(values[rep(NA_integer_, count)], position[i], values)
  })
}

# A value such as CachePreferNone, rather than a tool's way to say that it has none.
isWord <- function(text) {
  missing <- "^(n/a|-?nan|-?inf|no data|<.*>|[(]!.*)$"
  grepl("[A-Za-z]", text) & !grepl(missing, text, ignore.case = TRUE)
}
