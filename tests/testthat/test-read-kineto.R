test_that("work, calls and ranges become rows, and spans on the GPU's tracks do not", {
  launch <- '"device": 1, "stream": 9, "correlation": 5, "grid": [4, 2, 1], "block": [128, 1, 1]'
  profile <- readTrace(c(
    traceEvent("kernel", "step", "1712195495505582.988", "0.001", launch),
    traceEvent("gpu_memcpy", "Memcpy DtoH (Device -> Pinned)", 1712195495505590, 2, '"bytes": 64'),
    traceEvent("gpu_user_annotation", "forward", 1712195495505582, 50),
    traceEvent("cuda_runtime", "cudaLaunchKernel", 1712195495505510, 4, '"correlation": 5'),
    traceEvent("cpu_op", "aten::mm", 1712195495505505, 20),
    traceEvent("user_annotation", "forward", 1712195495505500, 40),
    '{"ph": "f", "cat": "kernel", "name": "flow", "ts": 1}'
  ))
  expect_identical(as.character(profile$kind), c("api", "kernel", "memcpy", "range", "range"))
  expect_identical(profile$start, c(10, 82.988, 90, 5, 0))
  expect_identical(profile$gputime, c(NA, 0.001, 2, NA, NA))
  expect_identical(profile$range, c("forward", "forward", NA, "forward", "forward"))
  expect_identical(profile$operator, c(NA, NA, NA, TRUE, FALSE))
  expect_identical(as.list(profile[2, c("device", "stream", "gridY", "blockX")]), list(
    device = 1L, stream = 9, gridY = 2, blockX = 128
  ))
  expect_identical(as.list(profile[3, c("bytes", "direction", "pinned")]), list(
    bytes = 64, direction = "DtoH", pinned = TRUE
  ))
  expect_identical(as.character(profileRuns(profile)$startNs), "1712195495505500000")
})

test_that("a wait has a kind of its own, which is neither GPU time nor a call", {
  on <- function(stream, id) sprintf('"device": 0, "stream": %.0f, "correlation": %d', stream, id)
  work <- c(
    traceEvent("user_annotation", "step", 5e9, 100),
    traceEvent("cuda_runtime", "cudaLaunchKernel", 5e9 + 1, 4, '"correlation": 1'),
    traceEvent("kernel", "scale", 5e9 + 10, 20, on(7, 1)),
    traceEvent("cuda_runtime", "cudaStreamSynchronize", 5e9 + 6, 26, '"correlation": 2')
  )
  profile <- readTrace(c(
    work, traceEvent("cuda_sync", "Stream Sync", 5e9 + 7, 24, on(7, 2)),
    traceEvent("cuda_sync", "Context Sync", 5e9 + 60, 3, on(2^32 - 1, 3), tid = -1)
  ))
  waits <- as.list(profile[profile$kind == "sync", c("gputime", "cputime", "stream", "range")])
  expect_identical(waits, list(
    gputime = c(NA_real_, NA), cputime = c(24, 3), stream = c(7, NA), range = c("step", NA)
  ))
  expect_equal(gpuBreakdown(profile)$busy, 20)
  expect_equal(gpuBreakdown(profile)$span, gpuBreakdown(readTrace(work))$span)
  expect_output(print(summary(profile)), "API time: 30.0 us in 2 calls.*Waits for a stream")

  for (extension in c(".csv", ".json")) {
    format <- if (extension == ".csv") "csv" else "chrome"
    back <- readCUDAProfile(writeCUDAProfile(profile, tempfile(fileext = extension), format))
    expect_identical(back$cputime[back$kind == "sync"], c(24, 3))
  }
  lanes <- Filter(function(lane) lane$group == "GPU 0", reportData(profile)$layers$events$lanes)
  expect_identical(vapply(lanes, `[[`, "", "label"), c("Stream 7", "Stream 7: Waits", "Waits"))
})

test_that("facts are found before or after the events, and a bare list needs none", {
  kernel <- traceEvent("Kernel", "k", 1000000005, 2, '"device": 1', tid = '"stream 7"')
  events <- c(kernel, traceEvent("Trace", "PyTorch Profiler", 1000000000, 30))
  profile <- readTrace(
    events,
    before = '"deviceProperties": [{"name": "Idle", "id": 0}, {"name": "Synthetic", "id": 1}], ',
    after = ', "baseTimeNanoseconds": 1735632360000000001, "distributedInfo": {"rank": 3}'
  )
  runs <- profileRuns(profile)
  expect_identical(as.character(runs$startNs), "1735633360000000001")
  expect_identical(list(runs$duration, runs$rank, runs$deviceName), list(30, 3, "Synthetic"))
  expect_identical(c(profile$start, profile$stream), c(5, 7))

  bare <- readCUDAProfile(text = c("[", paste(events, collapse = ","), "]"))
  expect_identical(rowsOf(bare), rowsOf(profile))
  expect_true(is.na(profileRuns(bare)$startNs))
})

