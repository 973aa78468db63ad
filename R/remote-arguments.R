# Argument validation for `remote_graph()`.

check_direction <- function(followers, ties, longest, call = caller_env()) {
  if (is.null(followers) && !is.null(c(ties, longest))) {
    abort_netsounder("argument", c(
      "{.arg {if (is.null(ties)) 'longest' else 'ties'}} applies only to a directed source.",
      i = "Supply {.arg followers}, and make {.arg neighbors} return the accounts that an account
           follows."
    ), call)
  }
  if (!is.null(followers)) check_callback(followers, call = call)
  if (!is.null(longest) && !identical(longest, Inf)) check_count(longest, call = call)
}

max_batch <- 1e4

check_batch <- function(batch, attributes, call = caller_env()) {
  if (is.null(batch)) {
    return()
  }
  check_count(batch, max = max_batch, call = call)
  if (is.null(attributes)) {
    abort_netsounder("argument", "{.arg batch} requires {.arg attributes}.", call)
  }
}

check_callback <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (!is.function(x) || (!is.primitive(x) && length(formals(x)) == 0)) {
    abort_netsounder(
      "argument", "{.arg {arg}} must be a function of one id, not {describe_value(x)}.", call
    )
  }
}

check_source_name <- function(name, call = caller_env()) {
  if (!rlang::is_string(name)) {
    abort_netsounder(
      "argument", "{.arg name} must be one string, not {describe_value(name)}.", call
    )
  }
}
