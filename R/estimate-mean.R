#' Estimate averages over the vertices
#'
#' Estimates the mean of each term over all the vertices of a network, from a crawl, a referral
#' sample or a survey. If `x` is a graph, it is crawled first.
#'
#' @section Estimator:
#' The estimate is the weighted mean `sum(w * y) / sum(w)`, which is Hájek's ratio estimator
#' (Särndal, Swensson and Wretman, 1992). A vertex's weight `w` corrects for its probability of
#' being sampled. Within a subgroup, both sums are over its members. A printed result names the
#' sampling method, whose help page defines the weights:
#'
#' * **A crawl:** see [crawl()] and the page of its walk method, such as [walk_stratified()] or
#'   [walk_rds()].
#' * **A referral sample:** see [referral_estimators].
#' * **A survey:** the weights are equal with `uniform = TRUE`, and are calibrated to the roster
#'   with `strata` or `response`: see [vertex_survey()]. The mean of `degree` is derived from the
#'   estimate of `edges` in [estimate_structure()], which depends less than the respondents' mean
#'   degree on whether a high-degree vertex was sampled.
#'
#' @section Formulas:
#' Terms are joined by `+`, with arithmetic and comparisons inside [I()]. A numeric or logical term
#' gives one row, and a factor or character term one row for each level. Names are looked up among
#' the vertex attributes, the built-in variables `degree` and `clustering` (the local coefficient, 0
#' below degree 2), and then the formula's environment. A vector from the environment, with a value
#' for each vertex, is matched to the vertices by its names or, if it has none, by position. On a
#' remote graph it is matched only by its names, and only the mean of `clustering` can be estimated.
#' To use a column of a data frame, match it by id: `people$age[match(name, people$id)]`.
#'
#' Terms are evaluated only on the sampled vertices. A term whose value at a vertex depends on the
#' other vertices, such as `I(degree > mean(degree))`, is therefore an error, except in a census.
#' The result reports the number of missing values, and `missing` determines their interpretation.
#'
#' Values that haven declares missing are `NA`, and a variable whose values all have labels is
#' categorical. `==`, `!=` and `%in%` accept a label or its code. If only some values of a numeric
#' variable have labels, it is an error for a labelled code to enter the estimate as a number:
#' exclude the code, as in `ifelse(pay == "refused", NA, pay)`, or keep it with [as.vector()]. Dates
#' are averaged as days since 1970, times as seconds since 1970, and durations in their stored unit.
#'
#' Three likely mistakes are errors. In each case, `as.vector(x)` states that `x` is meant as it is.
#'
#' * A comparison with a value that is no level of its factor, or that differs from an observed
#'   value only in case, Unicode form or final punctuation.
#' * A likely missing-value code. Negative values are codes if each is -1, -7 to -11, -77, -88, -97
#'   to -99, -997 to -999 and so on, and they lie at least 4 below the other values. Positive codes
#'   from 77 up are codes if they exceed 5 times every other value.
#' * Text that consists of numbers with thousands separators.
#'
#' @section Standard errors:
#' Every estimation function uses Taylor linearisation (Deville, 1999). To first order, the error of
#' an estimate is a weighted mean of influence values; for a mean, those are the differences between
#' `y` and the estimate. The variance of that weighted mean depends on how the sample was drawn:
#'
#' * **A walk:** the equal-weighted cosine estimator of the long-run variance (Müller, 2007),
#'   applied to sums over batches of steps. A walk with stronger autocorrelation has fewer cosine
#'   terms and degrees of freedom. A stratified crawl adds the variance between its rounds, and
#'   frontier sampling uses the variance between its walkers.
#' * **A crawl by draws:** the variance between its rounds, which are uncorrelated.
#' * **A referral sample:** a model of the correlation within its recruitment trees, or the tree
#'   bootstrap. See [referral_estimators].
#' * **A survey:** the variance of a simple random sample without replacement, with the
#'   finite-population correction. With `strata` or `response`, it is the variance of the
#'   calibration residuals (Deville, 1999).
#' * **A census** of any kind has no sampling error.
#'
#' @section Intervals:
#' An interval is the estimate plus and minus the quantile `t` times the standard error, with the
#' degrees of freedom in the column `df`. If the estimate has a skewness `g` towards one side, `t`
#' is increased on that side by `g * (2 * t^2 + 1) / 6`, the Cornish-Fisher term of the t statistic
#' (Hall, 1992). If a variable has no negative value in the sample, its lower limit is at least 0.
#'
#' A proportion `p` has Wilson's (1927) interval, at the effective sample size
#' `p * (1 - p) / std.error^2`. A few cases say little about that size. So for the default crawl and
#' for referral samples, and for any proportion of 0 or 1, the interval includes `(1 - q) * p` and
#' `(1 - q) * p + q`. Here `q` is Wilson's upper limit for a sample without cases.
#'
#' If the sample is insufficient to estimate a standard error, the interval is `NA`, and the printed
#' result gives the reason. The interval is also `NA` for a subgroup with fewer than 10 sampled
#' members, or fewer than 5 for a proportion.
#'
#' @param x A [crawl()], a [pool] of crawls, a [referral_sample()] or a [vertex_survey()].
#'   Alternatively, a graph to crawl: a [remote_graph()], or any input that [index_graph()] accepts.
#' @param formula A one-sided formula, such as `~ degree + I(degree > 10) + party`.
#' @param by A one-sided formula. Estimates are computed within each combination of its variables.
#' @param level The confidence level.
#' @param ... Settings for the sample. For a graph, `budget` and the other arguments of [crawl()].
#'   For a remote crawl, `population`, the number of vertices. For a crawl, a pool or a graph,
#'   `scope`: see [crawl()]. For a referral sample, those in [referral_estimators].
#' @param subset A condition, such as `~ age > 30`, that restricts the estimates to a subpopulation.
#' @param missing The meaning of `NA`: `"nonresponse"` for a value that exists but was not recorded,
#'   or `"not_applicable"` for one that does not exist. The default is an error if the two estimates
#'   differ by more than half a standard error. See [missing_values].
#' @return A `netsounder_estimate`. [as.data.frame()] and [tidy()] give the columns `term`, those of
#'   `by`, `estimate`, `std.error`, `conf.low` and `conf.high`; the unweighted counts `n` and, if
#'   any row is a proportion, `cases`; `ess`, the effective sample size, which is the size of a
#'   uniform sample with the same standard error; and `df`. [coef()], [confint()] and
#'   [vcov()][vcov.netsounder_estimate] name the rows as [lm()] would. [weights()] gives each
#'   sampled vertex's weight. See also [plot()][plot.netsounder_estimate] and
#'   [summary()][summary.netsounder_estimate].
#' @references
#' Deville, J.-C. (1999). Variance estimation for complex statistics and estimators: linearization
#' and residual techniques. *Survey Methodology* 25, 193-203.
#'
#' Hall, P. (1992). *The Bootstrap and Edgeworth Expansion*. Springer.
#'
#' Müller, U. K. (2007). A theory of robust long-run variance estimation. *Journal of Econometrics*
#' 141, 1331-1352.
#'
#' Särndal, C.-E., Swensson, B. and Wretman, J. (1992). *Model Assisted Survey Sampling*. Springer.
#'
#' Wilson, E. B. (1927). Probable inference, the law of succession, and statistical inference.
#' *Journal of the American Statistical Association* 22, 209-212.
#' @family estimation functions
#' @examples
#' g <- example_graph("polblogs")
#' set.seed(1)
#' cr <- crawl(g, budget = 400)
#' estimate_mean(cr, ~ degree + I(degree > 10) + leaning)
#' estimate_mean(draw_survey(g, 200), ~degree, by = ~leaning)
#' estimate_mean(draw_referrals(g, 200), ~leaning, subset = ~ degree > 10)
#' @export
estimate_mean <- function(x, formula, by = NULL, level = 0.95, ..., subset = NULL,
                          missing = NULL) {
  spec <- new_estimation_spec(
    x, ...,
    .by = by, .subset = rlang::enquo(subset), .level = level, .terms = formula, .means = TRUE,
    .missing = missing
  )
  spec <- with_tie_terms(spec, formula)
  columns <- build_formula_columns(spec, formula)
  estimand <- function(domain) {
    build_column_rows(columns, domain, spec, function(...) list(build_mean_row(...)))
  }
  compute_estimates(spec, "Means", estimand, attr(columns, "missing"), means = TRUE)
}

build_mean_row <- function(column, domain, spec) {
  design <- spec$design
  in_domain <- exclude_missing(domain$member, column$values)
  influence <- if (isTRUE(column$from_ties)) {
    totals <- compute_unit_totals(column, in_domain, domain, design)
    compute_weighted_ratio(totals, in_domain %||% 1, design$weights)
  } else {
    compute_design_mean(design, column, in_domain, spec$call)
  }
  if (isTRUE(design$has_outcome_flags) && is_constant_indicator(column)) {
    column[c("binary", "range")] <- list(TRUE, c(0, 1))
  }
  influence <- add_indicator_flags(influence, column, in_domain)
  new_row(
    influence, column$label, column$name, in_domain, column$range, column$binary,
    flag_cases(column, in_domain)
  )
}

is_constant_indicator <- function(column) {
  ends <- range(column$values, na.rm = TRUE)
  column$term != "degree" && ends[1] == ends[2] && ends[1] %in% 0:1
}
