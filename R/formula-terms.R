# Evaluates a one-sided formula on a vertex table. Returns one vector per term, named by the term's
# text. With `categories = TRUE`, the terms define groups and are not averaged.
evaluate_terms <- function(formula, table, arg = caller_arg(formula), call = caller_env(),
                           categories = FALSE) {
  terms <- parse_formula_terms(formula, arg, call)
  lapply(terms, evaluate_term, table, environment(formula) %||% globalenv(), call, categories)
}

parse_formula_terms <- function(formula, arg, call) {
  check_one_sided(formula, arg, call)
  terms <- unique(split_terms(formula[[2]], arg, call))
  names(terms) <- vapply(terms, function(x) if (is.symbol(x)) as.character(x) else deparse1(x), "")
  terms
}

check_one_sided <- function(formula, arg, call) {
  if (!inherits(formula, "formula") || length(formula) != 2) {
    abort_netsounder("formula", paste(
      "{.arg {arg}} must be a one-sided formula, such as {.code ~ degree}, not",
      if (inherits(formula, "formula")) {
        "{.code {deparse1(formula)}}."
      } else {
        "{describe_value(formula)}."
      }
    ), call)
  }
}

split_terms <- function(expr, arg, call) {
  if (rlang::is_call(expr, "+", n = 2)) {
    return(c(split_terms(expr[[2]], arg, call), split_terms(expr[[3]], arg, call)))
  }
  if (rlang::is_call(expr, "(")) {
    return(split_terms(expr[[2]], arg, call))
  }
  if (rlang::is_call(expr, c(":", "*", "-", "/", "^")) || has_nested_plus(expr)) {
    abort_netsounder("formula", c(
      "{.code {deparse1(expr)}} in {.arg {arg}} is ambiguous.",
      i = "Join terms with {.code +}, and put arithmetic and comparisons inside {.fn I}."
    ), call)
  }
  list(expr)
}

# R parses `a + b > 1` as one comparison, where two terms were probably intended.
has_nested_plus <- function(expr) {
  rlang::is_call(expr, c("<", ">", "<=", ">=", "==", "!=", "&", "|", "!")) &&
    any(vapply(as.list(expr)[-1], function(x) rlang::is_call(x, "+") || has_nested_plus(x), NA))
}

# Vectors in `env` are first aligned with the table's vertices where possible. If that fails, as
# when a vector is a set of ids for `%in%`, the term is evaluated with the vectors unchanged.
evaluate_term <- function(term, table, env, call, categories = FALSE) {
  names <- all.vars(term)
  names(names) <- names
  vertex_values <- lapply(names, get_vertex_variable, table, call)
  vertex_values <- vertex_values[lengths(vertex_values) > 0]
  evaluate_scope <- function(scope) evaluate_in_scope(term, scope, table, env, call, categories)
  if (length(vertex_values) == length(names)) {
    return(evaluate_scope(vertex_values))
  }
  tryCatch(
    {
      external_values <- lapply(
        names[!names %in% names(vertex_values)], align_external_variable, table, env, call
      )
      evaluate_scope(c(vertex_values, Filter(Negate(is.null), external_values)))
    },
    netsounder_error = function(cause) {
      tryCatch(evaluate_scope(vertex_values), netsounder_error = function(retry_error) stop(cause))
    }
  )
}

evaluate_in_scope <- function(term, scope, table, env, call, categories) {
  check_comparisons(term, scope, call)
  unlabelled <- names(Filter(Negate(is_labelled), scope))
  prepared <- prepare_labelled_term(term, lapply(scope, prepare_values))
  scope <- prepared$scope
  evaluate <- function(scope) eval(prepared$term, scope, env)
  values <- withCallingHandlers(evaluate(scope), error = function(cause) {
    abort_netsounder("formula", c(
      "Cannot evaluate {.code {deparse1(term)}}: {conditionMessage(cause)}",
      i = "Variables of the {get_unit_noun(table, 2)}: {format_values(list_variables(table), 20)}."
    ), call)
  })
  converted <- convert_values(values, deparse1(term), call, categories)
  check_term_values(converted, term, length(scope) > 0, table, call)
  check_codes_unused(values, evaluate, prepared, isTRUE(table$condition), call)
  # A bare variable that defines groups shows each of its values as a group.
  checked <- if (!categories || is.call(term)) intersect(unlabelled, names(table$attributes))
  for (name in checked) check_variable(name, term, scope, values, evaluate, table, call)
  if (isTRUE(table$matrices)) check_magnitude(converted, term, call)
  evaluate_rows <- function(rows) evaluate(lapply(scope, take_rows, rows))
  census <- isTRUE(table$census)
  if (!is_elementwise(term, scope, env) &&
    has_row_dependence(values, evaluate_rows, scope, census)) {
    abort_dependent_term(term, call)
  }
  if (is.object(values) && !categories) attr(converted, "unit") <- get_time_unit(values)
  converted
}

check_term_values <- function(values, term, uses_vertex_values, table, call) {
  if (is.function(values)) {
    abort_netsounder("formula", c(
      "The {get_unit_noun(table, 2)} have no attribute {.field {deparse1(term)}}.",
      i = "Available variables: {format_values(list_variables(table), 20)}."
    ), call)
  }
  has_valid_type <- typeof(values) %in% c("double", "integer", "logical", "character")
  row_count <- if (isTRUE(table$matrices)) NROW(values) else length(values)
  if (!has_valid_type || !uses_vertex_values || row_count != length(table$id)) {
    abort_netsounder("formula", c(
      "{.code {deparse1(term)}} must evaluate to one number, logical or category per
       {get_unit_noun(table)}.",
      i = "Variables of the {get_unit_noun(table, 2)}: {format_values(list_variables(table), 20)}.",
      i = "An external vector needs one value per {get_unit_noun(table)}, and an external table
           must be looked up by id, as in {.code people$age[match(name, people$id)]}."
    ), call)
  }
}

# The noun for a row of `table`, in the singular (`number = 1`) or the plural (`number = 2`).
get_unit_noun <- function(table, number = 1) (table$nouns %||% c("vertex", "vertices"))[number]
