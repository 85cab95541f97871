kernelRows <- function(profile) {
  kernels <- profile[profile$kind == "kernel", ]
  kernels[order(kernels$run, kernels$correlation), ]
}

lineOf <- function(rows) splitLocation(rows$location)$line

namesOf <- function(stack) frameName(strsplit(stack, "\n", fixed = TRUE)[[1]])

# A library with the package `layers`, whose functions launch. Its sources are gone or stay.
layersLibrary <- function(..., keepsSources = FALSE, env = parent.frame()) {
  library <- withr::local_tempdir(.local_envir = env)
  sources <- file.path(withr::local_tempdir(.local_envir = env), "layers")
  dir.create(file.path(sources, "R"), recursive = TRUE)
  writeLines(c("Package: layers", "Version: 1.0"), file.path(sources, "DESCRIPTION"))
  writeLines("export(dense, each)", file.path(sources, "NAMESPACE"))
  writeLines(con = file.path(sources, "R", "layers.R"), c(
    "dense <- function() {", "  fakeKernel('dense')", "}",
    "each <- function(n, layer) {", "  for (i in seq_len(n)) layer(i)", "}"
  ))
  callr::rcmd("INSTALL", c("--no-test-load", ..., "-l", library, sources), fail_on_status = TRUE)
  if (!keepsSources) unlink(sources, recursive = TRUE)
  library
}

test_that("each kernel has its line, from an R6 method through a package and anonymous code", {
  skip_if_not_installed("R6")
  lines <- c(
    "Net <- R6::R6Class('Net', public = list(",
    "  forward = function() {",
    "    fakeKernel('embed')",
    "    layers::dense()",
    "    layers::each(2, function(i) {",
    "      fakeKernel('block') # one of two",
    "    })",
    "    (function() fakeCopy('DtoH', 8))()",
    "  }",
    "))",
    "train <- function(net) {",
    "  for (step in 1:4) net$forward()",
    "}",
    ".libPaths(c(library, .libPaths()))",
    "profileCUDA(train(Net$new()), log)"
  )
  libraries <- list(
    layersLibrary(), layersLibrary("--with-keep.source"),
    layersLibrary("--with-keep.source", keepsSources = TRUE)
  )
  for (library in libraries) {
    result <- runScript(lines, library = library)
    profile <- cleanValue(result)
    kernels <- kernelRows(profile)
    expect_identical(kernels$method, rep(c("embed", "dense", "block", "block"), 4))
    expect_identical(kernels$location, paste0(result$script, ":", rep(c(3, 4, 6, 6), 4)))
    expect_identical(kernels$code, trimws(lines[lineOf(kernels)]))
    expect_identical(lineOf(profile[profile$kind == "memcpy", ]), rep(8L, 4))
    expect_identical(namesOf(kernels$stack[[16]]), c(
      "profileCUDA", "train", "net$forward", "layers::each", "layer", "fakeKernel", "fakeSubmit",
      ".C"
    ))
    expect_match(kernels$stack, sprintf("\ntrain (%s:12)\n", result$script), fixed = TRUE)
    calls <- apiRows(profile)
    expect_identical(calls$stack[match(kernels$correlation, calls$correlation)], kernels$stack)
    expect_length(grep("name=layers::dense", readLines(result$log), fixed = TRUE), 1)
  }
})

test_that("lines are right in S4 methods and byte code, for calls inside calls too", {
  for (nested in 0:2) {
    profile <- cleanValue(runScript(nested = nested, c(
      "setGeneric('fit', function(x) standardGeneric('fit'), where = globalenv())",
      "setMethod('fit', 'numeric', where = globalenv(), function(x) {",
      "  fakeKernel('method')",
      "})",
      "compiled <- compiler::cmpfun(function() {",
      "  for (i in 1:2) {",
      "    fakeKernel('loop', 'cuLaunchKernel')",
      "    fit(i + 0.5)",
      "  }",
      "})",
      "fakeSet(nested = nested, ownClock = nested == 2)",
      "profileCUDA(compiled(), format = if (nested == 1) 'key' else 'csv')"
    )))
    expect_identical(lineOf(kernelRows(profile)), c(7L, 3L, 7L, 3L))
    expect_false(anyNA(apiRows(profile)$stack))
  }
})

