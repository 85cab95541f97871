# What all summaries share. A summary is a data frame whose attribute `overview` holds the facts
# that its printout adds to the rows. Those facts describe the rows as they were made, so the
# attribute keeps these too (at no cost in memory), and a summary that differs from them prints
# only what it still holds. No verb of any package can then leave a stale total behind.

newSummary <- function(rows, class, overview) {
  rownames(rows) <- NULL
  overview$rows <- rows
  structure(rows, class = c(class, "RCUDAProfSummary", "data.frame"), overview = overview)
}

#' @export
as.data.frame.RCUDAProfSummary <- function(x, ...) {
  as.data.frame(structure(x, class = "data.frame", overview = NULL), ...)
}

# The data frame method would forget the overview, and with it the units, on choosing columns.
#' @export
`[.RCUDAProfSummary` <- function(x, ...) {
  chosen <- NextMethod()
  if (is.data.frame(chosen)) attr(chosen, "overview") <- attr(x, "overview")
  chosen
}

# The overview, or NULL if the rows are no longer those that it describes.
currentOverview <- function(x) {
  overview <- attr(x, "overview")
  if (identical(c(x), c(overview$rows))) overview
}

# The columns that `by` names, from the table or else from its runs, as a named list. `derived` has
# a function for each further column that can be computed, and `reserved` names the results.
groupingColumns <- function(x, by, reserved, derived = list(), canBeEmpty = FALSE) {
  if (!isText(by)) stopProf("argument", "`by` must be a character vector of column names.")
  if (length(by) == 0 && !canBeEmpty) stopProf("argument", "`by` must name at least one column.")
  runs <- runTable(x)
  choices <- setdiff(c(names(x), names(derived), runFactNames(runs)), reserved)
  unknown <- setdiff(by, choices)
  if (length(unknown)) {
    stopProf("argument", sprintf(
      "Cannot group by `%s`.%s `by` takes columns of the table or of its runs: %s.",
      unknown[[1]], if (inherits(x, "CUDAProfileInfo")) howToRecord(x, unknown[[1]]) else "",
      toString(choices)
    ))
  }
  sapply(unique(by), simplify = FALSE, function(name) {
    column <- x[[name]] %||% runs[[name]][as.integer(x$run)] %||% derived[[name]]()
    if (!isGroupable(column)) {
      stopProf("argument", sprintf("Cannot group by `%s`, which is not a plain vector.", name))
    }
    column
  })
}

severalColumnsHint <- "To group by several columns, use c()."
