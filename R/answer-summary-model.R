# Summaries by the columns of a model, which have one row for each group of GPU work.

modelColumns <- c("step", "pass", "op", "module", "category", "shapes", "dtype")

# For a message about a column that a profile lacks.
howToRecord <- function(x, column) {
  if (mayBeUnread(x, column)) {
    return(paste0(" ", whyUnread(x, column)))
  }
  if (!column %in% modelColumns) {
    return("")
  }
  option <- c(module = "with_stack", shapes = "record_shapes", dtype = "record_shapes")[column]
  setting <- if (!is.na(option)) sprintf(" PyTorch's profiler needs `%s=True`.", option)
  paste0(" It was not recorded; see ?attribution.", setting)
}

# A kind or a method in `by` asks for the kinds to stay apart.
joinsKinds <- function(by, isByStacks) {
  (isByStacks || any(by %in% modelColumns)) && !any(by %in% c("kind", "method", "name"))
}

# Joins the rows that differ only in kind. A group takes the kind that has most of its GPU time, and
# the time of its calls as `cputime`.
acrossKinds <- function(rows) {
  keys <- summaryKeys(rows)
  groups <- groupRows(rows[setdiff(keys, "kind")])
  work <- which(isOnGpu(rows$kind))
  work <- work[order(-rows[[if (hasTotals(rows)) "total" else "gputime"]][work])]
  main <- work[match(groups$id[work], groups$id[work])]
  hostTime <- groupSums(groups, replace(rows$cputime, !isOnGpu(rows$kind) & rows$kind != "api", NA))

  joined <- sliceFrame(rows, work)
  joined$kind <- rows$kind[main]
  joined <- sumSummaryRows(joined, keys)
  joined$cputime <- hostTime[groups$id[unique(main)]]
  joined
}

# `overview$by` leaves out the kind, so `isJoined` says whether to join those. The rows by kind
# still give the printout its totals, and are what is merged.
newProfileSummary <- function(rows, overview, isJoined) {
  if (isJoined) overview$byKind <- rows
  if (isJoined && any(isOnGpu(rows$kind))) rows <- acrossKinds(rows)
  newSummary(inSummaryOrder(rows), "CUDAProfileSummaryInfo", overview)
}

rowsByKind <- function(overview) overview$byKind %||% overview[["rows"]]
