#' Predictions of a completed network
#'
#' `top_edges()` lists the unobserved pairs with the highest tie probabilities. `predict()` scores
#' the specified `pairs`. `as.igraph()`, `as.data.frame()` and `tidy()` return the observed edges
#' together with the predicted edges. At most 20 million predicted pairs are returned.
#'
#' For nominations, all results refer to the network defined by the survey's `ties` argument. With
#' `ties = "directed"`, a pair means that `from` nominates `to`.
#'
#' With a `holdout`, the probabilities are estimated only from the respondents used for fitting. The
#' held-out respondents' ties count as observed, but do not affect the probability of any other
#' pair, including the probability that one of their nominations is reciprocated. For the most
#' accurate predictions, use `$everyone` or a fit without a holdout.
#'
#' @section Intervals for degrees:
#' With `what = "vertices"`, a vertex's expected degree is its number of observed ties plus the sum
#' of the probabilities of its unobserved pairs. That sum is estimated from a large random sample of
#' the pairs, so use [set.seed()]. Unlike [predict()], it conditions on the nominations of any
#' held-out respondents.
#'
#' The limits are quantiles of a negative binomial distribution for the number of unobserved ties.
#' Its variance includes Poisson variation and the estimation errors in: the overall level of the
#' probabilities, the vertex's popularity, the number of nominations that it would make, and the tie
#' rate in any single missing cells. This approximation is original to this package, and was checked
#' by simulation. If most of the respondents' cells are missing, the interval can be too low for the
#' vertices of highest degree. It is an error if the unsurveyed vertices have more than about 100
#' million ties.
#'
#' @param fit,object,x A result of [complete_network()].
#' @param k The number of pairs to list, up to 20 million. If fewer are unobserved, all are listed.
#' @param pairs A data frame or matrix with two columns of ids, or with columns `from` and `to`.
#'   The limit is 200 million rows.
#' @param threshold The minimum probability of a predicted edge: above 0, and at most 1. See
#'   [model_ensemble()] for the limits on large networks.
#' @param fdr In place of `threshold`, a false discovery rate: the maximum expected proportion of
#'   predicted edges that are false. It needs `model_block(assign = "minimax")`, and is guaranteed
#'   only if that model is true. If no threshold guarantees it, a message says so and no edge is
#'   predicted.
#' @param delta The failure probability of the error bound used for `fdr`.
#' @param what `"vertices"` returns each vertex's degree instead of the edges.
#' @param level The confidence level of the intervals for `what = "vertices"`.
#' @param ... Not used.
#' @return `top_edges()`: a data frame of `from`, `to`, `probability` and any columns that the model
#'   adds, most probable first. Pairs that the model ranks equally are listed in a fixed order.
#'
#'   `predict()`: a probability for each pair. It is 0 or 1 for an observed pair, and 0 for a vertex
#'   with itself.
#'
#'   `as.igraph()`: a graph with the vertices' attributes, and the edge attributes `probability` and
#'   `observed`. `as.data.frame()` and `tidy()`: its edges.
#'
#'   With `what = "vertices"`: each vertex's `id`, whether it was `surveyed`, its number of
#'   `observed` ties, and its expected `degree` with the limits `conf.low` and `conf.high`. In a
#'   directed network these count nominations sent plus received, and there are also `indegree` and
#'   `outdegree`.
#' @examples
#' set.seed(1)
#' g <- igraph::sample_grg(500, 0.1, coords = TRUE)
#' fit <- complete_network(draw_survey(g, 100), model_distance(c("x", "y")))
#' top_edges(fit, 3)
#' predict(fit, cbind(1, 2:10))
#' igraph::ecount(as.igraph(fit))
#' @order 1
#' @export
top_edges <- function(fit, k) {
  check_result(fit, "netsounder_completion", "complete_network")
  fit <- check_completion(fit)
  rlang::check_required(k)
  check_count(k, min = 0, max = max_pairs)
  with_ids(find_top_ties(fit, k, 0, environment()), fit$survey)
}

#' @rdname top_edges
#' @order 2
#' @importFrom stats predict
#' @export
predict.netsounder_completion <- function(object, pairs, ...) {
  check_no_dots(...)
  object <- check_completion(object)
  rlang::check_required(pairs)
  ends <- match_pair_positions(pairs, object$survey)
  predict_ties(object, ends$from, ends$to)$probability
}

max_supplied_pairs <- 2e8

match_pair_positions <- function(pairs, roster, call = caller_env(), arg = "pairs") {
  check_length(pairs, max_supplied_pairs, arg, call)
  if (is.matrix(pairs)) pairs <- as.data.frame(pairs)
  has_end_columns <- all(c("from", "to") %in% names(pairs))
  if (!is.data.frame(pairs) || !(has_end_columns || ncol(pairs) == 2)) {
    abort_netsounder("argument", paste(
      "{.arg {arg}} must be a data frame or matrix with two columns of ids,",
      "or with columns {.field from} and {.field to}."
    ), call)
  }
  columns <- if (has_end_columns) c(from = "from", to = "to") else c(from = 1, to = 2)
  lapply(columns, function(column) find_vertex_positions(roster, pairs[[column]], arg, call))
}
