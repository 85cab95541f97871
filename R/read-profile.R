#' Read saved GPU timings
#'
#' `readCUDAProfile()` reads the logs of [profileCUDA()] and the output of Nsight Systems, Nsight
#' Compute, nvprof, PyTorch, JAX, TensorFlow, rocprof and the old CUDA profiler. It tells them apart
#' by their content; see [formats]. `readCUDAProfileKeys()` takes only our logs and the old
#' profiler's, and `readNvprof()` only nvprof's output.
#'
#' @section Reading less:
#' `kinds` and `window` give the rows that a subset of the whole file would have, with the same
#' times. The table knows that it is a subset; see [CUDAProfileInfo].
#'
#' From Nsight Systems exports, nvprof databases and PyTorch traces, most other records then never
#' become rows, which saves time and memory. Other files are read whole first. What needs the unread
#' records is left out, and the table's printout says so:
#' * without `"range"` among the `kinds`, all [attribution]: `range`, `step`, `op` and the rest;
#' * with a `window`, the steps that no range numbers;
#' * from a database, with a `window` or with no GPU work among the `kinds`: those steps, `pass`,
#'   `category` and `flops`;
#' * from a trace with a `window`, all but the `step` of what asked for memory. [gpuMemory()] still
#'   covers the whole run.
#'
#' Attribution needs the calls, so they are read with `"range"`, whether asked for or not. The
#' causes of idle time need all kinds of GPU work, `"api"` and `"overhead"`, and are unknown for
#' work that was launched before the window. A window saves nothing on a trace that is merged from
#' several ranks, is of training but has no `ProfilerStep#` ranges, or has a launch without work
#' near the window.
#'
#' Records that are not read are not checked. Finding all launches whose work was lost takes a read
#' without a `window` and, from a database, with GPU work and either `"api"` or `"range"`. Otherwise
#' [compareProfiles()] will not call a run faster or the same, and it passes no gate.
#'
#' @param file One or more paths, a folder, or a connection. Names label the runs. See [reading] for
#'   encodings, damaged input and errors.
#' @param csv `FALSE` means `readCUDAProfileKeys()`.
#' @param ... Must be empty.
#' @param text Output pasted as one string or as a vector of lines, in place of `file`.
#' @param params A pattern that makes columns of the files' names, such as `"{variant}_{size}"`; see
#'   [reading].
#' @param kinds The kinds of record to read, such as `c("kernel", "memcpy")`; see [CUDAProfileInfo].
#' @param window A start and an end in microseconds, as the column `start` counts them in each run.
#'   Only the records that overlap it are read, each at its full length. The end may be `Inf`.
#' @param threads How many threads to read with. The result does not depend on it.
#' @return A [CUDAProfileInfo] data frame.
#' @seealso [summary.CUDAProfileInfo()], [profileRuns()]
#' @examples
#' trace <- system.file("extdata", "synthetic-nvprof-trace.csv", package = "RCUDAProf")
#' profile <- readCUDAProfile(trace)
#' sum(profile$gputime, na.rm = TRUE)
#' readCUDAProfile(trace, kinds = "kernel", window = c(0, 5e5))
#'
#' readNvprof(text = "
#' Time(%)      Time  Calls      Avg      Min      Max  Name
#'  80.00%  10.0000s    100  100.0ms  99.00ms  101.0ms  step(float*, int)
#'  20.00%  2.50000s      2  1.2500s  1.2000s  1.3000s  [CUDA memcpy HtoD]
#' ")
#'
#' readCUDAProfileKeys(text = "method=[ saxpy ] gputime=[ 3.200 ] cputime=[ 11.000 ]")
#' @export
readCUDAProfile <- function(file, csv = TRUE, ..., text = NULL, params = NULL,
                            kinds = NULL, window = NULL,
                            threads = getOption("RCUDAProf.threads", 2)) {
  if (!isFlag(csv)) {
    stopProf("argument", "`csv` must be TRUE or FALSE. Several files go in one vector.")
  }
  reader <- if (csv) "readCUDAProfile" else "readCUDAProfileKeys"
  readTable(
    reader, "CUDAProfileInfo", file, text, params, threads, ...,
    .selection = newSelection(kinds, window)
  )
}

#' @rdname readCUDAProfile
#' @export
readCUDAProfileKeys <- function(file, ..., text = NULL, params = NULL,
                                kinds = NULL, window = NULL,
                                threads = getOption("RCUDAProf.threads", 2)) {
  readTable(
    "readCUDAProfileKeys", "CUDAProfileInfo", file, text, params, threads, ...,
    .selection = newSelection(kinds, window)
  )
}

