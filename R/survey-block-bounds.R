# Bounds on the error of the block model's probabilities. `?model_block` gives the derivation.

compute_block_error_bound <- function(n, groups, min_eligible, min_pairs, delta) {
  4 * sqrt(log(4 * n * groups / delta) / (2 * min_eligible)) +
    3 * sqrt(log(2 * groups * (groups + 1) / delta) / (2 * min_pairs))
}

compute_theorem4_bound <- function(n, groups, m, f_bar, delta) {
  m_bar <- m * f_bar - sqrt(2 * m * f_bar * log(4 * n * groups / delta))
  9 * sqrt(log(8 * n * groups / delta) / (2 * max(m_bar, 0)))
}

# The reason why neither error bound applies, or NULL if they apply.
describe_unmet_bound_condition <- function(fitted_model, survey) {
  if (!inherits(fitted_model, "netsounder_minimax")) {
    "a bound requires `assign = \"minimax\"`"
  } else if (!survey$complete) {
    "the respondents' lists of ties may be truncated"
  } else if (survey$disagreements > 0) {
    "respondents disagree about their ties"
  } else if (fitted_model$forbidden > 0) {
    "ties were observed that `allowed` forbids"
  } else if (length(fitted_model$empty_levels) > 0) {
    paste("`group` has levels with no respondent,", format_values(fitted_model$empty_levels))
  }
}

compute_fitted_error_bound <- function(fitted_model, n, delta) {
  compute_block_error_bound(
    n, length(fitted_model$sizes), fitted_model$min_eligible, fitted_model$min_pairs, delta
  )
}

# Rounds up, so that the printed value is still an upper bound.
format_error_bound <- function(bound) {
  text <- format(ceiling(bound * 1000) / 1000)
  if (bound < 1) text else paste0("vacuous (", if (is.finite(bound)) text else "infinite", ")")
}

summarise_theorem4 <- function(fitted_model, survey, delta, f_bar) {
  groups <- length(fitted_model$sizes)
  # The largest possible `f_bar` is 1 / K, for K equal groups with every pair allowed.
  bound <- compute_theorem4_bound(
    survey$n, groups, sum(fitted_model$sizes), f_bar %||% (1 / groups), delta
  )
  if (!survey$uniform) {
    list(bound = NA_real_, text = "not available, because it requires a uniform sample")
  } else if (!is.null(f_bar)) {
    list(bound = bound, text = format_error_bound(bound))
  } else {
    list(bound = NA_real_, text = if (bound < 1) "needs `f_bar`" else "vacuous for any `f_bar`")
  }
}

check_f_bar <- function(f_bar, groups, call) {
  if (!is.null(f_bar) && (!is_number(f_bar) || f_bar <= 0 || f_bar > 1 / groups)) {
    abort_netsounder("argument", paste(
      "{.arg f_bar} must be above 0 and, with {format_count_noun(groups, 'group')},",
      "at most 1/{groups}, not {describe_value(f_bar)}."
    ), call)
  }
}

# A type-by-type matrix of the numbers of allowed pairs within `vertices`. Each pair counts once.
count_type_pairs <- function(fitted_model, vertices) {
  types <- ncol(fitted_model$memberships)
  if (is.null(fitted_model$rule)) {
    sizes <- tabulate(fitted_model$types[vertices], types)
    return((outer(sizes, sizes) - diag(sizes, types)) / 2)
  }
  reduce_pairs_within(vertices, matrix(0, types, types), function(counts, from, to) {
    is_eligible <- is_allowed(fitted_model$rule, from, to)
    counts +
      tabulate_cells(
        fitted_model$types[from[is_eligible]], fitted_model$types[to[is_eligible]], types, types
      )
  })
}

# The smallest threshold at which the selected pairs' lower bounds average at least 1 - `fdr`.
find_min_fdr_threshold <- function(probability, pairs, bound, fdr) {
  present <- pairs > 0 & probability > 0
  levels <- sort(unique(probability[present]), decreasing = TRUE)
  pairs <- rowsum(pairs[present], match(probability[present], levels))[, 1]
  precision <- cumsum(pairs * pmax(levels - bound, 0)) / cumsum(pairs)
  min(levels[precision >= 1 - fdr], Inf)
}

# lintr recognises a method only in the file of its generic.
# nolint start: object_name_linter, object_length_linter.

#' @export
summarise_fitted_model.netsounder_block <- function(fitted_model, survey, ..., delta = 0.05,
                                                    f_bar = NULL, call) {
  check_no_dots(..., call = call)
  check_probability(delta, call = call)
  check_f_bar(f_bar, length(fitted_model$sizes), call)
  unmet_condition <- describe_unmet_bound_condition(fitted_model, survey)
  if (!is.null(unmet_condition)) {
    return(list(
      blocks = fitted_model$blocks, error_bound = NA_real_, theorem4 = NA_real_,
      sentences = paste0(
        "There is no bound on the error of the probabilities: ", unmet_condition, "."
      )
    ))
  }
  bound <- compute_fitted_error_bound(fitted_model, survey$n, delta)
  theorem4 <- summarise_theorem4(fitted_model, survey, delta, f_bar)
  list(
    blocks = fitted_model$blocks, error_bound = bound, theorem4 = theorem4$bound,
    sentences = c(
      paste0(
        "Bounds on the error of every unobserved pair's probability, each with ",
        format_number(100 * (1 - delta)), "% confidence. They assume a true block model with ",
        "independent ties and no other groups, and respondents sampled independently of their ties."
      ),
      paste0("- From the observed counts: ", format_error_bound(bound), "."),
      paste0("- Theorem 4 of Hanneke and Xing: ", theorem4$text, ".")
    )
  )
}

#' @export
compute_fdr_threshold.netsounder_minimax <- function(fitted_model, survey, fdr, delta, call) {
  unmet_condition <- describe_unmet_bound_condition(fitted_model, survey)
  if (!is.null(unmet_condition)) {
    abort_netsounder("argument", "{.arg fdr} cannot be controlled: {unmet_condition}.", call)
  }
  bound <- compute_fitted_error_bound(fitted_model, survey$n, delta)
  probability <- crossprod(fitted_model$memberships, fitted_model$rates)
  pairs <- count_type_pairs(fitted_model, list_unsurveyed(survey))
  threshold <- find_min_fdr_threshold(probability, pairs, bound, fdr)
  if (is.infinite(threshold)) {
    inform_netsounder("fdr", c(
      "No edge is predicted: no threshold guarantees a false discovery rate of at most
       {.arg fdr} = {fdr}.",
      i = "The bound on the error of the probabilities is {format_error_bound(bound)}."
    ))
  }
  threshold
}

# nolint end
