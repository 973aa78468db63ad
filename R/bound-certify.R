#' Certify a completed network
#'
#' Computes four confidence bounds, which hold simultaneously with confidence `1 - delta`:
#' * a lower bound on the precision, the proportion of the predicted unobserved edges that are real;
#' * a lower bound on the recall, the proportion of the unobserved edges that are predicted;
#' * a lower bound on the gain, the reduction in mistakes relative to predicting no edges;
#' * an upper bound on the mistakes, the unobserved pairs that are misclassified as a false edge or
#'   a missed edge.
#'
#' A certificate depends on the sampling design and on the accuracy of the respondents' reports. It
#' does not assume that the model is true. Any model can be certified with respondents that were
#' held out of its fit: see `holdout` in [complete_network()]. [model_distance()] and
#' [model_candidates()] choose from a family of graphs that is fixed in advance, so they need no
#' holdout (Hanneke and Xing 2009, Theorem 1).
#'
#' The model, `holdout`, `k` and `threshold` must be chosen without looking at the held-out
#' respondents or at a certificate. To choose the best of several certificates, divide `delta` among
#' them.
#'
#' @section Requirements on the survey:
#' The survey must have `uniform = TRUE`, `strata`, or a `response` formula whose terms are all
#' categorical. With `response`, the certificate assumes that response is random within each
#' combination of the categories, and prints this assumption. It is an error if, within these
#' combinations, respondents are nominated significantly more or less often than non-respondents.
#'
#' For a survey of nominations, the certificate concerns the nominations that the non-respondents
#' would report, subject to any `limit`, for every value of the survey's `ties`.
#'
#' The roster must not depend on the survey. Two violations are detected and are errors: a roster
#' that contains only the respondents and their nominees, and an attribute that is a count of the
#' reports. Other violations cannot be detected, so omit any layout, community or centrality that
#' was computed from the reports.
#'
#' @section Method:
#' Conditional on the respondents used for fitting, the prediction is fixed, and the held-out
#' respondents are a simple random sample of the other vertices, within any strata. Three tests are
#' applied to this sample, and `delta` is divided among them by Bonferroni's inequality. The tests
#' are valid at any sample size.
#'
#' * **Precision** is bounded by a betting test (Waudby-Smith and Ramdas 2024). The unit weight of
#'   each predicted edge is divided between its two endpoints, and a vertex's *load* is its total
#'   weight. The held-out respondents are processed in a random order, and each reports how much of
#'   its load is on real edges. A hypothesised precision is rejected when the product of the betting
#'   factors exceeds the reciprocal of the test's level. By Ville's (1939) inequality, the
#'   probability of a false rejection is at most that level. The stakes follow Voracek and Orabona
#'   (2025). With strata the stakes are fixed in advance, and the bound follows from Maclaurin's and
#'   Markov's inequalities.
#' * The numbers of **mistakes** and of **unobserved edges** are each bounded as by
#'   [mistake_bound()] with `degrees` if the number is small, and by a betting test if it is large.
#'   The number of edges does not depend on the fit, so its test uses all the respondents. With
#'   strata only the betting test is used, and it stops when any stratum has no respondents left, so
#'   small strata make these two bounds loose. For nominations, the betting test is applied to
#'   `limit` minus out-degree.
#'
#' The bounds on recall and gain are derived from these three. The test of precision gets 80% of
#' `delta` if `k` is supplied, 45% if `k` is `NULL`, and 85% for nominations in either case. The
#' random order is determined by `fit`, so the same `fit` always gives the same certificate. The
#' betting test for edges and the method of `spread` are original to this package.
#' `vignette("survey-proofs")` has the proofs.
#'
#' The point estimates that accompany the bounds are expansion and ratio estimates for a stratified
#' sample (Cochran 1977), with t intervals. They need at least two held-out respondents in each
#' stratum, and the intervals can be too narrow if some vertices have very high degree.
#'
#' @param fit A result of [complete_network()].
#' @param delta The maximum probability, over repeated surveys, that any bound in the certificate is
#'   violated.
#' @param k `NULL` certifies all the pairs whose predicted probability is at least `threshold`. A
#'   number certifies a list of about `k` likely unobserved edges, and needs a holdout. The length
#'   of the list varies, because the list is fixed before the held-out respondents' pairs are
#'   removed from it. Before that removal it may have at most 20 million pairs. The mistakes are
#'   then the list's false edges and the ties that it omits. `"auto"` chooses `k` from the sizes of
#'   the roster and the holdout.
#' @param threshold The minimum probability of a predicted edge, when `k` is `NULL`.
#' @param trust_resolved `TRUE` declares that, where respondents' reports conflict, the undirected
#'   ties as resolved by the survey's `ties` are the true ties. The certificate then concerns the
#'   pairs of unsurveyed vertices. If reports conflict, an undirected model needs `TRUE`.
#' @param spread Whether to cap each vertex's load in a list of `k` edges. The likeliest pairs are
#'   concentrated on a few vertices, which the holdout may miss. With `TRUE`, the list skips the
#'   pairs that would raise a vertex's load above a cap. The cap maximises the precision bound that
#'   is forecast from the fit, while retaining at least 92.5% of the expected precision. `FALSE`
#'   takes the likeliest pairs.
#' @return A `netsounder_certificate`, which prints as sentences. `format()` joins the sentences
#'   into a paragraph, and `plot()` draws the bounds. `$edges` has the predicted unobserved edges
#'   that are certified, and `$estimates` the point estimates and their intervals. `as.data.frame()`
#'   and `tidy()` give the bounds as one row, with the columns:
#'   * `observed`, the number of observed mistakes;
#'   * `bound`, the upper bound on the mistakes among the unobserved pairs;
#'   * `precision`, a lower bound, which is `NA` if no edge is predicted;
#'   * `recall`, a lower bound, which is `NA` if `no_edges_bound` is 0;
#'   * `gain`, a lower bound, which is negative if the prediction may make more mistakes than
#'     predicting no edges;
#'   * `no_edges_bound`, the upper bound on the number of unobserved edges. To compare the
#'     prediction with predicting no edges, use `gain`, not the difference from `bound`;
#'   * `predicted` and `hidden_pairs`, the numbers of predicted unobserved edges and of unobserved
#'     pairs; and `delta`.
#'
#'   `summary()` adds the sizes of the network, the survey and the holdout, and the log prior
#'   probability of the predicted graph.
#' @references Cochran, W. G. (1977). *Sampling Techniques*, 3rd edition. Wiley.
#'
#'   Hanneke, S. and Xing, E. P. (2009). Network completion and survey sampling. *Proceedings of the
#'   12th International Conference on Artificial Intelligence and Statistics*, JMLR W&CP 5.
#'
#'   Ville, J. (1939). *Étude critique de la notion de collectif*. Gauthier-Villars.
#'
#'   Voracek, V. and Orabona, F. (2025). STaR-Bets: sequential target-recalculating bets for tighter
#'   confidence intervals. arXiv:2505.22422.
#'
#'   Waudby-Smith, I. and Ramdas, A. (2024). Estimating means of bounded random variables by
#'   betting. *Journal of the Royal Statistical Society, Series B* 86, 1-27.
#' @examples
#' set.seed(1)
#' s <- draw_survey(example_graph("polblogs"), 400)
#' certify(complete_network(s, holdout = "auto"), k = "auto")
#'
#' g <- igraph::sample_grg(1000, 0.1, coords = TRUE)
#' certify(complete_network(draw_survey(g, 300), model_distance(c("x", "y"))))
#' @export
certify <- function(fit, delta = 0.05, k = NULL, threshold = 0.5, trust_resolved = FALSE,
                    spread = TRUE) {
  call <- environment()
  check_result(fit, "netsounder_completion", "complete_network")
  fit <- check_completion(fit)
  check_probability(delta)
  check_flag(trust_resolved)
  check_flag(spread)
  if (!is.null(k) && !missing(threshold)) {
    abort_netsounder("argument", "Supply {.arg k} or {.arg threshold}, not both.")
  }
  holdout <- build_holdout_test(fit, trust_resolved, call)
  log_prior <- if (length(fit$held_out) > 0) 0 else require_graph_prior(fit, k, call)
  delta_weights <- get_delta_weights(!is.null(k), holdout$nominations)
  # The test of the edges does not depend on the chosen graph, so its level omits the prior.
  log_delta <- log(delta * delta_weights) + c(log_prior, log_prior, 0)
  pairs <- if (is.null(k)) {
    check_threshold(threshold, call)
    predict_holdout_edges(fit, holdout, threshold, call)
  } else {
    select_edge_list(fit$fitted_model, holdout, k, spread, log_delta[["precision"]], call)
  }
  bounds <- compute_prediction_bounds(holdout, fit$survey, pairs, log_delta, 1 - delta)
  new_certificate(fit, holdout, bounds, delta, log_prior, listed = !is.null(k))
}