#' @rdname readCUDAProfile
#' @export
readNvprof <- function(file, ..., text = NULL, params = NULL,
                       kinds = NULL, window = NULL, threads = getOption("RCUDAProf.threads", 2)) {
  readTable(
    "readNvprof", "CUDAProfileInfo", file, text, params, threads, ...,
    .selection = newSelection(kinds, window)
  )
}

#' A table of GPU timings
#'
#' Every source of timings becomes this data frame, with a row for each event or, from a summary
#' file, for each aggregate. Times are doubles in microseconds. What is unknown is `NA`, never 0.
#'
#' @section Columns that are always there:
#' \describe{
#'   \item{`run`}{A factor: the key into [profileRuns()].}
#'   \item{`kind`}{A factor. On the GPU: `kernel`, `memcpy`, `memset`, and `graph` for a graph
#'     launch recorded without its nodes. On the host: `api`, `range` (NVTX, OpenACC and OpenMP
#'     regions), `overhead`, and `migration` for the unified-memory faults and copies that nvprof
#'     lists apart, which stall kernels that are already counted. A `statement` is the total of
#'     one statement of R; see [profileCUDA()]. A `sync` is a wait for a stream, an event or a
#'     context. It has a `device` and its time in `cputime`, and is neither GPU time nor a call.}
#'   \item{`method`}{The name as the file has it. See [kernelName()].}
#'   \item{`start`}{Since the run's origin.}
#'   \item{`gputime`}{Time on the GPU. It is `NA` on host rows and no work appears twice, so
#'     `sum(gputime, na.rm = TRUE)` is the total.}
#'   \item{`cputime`}{Time on the host.}
#'   \item{`calls`}{1 for an event, the count for an aggregate.}
#'   \item{`device`, `stream`}{A stream is identified by run, device and stream together.}
#' }
#'
#' @section Columns where the source has them:
#' `context`, `process`, `thread`, `correlation`, `graph`; `gridX`, `gridY`, `gridZ`, `blockX`,
#' `blockY`, `blockZ`, `registers`, `staticShared`, `dynamicShared` (or `sharedMemory`, where a file
#' has only their sum), `occupancy`; `bytes`, `direction`
#' (`HtoD`, `DtoH`, `DtoD`, `HtoH` or `PtoP`), `pinned`, `sourceDevice`, `targetDevice`; `mintime`,
#' `maxtime`; `range`, `operator`, `code`, `location`, `gctime`. A model's work has `step`,
#' `pass`, `op`, `module`, `category`, `shapes`, `dtype`, `flops` and `stack`; see [attribution].
#'
#' `range` is the path of the ranges within which a call was made or work was launched, as in
#' `epoch/backward`. `operator` marks the ranges that PyTorch opens by itself, which are part of no
#' path.
#'
#' A collective's kernel has `collective`, `messageBytes`, `group` and `groupSize`.
#' `attr(x, "metadata")` has the files' header lines, and [profileRuns()] and [profileProblems()]
#' give the rest.
#'
#' @section Subsetting, binding and editing:
#' Whatever is done to a table, a later answer is right or is refused with the reason.
#'
#' `[`, `subset()`, `split()`, `transform()` and dplyr's verbs keep the class, and a run leaves with
#' its last row. [rbind()] joins the subsets of one run again, and keeps other runs apart. The
#' result is plain data, which the answers refuse, after `bind_rows()`, `merge()`, `cbind()`,
#' `group_by()`, `as_tibble()` or `setDT()`, or once a column that is always there is gone. Values
#' that `data.table::set()` writes count as recorded.
#'
#' Whole runs, a device and a window of time keep every answer. If a subset lacks work from between
#' its rows, or times were edited other than by a shift of `start`, idle time is unknown:
#' [gpuBreakdown()] warns, and [gpuGaps()], [criticalPath()] and [diagnoseProfile()] raise an error
#' of class `rcudaprof_error_subset`. Subset their answer instead. Every answer refuses a table that
#' holds a row twice.
#'
#' A run that was not `ok` stays in [profileProblems()] after its rows are gone, unless whole
#' recordings were chosen, as by `x[x$run != "third", ]`. To drop one without rows, leave its file
#' out.
#'
#' `saveRDS()` and [writeCUDAProfile()] keep all that a table knows. After `write.csv()`, runs read
#' back as `partial`, and their idle time is unknown.
#'
#' @examples
#' file <- system.file("extdata", "synthetic-cuda-profile.csv", package = "RCUDAProf")
#' profile <- readCUDAProfile(file)
#' attr(profile, "metadata")
#' profile[profile$kind == "memcpy", c("method", "gputime", "bytes")]
#' @name CUDAProfileInfo
NULL