test_that("work from another thread has the stack in which R waits", {
  profile <- cleanValue(runScript(c(
    "step <- function() {", "  fakeBackward()", "  fakeBackward()", "}",
    "profileCUDA(for (i in 1:10) step())"
  )))
  kernels <- kernelRows(profile)
  expect_identical(lineOf(kernels), rep(2:3, 10))
  expect_identical(namesOf(kernels$stack[[20]]), c("profileCUDA", "step", "fakeBackward", ".C"))
})

test_that("without source references a stack has names, and `code` the statement", {
  profile <- cleanValue(runScript(keepSource = FALSE, c(
    "train <- function() lapply(1, function(i) fakeKernel())", "profileCUDA(x <- train())"
  )))
  expect_identical(columnsOf(kernelRows(profile), "stack", "code", "location"), list(
    stack = "profileCUDA\ntrain\nlapply\nFUN\nfakeKernel\nfakeSubmit\n.C", code = "x <- train()",
    location = NA_character_
  ))
})

test_that("a line from the console has its own text, or else is known by what it calls", {
  profile <- cleanValue(withDoubles({
    type <- function(...) eval(parse(text = c(...), srcfile = srcfilecopy("", c(...))), globalenv())
    type("inner <- function() {", "  x <- fakeKernel('inner')", "}")
    type("net <- list(run = function(f) {", "  inner(); f(); fakeKernel('run')", "})")
    makeActiveBinding("active", function() stop("read"), globalenv())
    delayedAssign("lazy", stop("forced"), assign.env = globalenv())
    profileCUDA(net$run(type("function() {", "  y <- fakeKernel('unnamed')", "}")))
  }))
  expect_identical(columnsOf(kernelRows(profile), "code", "location"), list(
    code = c("x <- fakeKernel('inner')", "fakeKernel()", "inner(); f(); fakeKernel('run')"),
    location = rep("<console>:2", 3)
  ))
})

test_that("a line has the text that ran, though its file was edited, sourced again or deleted", {
  profiles <- cleanValue(withDoubles({
    save <- function(name) {
      launch <- sprintf("  fakeKernel('%s'); fakeMalloc(1); Sys.sleep(0.05)", name)
      writeLines(c("fit <- function() {", launch, "}"), log)
    }
    save("old")
    source(log, keep.source = TRUE)
    save("new")
    list(
      old = profileCUDA(fit()), old = profileRepeat(fit(), times = 1),
      new = profileCUDA(c(source(log, keep.source = TRUE), fit())),
      new = profileCUDA(c(unlink(log), fit()))
    )
  }))
  for (i in seq_along(profiles)) {
    tables <- c(list(kernelRows(profiles[[i]])), sideTables(profiles[[i]])[c("memory", "samples")])
    code <- unlist(lapply(tables, function(table) table$code[lineOf(table) %in% 2]))
    expect_match(code, sprintf("^fakeKernel[(]'%s'", names(profiles)[[i]]))
  }
})

test_that("a capture that is an argument does not take the line that forces it", {
  profile <- cleanValue(runScript(c(
    "show <- function(x) {", "  x", "}", "show(profileCUDA(fakeKernel()))"
  )))
  expect_false(2 %in% lineOf(profile))
})

test_that("odd names of functions and files stay as they are", {
  skip_if_not(l10n_info()$`UTF-8`)
  odd <- c("runProgram", "two words", "q\" x", "1#2 ", "=a,b;c\\d", "gr\u00f6\u00dfe", "line\nend")
  result <- runScript(name = "a \"b\" 1#2, (\u00e9):3.R", odd = odd, sep = "\r\n", c(
    "launch <- function() {", "\tfakeKernel('\u00e9, \"x\"')", "}",
    "models <- list(`a b` = launch)",
    "for (name in odd) assign(name, launch)",
    "profileCUDA({ for (name in odd) do.call(name, list()); models[['a b']]() })"
  ))
  kernels <- kernelRows(cleanValue(result))
  frames <- vapply(strsplit(kernels$stack, "\n"), function(frames) rev(frames)[[4]], "")
  names <- c(sub("\n", " ", odd), "models[[\"a b\"]]")
  expect_identical(frames, sprintf("%s (%s:2)", names, result$script))
  expect_identical(unique(kernels$code), "fakeKernel('\u00e9, \"x\"')")
  expect_identical(unique(kernels$location), paste0(result$script, ":2"))
})

