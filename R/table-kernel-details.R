#' Nsight Compute's rules and lines of source
#'
#' Besides metrics, Nsight Compute has its own advice on each launch, and measures each line of a
#' kernel's source. Both come along with a table from [readCUDAMetrics()].
#'
#' Rules are on the details page, but not in a summary. Lines of source need the report itself, of
#' a program that was compiled with `-lineinfo` and profiled with `--set full`. Their text is known
#' if `ncu` had `--import-source on`, or can still find the files. The source page names no
#' launches, so it is paired with them in order; a function that was not inlined goes to the launch
#' before it.
#'
#' @param x A table from [readCUDAMetrics()].
#' @return A data frame for the launches in `x`, with no rows if the files have none. It starts with
#' `run`, `launch` and `method`, which is spelled as in the file and prints as its [kernelName()].
#' `kernelRules()` has a row for each result of a rule:
#' \describe{
#'   \item{`section`, `rule`}{Such as `SourceCounters` and `UncoalescedGlobalAccess`. The page as
#'     text has the section's title instead, and does not name the rule.}
#'   \item{`type`}{`"OPT"` for advice, `"WRN"` or `"ERR"` for a warning, and `"INF"` for a remark.}
#'   \item{`speedup`, `speedupType`}{The estimated gain in percent, or `NA`. A `"global"` one is a
#'     share of the launch's time, and a `"local"` one is of one hardware unit's work only.}
#'   \item{`description`}{What the rule says.}
#' }
#' `kernelSource()` has a row for each line that has machine code. A count that was not collected
#' is `NA`.
#' \describe{
#'   \item{`file`, `line`, `source`}{Where the line is, and its text.}
#'   \item{`samples`}{How often a warp was found at this line: its share of the launch's time.}
#'   \item{`stall`, `stallSamples`}{Why the warps there most often waited, such as
#'     `long_scoreboard`, and in how many of the samples.}
#'   \item{`instructions`}{How many instructions the warps executed.}
#'   \item{`sectors`, `excessSectors`}{The 32-byte sectors of global memory that it asked for, and
#'     how many of them coalesced accesses would have spared.}
#'   \item{`wavefronts`, `excessWavefronts`}{The passes through shared memory that it took, and how
#'     many of them were due to bank conflicts.}
#' }
#' @examples
#' file <- system.file("extdata", "synthetic-ncu-report.csv", package = "RCUDAProf")
#' metrics <- readCUDAMetrics(file)
#' kernelRules(metrics)[c("method", "rule", "speedup")]
#' kernelSource(metrics)[c("line", "source", "samples", "stall", "excessSectors")]
#' @export
kernelRules <- function(x) launchDetails(x, "rules")

#' @rdname kernelRules
#' @export
kernelSource <- function(x) launchDetails(x, "sourceLines")

# The rows of a side table for the launches that `x` still has, with every declared column.
launchDetails <- function(x, name) {
  if (!inherits(x, "CUDAMetrics")) {
    stopProf("argument", "`x` must be a table from readCUDAMetrics().")
  }
  found <- sideTables(x)[[name]]
  launches <- groupRows(list(x$run, x$launch))$first
  launch <- launches[match(
    paste(as.integer(found$run), found$launch),
    paste(as.integer(x$run[launches]), x$launch[launches])
  )]
  rows <- which(!is.na(launch))
  declared <- recordModel()$sideTables[[name]]
  columns <- Map(declared$name, declared$storage, f = function(column, storage) {
    found[[column]][rows] %||% as.vector(rep(NA, length(rows)), storage)
  })
  keys <- lapply(unclass(x)[c("run", "launch", "method")], `[`, launch[rows])
  launchFrame(c(keys, columns[setdiff(names(columns), names(keys))]))
}
