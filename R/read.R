# The path that every reader takes: check the arguments, run the native parser, build the table,
# and say once what was wrong with the input.

readTable <- function(reader, class, file, text, params, threads, ..., .selection = NULL) {
  force(.selection)
  checkNoDots(..., .hint = "Several files go in one vector, as in `file = c(a, b)`.")
  inputs <- matchParameters(resolveInputs(file, text, patternDepth(params)), params)
  readOnce <- function(inputs, selection) {
    readNatively(inputs, reader, checkThreads(threads), selection = selection)
  }
  read <- function(inputs) readSelection(readOnce, inputs, .selection)
  found <- withoutStrays(withWrittenStacks(read, inputs))
  skipped <- skippedFiles(inputs, found$files)
  runs <- collectRuns(inputs, found)
  problems <- collectProblems(found$problems, runs, skipped)
  found$columns$run <- newFactor(found$columns$run, levels(runs$run))
  found$columns <- withStackFacts(found$columns, runs, found$sideTables$.saved$run)
  found$sideTables <- withFactsOfCalls(found$sideTables, found$columns)
  table <- newTable(found$columns, class, runs, problems, collectSideTables(found$sideTables, runs))
  if (length(found$sideTables$.saved)) table <- restoreSaved(table, inputs, found$files$runs)
  if (!is.null(.selection)) table <- noteUnread(table, found, .selection)
  if (class == "NvccTime") table <- noteFailedBuilds(table)
  attr(table, "runs") <- withCounters(attr(table, "runs"), table)
  if (nrow(table) == 0 && length(inputs$file) > 1) stopWithoutData(inputs$file)
  input <- rep(seq_along(inputs$file), found$files$runs)
  table <- addParameters(table, lapply(inputs$parameters, function(text) asTyped(text[input])))
  if (any(c("%run", "numCalls") %in% names(table))) table <- splitWrittenTables(table)
  if ("rocprof" %in% runs$format) table <- joinRocprofFiles(table, found$facts)
  if ("nsys-stats" %in% runs$format) table <- joinNsysReports(table)
  warnAboutInput(attr(table, "runs"), attr(table, "problems"))
  if (is.null(.selection)) {
    return(table)
  }
  selectRows(table, .selection, found$unread$kind, checkThreads(threads))
}

readNatively <- function(inputs, reader, threads, headersOnly = FALSE, selection = NULL) {
  sources <- inputs$sources
  if (any(isReport(inputs$file))) {
    exports <- tempfile("exports")
    on.exit(unlink(exports, recursive = TRUE))
    sources <- exportReports(inputs, reader, exports)
  }
  options <- list(reader = reader, threads = threads, headersOnly = headersOnly, wanted = selection)
  options$progress <- progressReporter("Reading")
  found <- .Call(C_read, sources, options)
  if (is.character(found)) stopProf(found[["kind"]], found[["message"]])
  if (found$ascii) found else escapeInvalidText(found)
}

checkThreads <- function(threads) {
  if (!isWholeNumber(threads) || threads < 1) {
    stopProf("argument", "`threads` must be a whole number, 1 or more.")
  }
  as.integer(min(threads, .Machine$integer.max))
}

# Bytes that are not UTF-8 become `<e9>`, so that every string is safe to print and match.
escapeInvalidText <- function(x) {
  if (is.character(x)) {
    return(iconv(x, "UTF-8", "UTF-8", sub = "byte"))
  }
  if (!is.list(x)) {
    return(x)
  }
  stats::setNames(lapply(x, escapeInvalidText), escapeInvalidText(names(x)))
}

# Among several files, one that cannot be read is left out with a warning. It is an error to have
# no file left, or for one to change when its rows are already in the table.
skippedFiles <- function(inputs, files) {
  failed <- which(!is.na(files$kind))
  isFatal <- files$runs[failed] > 0 | files$kind[failed] == "memory"
  if (any(isFatal) || length(failed) == length(files$kind)) {
    stopAtFile(inputs, files, c(failed[isFatal], failed)[[1]])
  }
  list(
    file = c(inputs$file[failed], inputs$unmatched),
    line = c(files$line[failed], rep(NA, length(inputs$unmatched))),
    cause = c(files$message[failed], whyUnmatched(inputs$unmatched))
  )
}

stopWithoutData <- function(files) {
  stopProf("empty", sprintf(
    "None of the %d files holds a record: %s.", length(files), listSome(files)
  ))
}

stopAtFile <- function(inputs, files, i) {
  place <- describePlace(inputs$file[[i]], files$line[[i]], inputs$label[[i]])
  message <- paste(collapse = " ", c(
    sprintf("Cannot read %s.", place), files$message[[i]],
    if (length(files$runs) > 1 && all(files$runs == 0)) "No other file can be read either."
  ))
  stopProf(
    files$kind[[i]], escapeInvalidText(message),
    file = inputs$file[[i]], line = files$line[[i]]
  )
}
