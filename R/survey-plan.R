# lintr recognises a method only in the file of its generic.
# nolint start: object_name_linter.

#' @rdname plan_survey
#' @export
plan_survey.netsounder_survey <- function(pilot, formula, margin, level = 0.95, ...) {
  check_no_dots(...)
  rlang::check_required(formula)
  rlang::check_required(margin)
  check_probability(level)
  call <- environment()
  pilot <- check_survey(pilot)
  if (is_census_survey(pilot)) {
    abort_netsounder("argument", "{.arg pilot} is a census, so its estimates are already exact.")
  }
  estimates <- compute_pilot_estimates(pilot, formula, call)
  fits <- bind_pairs(lapply(estimates, function(x) {
    c(x$fits[c("std.error", "df")], list(term = x$labels$name, influences = x$influences))
  }))
  plan <- new_plan(fits$term, margin, "respondents", call)[c("term", "margin")]
  if (anyNA(fits$std.error)) {
    abort_netsounder("pilot", c(
      "{.arg pilot} gives no standard error for {format_values(plan$term[is.na(fits$std.error)])}.",
      i = "Use a pilot with more respondents."
    ))
  }
  if (any(plan$margin < 1e-100 * fits$std.error)) {
    abort_netsounder("argument", c(
      "{.arg margin} must be at least 1e-100 standard errors, not {format(min(plan$margin))}."
    ))
  }
  compute_sizes <- function(inflation) {
    ratios <- inflation * (fits$std.error / plan$margin)^2
    advance_progress <- new_throttled_progress("Planning", length(ratios))
    vapply(seq_along(ratios), function(i) {
      advance_progress()
      compute_required_respondents(estimates[[1]]$design, fits$influences[[i]], ratios[i], level)
    }, 0)
  }
  plan$respondents <- compute_sizes(1)
  plan$respondents_high <- compute_sizes(fits$df / stats::qchisq(1 - level, fits$df))
  plan
}

# nolint end

# One estimate per term: a structural statistic if the term names one, and otherwise a mean.
compute_pilot_estimates <- function(pilot, formula, call) {
  structure_names <- names(list_structure_terms())
  lapply(unname(parse_formula_terms(formula, "formula", call)), function(term) {
    structural <- rlang::is_call(term, structure_names) ||
      rlang::is_symbol(term, setdiff(structure_names, names(pilot$attributes)))
    estimate_term <- if (structural) estimate_structure else estimate_mean
    withCallingHandlers(
      estimate_term(pilot, rlang::new_formula(NULL, term, environment(formula))),
      netsounder_error = function(cause) {
        cause$call <- rlang::error_call(call)
        stop(cause)
      }
    )
  })
}

# The minimum number of respondents whose t interval is within the margin, where `ratio` is the
# pilot's variance divided by the squared margin. If every response probability p is multiplied by
# c, a respondent's contribution to the variance is proportional to (1 - c p) / c. In a uniform
# survey that is proportional to 1 / size - 1 / n.
compute_required_respondents <- function(design, influence, ratio, level) {
  p <- 1 / compute_sampling_weights(design)
  contributions <- if (is.null(design$response)) {
    1 + 0 * p
  } else {
    compute_response_effects(design, influence$residual)^2
  }
  contributions <- ifelse(p < 1, contributions / sum(contributions) / (1 - p), 0)
  compute_size <- function(growth) sum(pmin(growth, 1 / p))
  compute_excess <- function(growth) {
    critical <- stats::qt((1 + level) / 2, compute_size(growth) - 1)
    critical^2 * ratio * sum(contributions * pmax(1 - growth * p, 0)) / growth - 1
  }
  if (compute_excess(1) <= 0) {
    return(length(p))
  }
  growth <- stats::uniroot(compute_excess, c(1, 1.01 / min(p)), tol = 1e-9)$root
  min(ceiling(compute_size(growth)), design$size)
}
