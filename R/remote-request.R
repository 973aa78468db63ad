# Calling a callback: rate limiting, retries, and the conditions that a callback may signal.

#' @rdname remote_graph
#' @export
vertex_unavailable <- function() {
  stop(errorCondition(
    "The vertex is unavailable.",
    class = c("netsounder_error_unavailable", "netsounder_error")
  ))
}

#' @param seconds The delay that the service specifies: a number of seconds, a `difftime`, or the
#'   `POSIXct` time to wait until. `NULL` or `NA` means one minute. A delay of more than a week is
#'   an error.
#' @rdname remote_graph
#' @export
rate_limited <- function(seconds = NULL) {
  if (inherits(seconds, "POSIXt")) seconds <- difftime(seconds, Sys.time())
  if (inherits(seconds, "difftime")) seconds <- as.numeric(seconds, units = "secs")
  # HTTP header values are strings.
  if (is.character(seconds)) seconds <- utils::type.convert(seconds, as.is = TRUE)
  if (length(seconds) == 0 || isTRUE(is.na(seconds))) seconds <- 60
  if (!is_number(seconds) || seconds > max_wait_seconds) {
    abort_netsounder("argument", c(
      "{.arg seconds} must be a delay of at most a week, not {describe_value(seconds)}.",
      i = "If the service gives the time at which the limit ends, pass it as a {.cls POSIXct}."
    ))
  }
  stop(errorCondition(
    "The service's rate limit has been reached.",
    seconds = max(seconds, 0), class = c("netsounder_error_rate_limited", "netsounder_error")
  ))
}

max_wait_seconds <- 7 * 24 * 3600

# Calls the callback `callback_name`, with rate limiting and retries. Returns its response wrapped
# in a list, or NULL for an unavailable vertex.
call_with_retries <- function(graph, callback_name, id, call, cursor = NULL) {
  failures <- rejections <- 0
  repeat {
    response <- try_callback(graph, callback_name, id, cursor)
    if (!inherits(response, "error")) {
      return(response)
    }
    if (!is.null(find_condition(response, "unavailable"))) {
      return(NULL)
    }
    limit <- find_condition(response, "rate_limited")
    if (!is.null(limit)) {
      # Back off if the service repeatedly specifies a zero delay or a time in the past.
      wait_for_rate_limit(
        if (limit$seconds > 0) {
          limit$seconds
        } else {
          compute_backoff(graph, rejections) * (rejections > 0)
        }
      )
      rejections <- rejections + 1
      next
    }
    # The package's own errors, such as those of a database source, already state their cause.
    if (inherits(response, "netsounder_error")) stop(response)
    if (failures == graph$retries) abort_request(graph, callback_name, id, response, call)
    wait_seconds(compute_backoff(graph, failures))
    failures <- failures + 1
  }
}

# Returns the response wrapped in a list, or the error. For a draw, `id` is NULL.
try_callback <- function(graph, callback_name, id, cursor = NULL) {
  callback <- graph[[callback_name]]
  if (graph$rate < Inf) limit_call_rate(graph$state, graph$rate)
  pass_cursor <- !is.null(cursor) || any(callback_name == graph$needs_cursor)
  tryCatch(
    list(
      if (is.null(id)) {
        callback()
      } else if (pass_cursor) {
        callback(id, cursor = cursor)
      } else {
        callback(id)
      }
    ),
    error = identity
  )
}

abort_request <- function(graph, callback_name, id, cause, call) {
  cli::cli_abort(
    c(
      paste0(
        "{.arg {callback_name}} failed",
        if (!is.null(id)) {
          " for {if (length(id) == 1) 'vertex' else 'vertices'} {format_values(id)}"
        },
        ", after {format_count_noun(graph$retries + 1, 'attempt')}."
      ),
      i = if (!isTRUE(graph$is_database)) {
        "If the account is private or deleted, call {.fn vertex_unavailable} in the callback. For a
         rate limit, call {.fn rate_limited}."
      }
    ),
    class = c("netsounder_error_request", "netsounder_error"), parent = cause, call = call
  )
}

# The condition of this `kind` in the chain of parents, or NULL. Calling code, such as a map
# function, may have wrapped it.
find_condition <- function(condition, kind) {
  if (inherits(condition, paste0("netsounder_error_", kind))) {
    return(condition)
  }
  if (inherits(condition$parent, "condition")) find_condition(condition$parent, kind)
}

compute_backoff <- function(graph, retry_count) {
  min(graph$backoff * 2^min(retry_count, 60), max(60, graph$backoff))
}

wait_seconds <- function(seconds) if (seconds > 0) Sys.sleep(seconds)

wait_for_rate_limit <- function(seconds) {
  inform_netsounder(
    "waiting",
    "Rate limit: waiting {format_count_noun(ceiling(seconds), 'second')}, until
     {format(Sys.time() + seconds, '%H:%M:%S')}."
  )
  ticks <- ceiling(seconds)
  for (tick in cli::cli_progress_along(seq_len(ticks), "Waiting")) wait_seconds(seconds / ticks)
}

limit_call_rate <- function(state, rate) {
  wait_seconds(min(state$next_call - unclass(Sys.time()), 1 / rate))
  state$next_call <- unclass(Sys.time()) + 1 / rate
}
