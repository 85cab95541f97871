statsFile <- extdata("synthetic-nsys-stats.txt")
statsLines <- readLines(statsFile)
readRows <- function(...) as.data.frame(readCUDAProfile(text = c(...)))[-1]

kernelTable <- c("Time (%),Total Time (ns),Instances,Name", "100.0,3000,2,\"k(int, int)\"")
apiTable <- function(name = "cudaFree") {
  c("Time (%),Total Time (ns),Num Calls,Name", paste0("100.0,500,1,", name))
}
gpuTrace <- c(
  "Start (sec),Duration (us),CorrId,GrdX,Bytes (MB),SrcMemKd,Device,Strm,Name",
  "1.5,2.25,11,,0.004,Pinned,A100 (1),7,[CUDA memcpy HtoD]",
  "2.5,3.00,12,64,,,A100 (1),7,k(int)",
  "3.5,1.00,0,,0.000,,A100 (1),0,[CUDA Unified Memory memcpy DtoH]"
)

test_that("summaries give each piece of work once, and leave out the OS", {
  x <- expect_silent(readCUDAProfile(statsFile))
  expect_identical(as.character(x$kind), rep(c("api", "kernel", "memcpy"), each = 2))
  expect_identical(x$gputime, c(NA, NA, 8000, 2000, 3000, 1000))
  expect_identical(x$cputime, c(6000, 6000, NA, NA, NA, NA))
  expect_identical(x$calls, c(3, 1200, 1000, 200, 2, 1))
  expect_identical(x$maxtime[[3]], 9.25)
  expect_identical(x$bytes[5:6], c(33554000, 16777000))
  expect_identical(x$direction[5:6], c("HtoD", "DtoH"))
  expect_identical(profileRuns(x)$format, "nsys-stats")
})

test_that("locales, job prefixes and lost indentation change nothing", {
  clean <- readRows(statsLines)
  isRow <- grepl("^ +[0-9]", statsLines)
  german <- gsub("(\\d),(?=\\d)", "\\1_", statsLines, perl = TRUE)
  german[isRow] <- chartr("._", ",.", german[isRow])
  expect_identical(readRows(german), clean)
  expect_identical(readRows(gsub("(\\d),(?=\\d)", "\\1\u202f", statsLines, perl = TRUE)), clean)
  expect_identical(readRows(paste0("3: ", statsLines, "\r")), clean)
  expect_identical(readRows(trimws(statsLines)), clean)
})

test_that("a trace takes its units from the header, in every form", {
  x <- readRows(gpuTrace)
  expect_identical(x$start, c(1.5e6, 2.5e6, 3.5e6))
  expect_identical(x$gputime, c(2.25, 3, 1))
  expect_identical(as.character(x$kind), c("memcpy", "kernel", "memcpy"))
  expect_identical(x$bytes, c(4000, NA, NA))
  expect_identical(x$correlation, c(11, 12, NA))
  expect_identical(x$pinned, c(TRUE, NA, NA))
  expect_identical(x$device, rep(1L, 3))

  cells <- apply(do.call(rbind, strsplit(gpuTrace, ",")), 2, format, justify = "right")
  lines <- function(rows, gap) apply(rows, 1, paste, collapse = gap)
  rule <- strrep("-", nchar(cells[1, ]))
  expect_identical(readRows(lines(rbind(cells[1, ], rule, cells[-1, ]), "  ")), x)
  expect_identical(readRows("+---+", paste("|", lines(cells, " | "), "|"), "+---+"), x)
  expect_identical(readRows(chartr(",.", ";,", gpuTrace)), x)
  expect_identical(readRows(chartr(",", "\t", gpuTrace)), x)
  expect_error(readRows(sub("sec", "ticks", gpuTrace)), "ticks", class = "rcudaprof_error_format")
})

test_that("a long trace is the same on any number of threads", {
  i <- 1:20000
  rows <- sprintf("%d,%d,cudaFree,0,%d,9,10,%s", i * 2000L, i, i - 1L, c("", "Rank 0", '"a,b"', 7))
  text <- c("Start Time (ns),Duration (ns),Name,Result,CorrID,Pid,Tid,Thread Name", rows)
  x <- readCUDAProfile(text = text, threads = 3)
  expect_identical(x$start, 1:20000 * 2)
  expect_identical(x$cputime, i / 1000)
  expect_identical(unique(x$gputime), NA_real_)
  expect_identical(x$correlation, c(NA, i[-1] - 1))
  expect_identical(x, readCUDAProfile(text = text, threads = 1))
})

