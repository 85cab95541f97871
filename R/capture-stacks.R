# Runs R's own profiler while a capture records, since capture gets R's stacks from it.

stackState <- list2env(parent = emptyenv(), list(
  isOn = FALSE,
  # The functions whose statements have tracers, which say more than the line of a stack does.
  traced = character(),
  # Whether the user has heard, since the log began, that it gets no stacks.
  wasTold = FALSE
))

stacksAreWanted <- function() {
  wanted <- getOption("RCUDAProf.stacks", TRUE)
  if (!isFlag(wanted)) stopProf("argument", "The option `RCUDAProf.stacks` must be TRUE or FALSE.")
  wanted
}

# Does nothing unless a recording with the option `api` has just started.
startStacks <- function() {
  file <- .Call(C_open_stacks)
  if (is.null(file)) {
    return()
  }
  if (is.na(file)) {
    return(sayNoStacks("Rprof() or profvis is running, and is left to run."))
  }
  hasStarted <- nzchar(file) && capabilities("Rprof") && suspendInterrupts({
    utils::Rprof(
      file,
      append = TRUE, interval = 0.999, gc.profiling = TRUE, line.profiling = TRUE,
      numfiles = 10000L, bufsize = 1000000L
    )
    stackState$isOn <- TRUE
    .Call(C_start_stacks, paste0(stackState$traced, "\n", collapse = ""))
  })
  if (!hasStarted) {
    stopStacks()
    sayNoStacks("R's profiler could not be used.")
  }
}

# If the user's code has called Rprof() meanwhile, what it started goes on.
stopStacks <- function() {
  suspendInterrupts({
    isOurs <- .Call(C_stop_stacks)
    said <- if (stackState$isOn && isOurs) tryCatch(utils::Rprof(NULL), warning = conditionMessage)
    stackState$isOn <- FALSE
  })
  # R warns, once it has stopped, if it skipped a deep stack or ran out of room for files' names.
  if (is.character(said)) {
    text <- sprintf("Some R stacks are missing or incomplete (%s).", said)
    rlang::inform(text, "rcudaprof_message_stacks")
  }
}

sayNoStacks <- function(reason) {
  if (!stackState$wasTold) {
    rlang::inform(paste(reason, "This capture has no R stacks."), "rcudaprof_message_stacks")
  }
  stackState$wasTold <- TRUE
}
