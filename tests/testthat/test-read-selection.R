overlapping <- function(x, window) {
  x$start < window[[2]] & x$start + pmax(x$gputime, x$cputime, na.rm = TRUE) > window[[1]]
}

expectRowsOf <- function(chosen, whole, rows, lacking = character()) {
  expected <- whole[rows, ]
  testthat::expect_setequal(setdiff(names(whole), names(chosen)), lacking)
  testthat::expect_identical(c(chosen), c(expected)[names(chosen)])
  testthat::expect_identical(profileRuns(chosen), profileRuns(expected))
  testthat::expect_identical(rowPositions(chosen), rowPositions(expected))
}

countRead <- function(path, ...) {
  inputs <- resolveInputs(path, NULL, 0)
  sum(readNatively(inputs, "readCUDAProfile", 2L, selection = newSelection(...))$rows)
}

test_that("a window of an export has the rows, ranges and steps of the whole, and reads less", {
  path <- localBusyExport(process = c(42, 42, 50))
  whole <- readCUDAProfile(path)
  for (window in list(c(150004, 160000), c(-Inf, 60000), c(340000, Inf))) {
    expectRowsOf(readCUDAProfile(path, window = window), whole, overlapping(whole, window))
  }
  expect_lt(countRead(path, NULL, c(150004, 160000)), 0.8 * nrow(whole))
  kernels <- readCUDAProfile(path, kinds = c("kernel", "range"), window = c(200000, 201000))
  isOfFirst <- kernels$kind == "kernel" & kernels$process == 42
  expect_identical(unique(kernels$step[isOfFirst]), c(15, 16))
})

test_that("a window knows its idle time, and some kinds do not", {
  path <- localBusyExport()
  whole <- readCUDAProfile(path)
  expect_null(subsetNote(runTable(readCUDAProfile(path, window = c(0, Inf)))))
  window <- readCUDAProfile(path, window = c(150001, 160000))
  expect_identical(extentOf(runTable(window)), "trimmed")
  gaps <- gpuGaps(whole[overlapping(whole, c(150001, 160000)), ])
  expect_identical(gpuGaps(window)$start, gaps$start)
  expect_identical(extentOf(runTable(readCUDAProfile(path, kinds = "kernel"))), "lacks calls")
  expect_error(gpuGaps(readCUDAProfile(path, kinds = "api")), class = "rcudaprof_error_subset")
})

test_that("kinds without ranges lack attribution, and say so, also once saved", {
  path <- localBusyExport()
  whole <- readCUDAProfile(path)
  kernels <- readCUDAProfile(path, kinds = "kernel")
  expectRowsOf(kernels, whole, whole$kind == "kernel", lacking = c("range", "step"))
  expect_lt(countRead(path, "kernel", NULL), 0.8 * nrow(whole))
  saved <- withr::local_tempfile(fileext = ".csv")
  writeCUDAProfile(kernels, saved)
  for (x in list(kernels, readCUDAProfile(saved), summary(kernels))) {
    expect_output(print(x), "no ranges read.*no check for lost launches")
  }
  withRanges <- readCUDAProfile(path, kinds = c("kernel", "range"))
  expectRowsOf(withRanges, whole, whole$kind != "api")
  expect_null(unreadCautions(runTable(withRanges)))
})

test_that("copies are left unread if they lie amid the kernels, whose gaps are then false", {
  withCopies <- function(starts, envir = parent.frame()) {
    copies <- sprintf("%.0f, %.0f, 0, 7, %s", starts, starts + 100, globalId(42))
    header <- "start, end, deviceId, streamId, globalPid"
    localExport(`_KERNEL` = kernelTable(9000), `_MEMCPY` = c(header, copies), envir = envir)
  }
  amid <- withCopies(seq_len(9000) * 1000 + 600)
  around <- withCopies(c(100, 9.1e6))
  for (path in c(amid, around)) {
    whole <- readCUDAProfile(path)
    expectRowsOf(readCUDAProfile(path, kinds = "kernel"), whole, whole$kind == "kernel")
  }
  expect_identical(countRead(amid, "kernel", NULL), 9000L)
  expect_error(gpuGaps(readCUDAProfile(amid, kinds = "kernel")), class = "rcudaprof_error_subset")
  expect_identical(extentOf(runTable(readCUDAProfile(around, kinds = "kernel"))), "trimmed")
  expect_warning(readCUDAProfile(amid, kinds = "api"), "of the kinds kernel, memcpy")
})