test_that("ranges, combined summaries and old headers are read", {
  range <- readRows("Start (ns),End (ns),Duration (ns),DurChild (ns),Name", "-500,500,1000,0,:step")
  expect_identical(c(range$start, range$cputime), c(-0.5, 1))
  mixed <- readRows(
    "Time (%),Total Time (ns),Instances,Category,Operation", "50.0,10,1,CUDA_API,cudaFree",
    "25.0,5,1,CUDA_KERNEL,k", "25.0,5,1,MEMORY_OPER,[CUDA memset]"
  )
  expect_identical(as.character(mixed$kind), c("api", "kernel", "memset"))
  old <- readRows("Time(%)  Total Time  Instances  Minimum  Name", "100.0  2500  1  2500  add")
  expect_identical(old$gputime, 2.5)
  shapes <- "Time (%)  Total Time (ns)  Instances  GridXYZ  Name"
  expect_identical(readRows(shapes, "100.0  2500  1  8    1    1  add")$method, "add")
})

test_that("work that two reports list is counted once", {
  expect_identical(sum(readRows(gpuTrace, kernelTable)$gputime), 6.25)
  expect_identical(readRows(kernelTable, gpuTrace)$gputime, c(3, 2.25, 1))
  expect_identical(nrow(readRows(kernelTable, "Other,Report,Time (ns),Numbers", "1,2,3,x")), 1L)
})

test_that("repeated reports are runs, which share a recording if they interleave", {
  recordings <- function(...) {
    x <- readCUDAProfile(text = c(...))
    expect_identical(as.vector(table(x$run)), c(2L, 2L))
    length(unique(profileRuns(x)$recording))
  }
  expect_identical(recordings(apiTable(), kernelTable, apiTable(), kernelTable), 2L)
  expect_identical(recordings(apiTable(), apiTable(), kernelTable, kernelTable), 1L)
})

test_that("missing work is reported", {
  expectPartial <- function(text, cause) {
    expect_warning(readCUDAProfile(text = text), cause, class = "rcudaprof_warning_read")
  }
  expectPartial(statsLines[seq_len(grep("stencil", statsLines))], "add up to 100")
  expectPartial(sub("2,000,000        200", "2,000,oops      200", statsLines), "Total Time")
  graphs <- sub("cudaMemcpy", "cudaGraphLaunch_v10000", statsLines)
  expectPartial(graphs, "cuda-graph-trace")
  expect_silent(readCUDAProfile(text = c(apiTable("cudaGraphLaunch"), kernelTable)))
})

test_that("nvprof and nsys do not take each other's tables", {
  expect_error(readNvprof(statsFile), "nsys stats", class = "rcudaprof_error_reader")
  expect_error(readNvprof(text = gpuTrace), class = "rcudaprof_error_reader")
  nvprof <- extdata("synthetic-nvprof-trace.csv")
  expect_identical(profileRuns(readCUDAProfile(nvprof))$format, "nvprof")
})

processing <- function(script) sprintf("Processing [a.sqlite] with [/reports/%s.py]...", script)

test_that("two scripts that list one database's kernels count them once", {
  plain <- c(processing("cuda_gpu_kern_sum"), kernelTable)
  byShape <- c(processing("cuda_gpu_kern_gb_sum"), kernelTable)
  expect_identical(readRows(plain, byShape), readRows(plain))
  expect_identical(nrow(profileRuns(readCUDAProfile(text = c(plain, byShape, plain, byShape)))), 2L)
  expect_identical(readRows(plain, byShape, plain, byShape)$gputime, c(3, 3))
})

test_that("a report that found no kernels is not a fast run", {
  skipped <- "SKIPPED: a.sqlite does not contain CUDA kernel data."
  statusOf <- function(...) profileRuns(expectReadWarning(readCUDAProfile(text = c(...))))$status
  expect_identical(statusOf(skipped), "empty")
  expect_identical(statusOf(apiTable("cudaLaunchKernel"), skipped), "empty")
  expect_identical(statusOf(apiTable("cudaGraphLaunch_v10000"), skipped), "partial")
  copies <- c("Time (%),Total Time (ns),Count,Operation", "100.0,500,1,[CUDA memset]")
  expect_silent(readCUDAProfile(text = c(apiTable(), skipped, copies)))
})