test_that("ranks that overlap in time are one recording, and a repeat is another", {
  localRank <- function(rank, start, envir = parent.frame()) {
    lines <- traceLines(
      traceEvent("kernel", "k", sprintf("%.0f", 1.7e15 + start), 100),
      before = sprintf('"distributedInfo": {"rank": %d}, ', rank)
    )
    localFile(lines, envir = envir)
  }
  files <- c(a = localRank(0, 20), b = localRank(1, 0), c = localRank(0, 30), d = localRank(1, 900))
  expect_identical(profileRuns(readCUDAProfile(files))$recording, c("a", "a", "c", "d"))
})

test_that("a stamp of 0 is unknown, unless the trace counts from 0", {
  events <- traceEvent("kernel", "k", c(0, 0, 1.7e15), c(0, 1.7e15, 3))
  profile <- expectReadWarning(readTrace(events), "no valid time: 2")
  expect_identical(profile$gputime, c(NA, NA, 3))
  expect_identical(profile$start, c(NA, NA, 0))
  expect_identical(readTrace(traceEvent("kernel", "k", c(0, 8), 3))$start, c(0, 8))
  expect_identical(readTrace(traceEvent("kernel", "k", c(0, 9e8), 3))$start, c(0, 9e8))
  expect_identical(readTrace(traceEvent("kernel", "k", c(5, 8), 3))$start, c(5, 8))
})

test_that("numbers that JSON forbids do not disturb the rest", {
  for (value in c("1,388889", "nan", "-nan", "inf", "-Infinity", "N/A", "", "007", "1.", "0x1f")) {
    args <- sprintf('"a": %s, "grid": [100,1,1], "b": [%s], "c": %s', value, value, value)
    profile <- readTrace(traceEvent("kernel", "f<1,2>(a: 1,5)", 10, "2,125", args))
    expect_identical(
      list(profile$method, profile$gputime, profile$gridX), list("f<1,2>(a: 1,5)", 2.125, 100),
      info = value
    )
  }
  expect_identical(nrow(readTrace(paste0(manyKernels(1), ","))), 1L)
})

test_that("bare backslashes and quotes stay in a name, and true escapes are undone", {
  raw <- c(
    r"[C:\lab\fit.py(41): step]", r"[torch\nn\functional.py(7): relu]", r"[C:\users\temp\]",
    'say "hi" twice', "tab\there"
  )
  expect_identical(readTrace(traceEvent("kernel", raw, 10, 1))$method, raw)
  escaped <- c(r"[C:\\nn\\fit.py(4): f]", r"[a\"b\", c]", r"[\u00b5s\n]", r"[a.py(1)\nb]")
  expect_identical(
    readTrace(traceEvent("kernel", escaped, 10, 1))$method,
    c(r"[C:\nn\fit.py(4): f]", 'a"b", c', "\u00b5s\n", "a.py(1)\nb")
  )
})

test_that("a long trace reads alike in every form, and where events are hard to find", {
  events <- manyKernels(9000)
  lines <- traceLines(events)
  expected <- rowsOf(readCUDAProfile(text = lines, threads = 1))
  expect_identical(expected$gputime, as.double(1:9000))
  decoys <- paste(rep('{"ph": "X", "cat": "kernel", "ts": 1, "dur": 1}', 9000), collapse = ",")
  nested <- sub('"args": {', sprintf('"args": {"x": [%s], ', decoys), events[[4000]], fixed = TRUE)
  forms <- list(
    gzipped(asBytes(lines)), asBytes(lines, ""),
    c(as.raw(c(239, 187, 191)), asBytes(lines, "\r\n")),
    traceLines(replace(events, 4000, nested)),
    traceLines(events, after = sprintf(', "other": [%s]', decoys))
  )
  for (form in forms) expect_identical(rowsOf(readCUDAProfile(localFile(form))), expected)
})

test_that("a damaged event is reported at its line, and the others are kept", {
  events <- manyKernels(9000)
  events[c(1, 7000)] <- sub('"dur"', "]]", events[c(1, 7000)], fixed = TRUE)
  profile <- expectReadWarning(readTrace(events), "line 2")
  expect_identical(profile$gputime, as.double(setdiff(1:9000, c(1, 7000))))
  expect_identical(profileProblems(profile)$line, c(2, 7001))
})

test_that("a trace that is cut anywhere keeps its whole events, and says so", {
  lines <- traceLines(manyKernels(2))
  bytes <- asBytes(lines)
  ends <- cumsum(nchar(lines) + 1)[2:3] - c(2, 1)
  for (size in seq(nchar(lines[[1]]), length(bytes) - 2, by = 3)) {
    profile <- expectReadWarning(readCUDAProfile(localFile(bytes[seq_len(size)])), "incomplete")
    expect_identical(profile$gputime, as.double(which(ends <= size)), info = size)
  }
})