test_that("steps that only the whole run can number are left out of a window", {
  path <- localBusyExport(range = "batch %d")
  whole <- readCUDAProfile(path)
  chosen <- readCUDAProfile(path, window = c(2e5, 2.5e5))
  expectRowsOf(chosen, whole, overlapping(whole, c(2e5, 2.5e5)), lacking = "step")
  expect_output(print(chosen), "inferred step")
  expect_error(gpuSteps(chosen), "without `kinds` and `window`", class = "rcudaprof_error_subset")
})

test_that("windows of one run bind to one run, and their common rows are noticed", {
  path <- localBusyExport()
  read <- function(...) readCUDAProfile(path, kinds = "kernel", window = c(...))
  expect_identical(nlevels(rbind(read(6e4, 7e4), read(2e5, 3e5))$run), 1L)
  expect_error(summary(rbind(read(6e4, 2.1e5), read(2e5, 3e5))), class = "rcudaprof_error_subset")
})

test_that("runs that were not checked for lost launches pass no gate", {
  path <- localExport(`_KERNEL` = kernelTable(5))
  files <- stats::setNames(rep(path, 5), letters[1:5])
  kernels <- readCUDAProfile(files, kinds = "kernel")
  expect_warning(comparison <- compareProfiles(kernels, kernels), "lost launches unseen")
  expect_identical(unique(comparison$verdict), "unsure")
  expect_error(suppressWarnings(expectNoRegression(kernels, kernels)), "lost launches unseen")
})

test_that("a thread's ranges are those of the whole where only its launches show its role", {
  path <- localBusyExport(range = "backward %d")
  whole <- readCUDAProfile(path)
  chosen <- readCUDAProfile(path, window = c(2e5, 2.5e5))
  expectRowsOf(chosen, whole, overlapping(whole, c(2e5, 2.5e5)))
})

test_that("an nvprof database keeps the origin and the length of the whole", {
  stamps <- function(offset) sprintf("1600000000%09.0f", launchStarts + offset)
  i <- seq_len(launchCount)
  tables <- list(
    `_RUNTIME` = c(
      "start, end, correlationId, cbid, processId, threadId",
      paste(stamps(0), stamps(900), i, 211, 42, 1, sep = ",")
    ),
    `_CONCURRENT_KERNEL` = c(
      "start, end, deviceId, streamId, correlationId, name",
      paste(stamps(5e6), stamps(5e6 + 2000), 0, 7, i, 1, sep = ",")
    )
  )
  expectSame <- function(path) {
    whole <- suppressWarnings(readNvprof(path))
    chosen <- suppressWarnings(readNvprof(path, kinds = "kernel", window = c(15e4, 16e4)))
    expectRowsOf(chosen, whole, which(whole$kind == "kernel" & overlapping(whole, c(15e4, 16e4))))
    expect_identical(nrow(chosen), 1000L)
  }
  expectSame(do.call(localNvprof, tables))
  # The earliest stamp is on another clock, and so is not the origin.
  tables$`_CONCURRENT_KERNEL`[[9000]] <- "5, 6, 0, 7, 8999, 1"
  expectSame(do.call(localNvprof, tables))
})

test_that("a trace keeps its origin without its ranges, and its operators in a window", {
  lines <- traceLines(c(
    traceEvent("Trace", "PyTorch Profiler (0)", 1e6, 2e4),
    operatorEvent("aten::mm", 10, 50), launchEvents("gemm", 20, 300)
  ))
  whole <- readCUDAProfile(text = lines)
  kernel <- whole$kind == "kernel"
  chosen <- readCUDAProfile(text = lines, kinds = "kernel")
  expectRowsOf(chosen, whole, kernel, lacking = c("op", "category", "operator"))
  expect_output(print(chosen), "no ranges read")
  expectRowsOf(readCUDAProfile(text = lines, window = c(10300, 10310)), whole, kernel)
})

# Each step has a product in a module, and its gradient on autograd's thread. Kernels run 140 us
# after their launches, which is in the next step.
trainingSteps <- function(stepName = "ProfilerStep#%d") {
  i <- 1:40
  event <- function(category, name, offset, dur, args = "", tid = 1) {
    start <- 1e6 + 100 * i + offset
    traceEvent(category, name, start, dur, args, tid) # nolint: object_usage_linter.
  }
  launch <- function(name, offset, tid) {
    id <- sprintf('"device": 0, "stream": 7, "correlation": %d', 100 * i + offset)
    call <- event("cuda_runtime", "cudaLaunchKernel", offset, 1, id, tid)
    c(call, event("kernel", name, offset + 140, 1, id))
  }
  sequence <- sprintf('"Sequence number": %d', i)
  block <- sprintf('"Device Type": 1, "Device Id": 0, "Bytes": 8, "Addr": %d', i)
  traceLines(c( # nolint: object_usage_linter.
    event("Trace", "PyTorch Profiler (0)", -100, 1e4)[[1]],
    event("user_annotation", sprintf(stepName, i), 0, 90),
    event("python_function", "nn.Module: Linear_0", 5, 20),
    event("cpu_op", "aten::mm", 10, 10, paste(sequence, ', "Input Dims": [[2,3],[3,4]]')),
    sub('"X"', '"i"', event("cpu_instant_event", "[memory]", 11, 0, block)),
    event("cpu_op", "MmBackward0", 50, 20, paste(sequence, ', "Fwd thread id": 1'), tid = 2),
    launch("gemm", 12, 1), launch("gradient", 55, 2)
  ))
}