build_holdout_test <- function(fit, trust_resolved, call) {
  nominations <- is_nomination_fit(fit) && (!trust_resolved || fit$survey$ties == "directed")
  check_certifiable_design(fit$survey, nominations, trust_resolved, call)
  fitting <- if (length(fit$held_out) > 0) fit$fitting else integer()
  new_holdout_test(fit$survey, fitting, nominations, fit$seed %||% draw_seed())
}

# The proportions of `delta` that the union bound allocates to the three tests. They are tuning
# constants: any that sum to 1 are valid. The purpose of a list is its precision, so that test gets
# the largest proportion.
get_delta_weights <- function(listed, nominations = FALSE) {
  delta_weights <- if (listed) c(0.05, 0.8, 0.15) else c(0.45, 0.45, 0.1)
  # For nominations, the bound on mistakes is derived from the other two bounds.
  if (nominations) delta_weights <- c(0, 0.85, 0.15)
  rlang::set_names(delta_weights, c("mistakes", "precision", "edges"))
}

# Bounds for the unobserved pairs: a lower bound on the `real` predicted edges, and upper bounds on
# `mistakes` and `edges`. With L predicted edges, mistakes = edges + L - 2 real, so each bound may
# tighten the others. The bound on `edges` does not depend on the fit, so it uses every respondent.
compute_prediction_bounds <- function(holdout, survey, pairs, log_delta, level) {
  observed <- find_observed_mistakes(holdout, pairs)
  predicted <- sum(observed$is_unobserved)
  from_weights <- compute_from_weights(holdout, pairs)
  loads <- compute_vertex_loads(holdout, pairs, from_weights)
  real_loads <- compute_vertex_loads(
    holdout, subset_pairs(pairs, observed$is_real), from_weights[observed$is_real]
  )
  real <- bound_real_load(holdout, loads, real_loads, log_delta[["precision"]]) -
    sum(observed$is_real)
  full_sample <- new_holdout_test(survey, integer(), holdout$nominations, holdout$seed)
  if (holdout$nominations) {
    edges <- bound_unobserved_nominations(
      full_sample, get_verified_limit(survey), log_delta[["edges"]]
    )
    mistakes <- Inf
  } else {
    edges <- bound_unobserved_edges(full_sample, full_sample$ties, log_delta[["edges"]])
    mistakes <- bound_unobserved_edges(holdout, observed$mistakes, log_delta[["mistakes"]])
  }
  real <- min(max(real, predicted - mistakes, 0), predicted)
  edges <- max(min(edges, mistakes + predicted), real)
  list(
    pairs = subset_pairs(pairs, observed$is_unobserved), observed = length(observed$mistakes$from),
    real = real, edges = edges, mistakes = min(mistakes, edges + predicted - 2 * real),
    estimates = build_certificate_estimates(
      estimate_real_edges(holdout, loads, real_loads, observed),
      estimate_unobserved_edges(full_sample, full_sample$ties),
      estimate_unobserved_edges(holdout, observed$mistakes), predicted, level,
      length(holdout$test_set) - length(holdout$stratum_sizes)
    )
  )
}

# The part of each pair's unit weight that goes to `from`. A nomination is observed only in its
# nominator's row, so its `from` gets all the weight.
compute_from_weights <- function(holdout, pairs) {
  if (holdout$nominations) {
    rep(1, nrow(pairs))
  } else {
    split_edge_weights(pairs$from, pairs$to, length(holdout$in_population))
  }
}

# The survey's `limit` on nominations, or Inf if a respondent exceeded it.
get_verified_limit <- function(survey) {
  limit <- survey$limit %||% Inf
  if (max(tabulate(survey$reports$from), 0) > limit) Inf else limit
}

require_graph_prior <- function(fit, k, call) {
  remedy <- "Fit it with a holdout: {.code complete_network(survey, model, holdout = \"auto\")}."
  log_prior <- get_graph_log_prior(fit$fitted_model)
  if (is.null(log_prior)) {
    abort_uncertifiable(
      "it was fitted on all the respondents, so none is available to test it.", remedy, call
    )
  }
  if (!is.null(k)) {
    abort_uncertifiable(
      "a list of {.arg k} edges needs a holdout; the prior covers only graphs.", remedy, call
    )
  }
  log_prior
}
