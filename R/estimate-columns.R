# The columns whose means, totals and ratios are estimated. A design may estimate a built-in
# variable from its ties: degree from each tie's allocation, and clustering from each tie's common
# neighbours.

# Converts `spec` to a tie design if a term of the formulas in `...` is one of the design's
# `tie_terms`.
with_tie_terms <- function(spec, ...) {
  design <- spec$design
  if (is.null(design$tie_terms)) {
    return(spec)
  }
  terms <- unlist(lapply(list(...), function(x) {
    names(parse_formula_terms(x, "formula", spec$call))
  }))
  terms <- setdiff(intersect(terms, design$tie_terms), names(design$table$attributes))
  if (length(terms) == 0 || has_partial_groups(spec)) {
    return(spec)
  }
  c(with_ties(spec, partial = FALSE), list(tie_terms = terms))
}

# As `build_term_columns()`, with the counts of missing values as an attribute.
build_formula_columns <- function(spec, formula, arg = "formula") {
  design <- spec$design
  table <- design$table
  env <- environment(formula) %||% globalenv()
  exprs <- parse_formula_terms(formula, arg, spec$call)
  terms <- lapply(exprs, evaluate_spec_term, spec, env, arg)
  columns <- build_term_columns(terms, table, spec$call)
  if (!is.null(design$degree_names)) columns <- add_degree_one_values(columns, exprs, design, env)
  for (i in seq_along(columns)) {
    if (columns[[i]]$term %in% spec$tie_terms) {
      from_ties <- columns[[i]]$term == "degree"
      range <- c(0, if (from_ties) Inf else 1)
      columns[[i]][c("binary", "from_ties", "range")] <- list(FALSE, from_ties, range)
    }
  }
  attr(columns, "missing") <- count_missing(terms, (design$first %||% TRUE) & is_in_subset(spec))
  columns
}

evaluate_spec_term <- function(term, spec, env, arg) {
  table <- spec$design$table
  name <- if (is.symbol(term)) as.character(term) else ""
  if (name == "clustering" && name %in% spec$tie_terms) {
    return(estimate_tie_clustering(spec$design))
  }
  # A term in `table$tie_terms` has no vertex-level value. Its means and totals are sums over ties,
  # so it must be a standalone term, and its column is a placeholder.
  if (arg == "formula" && name %in% table$tie_terms && is.null(table$attributes[[name]])) {
    return(numeric(length(table$id)))
  }
  evaluate_term(term, table, env, spec$call)
}

# A vertex of degree d has the local clustering coefficient sum(s) / (d (d - 1)), where the sum is
# over its ties and s is the number of common neighbours of a tie's endpoints.
estimate_tie_clustering <- function(design) {
  design$ties <- ties <- design$overlaps %||% design$ties
  degree <- design$table$degree[ties$unit]
  values <- sum_over_ties(design, ties$common_neighbours / (degree * pmax(degree - 1, 1)))
  replace(values, design$table$isolated, NA)
}

# Each unit's contribution to the total of `column` over the units where `in_domain` is TRUE.
compute_unit_totals <- function(column, in_domain, domain, design) {
  if (isTRUE(column$from_ties) && identical(in_domain, domain$member)) {
    ends <- domain$ends
    domain_fraction <- if (is.null(ends)) 1 else (ends[design$ties$from] + ends[design$ties$to]) / 2
    return(sum_over_ties(design, domain_fraction))
  }
  if (is.null(in_domain)) column$values else replace(column$values, !in_domain, 0)
}

# Whether each unit is in the domain and has the value 1, or NULL if `column` is not binary.
flag_cases <- function(column, in_domain) {
  if (column$binary) column$values == 1 & (in_domain %||% TRUE)
}
