# Runs the tests against the installed package. An argument keeps only the files that match it.

# Otherwise processx keeps the ends of forks from parallel, which complains after the last line.
Sys.setenv(PROCESSX_NOTIFY_OLD_SIGCHLD = "true")

filter <- commandArgs(trailingOnly = TRUE)
results <- as.data.frame(testthat::test_dir(
  "tests/testthat",
  package = "RCUDAProf", load_package = "installed", reporter = "summary",
  filter = if (length(filter)) filter, stop_on_failure = FALSE
))

# A warning that no test expected counts as a failure.
failed <- results$failed > 0 | results$error | results$warning > 0
skipped <- results$skipped & !failed
if (any(skipped)) cat(sprintf("%d skipped\n", sum(skipped)))
cat(sprintf("%d passed, %d failed\n", sum(!failed & !skipped), sum(failed)))
quit(status = as.integer(any(failed)))
