#' Formats of timings, and how to record them
#'
#' What [readCUDAProfile()] takes, and what it makes of each tool's output. The content of a file
#' decides its format. Other files of these tools are refused by name, with the command that gives a
#' readable one. [readCUDAMetrics()], [readNvccTime()] and [readGPGPUSim()] describe their own.
#'
#' | format | record with |
#' | --- | --- |
#' | our log | [profileCUDA()], [profileCommand()], [writeCUDAProfile()] |
#' | PyTorch trace | `prof.export_chrome_trace("FILE.json")` |
#' | PyTorch table | `print(prof.key_averages().table(row_limit=-1))` |
#' | Nsight Systems report or export | `nsys profile [--export sqlite] ./app` |
#' | `nsys stats` | `nsys stats [--report cuda_gpu_trace,cuda_api_trace] app.nsys-rep` |
#' | Nsight Systems window | copy rows, with the header, from the Events or Stats System View |
#' | Nsight Compute's launches | see [readCUDAMetrics()] |
#' | nvprof database | `nvprof -o FILE ./app` |
#' | nvprof text | `nvprof [--csv] [--print-gpu-trace] [--print-api-trace] ./app` |
#' | JAX, XLA, TensorFlow | the profiler's `trace.json.gz`, or TensorFlow 1's `timeline.json` |
#' | rocprofv3 | `rocprofv3 --runtime-trace [--stats] --output-format csv -- ./app`, or `json` |
#' | rocprof, rocprofv2 | `rocprof --stats --hip-trace ./app`, `rocprofv2 --kernel-trace ./app` |
#' | old CUDA profiler | `COMPUTE_PROFILE=1 [COMPUTE_PROFILE_CSV=1] ./app` |
#'
#' Busy time needs time stamps, which summaries and Nsight Compute lack. The causes of gaps also
#' need the host's calls. A job's log with the output of several tools gives each its own runs.
#'
#' @section Binary reports:
#' An `.nsys-rep`, `.qdrep`, `.ncu-rep` or `.ncu-repz` is exported into a temporary folder by `nsys`
#' or `ncu` from the `PATH`. Without the tool, the error gives the command to run elsewhere. In a
#' folder, a report is passed over if its export lies beside it.
#'
#' @section Databases and traces:
#' * Rows are not in order of time; sort by `start`.
#' * GPU work gets its `range` from its call, through `correlation`. A range that was never closed
#'   has no `cputime`, and stays open to the end.
#' * An event that CUPTI could not time keeps its row, and makes the run `partial`.
#' * `attr(x, "metadata")` describes each device that did work. Environments and user names are not
#'   copied.
#' * Databases need a build with SQLite. They are opened read-only, and no SQL in them runs. A
#'   damaged one gives the rows that can be reached, and is `partial`.
#'
#' @section PyTorch traces:
#' * A trace is one run. A merged one has a run for each rank, known by the labels of SGLang's or
#'   TraceLens's merger, or else by process id. One that leaves no sign of whose work is whose is
#'   refused.
#' * `start` counts from the earliest event. A trace without the profiler's own span, whose stamps
#'   begin within an hour of 0, keeps them.
#' * Operators and Python frames are ranges with `operator` set; see [attribution]. Traces of 2021
#'   file annotations as operators, and so have no `range`.
#' * Left out are `gpu_user_annotation`, which repeats the host's ranges, allocations on the host,
#'   and accelerators with categories of their own. [profileProblems()] names such an accelerator,
#'   and lists each request for which the GPU had no memory.
#' * `occupancy` is PyTorch's estimate. On ROCm, work gets its size and grid from its call.
#' * Older traces give a collective's size only with `record_shapes=True`, and its group's size only
#'   for a gather or a scatter.
#' * PyTorch's own faults of JSON, such as decimal commas, `nan` and bare quotes, are repaired.
#'   After a damaged event, reading goes on with the next.
#'
#' @section PyTorch's table:
#' * Each table is a run of totals. Operators are ranges with their `CPU total`, and calls have
#'   their `Self CPU`. Memory, shapes, FLOPs and source locations are not read.
#' * GPU time is the `Self CUDA` of the rows without CPU time, less the GPU's copies of annotations.
#'   A row in doubt counts as a kernel, and the warning names it. Where no kernel is listed, each
#'   operator is a `kernel` row.
#' * A run is `partial` if `row_limit` cut off GPU time, or if it has no `Self CUDA`.
#' * `summary()` adds up kernels whose names are cut alike; raise `max_name_column_width`.
#'
#' @section Nsight Systems:
#' * In an export, each process is a run. `start` counts from the session's start, and can be
#'   negative. `rank` comes from the MPI trace or the launcher's environment.
#' * A graph that was traced as a whole is one row of kind `graph`. `nsys stats` omits those, which
#'   makes its run `partial`.
#' * Calls keep their release, as in `cudaMalloc_v3020`. Operating-system calls, CPU samples and
#'   NVTX marks are not read.
#' * Of `nsys stats`, the kernel, memory, CUDA API and NVTX reports are read, as `column`, `table`,
#'   `csv`, `tsv`, `json` or Markdown, with their headers and units. Other reports are passed over.
#'   Where two list the same work, the first is kept. One that repeats starts a new run, and the
#'   files of one `--output` share a `recording`.
#' * If nsys could not make a report, its reason is passed on, unless `--quiet` hid it. Where ranks
#'   interleave their tables, the totals hold, but not whose they are.
#' * A MB is 10^6 bytes, and sizes have only the digits printed. A number that was cut to its column
#'   is `NA`. Times in seconds are rounded to 100 microseconds, which makes a trace `partial`.
#' * In the window's tables a comma is a decimal one, and a row with a `TID` is the host's. Starts
#'   have six digits, so from 10 s on, gaps under 100 microseconds cannot be trusted.
#'
#' @section Nsight Compute:
#' There is a row for each launch, or each entry of a summary page, with no `start`. `gputime` is
#' its `Duration`, if that was measured, and `occupancy` is the theoretical one.
#'
#' @section nvprof:
#' * Each process is a run, and those that overlap share a `recording`. Ranks that print at once are
#'   told apart by their launcher's labels, or else by order; `--log-file app.%p.log` leaves no
#'   doubt.
#' * Of a trace and a summary of the same work, the trace is kept. Under `NVTX result:` only the
#'   ranges are, since the rest repeats. With dynamic parallelism, `calls` includes the device's.
#' * A KB is 1024 bytes, or 1000 where a trace's throughputs show that.
#' * A named context or stream is `NA`, as is a `device` whose index the text form cut off.
#' * A database has only numbers for calls. Their names come from the CUDA Toolkit's headers at
#'   installation; without those, a call reads `(runtime call 20)`. Its metrics are not read.
#'
#' @section JAX, XLA and TensorFlow:
#' * Work is what stands on a GPU's streams; tracks that repeat it, such as `XLA Ops`, are left out.
#'   Only a `StepTraceAnnotation` makes up `range`.
#' * A trace that reached XLA's limit of events is `partial`. TPUs and `.xplane.pb` are refused.
#'
#' @section rocprof:
#' * Kernels, copies, HIP and HSA calls and markers are read, and rocprof-compute's `pmc_perf.csv`.
#'   Counters beside a kernel's times keep their columns. `rocpd` databases are refused.
#' * Files of one output that are read together become one run. A trace is preferred to statistics,
#'   and JSON to CSV. Markers make up `range` only in JSON, and their statistics are known only by
#'   the name `*marker_api_stats.csv`.
#' * `device` is rocprof's number, which counts CPUs too. `stream` may be the queue, `registers` are
#'   vector registers, and `sharedMemory` is LDS. Grids are in blocks; a product of axes is in
#'   `gridX`.
#' * Barrier packets are left out, and so is HSA's second record of HIP's work.
#'
#' @section The old CUDA profiler:
#' * The log's columns keep their names and feed the standard ones: `regperthread` is `registers`
#'   too. An unknown column of whole numbers is a counter. A second header starts a new run.
#' * `start` comes from `gpustarttimestamp`, which is `integer64`, or else from `timestamp`.
#'   `startNs` is unknown. `memset128` and its kin are memsets.
#'
#' @section Recordings that cannot be true:
#' Each of these makes the run `partial`, and [profileProblems()] names the record. Its row stays,
#' without its time. A profile that [writeCUDAProfile()] saved is not checked again.
#'
#' | fault | sign | not a fault |
#' | --- | --- | --- |
#' | outlasts the recording | it ends more than the margin after it | an open range |
#' | on another clock | it starts more than the margin away | a queue past the last call |
#' | swallows its stream | two later kernels run in turn inside it | dependent launches, graphs |
#' | dropped work | a launch has no work, though a later one has | failed or captured launches |
#'
#' The margin is 0.1 s and a tenth of the profiler's session. Where only calls show the session, it
#' is their extent and 10 minutes; where only GPU work does, a week.
#'
#' @seealso [reading] for what all readers share, [CUDAProfileInfo] for the columns.
#' @name formats
NULL