test_that("a table may be Markdown, or have row names", {
  markdown <- c("| Time (%) | Total Time (ns) | Instances | Name |", "| ---: |---|---|---|")
  clean <- readRows(kernelTable)
  expect_identical(readRows(markdown, "| 100.0 | 3,000 | 2 | k(int, int) |"), clean)
  expect_identical(readRows(paste0(c('"",', '"1",'), kernelTable)), clean)
  expect_identical(readRows(paste0(c(",", "0,"), kernelTable)), clean)
})

test_that("the summary files of one profile are one recording", {
  folder <- withr::local_tempdir()
  tables <- list(
    a_cuda_api_sum = apiTable(), a_cuda_gpu_kern_sum = kernelTable, a_gpu_cudaapisum = apiTable(),
    a_gpu_gpukernsum = kernelTable, b_cuda_gpu_kern_sum = kernelTable, other = kernelTable
  )
  Map(writeLines, tables, file.path(folder, paste0(names(tables), ".csv")))
  recording <- profileRuns(readCUDAProfile(folder))$recording
  expect_identical(match(recording, recording), c(1L, 1L, 3L, 3L, 5L, 6L))
})

test_that("a rule that is wrapped or printed twice does not end its table", {
  header <- "Time (%)  Total Time (ns)  Instances  Name"
  rule <- "--------  ---------------  ---------  ----"
  row <- "   100.0             2500          1  step"
  twice <- expect_silent(readCUDAProfile(text = c(header, rule, rule, row)))
  expect_identical(twice$gputime, 2.5)
  wrapped <- c(header, rule, "-----", row, "(int)")
  expect_identical(expectReadWarning(readCUDAProfile(text = wrapped), "line 3")$gputime, 2.5)
})

alignedTrace <- function(start, grid = "512") {
  c(
    " Start (sec)  Duration (ns)  CorrId  GrdX  Strm  Name",
    " -----------  -------------  ------  ----  ----  ----",
    paste0(" ", format(start, width = 11, justify = "right"), "          2,000      11  ",
      format(grid, width = 4, justify = "right"), "     7  step")
  )
}

test_that("a number that nsys has cut is unknown, and costs no row", {
  skip_if_not(l10n_info()[["UTF-8"]])
  x <- expect_silent(readCUDAProfile(text = alignedTrace(c("0.5", "0.6"), c("65,\u2026", "512"))))
  expect_identical(c(x$gputime, x$gridX), c(2, 2, NA, 512))
  x <- expectReadWarning(readCUDAProfile(text = alignedTrace(c("0.5", "12\u2026"))), "cut a time")
  expect_identical(c(x$gputime, x$start), c(2, 2, 5e5, NA))
})

test_that("starts that have lost their fractions are unknown", {
  x <- expect_silent(readCUDAProfile(text = alignedTrace(c("0,250000", "1,500000"))))
  expect_identical(x$start, c(25e4, 15e5))
  lost <- alignedTrace(c("0,000000", "1,000000"))
  x <- expectReadWarning(readCUDAProfile(text = lost), "lost its fraction")
  expect_identical(c(x$gputime, x$start), c(2, 2, NA, NA))
})

test_that("reports without titles that share a header count their work once", {
  header <- "Time (%),Total Time (ns),Instances,Category,Operation"
  work <- c(header, "100.0,3001,2,CUDA_KERNEL,k")
  both <- c(header, "75.0,9003,2,CUDA_API,cudaLaunchKernel", "25.0,3001,2,CUDA_KERNEL,k")
  for (lines in list(c(work, both), c(both, work))) {
    x <- expect_silent(readCUDAProfile(text = lines))
    expect_identical(c(nlevels(x$run), nrow(x)), c(1L, 2L))
    expect_equal(sum(x$gputime, na.rm = TRUE), 3.001)
  }
  expect_identical(nlevels(readCUDAProfile(text = c(sub("3001", "3002", work), both))$run), 2L)
})