test_that("other JSON is no trace, and does not hide a log that follows it", {
  expect_error(readCUDAProfile(text = '{"a": 1}'), class = "rcudaprof_error_format")
  expect_error(readCUDAProfile(text = '{"traceEvents": 1}'), class = "rcudaprof_error_format")
  expect_identical(readCUDAProfile(text = c('{"a": 1}', "method,gputime", "k,2"))$gputime, 2)
  expectReadWarning(readCUDAProfile(text = '{"traceEvents": []}'), "No GPU work")
})

test_that("another tool's Chrome trace is refused, and not called empty", {
  bare <- '{"name": "mm", "ph": "X", "ts": 3.5, "dur": 20, "tid": 0, "pid": "CUDA functions"}'
  expect_error(readTrace(bare), "not one of torch.profiler", class = "rcudaprof_error_format")
  expect_identical(readTrace(c(bare, traceEvent("kernel", "k", 10, 2)))$gputime, 2)
})

test_that("a trace that was pasted under a title, or from a web page, reads the same", {
  lines <- traceLines(manyKernels(3))
  expected <- readCUDAProfile(text = lines)
  fenced <- c("My trace", "", "```json", lines, "```")
  expect_identical(expect_silent(readCUDAProfile(text = fenced)), expected)
  spaced <- gsub("([,:]) ", "\u00a0\\1\u00a0 ", paste0("\u00a0 ", lines))
  expect_identical(expect_silent(readCUDAProfile(text = spaced)), expected)
  fenced[[6]] <- sub(":", "", fenced[[6]])
  expectReadWarning(readCUDAProfile(text = fenced), "line 6")
})

test_that("ROCm's sizes and grids pass from the call to its work, once and in blocks", {
  pair <- function(id, call, args, category, own = "") {
    id <- sprintf('"correlation": %d', id)
    c(
      traceEvent(category, "work", 1e12 + 50, 1, paste0(own, id)),
      traceEvent("cuda_runtime", call, 1e12, 1, paste(args, id, sep = ", "))
    )
  }
  shape <- '"grid": [512, 3, 1], "block": [128, 1, 1]'
  profile <- readTrace(c(
    pair(1, "hipMemcpyAsync", '"size": "2048"', "gpu_memcpy")[c(1, 1, 2)],
    pair(2, "hipMemcpy", '"bytes": "7"', "gpu_memcpy", '"bytes": 64, '),
    pair(3, "hipMemsetAsync", '"bytes": "16"', "gpu_memset"),
    pair(4, "hipMemcpyAsync", '"size": "32"', "kernel"),
    pair(5, "hipLaunchKernel", shape, "kernel"),
    pair(6, "hipExtModuleLaunchKernel", shape, "kernel"),
    pair(7, "hipExtModuleLaunchKernel", shape, "kernel", paste0(shape, ", "))
  ))
  work <- profile[profile$kind != "api", ]
  expect_identical(work$bytes, c(2048, NA, 64, 16, NA, NA, NA, NA))
  expect_identical(work$gridX, c(NA, NA, NA, NA, NA, 512, 4, 4))
  expect_identical(c(work$gridY[6:8], work$blockX[6:8]), rep(c(3, 128), each = 3))
  expect_identical(sum(profile$bytes, na.rm = TRUE), 2128)
})

test_that("bare quotes cost no event, whatever stands around them", {
  names <- c(
    '{"a": "1", "b": "2"}(3): run', 'table["key"]', 'say("a", "b")', '5" disk', 'end"', '"all"',
    '"x": "1", "y": "2"', 'print("}")', '{"a": {"b": "c"}, "d": ["e", "f"]}', '{"open": "1", '
  )
  events <- traceEvent("kernel", names, 1e12 + 10 * seq_along(names), 2, '"correlation": 5')
  inArguments <- traceEvent(
    "kernel", "k", 2e3 + 1e12, 2, sprintf('"Input": "%s", "correlation": 5', names[c(1:6, 9)])
  )
  for (separator in c("\n", " ")) {
    text <- paste(traceLines(c(events, inArguments)), collapse = separator)
    profile <- readCUDAProfile(text = text)
    expect_identical(profile$method, c(names, rep("k", 7)))
    expect_identical(unique(profile$correlation), 5)
  }
})

test_that("a damaged string does not swallow the next event", {
  events <- traceEvent("kernel", c("a", "b", "c"), 1e12 + 1:3, 1)
  events[[2]] <- sub('"pid":', "", events[[2]])
  text <- paste(traceLines(events), collapse = "")
  profile <- expectReadWarning(readCUDAProfile(text = text), "damaged")
  expect_identical(profile$method, c("a", "c"))
})

