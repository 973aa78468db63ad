#' Plan the size of a vertex survey
#'
#' From a pilot survey, computes the number of respondents needed for estimates to reach a `margin`
#' of error. From a number of vertices or a pilot completion, computes the number needed to bound
#' the mistakes among the unobserved pairs by `tolerance`, or to certify a `precision`.
#'
#' # For a margin
#' The squared standard error is assumed to be proportional to `1 / size - 1 / n`, as for a mean in
#' a simple random sample (Cochran 1977). The plan is the smallest size whose t interval has a
#' half-width of at most `margin`. With `strata` or `response`, every vertex's response probability
#' is assumed to increase by the same factor, up to 1. The error of a statistic of pairs or triples
#' of respondents, such as `transitivity`, decreases faster than assumed, so a small pilot
#' overestimates the size needed.
#'
#' The pilot's standard error is itself an estimate. `respondents_high` is the plan for its
#' one-sided upper confidence limit at `level`, from the chi-square distribution. Both plans include
#' the pilot's respondents, and are never smaller than the pilot.
#'
#' # For a bound on mistakes
#' The plan assumes that the proportion `mistake_rate` of the observed pairs are mistakes, with
#' their number rounded up. A survey that observes more mistakes gives a larger bound than planned.
#' If the model's total number of mistakes, `mistake_rate * choose(n, 2)`, exceeds `tolerance`, the
#' survey must be large enough to observe, and thereby correct, the excess.
#'
#' If `n` is a number, the plan is for [mistake_bound()]. To plan a holdout, set `n` to the number
#' of vertices not used for fitting and `log_prior` to 0; the result is the number to hold out.
#'
#' If `n` is a completion that [certify()] accepts, the plan is for its certificate. `mistake_rate`
#' defaults to the rate observed by that certificate, and `log_prior` to the model's prior. The
#' result includes all the respondents. With a holdout, the model is not refitted, and the
#' additional respondents are held out too.
#'
#' # For a certified precision
#' If `n` is a pilot completion with a holdout, the plan is for [certify()] to reach `precision` in
#' about half of all surveys. The plan is a forecast that is original to this package, not a
#' guarantee: it uses a formula in the form of Bernstein's inequality, with constants fitted to
#' certificates on real networks. The true precision of the list of predicted edges (the proportion
#' of them that are ties) is assumed to equal its estimate from the pilot's held-out respondents.
#' The plan assumes that the model is not refitted and that the additional respondents are held out,
#' although a model refitted on more respondents is usually better. The result is `NA` where no
#' survey size is sufficient.
#'
#' @inheritParams mistake_bound
#' @param precision The lower confidence bound on precision that the certificate should reach: up to
#'   10,000 values.
#' @param k The length of the list, as for [certify()].
#' @param pilot A [vertex_survey()] of part of the roster, with a declared design.
#' @param formula A one-sided formula of terms of [estimate_mean()] and [estimate_structure()].
#' @param margin The target half-width of the confidence interval, in the term's units: one number,
#'   or one for each row of the result, in order or named by term.
#' @param level The confidence level.
#' @param n The number of vertices, or a pilot result of [complete_network()].
#' @param tolerance The maximum number of mistakes among the unobserved pairs: a whole number or, if
#'   below 1, a proportion of all `choose(n, 2)` pairs.
#' @param mistake_rate The proportion of pairs that the model is expected to misclassify, or a pilot
#'   completion from which to estimate it. If it is `NULL` and `n` is a number, the plan assumes a
#'   rate of 0, with a message.
#' @param method As in [mistake_bound()]. `"exact"` and `"corollary1"` need a `mistake_rate` of 0.
#' @param ... Passed to the method. An argument that the method does not have is an error.
#' @return For a margin, a data frame with a row for each term and the columns `term`, `margin`,
#'   `respondents` and `respondents_high`. To reach every margin in one survey, use the largest
#'   size.
#'
#'   For a bound, a numeric vector of survey sizes. For `tolerance`, each size is sufficient, and
#'   the size minus 1 is not.
#' @references Cochran, W. G. (1977). *Sampling Techniques*, 3rd edition. Wiley.
#'
#'   Hanneke, S. and Xing, E. P. (2009). Network completion and survey sampling. *Proceedings of the
#'   12th International Conference on Artificial Intelligence and Statistics*, JMLR W&CP 5.
#' @examples
#' set.seed(1)
#' pilot <- draw_survey(example_graph("polblogs"), 150)
#' plan_survey(pilot, ~ degree + same(leaning), margin = c(2, 0.015))
#'
#' plan_survey(n = 1000, tolerance = c(5000, 500, 50), mistake_rate = 0)
#'
#' # A model that is chosen from a million candidates and misclassifies one pair in a thousand.
#' plan_survey(1000, tolerance = 0.01, log_prior = -log(1e6), mistake_rate = 0.001)
#'
#' plan_survey(complete_network(pilot, holdout = 0.5), tolerance = 5000)
#' plan_survey(complete_network(pilot, holdout = 0.5), precision = 0.5, k = 500)
#' @export
plan_survey <- function(...) UseMethod("plan_survey")

