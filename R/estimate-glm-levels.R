# The levels of a regression's categorical predictors. They are those that glm() would use on the
# population, so that a level which the sample lacks cannot change the meaning of a coefficient.

# `frame`, with the population's levels for each factor among its predictors. `used` flags the rows
# that enter a fit.
with_population_levels <- function(frame, used, spec) {
  terms <- attr(frame, "terms")
  variables <- as.list(attr(terms, "variables"))[-1]
  for (i in setdiff(which(vapply(frame, is.factor, NA)), 1)) {
    values <- frame[[i]]
    is_fitted <- tabulate(values[used], nlevels(values)) > 0
    levels <- if (isTRUE(spec$design$table$census)) {
      levels(values)[is_fitted]
    } else {
      find_roster_levels(variables[[i]], environment(terms), levels(values)[is_fitted], spec) %||%
        levels(values)[!is_level_excluded(values, variables[[i]], spec)]
    }
    if (!identical(levels, levels(values))) frame[[i]] <- factor(values, levels)
    report_absent_reference(names(frame)[i], levels, levels(values)[is_fitted])
  }
  frame
}

# The levels of `term` among the roster's members of the subset, or NULL if the roster cannot supply
# them. They include the `fitted_levels`.
find_roster_levels <- function(term, env, fitted_levels, spec) {
  roster <- get_roster_table(spec$design)
  values <- evaluate_on_roster(term, env, roster, spec)
  if (is.null(values)) {
    return(NULL)
  }
  values <- as.factor(values)
  subset <- spec$subset
  in_subset <- if (!is.null(subset)) {
    evaluate_on_roster(subset[[2]], environment(subset), c(roster, condition = TRUE), spec)
  }
  if (!is.null(subset) && is.null(in_subset) && shares_variable(term, subset)) {
    return(NULL)
  }
  levels <- levels(values)[tabulate(values[in_subset %||% TRUE], nlevels(values)) > 0]
  if (all(fitted_levels %in% levels)) levels
}

# NULL if `term` uses a variable that is known only for the sample.
evaluate_on_roster <- function(term, env, roster, spec) {
  variables <- intersect(all.vars(term), list_variables(spec$design$table))
  is_known <- length(variables) > 0 && all(variables %in% names(roster$attributes))
  if (is_known && !is_partial_term(spec$design, term, env)) {
    tryCatch(
      suppressWarnings(evaluate_term(term, roster, env, NULL)),
      netsounder_error = function(cause) NULL
    )
  }
}

shares_variable <- function(term, subset) any(all.vars(term) %in% all.vars(subset))

# Whether `subset` excludes each level by a condition on the term's own variables: the level occurs
# in the sample, and only outside the subset.
is_level_excluded <- function(values, term, spec) {
  count_levels <- function(rows) tabulate(values[rows], nlevels(values))
  shares_variable(term, spec$subset) & count_levels(TRUE) > 0 &
    count_levels(is_in_subset(spec)) == 0
}

report_absent_reference <- function(name, levels, fitted_levels) {
  if (length(fitted_levels) > 0 && !levels[1] %in% fitted_levels) {
    inform_netsounder("absent_level", c(
      "No complete observation has {format_values(levels[1])}, the reference level of
       {.code {name}}, so the coefficients that depend on it are NA.",
      i = "Choose another reference level, as in
           {.code relevel(factor({name}), {format_values(fitted_levels[1])})}."
    ))
  }
}