countTraceRows <- function(lines, window) {
  countRead(withr::local_tempfile(lines = lines), NULL, window)
}

test_that("a window of a trace reads the steps behind its work, and has their attribution", {
  lines <- trainingSteps()
  whole <- readCUDAProfile(text = lines)
  for (window in list(c(2191, 2199), c(3000, 3300), c(2010, 2015), c(3900, Inf))) {
    chosen <- readCUDAProfile(text = lines, window = window)
    expectRowsOf(chosen, whole, overlapping(whole, window))
    expect_lt(countTraceRows(lines, window), nrow(whole) / 3)
  }
  gradient <- readCUDAProfile(text = lines, window = c(2191, 2199))
  expect_identical(
    c(gradient)[c("method", "step", "pass", "module")],
    list(method = "gradient", step = 20, pass = "backward", module = "Linear_0")
  )
  expect_output(print(gradient), "had a window read.*no check for lost launches")
  later <- readCUDAProfile(text = lines, window = c(3000, 3100))
  expect_identical(nlevels(rbind(gradient, later)$run), 1L)
})

test_that("a window of a trace has all records of memory, and no operator for any", {
  memory <- gpuMemory(readCUDAProfile(text = trainingSteps(), window = c(2000, 2200)))
  expect_identical(memory$step, as.numeric(1:40))
  expect_null(memory[["op"]])
})

test_that("a window of a trace has the lost launches of the whole, and no others", {
  lone <- function(name, ts) {
    traceEvent("cuda_runtime", name, 1e6 + ts, 0.1, sprintf('"correlation": %d', ts))
  }
  statusOf <- function(...) {
    work <- unlist(lapply(c(100, 300, 900), function(ts) launchEvents("gemm", ts)))
    lines <- traceLines(c(traceEvent("Trace", "PyTorch Profiler (0)", 1e6, 2e4), work, ...))
    profileRuns(suppressWarnings(readCUDAProfile(text = lines, window = c(150, 210))))$status
  }
  # Nothing that is read with the window shows that work came later, or that a capture was open.
  expect_identical(statusOf(lone("cudaLaunchKernel", 200)), "partial")
  captured <- c(
    lone("cudaStreamBeginCapture", 50), lone("cudaLaunchKernel", 200), launchEvents("other", 205),
    lone("cudaStreamEndCapture", 800)
  )
  expect_identical(statusOf(captured), "ok")
})

test_that("work without a time may have been in a window of a trace", {
  lines <- traceLines(c(
    traceEvent("Trace", "PyTorch Profiler (0)", 1e6, 2e4), launchEvents("gemm", 20),
    launchEvents("gemm", 30), traceEvent("kernel", "untimed", 0, 0, '"correlation": 900')
  ))
  chosen <- suppressWarnings(readCUDAProfile(text = lines, window = c(10100, 10400)))
  expect_identical(extentOf(runTable(chosen)), "subset")
})

test_that("calls explain no gap without the profiler's overhead amid them", {
  trace <- function(overhead) {
    traceLines(c(
      traceEvent("Trace", "PyTorch Profiler (0)", 1e6, 2e4), operatorEvent("aten::mm", 10, 50),
      launchEvents("gemm", 20), launchEvents("gemm", 30), overhead
    ))
  }
  export <- function(start, envir = parent.frame()) {
    overhead <- sprintf("%d, %d, %s, 3", start, start + 100, globalId(42, 1))
    overhead <- c("start, end, globalTid, nameId", overhead)
    localExport(`_KERNEL` = kernelTable(5), PROFILER_OVERHEAD = overhead, envir = envir)
  }
  amid <- trace(traceEvent("overhead", "Activity Buffer Request", 1010250, 20))
  for (window in list(NULL, c(0, 15000))) {
    extent <- function(...) {
      extentOf(runTable(readCUDAProfile(..., kinds = c("kernel", "api"), window = window)))
    }
    expect_identical(c(extent(text = amid), extent(export(2600))), rep("lacks calls", 2))
    expect_identical(c(extent(text = trace(NULL)), extent(export(100))), rep("trimmed", 2))
  }
})