#' @rdname plan_survey
#' @export
plan_survey.default <- function(n, tolerance, delta = 0.05, log_prior = 0, mistake_rate = NULL,
                                method = "best", ..., precision = NULL, k = "auto") {
  check_no_dots(...)
  rlang::check_required(n)
  if (!is.null(precision)) {
    if (!missing(tolerance)) {
      abort_netsounder("argument", "Supply {.arg tolerance} or {.arg precision}, not both.")
    }
    return(plan_for_precision(n, precision, k, delta, environment()))
  }
  rlang::check_required(tolerance)
  method <- match_choice(method, bound_methods)
  call <- environment()
  pilot <- if (inherits(n, "netsounder_completion")) estimate_pilot_mistake_rate(n, call)
  if (!is.null(pilot)) {
    n <- pilot$vertices
    if (missing(log_prior)) log_prior <- pilot$log_prior
  }
  if (inherits(mistake_rate, "netsounder_completion")) {
    mistake_rate <- estimate_pilot_mistake_rate(mistake_rate, call)$rate
  }
  mistake_rate <- mistake_rate %||% pilot$rate
  x <- parse_bound_arguments(
    n = n, tolerance = tolerance, delta = delta, log_prior = log_prior,
    mistake_rate = mistake_rate %||% 0
  )
  if (method %in% c("exact", "corollary1")) {
    check_method_applies(method, x$mistake_rate == 0, "`mistake_rate` is 0")
  }
  if (is.null(mistake_rate)) {
    inform_netsounder("perfect_model", c(
      "This plan assumes a model that makes no mistakes. Any other needs more respondents.",
      i = "Supply {.arg mistake_rate}, or pass a pilot from {.fn complete_network} as {.arg n}."
    ))
  }
  pairs <- count_all_pairs(x$n)
  max_mistakes <- ifelse(x$tolerance < 1, x$tolerance * pairs, pmin(x$tolerance, 2 * pairs))
  delta_weight <- if (is.null(pilot)) 1 else get_delta_weights(FALSE)[["mistakes"]]
  log_delta <- log(x$delta) + log(delta_weight) + x$log_prior
  fitting_count <- pilot$fitting %||% 0
  fitting_count +
    cpp_find_survey_size(
      x$n - fitting_count, max_mistakes, x$mistake_rate, log_delta, get_bound_method_code(method)
    )
}

# The `rate` of mistakes among the pairs that a certificate of `fit` tests, and the number of
# `fitting_count` respondents, whose pairs the certificate excludes.
estimate_pilot_mistake_rate <- function(fit, call) {
  certificate <- withCallingHandlers(
    certify(fit), netsounder_error_uncertifiable = function(cause) {
      rlang::abort(
        "Cannot estimate `mistake_rate` from the pilot.", class(cause)[1:2],
        parent = cause, call = call
      )
    }
  )
  if (certificate$nominations) {
    abort_netsounder("argument", c(
      "A plan for {.arg tolerance} does not support a pilot of nominations.",
      i = "Plan for a {.arg precision} or a {.arg margin} instead."
    ), call)
  }
  fitting_count <- if (certificate$held_out > 0) certificate$surveyed - certificate$held_out else 0
  tested_pairs <- count_all_pairs(certificate$vertices - fitting_count) - certificate$hidden_pairs
  list(
    vertices = certificate$vertices, fitting = fitting_count, log_prior = certificate$log_prior,
    rate = certificate$observed / max(tested_pairs, 1)
  )
}
