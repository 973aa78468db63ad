# haven's labelled variables inside a term. A variable evaluates to its codes, but an equality test
# also accepts a label. A labelled code among unlabelled numbers, such as 999 for "refused", must
# not be used as a number.

equality_operators <- c("==", "!=", "%in%")

# Returns the `term` to evaluate and its `scope`. In the scope a labelled variable holds unlabelled
# codes, and has a copy named by `format_copy_name()` for the calls that need its labels. `coded`
# holds the variables that mix labelled codes with unlabelled numbers.
prepare_labelled_term <- function(term, scope) {
  labelled <- if (is.call(term)) Filter(is_labelled, scope)
  if (length(labelled) == 0) {
    return(list(term = term, scope = scope))
  }
  term <- with_label_calls(term, lapply(labelled, attr, "labels", TRUE))
  scope[names(labelled)] <- lapply(labelled, function(x) {
    # A label outside any comparison, as in relevel(factor(x), "no"), needs the labels themselves.
    uses_labels <- is_fully_labelled(x) &&
      any(collect_string_literals(term) %in% names(attr(x, "labels", TRUE)))
    if (uses_labels) as_labelled_factor(x) else strip_labels(x)
  })
  scope[format_copy_name(names(labelled))] <- labelled
  list(term = term, scope = scope, coded = Filter(Negate(is_fully_labelled), labelled))
}

format_copy_name <- function(name) paste(name, "with labels")

# The string literals in `term`, except those in the calls built by `with_label_calls()`.
collect_string_literals <- function(term) {
  if (!is.call(term)) {
    return(if (is.character(term)) term)
  }
  if (!is.function(term[[1]])) unlist(lapply(as.list(term), collect_string_literals))
}

with_label_calls <- function(term, labels) {
  if (length(term) < 2 || !any(all.vars(term) %in% names(labels))) {
    return(term)
  }
  original_term <- term
  for (i in which(vapply(as.list(term), is.call, NA))) {
    term[[i]] <- with_label_calls(term[[i]], labels)
  }
  if (rlang::is_call(term, equality_operators, n = 2)) {
    return(build_label_comparison(
      term, vapply(as.list(original_term)[-1], find_variable_name, ""), labels
    ))
  }
  if (rlang::is_symbol(term[[2]], names(labels))) {
    copy <- as.name(format_copy_name(term[[2]]))
    if (rlang::is_call(term, c("as_factor", "zap_labels"))) term[[2]] <- copy
    if (rlang::is_call(term, c("as.vector", "unclass", "factor", "as.factor"))) {
      term[[2]] <- as.call(list(strip_labels, copy))
    }
  }
  term
}

# The name of the variable that an expression such as `factor(sex)` wraps, or "".
find_variable_name <- function(expr) {
  is_wrapper <- is.call(expr) && length(expr) > 1 &&
    !rlang::is_call(expr, c(equality_operators, "ifelse", "$"))
  if (is_wrapper) find_variable_name(expr[[2]]) else if (is.symbol(expr)) as.character(expr) else ""
}

# Builds a comparison that converts labels in one operand to the codes of the variable in the other.
build_label_comparison <- function(term, variable_names, labels) {
  variable_side <- match(TRUE, variable_names %in% names(labels), 1)
  operator <- baseenv()[[rlang::call_name(term)]]
  labels <- labels[[variable_names[variable_side]]]
  compare_operands <- function(left, right, copy = NULL) {
    operands <- list(left, right)
    operands[[3 - variable_side]] <- as_codes(
      operands[[3 - variable_side]], operands[[variable_side]], labels, term
    )
    # A comparison with a code handles that code, so `check_codes_unused()` must not mask it here.
    if (!is.null(copy) && any(operands[[3 - variable_side]] %in% labels)) {
      operands[[variable_side]] <- strip_labels(copy)
    }
    operator(operands[[1]], operands[[2]])
  }
  is_bare_variable <- is.symbol(term[[variable_side + 1]]) && !is.null(labels)
  as.call(c(
    compare_operands, as.list(term)[-1],
    if (is_bare_variable) as.name(format_copy_name(variable_names[variable_side]))
  ))
}

# Replaces the labels in `operand` by their codes, except for strings that occur in `values`.
as_codes <- function(operand, values, labels, term) {
  if (!is.character(operand) && !is.factor(operand)) {
    return(operand)
  }
  operand <- as.character(operand)
  text_values <- if (is.character(values)) values else levels(values)
  is_label <- operand %in% setdiff(names(labels), text_values)
  operand[is_label] <- labels[operand[is_label]]
  if (!is.numeric(values)) {
    return(operand)
  }
  unknown <- unique(operand[is.na(parse_numbers(operand)) & !is.na(operand)])
  if (length(unknown) > 0) {
    abort_netsounder("labelled", c(
      "In {.code {deparse1(term)}}, {format_values(unknown)} is compared with a numeric variable,
       but is not among the labels of that variable.",
      i = if (!is.null(labels)) "The labels are {format_values(names(labels), 20)}."
    ), NULL)
  }
  parse_numbers(operand)
}

check_codes_unused <- function(values, evaluate, prepared, condition, call) {
  for (name in names(prepared$coded)) {
    codes <- find_labelled_codes(prepared$coded[[name]])
    if (length(codes) > 0 && uses_codes(values, evaluate, prepared$scope, name, codes, condition)) {
      abort_labelled(codes, name, call)
    }
  }
}

# A term handles a code if its `values` are NA there, or are unchanged when the code is replaced by
# NA. If the term is a `condition`, FALSE excludes a row just as NA does.
uses_codes <- function(values, evaluate, scope, name, codes, condition) {
  scope[[name]][scope[[name]] %in% codes] <- NA
  masked_values <- tryCatch(suppressWarnings(evaluate(scope)), error = function(cause) NULL)
  used <- which(if (condition && is.logical(values)) values else !is.na(values))
  !are_equal_values(masked_values[used], values[used])
}
