# The domains of an estimate: the subgroups of `by`, within `subset`.

# Converts the quosure `condition`, which holds a formula or a bare condition, to a formula.
as_subset <- function(condition) {
  expr <- rlang::quo_get_expr(condition)
  env <- rlang::quo_get_env(condition)
  if (is.null(expr)) {
    return(NULL)
  }
  supplied <- NA
  if (is.symbol(expr)) supplied <- get0(as.character(expr), env, ifnotfound = NA)
  # An expression that cannot be evaluated here may use a vertex attribute. If it does not, the
  # error is raised when the term is evaluated.
  if (rlang::is_call(expr, c("~", "$", "[["))) {
    supplied <- tryCatch(eval(expr, env), error = function(cause) NA)
  }
  if (is.null(supplied) || inherits(supplied, "formula")) {
    supplied
  } else {
    rlang::new_formula(NULL, expr, env)
  }
}

# Returns the domains' `count` and `labels`, each vertex's domain `index` (NULL without `by` and
# `subset`), the counts of `missing` values, and the `variables` of `subset` and `by`. In a tie
# design, the vertices are the ties' endpoints.
split_domains <- function(spec) {
  design <- spec$design
  call <- spec$call
  table <- design$ties$table %||% design$table
  check_unexpanded_excluded(spec, table)
  check_hidden_excluded(spec, table)
  if (is.null(spec$by) && is.null(spec$subset)) {
    return(list(count = 1, labels = list()))
  }
  groups <- if (!is.null(spec$by)) evaluate_terms(spec$by, table, "by", call, TRUE)
  in_subset <- if (!is.null(spec$subset)) evaluate_subset(spec$subset, table, call)
  sampled <- unique(design$ties$row) %||% TRUE
  missing <- count_missing(lapply(in_subset, `[`, sampled))
  variables <- c(in_subset, groups)
  in_subset <- in_subset[[1]] %||% rep(TRUE, length(table$id))
  missing <- c(count_missing(lapply(groups, `[`, sampled), in_subset[sampled] %in% TRUE), missing)
  if (isTRUE(spec$partial)) in_subset[-sampled] <- FALSE
  if (!any(in_subset[sampled], na.rm = TRUE)) {
    abort_netsounder(
      "missing", "No {get_unit_noun(table)} in the sample satisfies {.arg subset}.", call
    )
  }
  c(
    split_subgroups(groups, in_subset %in% TRUE, get_unit_noun(table), call),
    list(missing = missing, variables = variables)
  )
}

# Whether each of the design's units is in the subset.
is_in_subset <- function(spec) {
  if (is.null(spec$subset)) {
    return(TRUE)
  }
  design <- spec$design
  condition <- evaluate_subset(spec$subset, design$ties$table %||% design$table, spec$call)
  condition[[1]][design$ties$row %||% TRUE] %in% TRUE
}

evaluate_subset <- function(subset, table, call) {
  condition <- evaluate_term(subset[[2]], c(table, condition = TRUE), environment(subset), call)
  if (!is.logical(condition)) {
    abort_netsounder("formula", c(
      "{.arg subset} must evaluate to TRUE or FALSE, as {.code ~ age > 30} does.",
      x = "{.code {deparse1(subset[[2]])}} is not logical."
    ), call)
  }
  rlang::set_names(list(condition), deparse1(subset[[2]]))
}

split_subgroups <- function(groups, in_subset, unit, call) {
  classes <- c("factor", "Date", "POSIXct", "difftime")
  groups <- lapply(groups, function(x) if (inherits(x, classes)) x else as.vector(x))
  # The key orders the combinations by the first variable, then by the next.
  key <- replace(numeric(length(in_subset)), !in_subset, NA)
  for (values in groups) {
    codes <- match(unclass(values), sort(unique(unclass(values))))
    key <- match(key, sort(unique(key))) * (max(codes, 0, na.rm = TRUE) + 1) + codes
  }
  keys <- sort(unique(key))
  if (length(keys) == 0) {
    abort_netsounder("missing", "{.arg by} is missing for every {unit} that was evaluated.", call)
  }
  list(
    count = length(keys), index = match(key, keys, 0L),
    labels = lapply(groups, `[`, match(keys, key))
  )
}

# The domain at `index`, as logical vectors over the units (`member`) and over the tie endpoints
# (`ends`). NULL means all TRUE. If non-response is to be adjusted for, it also has the `strata`,
# and the `conditions` that define it.
get_domain <- function(domains, index, design) {
  if (is.null(domains$index)) {
    return(list(strata = domains$strata))
  }
  ends <- domains$index == index
  list(
    member = if (is.null(design$ties)) ends else ends[design$ties$row], ends = ends,
    strata = domains$strata,
    conditions = if (!is.null(domains$strata)) list_conditions(domains$variables, which.max(ends))
  )
}

# Whether each of `variables` equals its value at `row`, or NA if it is missing. The variables with
# the fewest missing values are first.
list_conditions <- function(variables, row) {
  conditions <- lapply(variables, function(values) unclass(values) == unclass(values)[row])
  conditions[order(vapply(conditions, function(condition) sum(is.na(condition)), 0))]
}

# Removes from `member` the units with a missing value in any of `...`. NULL means all units.
exclude_missing <- function(member, ...) {
  for (values in list(...)) if (anyNA(values)) member <- !is.na(values) & (member %||% TRUE)
  member
}
