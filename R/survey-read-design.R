# A survey's declared design, as plain data:
# - `strata`: NULL, or the `label` of the formula and each vertex's stratum, as the factor `values`.
# - `response`: NULL, or the `terms` evaluated on the roster, each numeric or a factor with no NA;
#   whether the built-in `named` is also a term; and whether the model is `assumed` by default
#   instead of supplied by the user.
#   being `named` is a term too; and whether the model is only `assumed`, and not the user's.

has_design <- function(survey) survey$uniform || is_weighted(survey)

is_weighted <- function(survey) !is.null(survey$strata) || !is.null(survey$response)

# The survey, with the model `response = ~ named` if it declares no design.
with_default_design <- function(survey) {
  if (!has_design(survey)) survey$response <- list(terms = list(), named = TRUE, assumed = TRUE)
  survey
}

check_uniform <- function(uniform, strata, response, call = caller_env()) {
  check_flag(uniform, call = call)
  if (uniform && !(is.null(strata) && is.null(response))) {
    abort_netsounder("argument", c(
      "{.code uniform = TRUE} cannot be combined with {.arg strata} or {.arg response}.",
      i = "Remove {.code uniform = TRUE}."
    ), call)
  }
}

read_strata <- function(strata, roster, learned, call) {
  if (is.null(strata)) {
    return(NULL)
  }
  terms <- parse_formula_terms(strata, "strata", call)
  values <- lapply(
    evaluate_roster_terms(terms, strata, roster, learned, "strata", call), add_blank_level
  )
  groups <- split_subgroups(values, rep(TRUE, roster$n), call)
  labels <- make.unique(do.call(paste, c(unname(groups$labels), sep = ", ")))
  list(
    label = format_word_list(names(terms)),
    values = structure(groups$index, levels = labels, class = "factor")
  )
}

read_response <- function(response, roster, learned, call) {
  if (is.null(response)) {
    return(NULL)
  }
  terms <- Filter(
    function(term) !identical(term, 1), parse_formula_terms(response, "response", call)
  )
  is_named_term <- vapply(terms, identical, NA, quote(named))
  if (any(is_named_term) && "named" %in% names(roster$attributes)) {
    abort_netsounder("formula", c(
      "{.field named} is both a vertex attribute and a built-in term of {.arg response}.",
      i = "Rename the attribute, or write it as {.code I(named)}."
    ), call)
  }
  values <- lapply(
    evaluate_roster_terms(terms[!is_named_term], response, roster, learned, "response", call),
    \(x) {
      if (is.null(as_classes(x)) && is.numeric(x)) as.double(x) else add_blank_level(x)
    }
  )
  list(terms = values, named = any(is_named_term), assumed = FALSE)
}

# The values of the `terms` of `formula` for every vertex on the roster.
evaluate_roster_terms <- function(terms, formula, roster, learned, arg, call) {
  variables <- unlist(lapply(terms, all.vars))
  hint <- if (arg == "response") {
    "The built-in term {.code named} is the number of nominations that a vertex receives."
  }
  if (any(variables %in% learned)) {
    abort_netsounder("design", c(
      "{.arg {arg}} uses {.field {intersect(variables, learned)}}, known only for respondents.",
      i = "Use attributes that are known for every vertex on the roster.", i = hint
    ), call)
  }
  if ("named" %in% setdiff(variables, names(roster$attributes))) {
    abort_netsounder("formula", paste(
      "{.field named} can only be used as a standalone term of {.arg response},",
      "not inside an expression or in {.arg strata}."
    ), call)
  }
  unavailable <- c("{.field {name}} is not known for the whole roster.", i = hint)
  table <- list(
    n = roster$n, position = seq_len(roster$n), id = get_vertex_ids(roster), census = TRUE,
    attributes = roster$attributes,
    unavailable_terms = list(degree = unavailable, clustering = unavailable)
  )
  Map(function(term, name) {
    values <- evaluate_term(term, table, environment(formula) %||% globalenv(), call, TRUE)
    if (is.numeric(values)) clean_term(values, name, table, call) else values
  }, terms, names(terms))
}

add_blank_level <- function(values) {
  values <- as_nonblank_factor(values)
  if (!anyNA(values)) {
    return(values)
  }
  levels <- make.unique(c(levels(values), "(blank)"))
  codes <- replace(as.integer(values), is.na(values), length(levels))
  structure(codes, levels = levels, class = "factor")
}

# With `strata`, `size` is either a named size for each stratum, or a total to allocate in
# proportion to the stratum sizes. Allocation gives each stratum at least two respondents, which its
# variance estimate requires.
draw_respondents <- function(n, size, strata, call) {
  if (is.null(strata)) {
    check_count(size, max = n, call = call)
    return(sort(sample.int(n, size)))
  }
  members <- split(seq_along(strata$values), strata$values)
  sizes <- lengths(members)
  if (length(size) == 1 && is.null(names(size))) {
    check_count(size, min = sum(pmin(sizes, 2)), max = sum(sizes), call = call)
    size <- allocate_proportionally(sizes, size)
  } else if (length(size) != length(sizes) || !setequal(names(size), names(sizes))) {
    abort_netsounder("argument", c(
      "{.arg size} must be one total, or a number named for each stratum.",
      i = "The strata are {format_values(names(sizes), 20)}."
    ), call)
  }
  drawn <- Map(function(members, size, name) {
    check_count(size, max = length(members), arg = paste0("size[\"", name, "\"]"), call = call)
    members[sample.int(length(members), size)]
  }, members, size[names(sizes)], names(sizes))
  sort(unlist(drawn, use.names = FALSE))
}

# Allocates `total` by the largest remainder method.
allocate_proportionally <- function(sizes, total) {
  min_sizes <- pmin(sizes, 2)
  compute_quotas <- function(rate) pmax(rate * sizes, min_sizes)
  quotas <- compute_quotas(
    stats::uniroot(function(rate) sum(compute_quotas(rate)) - total, 0:1, tol = 1e-14)$root
  )
  floors <- floor(quotas)
  floors + (rank(floors - quotas, ties.method = "first") <= total - sum(floors))
}

format_word_list <- function(items) {
  last <- length(items)
  if (last < 2) items else paste(toString(items[-last]), "and", items[last])
}

describe_declared_design <- function(survey) {
  terms <- c(names(survey$response$terms), if (isTRUE(survey$response$named)) "in-degree (`named`)")
  paste(collapse = ", and ", c(
    if (!is.null(survey$strata)) paste("stratified by", survey$strata$label),
    if (length(terms) > 0) paste("weighted for response by", format_word_list(terms)),
    if (length(terms) == 0 && !is.null(survey$response)) "assumed to have responded at random"
  ))
}

describe_design_assumption <- function(survey) {
  if (is.null(survey$response)) {
    return("This assumes a simple random sample within each stratum.")
  }
  terms <- c(
    survey$strata$label, names(survey$response$terms),
    if (survey$response$named) "their in-degree in the whole network"
  )
  if (length(terms) == 0) {
    return("This assumes that people respond independently, all with the same probability.")
  }
  paste0(
    "This assumes that people respond independently, with a probability that depends only on ",
    format_word_list(terms), "."
  )
}
