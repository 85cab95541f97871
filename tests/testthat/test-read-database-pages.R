alter <- function(path, ...) {
  database <- RSQLite::dbConnect(RSQLite::SQLite(), path)
  on.exit(RSQLite::dbDisconnect(database))
  for (sql in c(...)) RSQLite::dbExecute(database, sql)
  path
}

# Only the pages let a read pass over records, which the table then says.
isReadFromPages <- function(path) {
  any(mayHideLostLaunches(runTable(suppressWarnings(readCUDAProfile(path, window = c(-Inf, Inf))))))
}

# A write-ahead log beside the file leaves the reading to SQLite.
expectSameAsLibrary <- function(path) {
  copy <- file.path(withr::local_tempdir(), basename(path))
  writeBin(replace(readBin(path, "raw", file.size(path)), 19:20, as.raw(2)), copy)
  file.create(paste0(copy, "-wal"))
  testthat::expect_true(isReadFromPages(path))
  testthat::expect_false(isReadFromPages(copy))
  expected <- suppressWarnings(readCUDAProfile(copy))
  for (threads in c(1, 2)) {
    profile <- suppressWarnings(readCUDAProfile(path, threads = threads))
    testthat::expect_identical(c(profile), c(expected))
    testthat::expect_identical(profileProblems(profile)$cause, profileProblems(expected)$cause)
  }
  profile
}

kernels <- "CUPTI_ACTIVITY_KIND_KERNEL"

test_that("integers of every width and sign read as SQLite reads them", {
  values <- c(0, 1, NA, outer(c(-1, 1), c(2^c(7, 15, 23, 31, 47, 52), 2^c(7, 15, 23, 31, 47) - 1)))
  cells <- ifelse(is.na(values), "NULL", sprintf("%.0f", values))
  path <- localExport(`_MEMSET` = c("start, end, bytes", paste("1, 2,", cells)))
  expect_identical(expectSameAsLibrary(path)$bytes, values)
})

test_that("deep trees, any size of page, deleted rows and added columns read alike", {
  for (size in c(512, 65536)) {
    path <- alter(
      localExport(`_KERNEL` = kernelTable(20000, process = c(42, 0, 50, 50, 7))),
      sprintf("PRAGMA page_size = %d", size), "VACUUM",
      paste("DELETE FROM", kernels, "WHERE rowid % 7 = 0 OR rowid BETWEEN 500 AND 900"),
      paste("ALTER TABLE", kernels, "ADD COLUMN gridX"),
      paste("UPDATE", kernels, "SET gridX = 300 WHERE rowid % 100 = 1")
    )
    expect_setequal(expectSameAsLibrary(path)$gridX, c(NA, 300))
  }
})

test_that("a record that spans pages is read whole, wherever it breaks", {
  names <- vapply(c(4030:4070, 8140:8160, 30000), function(n) {
    paste(rep_len(c(letters, 0:9, "_"), n), collapse = "")
  }, "")
  ranges <- sprintf("%d, %d, '%s', %s", seq_along(names), seq_along(names), names, globalId(42, 9))
  path <- localExport(NVTX_EVENTS = c("start, end, text, globalTid", ranges))
  profile <- expectSameAsLibrary(path)
  expect_identical(profile$method, names)
  expect_identical(unique(profile$thread), 9)
})

test_that("values that the pages alone do not give are left to SQLite", {
  gridOf <- function(...) readCUDAProfile(localExport(`_KERNEL` = c(...)))$gridX
  columns <- "start, end, demangledName, gridX"
  expect_identical(gridOf(columns, "1, 2, 2, '64'", "3, 4, 2, 8.0"), c(64, 8))
  expect_identical(gridOf(paste(columns, "INTEGER PRIMARY KEY"), "1, 2, 2, 64"), 64)
  added <- paste("ALTER TABLE", kernels, "ADD COLUMN gridX DEFAULT 5")
  expect_identical(readCUDAProfile(alter(localExport(`_KERNEL` = kernelTable(1)), added))$gridX, 5)
  keyed <- alter(
    localExport(),
    sprintf("CREATE TABLE %s (%s, k PRIMARY KEY) WITHOUT ROWID", kernels, columns),
    sprintf("INSERT INTO %s VALUES (1, 2, 2, 64, 9)", kernels)
  )
  expect_identical(readCUDAProfile(keyed)$gridX, 64)
})

test_that("work finds its call whether the ids are close together or far apart", {
  for (ids in list(c(7, 5, 8), c(7, -2^40, 2^50))) {
    call <- sprintf("%d, %d, %.0f, 1", 1:3 * 10 + 1, 1:3 * 10 + 2, ids)
    work <- sprintf("%d, %d, %.0f, 2", 1:6 * 100, 1:6 * 100 + 1, c(rev(ids), 4, 6, 9))
    profile <- readCUDAProfile(localExport(
      `_RUNTIME` = c("start, end, correlationId, nameId", call),
      `_KERNEL` = c("start, end, correlationId, demangledName", work),
      NVTX_EVENTS = c("start, end, text", "10, 19, 'a'", "20, 29, 'b'", "30, 39, 'c'")
    ))
    expect_identical(profile$range[profile$kind == "kernel"], c("c", "b", "a", NA, NA, NA))
  }
})