test_that("a stack that is too deep for R says so, and spoils no other", {
  name <- "aFunctionWithALongNameThatCallsItself"
  depths <- c(1, 215:245, 300, 2)
  result <- runScript(depths = depths, c(
    paste(name, "<- function(n) {"), sprintf("  if (n) %s(n - 1) else fakeKernel()", name), "}",
    sprintf("testthat::evaluate_promise(profileCUDA(for (n in depths) %s(n)))", name)
  ))
  result <- cleanValue(result)
  frames <- lapply(kernelRows(result$result)$stack, namesOf)
  roots <- vapply(frames, `[[`, "", 1)
  isWhole <- vapply(frames, function(names) sum(names %in% name), 0) == depths + 1
  expect_identical(isWhole[depths %in% c(1, 2, 215, 245)], c(TRUE, TRUE, FALSE, TRUE))
  expect_identical(unique(roots[depths <= 215]), "profileCUDA")
  if (getRversion() < "4.3") {
    expect_identical(unique(roots), c("profileCUDA", "<outer frames missing>"))
    expect_identical(unique(roots[!isWhole]), "<outer frames missing>")
  } else {
    expect_identical(roots, ifelse(isWhole, "profileCUDA", NA))
    expect_match(result$messages, "Some R stacks are missing")
  }
})

test_that("each start by hand goes on with stacks, and profileRepeat() has them", {
  found <- cleanValue(runScript(c(
    "one <- function() fakeKernel()", "two <- function() fakeKernel()",
    "cudaProfiler(log); one(); cudaStopProfiler()",
    "cudaStartProfiler(); two(); one(); cudaStopProfiler()",
    "list(readCUDAProfile(log), profileRepeat(two(), times = 2))"
  )))
  expect_identical(lineOf(kernelRows(found[[1]])), c(1L, 2L, 1L))
  expect_identical(lineOf(kernelRows(found[[2]])), c(2L, 2L))
  expect_identical(namesOf(kernelRows(found[[2]])$stack[[2]])[1:2], c("profileRepeat", "two"))
})

idleScript <- function(work) {
  c(
    "collate <- function() {", paste0("  ", work), "}",
    "train <- function() {", "  for (step in 1:4) {", "    fakeKernel(gpu = 100)", "    cudaStep()",
    "    if (step < 4) collate()", "  }", "}", "profileCUDA(train(), log)"
  )
}

test_that("a gap has the line that R was in, whether it ran, slept or collected garbage", {
  busy <- "until <- proc.time()[[1]] + 0.3; while (proc.time()[[1]] < until) for (i in 1:1e5) i"
  causes <- c("host code", "host code", "garbage collection")
  names(causes) <- c(busy, "stopifnot(is.null(Sys.sleep(0.1)))", "for (i in 1:3) gc()")
  for (work in names(causes)) {
    result <- runScript(idleScript(work))
    profile <- cleanValue(result)
    gaps <- gpuGaps(profile)
    expect_identical(columnsOf(gaps, "cause", "function", "file", "line"), lapply(
      list(cause = causes[[work]], `function` = "collate", file = result$script, line = 2L), rep, 3
    ))
    expect_output(print(gaps), "collate (fit.R:2)", fixed = TRUE)
    found <- findingOf(profile, "idle-gpu")
    expect_match(found$evidence, "waits \\S+% of each step for `collate[(][)]` at .*fit.R:2[.]")
    expect_identical(found$code, work)
  }
})

test_that("samples stand for the time that R waited for a processor too", {
  skip_if_not(file.exists("/proc/self/schedstat"))
  profile <- cleanValue(withDoubles({
    parallel::mcaffinity(parallel::mcaffinity()[[1]])
    rivals <- lapply(1:3, function(i) parallel::mcparallel(repeat NULL))
    tryCatch(finally = tools::pskill(vapply(rivals, `[[`, 0L, "pid")), profileCUDA({
      fakeKernel()
      until <- proc.time()[[1]] + 0.2
      while (proc.time()[[1]] < until) NULL
      fakeKernel()
    }))
  }))
  expect_gt(sum(sideTables(profile)$samples$time) / gpuGaps(profile)$duration, 0.6)
})