test_that("a kernel keeps its shared memory, which the trace gives as one sum", {
  profile <- readTrace(traceEvent("kernel", "k", 1e12, 1, '"shared memory": 4608'))
  expect_identical(profile$sharedMemory, 4608)
})

test_that("an escaped character beyond 16 bits is one character, and half of one is replaced", {
  names <- c(r"[\ud83d\ude80!]", r"[\ud83d!]", r"[\ude80\u0041]", r"[a\u0000b]")
  expect_identical(
    readTrace(traceEvent("kernel", names, 1e12 + 1:4, 1))$method,
    c("\U0001F680!", "\ufffd!", "\ufffdA", "a")
  )
})

test_that("what an earlier event looked like does not change what a later one means", {
  args <- c(
    '"grid": [1, 2, 3], "bytes": 4', '"grid": [1, 2, 3] , "bytes":  4,5',
    '"grid": [7], "bytes": null', '"x": {"bytes": 9, "grid": [9]}, "bytes": -4',
    '"x": ["]", "}"], "bytes": 1e3', ""
  )
  events <- traceEvent("kernel", "k", 1e12 + 1:18, 0.5, rep(args, 3))
  profile <- readTrace(events)
  expect_identical(profile$bytes, rep(c(4, 4.5, NA, -4, 1000, NA), 3))
  expect_identical(profile$gridX, rep(c(1, 1, 7, NA, NA, NA), 3))
})

test_that("a trace of several windows reads alike in every form, and tells the damaged line", {
  count <- 9000
  padding <- sprintf('"args": {"a": "%s", ', strrep("a", 1000))
  events <- sub('"args": {', padding, manyKernels(count), fixed = TRUE)
  events[[8500]] <- sub('"dur"', "]]", events[[8500]], fixed = TRUE)
  notes <- sprintf('"other": [%s], ', strrep('{"name": "a"},', 4e5))
  bytes <- asBytes(traceLines(events, before = paste0('"deviceProperties": [], ', notes)))
  middle <- length(bytes) %/% 2
  members <- c(gzipped(head(bytes, middle)), gzipped(tail(bytes, -middle)))
  for (file in c(localFile(bytes), localFile(members))) {
    for (threads in 1:2) {
      profile <- expectReadWarning(readCUDAProfile(file, threads = threads), "line 8501")
      expect_identical(profile$gputime, as.double(setdiff(seq_len(count), 8500)))
    }
  }
  cut <- expectReadWarning(readCUDAProfile(localFile(head(members, -9000))), "incomplete")
  expect_gt(nrow(cut), 100)
  expect_identical(cut$gputime, as.double(seq_len(nrow(cut))))
})

test_that("derived text reads alike element by element, whole, changed and saved", {
  i <- 1:2000
  ranges <- traceEvent("user_annotation", paste0("r", i %% 7), 1e12 + i, 0.5)
  profile <- readTrace(c(manyKernels(1), ranges))
  expected <- c(NA, paste0("r", i %% 7))
  copy <- profile$range
  expect_identical(copy[c(1, 9, 2001)], expected[c(1, 9, 2001)])
  copy[[2]] <- "changed"
  expect_identical(unserialize(serialize(profile$range, NULL)), expected)
  expect_identical(copy, replace(expected, 2, "changed"))
})

test_that("a trace of another accelerator says so, and is not told to record CUDA", {
  traceWith <- function(category, ...) {
    localTraceFile(envir = parent.frame(), c(
      traceEvent("cpu_op", "aten::mm", 0, 9), traceEvent(category, "run", 1, 5), ...
    ))
  }
  said <- function(x) paste(trimws(capture.output(print(diagnoseProfile(x)))), collapse = " ")
  for (category in c("mtia_ccp_events", "hpu_op", "privateuse1_driver", "mlu_runtime")) {
    reason <- sprintf("events of another accelerator (%s)", sub("_.*", "", category))
    expect_warning(x <- readCUDAProfile(traceWith(category)), reason, fixed = TRUE)
    expect_identical(profileProblems(x)$type, "empty")
    expect_match(said(x), reason, fixed = TRUE)
    expect_no_match(said(x), "Record with")
  }
  # Intel's kernels have the usual category, but their launches do not.
  x <- expect_silent(readCUDAProfile(traceWith("xpu_runtime", traceEvent("kernel", "k", 7, 5))))
  expect_match(said(x), "another accelerator (xpu)", fixed = TRUE)
  expect_no_match(said(x), "both CPU and CUDA")
  x <- suppressWarnings(readCUDAProfile(traceWith("cuda_runtime")))
  expect_match(said(x), "both CPU and CUDA")
})