test_that("the steps that a window cuts are neither steady nor compared", {
  path <- localBusyExport()
  whole <- readCUDAProfile(path)
  window <- c(206000, 223000)
  for (x in list(readCUDAProfile(path, window = window), whole[overlapping(whole, window), ])) {
    steps <- gpuSteps(x)
    expect_identical(as.character(steps$phase), c("incomplete", "steady", "incomplete"))
    expect_output(print(steps), "a steady one takes 10.0 ms")
    expect_identical(countedSteps(x, 0)$counted$step, steps$step[[2]])
  }
  expect_output(print(gpuSteps(readCUDAProfile(path, window = c(206000, 208000)))), "steps cut")
})

test_that("what was left unread is not said to be unrecorded", {
  kernels <- readCUDAProfile(text = trainingSteps(), kinds = "kernel")
  whole <- readCUDAProfile(text = trainingSteps())
  unread <- "left unread. Read the file without `kinds` and `window`"
  expect_error(summary(kernels, by = "op"), unread)
  expect_error(writeCUDAProfile(kernels, withr::local_tempfile(), format = "folded"), unread)
  expect_error(compareProfiles(whole, kernels, by = "op"), unread)
  expect_error(suppressWarnings(compareProfiles(whole, kernels, per = "step")), unread)
  expect_match(operatorsReport(kernels, findActivities(kernels)$table)$lacks, unread)
  expect_match(codeReport(kernels, findActivities(kernels)$table)$lacks, unread)
  words <- function(x) gsub("\\s+", " ", paste(capture.output(print(x)), collapse = " "))
  expect_match(words(diagnoseProfile(kernels)), "Keep the kinds.*unread: the rules for models")
  expect_no_match(c(words(diagnoseProfile(kernels)), words(criticalPath(kernels))), "Record with b")
  window <- readCUDAProfile(localBusyExport(), window = c(2e5, 2.5e5))
  expect_error(gpuEfficiency(window), class = "rcudaprof_error_unrecorded")
})

test_that("the subsets of a file are of one run, however much of it was read for each", {
  path <- localBusyExport()
  whole <- readCUDAProfile(path)
  kernels <- readCUDAProfile(path, kinds = "kernel")
  calls <- whole[whole$kind == "api", ]
  for (others in list(calls, readCUDAProfile(path, kinds = c("api", "range")))) {
    bound <- rbind(others, kernels)
    expect_identical(nlevels(bound$run), 1L)
    expect_output(print(bound), "no ranges read")
    summaries <- list(summary(others), summary(kernels))
    expect_error(mergeSummaries(summaries), class = "rcudaprof_error_subset")
  }
})

test_that("a trace of training is read whole if no range numbers its steps", {
  lines <- trainingSteps(stepName = "batch %d")
  whole <- readCUDAProfile(text = lines)
  chosen <- readCUDAProfile(text = lines, window = c(2191, 2199))
  expectRowsOf(chosen, whole, overlapping(whole, c(2191, 2199)))
  expect_identical(chosen$step, 20)
  expect_null(unreadCautions(runTable(chosen)))
})

test_that("other formats are subset after reading, and a selection that cannot be is refused", {
  trace <- system.file("extdata", "synthetic-nvprof-trace.csv", package = "RCUDAProf")
  whole <- readCUDAProfile(trace)
  expectRowsOf(readNvprof(trace, kinds = "memcpy"), whole, whole$kind == "memcpy")
  expect_warning(none <- readNvprof(trace, window = c(-2, -1)), "microseconds")
  expect_identical(nrow(none), 0L)
  totals <- system.file("extdata", "synthetic-nvprof-summary.txt", package = "RCUDAProf")
  expect_error(readNvprof(totals, window = c(0, 1)), class = "rcudaprof_error_untimed")
  for (wrong in list("kernels", character(), NA, 1)) {
    expect_error(readCUDAProfile(trace, kinds = wrong), "`kinds` must be some of \"kernel\"")
  }
  for (wrong in list(1, c(2, 1), c(0, NA), c("0", "1"))) {
    expect_error(readCUDAProfile(trace, window = wrong), class = "rcudaprof_error_argument")
  }
})

test_that("columns that are made on first use subset as plain vectors do", {
  path <- localBusyExport()
  lazy <- c(readCUDAProfile(path))
  plain <- unserialize(serialize(c(readCUDAProfile(path)), NULL))
  for (rows in list(5000:1, c(1:2000, NA), c(1:2000, 1e6L), integer(), -1, c(2, 2^31))) {
    expect_identical(sliceColumns(lazy, rows), sliceColumns(plain, rows))
  }
  calls <- lazy$calls[1:5000]
  calls[[1]] <- 9
  expect_identical(lazy$calls[1:2], c(1, 1))
})
