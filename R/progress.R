# Called by the C++ bindings once a job has run for a second. Returns a function that takes the
# completed fraction.
new_progress_bar <- function(label) {
  frame <- environment()
  bar <- cli::cli_progress_bar(label, total = 1000, .auto_close = FALSE, .envir = frame)
  function(fraction) {
    if (fraction >= 1) {
      # The caller cannot propagate an interrupt, so interrupts are deferred.
      suspendInterrupts(cli::cli_progress_done(bar))
    } else {
      cli::cli_progress_update(set = floor(1000 * fraction), id = bar, .envir = frame)
    }
  }
}

# R checks for interrupts only periodically, which is too seldom between calls on long vectors.
allow_interrupt <- function() Sys.sleep(0)

# Returns a function to call before each of `total` steps (NA if their number is unknown). Most
# calls finish in milliseconds, faster than a bar can be created, so the function updates its bar
# and checks for an interrupt only once in `interval` seconds. The bar closes when the function of
# `frame` returns.
new_throttled_progress <- function(label, total = NA, interval = 0.1, frame = parent.frame()) {
  force(frame)
  get_time <- function() unclass(Sys.time())
  next_update <- get_time() + interval
  started_count <- 0
  bar <- NULL
  function() {
    started_count <<- started_count + 1
    if (get_time() >= next_update) {
      bar <<- bar %||% cli::cli_progress_bar(label, total = total, .envir = frame)
      cli::cli_progress_update(set = started_count - 1, id = bar, .envir = frame)
      allow_interrupt()
      next_update <<- get_time() + interval
    }
  }
}
