# Detects variables and comparisons that would silently give a wrong value. Each check applies only
# where a variable is used directly, so that `as.vector(x)` states that `x` is meant as it is.

# The calls in `term`, including `term` itself.
list_calls <- function(term) {
  if (is.call(term)) c(list(term), unlist(lapply(as.list(term), list_calls), recursive = FALSE))
}

# The numbers that are written in `term`.
list_numbers <- function(term) parse_numbers(strsplit(deparse1(term), "[^-0-9.]+")[[1]])

# Checks each comparison of a variable in `scope` with constants.
check_comparisons <- function(term, scope, call) {
  for (comparison in list_calls(term)) {
    if (!rlang::is_call(comparison, c(equality_operators, "<", ">", "<=", ">="), n = 2)) next
    operands <- as.list(comparison)[-1]
    is_variable <- vapply(operands, rlang::is_symbol, NA, names(scope) %||% "")
    is_constant <- vapply(operands, \(x) all(all.names(x) %in% c("c", "-")), NA)
    if (!any(is_variable) || !any(is_constant)) next
    name <- as.character(operands[is_variable][[1]])
    constants <- stats::na.omit(eval(operands[is_constant][[1]], baseenv()))
    if (is_text(scope[[name]]) && !is_labelled(scope[[name]])) {
      check_compared_text(comparison, name, scope[[name]], constants, call)
    }
  }
}

check_compared_text <- function(comparison, name, values, constants, call) {
  if (!rlang::is_call(comparison, equality_operators)) {
    if (is.numeric(constants) && !is.ordered(values)) {
      abort_netsounder("formula", c(
        "{.code {deparse1(comparison)}} compares the text in {.field {name}} with a number.",
        i = "If the text is numeric, use {.code as.numeric(as.character({name}))}."
      ), call)
    }
    return(invisible())
  }
  observed <- levels(values) %||% unique(as.vector(values))
  keys <- stats::na.omit(normalize_spelling(as.character(constants)))
  similar <- setdiff(observed[normalize_spelling(observed) %in% keys], constants)
  unknown <- if (is.factor(values)) setdiff(constants, observed)
  if (length(c(similar, unknown)) > 0) {
    abort_netsounder("formula", c(
      if (length(similar) > 0) {
        "{.code {deparse1(comparison)}} misses values of {.field {name}} that differ only in case or
         punctuation: {format_values(similar)}."
      } else {
        "{.field {name}} has no level {format_values(unknown)}, only {format_values(observed, 20)}."
      },
      i = "Use the same spelling in the data and in the comparison. For an exact comparison, or a
           subgroup that is empty in this sample, compare {.code as.vector({name})}."
    ), call)
  }
}

# Raises an error if `term` uses a likely missing-value code of the variable `name` as a number, or
# its numbers with thousands separators as text. `values` are the result of `evaluate(scope)`.
check_variable <- function(name, term, scope, values, evaluate, table, call) {
  is_wrapped <- function(functions) {
    wrappers <- Filter(\(x) rlang::is_call(x, functions) && length(x) > 1, list_calls(term))
    any(vapply(wrappers, \(x) rlang::is_symbol(x[[2]], name), NA))
  }
  variable <- scope[[name]]
  if (is_text(variable) && (is.symbol(term) || is_wrapped("as.numeric"))) {
    check_no_separators(variable, name, call)
  }
  codes <- if (is.numeric(variable)) find_variable_codes(variable)
  if (length(codes) == 0 || is_wrapped(c("as.vector", "as.character", "factor", "as.factor"))) {
    return(invisible())
  }
  # A term that mentions a code, as `I(age == -99)` does, uses it on purpose.
  codes <- setdiff(codes, list_numbers(term))
  if (uses_codes(values, evaluate, scope, name, codes, isTRUE(table$condition))) {
    problem <- "{.field {name}} contains {format_values(codes)}, likely a missing-value code."
    abort_codes("formula", problem, codes, name, call)
  }
}

# The likely missing-value codes in `x`. Negative values are codes if each is -1 or the negative of
# a common code, and they lie at least 4 below the other values. A code of 77 or more must be the
# maximum, and more than 5 times any value that is not such a code.
find_variable_codes <- function(x) {
  extremes <- c(min(x, Inf, na.rm = TRUE), max(x, -Inf, na.rm = TRUE))
  if (!-extremes[1] %in% c(1, common_codes) && !extremes[2] %in% long_codes) {
    return(NULL)
  }
  x <- sort(unique(as.vector(x)))
  negative <- x[x < 0]
  has_gap <- extremes[2] > 0 && min(x[x >= 0]) - max(negative, -Inf) >= 4
  max_ordinary <- max(setdiff(x, long_codes), 0)
  c(
    if (has_gap && all(-negative %in% c(1, common_codes))) negative,
    if (max_ordinary > 0) x[x > 5 * max_ordinary]
  )
}

check_no_separators <- function(x, name, call) {
  values <- stats::na.omit(as.character(levels(x) %||% unique(subsample_column(x))))
  text <- values[is.na(parse_numbers(values))]
  pattern <- "^-?\\d{1,3}([,.' ]|\\xc2\\xa0|\\xe2\\x80\\xaf)\\d{3}(\\1\\d{3})*([.,]\\d+)?$"
  grouped <- grep(pattern, text, perl = TRUE, useBytes = TRUE, value = TRUE)
  if (length(grouped) > 0 && length(text) - length(grouped) < length(values) / 2) {
    separator <- sub(pattern, "\\1", grouped[1], perl = TRUE, useBytes = TRUE)
    remedy <- bquote(gsub(.(separator), "", .(as.name(name)), fixed = TRUE))
    if (any(grepl("^[^,]*[^-0-9,][^,]*,", grouped, useBytes = TRUE))) {
      remedy <- bquote(chartr(",", ".", .(remedy)))
    }
    abort_netsounder("formula", c(
      "{.field {name}} is text, because its numbers have separators: {format_values(grouped)}.",
      i = "If they separate thousands, use {.code as.numeric({deparse1(remedy)})}.",
      i = "For decimal commas, read the file with {.code dec = \",\"}. For categories, use
           {.code factor({name})}."
    ), call)
  }
}

# A regression multiplies its variables in pairs, which must neither underflow nor overflow.
check_magnitude <- function(values, term, call) {
  magnitude <- if (is.double(values)) max(abs(values[is.finite(values)]), 0) else 0
  if (magnitude > 1e100 || (magnitude > 0 && magnitude < 1e-100)) {
    abort_netsounder("formula", c(
      "{.code {deparse1(term)}} has the magnitude {format(magnitude, digits = 1)}.",
      i = "Rescale it to a magnitude from 1e-100 to 1e100."
    ), call)
  }
}