test_that("without source references a gap has the function under which nothing is launched", {
  profile <- cleanValue(runScript(idleScript("lapply(0.1, Sys.sleep)"), keepSource = FALSE))
  expect_identical(gpuGaps(profile)$`function`, rep("collate", 3))
})

test_that("stacks and samples survive our log, saveRDS() and rbind()", {
  profile <- cleanValue(runScript(idleScript("Sys.sleep(0.1)")))
  copy <- withr::local_tempfile()
  stacksOf <- function(x) list(x$stack, x$code, columnsOf(gpuGaps(x), "stack", "line"))
  writeCUDAProfile(profile, copy)
  expect_identical(stacksOf(readCUDAProfile(copy)), stacksOf(profile))
  lines <- readLines(copy)
  expect_length(grep("fakeSubmit.x0a[.]C$", lines), 1)
  cut <- suppressWarnings(readCUDAProfile(text = lines[seq_len(grep("^#@samples", lines)[[1]])]))
  expect_true(all(is.na(cut$stack)))
  saveRDS(profile, copy)
  expect_identical(stacksOf(readRDS(copy)), stacksOf(profile))
  other <- cleanValue(runScript(c("", idleScript("Sys.sleep(0.1)"))))
  both <- rbind(profile, other)
  expect_identical(both$stack, c(profile$stack, other$stack))
  expect_identical(gpuGaps(both)$line, rep(2:3, each = 3))
  writeCUDAProfile(both, copy)
  expect_identical(stacksOf(readCUDAProfile(copy)), stacksOf(both))
})

test_that("sampling cuts no sleep short and fails no wait", {
  slept <- cleanValue(withDoubles({
    dyn.load(file.path(folder, "backward.so"))
    profileCUDA({
      fakeKernel()
      interrupted <- .C("count_interrupted_waits", count = 0L)$count
    })
    interrupted
  }))
  expect_identical(slept, 0L)
})

test_that("taking a stack is overhead, and no part of a call or a line", {
  for (timesCallback in c(FALSE, TRUE)) {
    profile <- cleanValue(withDoubles(timesCallback = timesCallback, {
      fakeSet(timesCallback = timesCallback)
      profileCUDA(fakeKernel(times = 50))
    }))
    ours <- profile[profile$method == "R stack", ]
    calls <- apiRows(profile)
    expect_gte(nrow(ours), 50)
    expect_true(all(ours$kind == "overhead" & is.na(ours$code) & is.na(ours$stack)))
    begun <- findInterval(calls$start + calls$cputime - 0.001, ours$start)
    expect_true(all((ours$start + ours$cputime)[begun] <= calls$start + 0.001))
    inStatement <- profile$cputime[profile$kind == "statement"]
    ofLaunches <- sum(ours$cputime[unique(begun)])
    expect_lte(inStatement + ofLaunches, profileRuns(profile)$duration)
  }
})

test_that("an option turns stacks off", {
  found <- cleanValue(withDoubles({
    options(RCUDAProf.stacks = FALSE)
    profile <- profileCUDA(fakeKernel())
    options(RCUDAProf.stacks = "no")
    list(profile = profile, error = tryCatch(profileCUDA(stop("ran")), error = identity))
  }))
  expect_null(found$profile[["stack"]])
  expect_identical(sort(as.character(found$profile$kind)), c("api", "kernel", "statement"))
  expectCondition(found$error, "rcudaprof_error_argument", "RCUDAProf.stacks")
})

test_that("the user's Rprof() is left running, with one message", {
  events <- c(list(NULL), if (getRversion() >= "4.4") list(list(event = "elapsed")))
  for (event in events) {
    found <- cleanValue(withDoubles(event = event, {
      afterwards <- function(until = proc.time()[[1]] + 0.2) while (proc.time()[[1]] < until) NULL
      do.call(Rprof, c(list(log, interval = 0.01), event))
      messages <- list()
      profile <- withCallingHandlers(
        profileCUDA(c(fakeKernel(), cudaStopProfiler(), cudaStartProfiler())),
        message = function(message) messages[[length(messages) + 1]] <<- message
      )
      afterwards()
      Rprof(NULL)
      list(messages = messages, profiles = list(profile, profileCUDA(fakeKernel())), readLines(log))
    }))
    expect_length(found$messages, 1)
    expectCondition(found$messages[[1]], "rcudaprof_message_stacks", "left to run")
    expect_null(found$profiles[[1]][["stack"]])
    expect_false(anyNA(kernelRows(found$profiles[[2]])$stack))
    expect_match(found[[3]], "afterwards", all = FALSE)
  }
})

