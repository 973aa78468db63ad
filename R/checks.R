is_number <- function(x) is.numeric(x) && length(x) == 1 && is.finite(x)

check_count <- function(x, min = 1, max = .Machine$integer.max,
                        arg = caller_arg(x), call = caller_env()) {
  if (!is_number(x) || x != floor(x) || x < min || x > max) {
    abort_netsounder("argument", paste0(
      "{.arg {arg}} must be a whole number ", format_count_range(x, min, max),
      ", not {describe_value(x)}."
    ), call)
  }
}

# An upper limit above 1e9 is omitted from the message unless `x` exceeds it.
format_count_range <- function(x, min, max) {
  if (max > 1e9 && !(is_number(x) && x > max)) {
    return(paste("of at least", format_count(min)))
  }
  paste("from", format_count(min), "to", format_count(max))
}

check_length <- function(x, max, arg = caller_arg(x), call = caller_env()) {
  if (NROW(x) > max) {
    abort_netsounder("limit", paste(
      "{.arg {arg}} has {format_count(NROW(x))} {if (is.null(dim(x))) 'values' else 'rows'},",
      "which exceeds the limit of {format_count(max)}."
    ), call)
  }
}

check_number <- function(x, min = 0, open = FALSE, arg = caller_arg(x), call = caller_env()) {
  if (!is_number(x) || x < min || (open && x == min)) {
    abort_netsounder("argument", paste(
      "{.arg {arg}} must be a finite number {if (open) 'above' else 'of at least'} {min},",
      "not {describe_value(x)}."
    ), call)
  }
}

check_probability <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (!is_number(x) || x <= 0 || x >= 1) {
    abort_netsounder("argument", c(
      "{.arg {arg}} must be a number strictly between 0 and 1, not {describe_value(x)}."
    ), call)
  }
}

check_threshold <- function(x, call = caller_env()) {
  if (!is_number(x) || x <= 0 || x > 1) {
    abort_netsounder(
      "argument", "{.arg threshold} must be above 0 and at most 1, not {describe_value(x)}.", call
    )
  }
}

check_flag <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (!rlang::is_bool(x)) {
    abort_netsounder(
      "argument", "{.arg {arg}} must be TRUE or FALSE, not {describe_value(x)}.", call
    )
  }
}

check_optional_string <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (!is.null(x) && !(rlang::is_string(x) && nzchar(x))) {
    abort_netsounder(
      "argument", "{.arg {arg}} must be one non-empty string, not {describe_value(x)}.", call
    )
  }
}

# If `x` is identical to `choices`, the argument has its default, which means the first choice.
match_choice <- function(x, choices, arg = caller_arg(x), call = caller_env()) {
  if (identical(x, choices)) {
    return(choices[1])
  }
  if (!rlang::is_string(x) || !x %in% choices) {
    abort_netsounder(
      "argument",
      "{.arg {arg}} must be one of {format_values(choices, Inf)}, not {describe_value(x)}.", call
    )
  }
  x
}

check_attributes <- function(names, roster, arg, call) {
  unknown <- setdiff(names, names(roster$attributes))
  if (length(unknown) > 0) {
    abort_netsounder("argument", c(
      "{.arg {arg}} names attributes that the vertices do not have: {format_values(unknown)}.",
      i = if (length(roster$attributes) > 0) {
        "Available attributes: {format_values(names(roster$attributes), 20)}."
      }
    ), call)
  }
}

check_result <- function(x, class, constructor, arg = caller_arg(x), call = caller_env()) {
  rlang::check_required(x, arg, call)
  if (!inherits(x, class)) {
    constructors <- paste0("{.fn ", constructor, "}", collapse = " or ")
    abort_netsounder(
      "argument",
      paste0("{.arg {arg}} must be made by ", constructors, ", not {describe_value(x)}."), call
    )
  }
}

check_no_dots <- function(..., allowed = NULL, call = caller_env()) {
  if (...length() > sum(...names() %in% allowed)) {
    abort_netsounder("argument", c(
      "Unknown argument:
       {format_values(sub('^$', '(unnamed)', setdiff(...names() %||% '', allowed)))}.",
      i = if ("na.rm" %in% ...names()) {
        "{.arg na.rm} is not needed: estimates exclude missing values and report their number."
      } else {
        "Check the argument's spelling against the help page."
      }
    ), call)
  }
}

# The only draw that a call takes from R's generator. C++ derives its random streams from this seed.
draw_seed <- function() sample.int(2^48, 1)
