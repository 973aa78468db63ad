#' Estimate ratios of totals
#'
#' The ratio estimator `sum(w * y) / sum(w * x)`, over the vertices that have both values, with the
#' sample's weights `w` (Särndal, Swensson and Wretman, 1992).
#'
#' The standard error is by Taylor linearisation (Deville, 1999), with the influence values
#' `(y - ratio * x) / mean(x)`. Their variance and the interval are computed as in
#' [estimate_mean()]. If the denominator's total is not distinguishable from 0, the ratio has no
#' bounded interval, and its limits are `NA`.
#'
#' @param numerator,denominator One-sided formulas. Each term of `numerator` is divided by each term
#'   of `denominator`.
#' @inheritParams estimate_mean
#' @inherit estimate_mean return
#' @inherit estimate_total references
#' @family estimation functions
#' @examples
#' set.seed(1)
#' cr <- crawl(example_graph("polblogs"), 300)
#' # The proportion of all tie endpoints that belong to blogs of degree above 50
#' estimate_ratio(cr, ~ I(degree * (degree > 50)), ~degree)
#' @export
estimate_ratio <- function(x, numerator, denominator, by = NULL, level = 0.95, ...,
                           subset = NULL, missing = NULL) {
  spec <- new_estimation_spec(
    x, ...,
    .by = by, .subset = rlang::enquo(subset), .level = level, .terms = c(numerator, denominator),
    .missing = missing
  )
  spec <- with_tie_terms(spec, numerator, denominator)
  numerators <- build_formula_columns(spec, numerator, "numerator")
  denominators <- build_formula_columns(spec, denominator, "denominator")
  check_cell_count(length(numerators) * length(denominators), spec$design$table, spec$call)
  estimand <- function(domain) {
    rows <- lapply(denominators, function(column) {
      unlist(lapply(numerators, build_ratio_rows, column, domain, spec), recursive = FALSE)
    })
    unlist(rows, recursive = FALSE)
  }
  compute_estimates(
    spec, "Ratios", estimand, c(attr(numerators, "missing"), attr(denominators, "missing"))
  )
}

build_ratio_rows <- function(numerator, denominator, domain, spec) {
  build_adjusted_rows(numerator$values + denominator$values, domain, spec, function(spec) {
    list(build_ratio_row(numerator, denominator, domain, spec))
  })
}

build_ratio_row <- function(numerator, denominator, domain, spec) {
  design <- spec$design
  in_domain <- exclude_missing(domain$member, numerator$values, denominator$values)
  # The errors of two functions of the degree cancel only if both are estimated from the vertices.
  both_use_degree <- all(grepl("degree", c(numerator$term, denominator$term), fixed = TRUE))
  if (both_use_degree) numerator$from_ties <- denominator$from_ties <- FALSE
  totals <- lapply(list(numerator, denominator), compute_unit_totals, in_domain, domain, design)
  influence <- compute_weighted_ratio(totals[[1]], totals[[2]], design$weights)
  if (!is.null(in_domain) && all(influence$residual[!in_domain] == 0)) {
    influence$in_domain <- in_domain
    influence$residual <- influence$residual * sum_domain_weights(influence, design)
  }
  add_parentheses <- function(label) {
    if (grepl(" ", label, fixed = TRUE)) paste0("(", label, ")") else label
  }
  signed <- denominator$range[1] < 0
  new_row(
    influence, paste(add_parentheses(numerator$label), "/", add_parentheses(denominator$label)),
    paste0(numerator$name, "/", denominator$name), in_domain,
    c(if (signed) -Inf else numerator$range[1], Inf),
    n = sum((in_domain %||% TRUE) & (design$first %||% rep(TRUE, length(design$weights)))),
    min_n = if (is_near_zero(totals[[2]], signed, spec)) Inf else 10
  )
}

# Whether the denominator's total is indistinguishable from 0: positive and negative values may
# cancel, and a variable that is mostly 0 may depend on a few units.
is_near_zero <- function(totals, signed, spec) {
  if (!signed) {
    return(sum(totals != 0) < 5)
  }
  mean <- compute_weighted_mean(totals, NULL, spec$design$weights)
  fit <- compute_design_errors(spec$design, list(mean), spec$call)
  isTRUE(abs(mean$estimate) < stats::qt((1 + spec$level) / 2, fit$df) * fit$std.error)
}
