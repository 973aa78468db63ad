# Every error has the classes `netsounder_error_<kind>` and `netsounder_error`. Interpolate
# user-supplied text with `{}`, never by pasting, so that braces in it are not evaluated.
abort_netsounder <- function(kind, message, call = caller_env(), .envir = parent.frame()) {
  classes <- c(paste0("netsounder_error_", kind), "netsounder_error")
  cli::cli_abort(message, class = classes, call = call, .envir = .envir)
}

inform_netsounder <- function(kind, message, .envir = parent.frame()) {
  classes <- c(paste0("netsounder_message_", kind), "netsounder_message")
  cli::cli_inform(message, class = classes, .envir = .envir)
}

# The first `max_count` elements of `x` as one string, to list offending ids or rows.
format_values <- function(x, max_count = 5) {
  formatted <- utils::head(x, max_count)
  formatted <- if (is.numeric(x)) {
    format_number(formatted)
  } else {
    encodeString(paste(formatted), quote = '"')
  }
  suffix <- if (length(x) > max_count) paste(" and", format_count(length(x) - max_count), "more")
  paste0(paste(formatted, collapse = ", "), suffix)
}

describe_value <- function(x) {
  if (is.atomic(x) && length(x) == 1) {
    return(format_values(x))
  }
  if (is.null(x)) "NULL" else paste0("<", class(x)[1], "> of length ", length(x))
}
