#' Estimate totals over the vertices
#'
#' A total is the population size times Hájek's weighted mean of the term (Särndal, Swensson and
#' Wretman, 1992), where the term is set to 0 outside the subgroup. The total of a logical or
#' categorical term is a number of vertices. The standard error is by Taylor linearisation (Deville,
#' 1999), with the variance method and interval that [estimate_mean()] describes for each kind of
#' sample.
#'
#' A missing value adds 0 with `missing = "not_applicable"`, and is represented by the recorded
#' values with `missing = "nonresponse"`: see [missing_values]. The total is `NA` for a subgroup
#' whose values are all missing.
#'
#' The population size is known for a graph in memory and for a survey. Supply it as `population`
#' for a referral sample or a remote crawl. It is optional for the default crawl, which otherwise
#' uses [estimate_size()]; the interval then includes the error of that estimate.
#'
#' @inheritParams estimate_mean
#' @inherit estimate_mean return
#' @references
#' Deville, J.-C. (1999). Variance estimation for complex statistics and estimators: linearization
#' and residual techniques. *Survey Methodology* 25, 193-203.
#'
#' Särndal, C.-E., Swensson, B. and Wretman, J. (1992). *Model Assisted Survey Sampling*. Springer.
#' @family estimation functions
#' @examples
#' set.seed(1)
#' estimate_total(crawl(example_graph("polblogs"), 300), ~ degree + leaning)
#' @export
estimate_total <- function(x, formula, by = NULL, level = 0.95, ..., subset = NULL,
                           missing = NULL) {
  spec <- new_estimation_spec(
    x, ...,
    .by = by, .subset = rlang::enquo(subset), .level = level, .terms = formula, .missing = missing
  )
  spec$design <- resolve_design_size(spec$design)
  size <- require_population_size(spec$design, "A total", spec$call)
  spec <- with_tie_terms(spec, formula)
  columns <- build_formula_columns(spec, formula)
  estimand <- function(domain) {
    build_column_rows(columns, domain, spec, function(column, domain, spec) {
      list(build_total_row(column, domain, spec$design, size))
    })
  }
  compute_estimates(spec, "Totals", estimand, attr(columns, "missing"))
}

build_total_row <- function(column, domain, design, size) {
  in_domain <- exclude_missing(domain$member, column$values)
  totals <- size * compute_unit_totals(column, in_domain, domain, design)
  influence <- compute_weighted_mean(totals, NULL, design$weights)
  if (any(domain$member) && !any(in_domain)) influence$estimate <- NA_real_
  bounded <- column$binary && !isTRUE(design$size_estimated)
  influence <- add_indicator_flags(influence, column, in_domain)
  new_row(
    influence, column$label, column$name, in_domain, c(column$range[1], if (bounded) size else Inf),
    bounded, flag_cases(column, in_domain),
    min_n = if (bounded) 0 else 10, size_power = 1
  )
}
