# A function to call with the share of some work that is done. The bar is made at the first call,
# appears only if the work goes on for long, and closes with `frame`. Scripts' logs get none.
progressReporter <- function(label, frame = parent.frame()) {
  force(frame)
  bar <- NULL
  percent <- 0
  function(share) {
    if (rlang::is_interactive()) {
      bar <<- bar %||% cli::cli_progress_bar(label, total = 100, .envir = frame)
      percent <<- min(max(100 * share, percent), 99) # a stage that starts over holds the bar
      cli::cli_progress_update(set = percent, id = bar, .envir = frame)
    }
  }
}
