#' Bound the mistakes of a predicted network from a vertex survey
#'
#' A mistake is a pair of vertices on which a predicted graph and the true graph differ. A uniform
#' survey of `m` of the `n` vertices observes every mistake with a surveyed endpoint.
#' `mistake_bound()` gives an upper confidence bound on the total number of mistakes, observed and
#' unobserved. `tail_bound()` gives the tail bound that `mistake_bound()` inverts: an upper bound on
#' \eqn{F(T, n, m, t)}, the maximum probability, over all arrangements of \eqn{T} mistakes, that the
#' survey observes at most \eqn{t}.
#'
#' The predicted graph must be fixed before the survey is drawn, or be chosen from a family whose
#' prior is fixed before then. For a fitted model, use [certify()], which ensures this condition.
#'
#' Each numeric argument has length 1 or a common length of at most 100 million. Bounds above
#' \eqn{2^{53}} are rounded up.
#'
#' @section Method:
#' The bound inverts a test: it is the largest \eqn{T} whose bound on \eqn{F} is at least `delta`
#' times the prior (Hanneke and Xing 2009, Theorem 1). It is valid at any sample size, and assumes
#' nothing about the graph.
#'
#' The method `"split"` and the use of `degrees` are original to this package. The unit weight of
#' each mistake can be divided between its two endpoints so that every vertex's total weight is
#' small (Hakimi 1965). Markov's inequality for a convex function then bounds \eqn{F} by a
#' hypergeometric sum. `vignette("survey-proofs")` has the proofs, and the correction to Theorem 3
#' of Hanneke and Xing (2009).
#'
#' @param total The total number of mistakes, \eqn{T}.
#' @param n,m The numbers of vertices, and of surveyed vertices.
#' @param mistakes The number of observed mistakes, \eqn{t}. A mistake between two surveyed vertices
#'   counts once.
#' @param method One of:
#'   * `"best"`, the minimum of the bounds below, which holds at the same `delta`;
#'   * `"split"`, which divides each mistake between its two endpoints, and remains informative when
#'     `mistakes > 0`;
#'   * `"theorem2"` and `"theorem3"` of Hanneke and Xing (2009), the latter corrected;
#'   * `"exact"`, \eqn{F} itself, where `mistakes` is 0 or `m` is 1;
#'   * `"corollary1"`, the paper's closed form where `mistakes` is 0 (not for `tail_bound()`).
#' @param log Whether to return the logarithm, which does not underflow.
#' @param delta The maximum probability, over repeated surveys, that the bound is violated.
#' @param log_prior The log of the predicted graph's prior probability: 0 for a graph fixed in
#'   advance, `-log(k)` for a graph chosen from `k` fixed graphs.
#' @param degrees Optionally, the number of mistakes at each of the `m` surveyed vertices, including
#'   zeros. The other arguments must then be single values. `degrees` usually tightens the bound,
#'   especially when `m / n` is small. Decide before seeing the data whether to supply it: the
#'   minimum of the bounds with and without `degrees` holds only at level `2 * delta`.
#' @return A numeric vector. The result of `mistake_bound()` includes the observed mistakes:
#'   subtract `mistakes` for a bound on the mistakes among the unobserved pairs.
#' @references Hakimi, S. L. (1965). On the degrees of the vertices of a directed graph. *Journal of
#'   the Franklin Institute* 279, 290-308.
#'
#'   Hanneke, S. and Xing, E. P. (2009). Network completion and survey sampling. *Proceedings of the
#'   12th International Conference on Artificial Intelligence and Statistics*, JMLR W&CP 5.
#' @seealso [plan_survey()] for the number of respondents that a bound needs.
#' @examples
#' mistake_bound(n = 1000, m = 100, mistakes = c(0, 10, 100))
#' mistake_bound(n = 1000, m = 100, mistakes = c(0, 10, 100), method = "theorem2")
#' mistake_bound(n = 1000, m = 100, mistakes = 100, degrees = rep(1, 100))
#' tail_bound(total = c(619, 620), n = 1000, m = 100, mistakes = 10)
#' @export
mistake_bound <- function(n, m, mistakes, delta = 0.05, log_prior = 0, method = "best",
                          degrees = NULL) {
  rlang::check_required(mistakes)
  method <- match_choice(method, bound_methods)
  x <- parse_bound_arguments(
    n = n, m = m, mistakes = mistakes, delta = delta, log_prior = log_prior
  )
  check_upper_limit(x$m, x$n, "m", "the number of vertices, `n`")
  observed_pairs <- x$m * (2 * x$n - x$m - 1) / 2
  check_upper_limit(
    x$mistakes, observed_pairs, "mistakes", "the number of pairs with a surveyed endpoint"
  )
  check_method_preconditions(method, x$m, x$mistakes)
  log_eta <- log(x$delta) + x$log_prior
  if (is.null(degrees)) {
    return(cpp_compute_mistake_bound(x$n, x$m, x$mistakes, log_eta, get_bound_method_code(method)))
  }
  check_method_applies(method, method == "best", "`degrees` is not supplied")
  check_mistake_degrees(degrees, x$n, x$m, x$mistakes)
  cpp_compute_degree_bound(x$n, degrees, x$mistakes, log_eta)
}

#' @rdname mistake_bound
#' @export
tail_bound <- function(total, n, m, mistakes, method = "best", log = FALSE) {
  rlang::check_required(mistakes)
  method <- match_choice(method, setdiff(bound_methods, "corollary1"))
  check_flag(log)
  x <- parse_bound_arguments(total = total, n = n, m = m, mistakes = mistakes)
  check_upper_limit(x$m, x$n, "m", "the number of vertices, `n`")
  for (arg in c("total", "mistakes")) {
    check_upper_limit(x[[arg]], count_all_pairs(x$n), arg, "the number of pairs, `choose(n, 2)`")
  }
  check_method_preconditions(method, x$m, x$mistakes)
  result <- cpp_compute_log_tail(x$total, x$n, x$m, x$mistakes, get_bound_method_code(method))
  if (log) result else exp(result)
}
