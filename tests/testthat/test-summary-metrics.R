sampleMetrics <- function() readCUDAMetrics(extdata("synthetic-ncu.csv"))

test_that("the wide form has a row per launch, and tells apart the units of one name", {
  wide <- wideMetrics(sampleMetrics())
  expect_identical(class(wide), c("CUDALaunches", "data.frame"))
  expect_identical(wide$Duration, c(12.48, 1250, 12.8, 21.12))
  expect_identical(wide$`Function Cache Configuration`, rep("CachePreferNone", 4))

  wide <- wideMetrics(sampleMetrics(), c("Duration", "Memory Throughput"))
  expect_identical(attr(wide, "units"), c(
    Duration = "us", `Memory Throughput (%)` = "%", `Memory Throughput (byte/s)` = "byte/s"
  ))
  expect_identical(wide$`Memory Throughput (byte/s)`[1:2], c(1.01e12, 56.62e9))
})

test_that("tables of launches print kernels by their common names, and keep the file's", {
  x <- readCUDAMetrics(extdata("synthetic-ncu-report.csv"))
  x$method <- "void <unnamed>::scale<(int)2>(float *)"
  for (table in list(wideMetrics(x), kernelRules(x), kernelSource(x))) {
    first <- table[1, "method", drop = FALSE]
    printed <- capture.output(kept <- print(first, row.names = FALSE))
    expect_identical(trimws(printed), c("method", "(anonymous namespace)::scale<2>"))
    expect_identical(kept$method, x$method[[1]])
    expect_output(print(table[0, ]), "0 rows")
    expect_output(print(table["launch"]), "launch")
  }
})

test_that("a metric that a launch lacks is NA, and none takes a key's name", {
  x <- readCUDAMetrics(text = c(
    ncuHeader(), ncuRow("method", "", "1"), ncuRow("hits", "", "n/a"), ncuRow("odd", "", "n/a"),
    ncuRow("hits", "%", "50", id = 1)
  ))
  expect_identical(c(wideMetrics(x)[-(1:5)]), list(
    method.1 = c(1, NA), hits = c(NA, 50), odd = c(NA_real_, NA)
  ))
  expect_identical(summary(x)$hits, 50)
})

test_that("a summary has a row per kernel, the slowest first", {
  x <- summary(sampleMetrics())
  expect_s3_class(x, "CUDAMetricsSummary")
  expect_identical(x$name, c("relax", "saxpy", "reduce<256>"))
  expect_identical(x$numCalls, c(1, 2, 1))
  expect_equal(x$Duration, c(1250, 12.64, 21.12))
  expect_identical(x$`Function Cache Configuration`, rep("CachePreferNone", 3))
  expect_identical(attr(x, "units")[["Duration"]], "us")
  expect_named(summary(sampleMetrics(), "name", "Duration"), c("name", "numCalls", "Duration"))
})

test_that("a summary groups by columns of the runs, and joins tools by name", {
  files <- c(new = "synthetic-ncu.csv", old = "synthetic-nvprof-metrics.txt")
  x <- readCUDAMetrics(vapply(files, extdata, ""))
  expect_identical(summary(x, by = "format")$numCalls, c(4, 25))
  saxpy <- subset(summary(x, by = "name"), name == "saxpy")
  expect_equal(c(saxpy$`Achieved Occupancy`, saxpy$achieved_occupancy), c(81, 0.81))
})

test_that("a subset keeps its class, and one with no rows still works", {
  x <- sampleMetrics()
  expect_s3_class(rbind(x[x$launch == 0, ], x[x$launch == 1, ]), "CUDAMetrics")
  for (none in list(x[0, ], readCUDAMetrics(extdata("ptxas.log"))[0, ])) {
    expect_identical(nrow(wideMetrics(none)), 0L)
    expect_match(printed(none)[[1]], "0 rows")
    expect_match(printed(summary(none)), "0 kernels", all = FALSE)
  }
})

test_that("bad arguments are named", {
  x <- sampleMetrics()
  bad <- function(code, pattern) expect_error(code, pattern, class = "rcudaprof_error_argument")
  bad(wideMetrics(x, "duration"), "no metric `duration`.*Duration")
  bad(wideMetrics(x, 1), "`metrics`")
  bad(wideMetrics(data.frame()), "readCUDAMetrics")
  bad(summary(x, by = "metric"), "Cannot group by `metric`")
  bad(summary(x, by = character()), "at least one")
  bad(summary(x, bye = "run"), "`bye`")
})

test_that("metrics and their summaries print", {
  withr::local_options(width = 80, cli.width = 80)
  expect_snapshot({
    print(sampleMetrics(), n = 7)
    summary(sampleMetrics())
    summary(readCUDAMetrics(extdata("synthetic-nvprof-metrics.txt")))
    summary(readCUDAMetrics(extdata("ptxas.log")))
    summary(sampleMetrics())[1, c("name", "Duration")]
  })
})

test_that("they knit to tables in which a file's text stays text", {
  skip_if_not_installed("knitr")
  rows <- c(ncuRow("<b>m</b>", "", "<i>word"), ncuRow("n", "%", "1"))
  x <- readCUDAMetrics(text = c(ncuHeader(), rows))
  for (shown in list(x, summary(x))) {
    markdown <- knitr::knit(text = c("```{r}", "shown", "```"), envir = environment(), quiet = TRUE)
    expect_match(markdown, "| :---", fixed = TRUE)
    expect_no_match(markdown, "<[bi]>")
  }
})
