#' Errors and limits of capture
#'
#' What holds for [profileCUDA()], [profileCommand()], [profileRepeat()] and [cudaProfiler()].
#' Capture needs Linux, a driver for CUDA 12 or later, and a CUPTI 12 or 13 whose major version is
#' no newer than the driver's. It needs no CUDA Toolkit, and records no hardware counters.
#'
#' **Capture has run on no real GPU.** It has run against test doubles of the driver and CUPTI, also
#' with records from real GPUs. In the package's sources, `make gpu-check` tests it on yours.
#'
#' @section Errors and warnings:
#' Errors have the classes `rcudaprof_error` and `rcudaprof_error_<cause>`. All come before the
#' profiled code runs, except that of a disk that fills.
#'
#' | cause | meaning | remedy |
#' | --- | --- | --- |
#' | `unavailable` | not Linux | record elsewhere |
#' | `driver` | none, or a stub | check `nvidia-smi`, `--gpus all` and `LD_LIBRARY_PATH` |
#' | `cupti`, `version` | CUPTI is missing, failed or does not suit | see [cudaProfilerStatus()] |
#' | `permission` | profiling is restricted | set `NVreg_RestrictProfilingToAdminUsers=0` |
#' | `unsupported` | WSL, a virtual GPU, MIG | on WSL, update the Windows driver |
#' | `busy` | another profiler is attached | restart R without it |
#' | `runtime` | no libcudart, under `nsys` or `ncu` | set `CUDA_HOME` |
#' | `nested`, `state` | already recording; no log yet | stop first; call [cudaProfiler()] |
#' | `fork` | a fork of a process that has captured | use [parallel::makeCluster()] |
#' | `memory` | no memory or threads | free some, or raise `ulimit` |
#' | `argument`, `command`, `config`, `file` | a bad one, or a full disk | see the message |
#'
#' Warnings have the class `rcudaprof_warning_<cause>`: `config`, `version`, `empty` (no GPU work),
#' `lost` (the run is `partial`), `gpu` (work failed, and so has the run) or `steps` (the code ended
#' early). Stopping gives at most one, and [profileProblems()] keeps its reasons.
#'
#' @section Limits of the records:
#' * Starting and stopping wait for each device's primary context and the calling thread's. Work
#'   still running in another thread's private context has no times.
#' * Rows are in order of delivery; sort by `start`.
#' * So that their time counts once, driver calls inside a runtime call have no row, unless they
#'   launch work of their own. Nor has `cuDriverGetVersion` or, from CUPTI 12.5, `cudaGetDevice` and
#'   five other queries that frameworks repeat for each launch. Those never have a stack.
#' * CUPTI before 13.1 Update 1 can give a graph's nodes a wrong `correlation` from a process's
#'   second capture on.
#' * A wait has a `device` only if its context did work. Allocations during a pause are missed, and
#'   `cudaMallocAsync()` shows its blocks but not its pool.
#' * The log is flushed twice a second. A killed process whose GPU was never idle can also lose
#'   about 4,000 launches and 4,096 driver calls a thread, 131,072 waits, and its `statement` rows.
#' * At most 64 MiB wait for the disk. After two seconds without room, records are discarded and
#'   counted.
#' * CUPTI stays loaded, and may slow later CUDA calls until R exits.
#'
#' @section Limits of stacks, statements and ranges:
#' * A stack has room for about 10,000 bytes, or 500 frames. In R 4.2 a deeper one starts with the
#'   frame `<outer frames missing>`. Newer versions give none of it, and a message says so.
#' * Calling [Rprof()] in the profiled code ends the stacks.
#' * R's waits are sampled on x86-64 and ARM64, which can lengthen one by a millisecond.
#' * `functions =` finds functions by name before the code runs, so it misses those that the code
#'   defines, anonymous ones, and registered methods. Its tracers show in `body()` and in some
#'   errors' calls. A copy that the code keeps of such a function needs this package. Tracers
#'   take at most 32 MiB.
#' * A `stop()` directly in the expression names `profileCUDA()` as its call.
#' * A body without braces has the line of its `if` or loop, and a lazy argument counts for the
#'   statement that forces it. A call that CUPTI delivers two million statements late may lack
#'   `code`.
#' * Beyond 4,096 open ranges, the oldest lose their duration.
#'
#' @name capture
NULL