test_that("an Rprof() that the code itself starts takes over, and gets no samples of ours", {
  found <- cleanValue(withDoubles({
    profile <- profileCUDA({
      fakeKernel()
      Rprof(log, interval = 0.9)
      fakeKernel(times = 100)
    })
    isRunning <- inherits(tryCatch(profileCUDA(fakeKernel()), message = identity), "message")
    Rprof(NULL)
    list(profile = profile, isRunning = isRunning, lines = readLines(log))
  }))
  expect_identical(is.na(kernelRows(found$profile)$stack), rep(c(FALSE, TRUE), c(1, 100)))
  expect_match(profileProblems(found$profile)$cause, "Rprof() was called", fixed = TRUE)
  expect_true(found$isRunning)
  expect_lt(length(found$lines), 10)
})

test_that("nothing is left running after an error or an interrupt", {
  found <- cleanValue(withDoubles({
    resources <- function() {
      files <- Sys.readlink(dir("/proc/self/fd", full.names = TRUE))
      list(
        length(dir("/proc/self/task")), grep("memfd|syscall|schedstat", files, value = TRUE),
        if (file.exists("/proc/self/timers")) readLines("/proc/self/timers"),
        grep("SigCgt", readLines("/proc/self/status"), value = TRUE)
      )
    }
    profileCUDA(fakeKernel())
    before <- resources()
    try(profileCUDA(stop("failed")), silent = TRUE)
    afterError <- resources()
    tryCatch(interrupt = identity, profileCUDA({
      system(sprintf("(sleep 0.1; kill -INT %d) &", Sys.getpid()))
      Sys.sleep(60)
    }))
    list(before, afterError, resources(), kernels = profileCUDA(fakeKernel()))
  }))
  expect_identical(found[[1]][[2]], character())
  expect_identical(found[2:3], found[c(1, 1)])
  expect_false(anyNA(kernelRows(found$kernels)$stack))
})

test_that("forks and child processes leave the stacks of their parent alone", {
  found <- cleanValue(runScript(c(
    "work <- function() {",
    "  sums <- parallel::mclapply(1:2, function(i) sum(sqrt(1:3e6)) > i, mc.cores = 2)",
    "  fakeKernel()",
    "  c(unlist(sums), system('sleep 0.05') == 0)",
    "}",
    "list(profile = profileCUDA(done <- work()), done = done)"
  )))
  expect_identical(found$done, rep(TRUE, 3))
  expect_identical(lineOf(kernelRows(found$profile)), 3L)
  expect_false(any(grepl("\nFUN [(]", sideTables(found$profile)$samples$stack)))
})

test_that("a log that is cut anywhere gives each call its own stack or none", {
  result <- runScript(idleScript("Sys.sleep(0.01)"))
  whole <- apiRows(cleanValue(result))
  lines <- readLines(result$log)
  for (count in grep("^cudaLaunchKernel", lines)) {
    expect_warning(cut <- readCUDAProfile(text = lines[1:count]), class = "rcudaprof_warning_read")
    expect_identical(apiRows(cut)$stack, utils::head(whole$stack, nrow(apiRows(cut))))
  }
})

test_that("a damaged frame is a problem, and costs only its own rows", {
  expect_warning(class = "rcudaprof_warning_read", profile <- readCUDAProfile(text = c(
    "# RCUDAPROF_LOG_VERSION 2", "method,gputime,cputime,kind,start,correlation,frame",
    "#@frame id=1 name=f location=a.R:3 code=g(\\x20)", "#@frame id=2 parent=1 name=g",
    "#@frame id=3 parent=3 name=h", "#@frame id=4", "#@sample frame=9 start=1 end=1 time=1",
    "call,,1,api,5,1,2", "call,,1,api,15,2,3", "k,1,,kernel,50,1", "k,1,,kernel,60,2", "# END 99"
  )))
  expect_identical(profile$stack, rep(c("f (a.R:3)\ng", NA), 2))
  expect_identical(profile$code, rep(c("g( )", NA), 2))
  expect_identical(nrow(profileProblems(profile)), 3L)
  expect_false(any(c("frame", ".frame") %in% names(profile)))
})
