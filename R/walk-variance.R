#' Exact asymptotic variance of a walk's estimate
#'
#' Computes the limit of the number of steps times the variance of the estimated mean. After `t`
#' steps of a long walk, the standard error is about `sqrt(asymptotic_variance(...) / t)`. The
#' computation uses the entire graph, and no simulation.
#'
#' For respondent-driven sampling (RDS) and Metropolis-Hastings (MH), these are the variances in
#' Propositions 1 and 2 of Avrachenkov and others (2016). This package rewrites them in terms of a
#' Laplacian, which avoids the chain's dense fundamental matrix. With `n` vertices, degrees `d`, the
#' centred variable `c`, and `L+` the pseudo-inverse of the graph's Laplacian, the variance of RDS
#' is
#'
#' ```
#' mean(d) / n * (2 c' L+ c - sum(c^2 / d))
#' ```
#'
#' The variance of MH is `(2 c' L+ c - c'c) / n`, where `L` is the identity matrix minus the MH
#' transition matrix. The formulas for jumps, and for the non-backtracking walk of Lee, Xu and Eun
#' (2012), were derived for this package.
#'
#' Each variance requires one sparse linear solve, by conjugate gradients, in memory linear in the
#' size of the graph. The solver stops when an error bound guarantees ten significant digits,
#' however slowly the walk mixes. If it cannot reach that accuracy, it raises an error. This happens
#' only on a very long, thin lattice, or on a disconnected graph with `jumps` close to 0.
#'
#' A periodic walk can have variance 0, as RDS does for the degree of a star. Let `s` be the
#' variance under independent draws from the walk's stationary distribution. A variance below
#' `1e-12 * s` is returned as 0, and one below `1e-3 * s` can have fewer than ten correct digits.
#'
#' @inheritParams index_graph
#' @param formula A one-sided formula of vertex attributes, `degree` and `clustering`, such as
#'   `~ degree + I(degree > 10)`. Each mean is over the vertices with a non-missing value.
#' @param method `"rds"`, `"mh"` or `"nonbacktracking"`, or a call such as [walk_rds()] to set the
#'   weight of uniform jumps. On a disconnected graph all three use jumps by default. The other
#'   methods have no asymptotic variance formula.
#' @return A numeric vector of variances per step, named by term, with one for each level of a
#'   factor.
#' @references
#' Avrachenkov, K., Borkar, V. S., Kadavankandy, A. and Sreedharan, J. K. (2016). Comparison of
#' random walk based techniques for estimating network averages. *Computational Social Networks*,
#' 27-38. \doi{10.1007/978-3-319-42345-6_3}
#'
#' Lee, Xu and Eun (2012). Beyond random walk and Metropolis-Hastings samplers: why you should not
#' backtrack for unbiased graph sampling. *SIGMETRICS*. \doi{10.1145/2318857.2254795}
#' @examples
#' g <- example_graph("lesmis")
#' rds <- asymptotic_variance(g, ~ degree + I(degree > 10))
#' rds
#'
#' # How many times as many steps Metropolis-Hastings needs for the same precision
#' asymptotic_variance(g, ~ degree + I(degree > 10), "mh") / rds
#' @export
asymptotic_variance <- function(g, formula, method = "rds") {
  call <- environment()
  graph <- as_index(g)
  check_index_fully(graph, "g")
  walk <- as_walk(method, call)
  if (!has_asymptotic_variance(walk$name)) {
    abort_netsounder("method", c(
      "{.arg method} {.val {walk$name}} has no formula for its asymptotic variance.",
      i = "Use {.val rds}, {.val mh} or {.val nonbacktracking}, or simulate its error with
           {.fn compare_estimators}."
    ))
  }
  jumps <- resolve_jumps(walk, graph, call)
  means <- build_formula_means(formula, build_vertex_table(graph))
  stats::setNames(compute_asymptotic_variances(graph, means, walk$name, jumps, call), means$term)
}

has_asymptotic_variance <- function(name) {
  isTRUE(get_walk_registry()[[name]]$has_asymptotic_variance)
}

# One variance for each mean of `build_formula_means()`, or NA for a mean over no vertices. Returns
# NULL if the method has no formula.
compute_asymptotic_variances <- function(graph, means, name, jumps, call = caller_env(),
                                         max_iterations = compute_iteration_limit(graph)) {
  if (!has_asymptotic_variance(name)) {
    return(NULL)
  }
  # On a disconnected graph, `jumps` below 1e-12 would amplify the rounding error of the values.
  # `jumps` above 1e100 changes no digit of the result.
  variances <- if (graph$components == 1 || jumps >= 1e-12) {
    cpp_compute_asymptotic_variances(graph, means, name, min(jumps, 1e100), max_iterations)
  }
  if (is.null(variances)) {
    abort_netsounder("convergence", c(
      "The linear solver for the asymptotic variance did not converge.",
      i = "With {.code jumps = {signif(jumps, 3)}}, the walk mixes too slowly on this graph.
           Increase {.arg jumps} in {.arg method}, or simulate the error with
           {.fn compare_estimators}."
    ), call)
  }
  if (any(is.infinite(variances))) {
    abort_netsounder("limit", c(
      "The variance of {format_values(means$term[is.infinite(variances)])} overflows double
       precision.",
      i = "Rescale the variable to larger units."
    ), call)
  }
  replace(variances, is.nan(variances), NA)
}

# The limit allows a few minutes on a large graph. Social networks need at most a few hundred
# iterations.
compute_iteration_limit <- function(graph) {
  min(20 * graph$n + 100, max(2000, floor(5e10 / (graph$n + 2 * count_edges(graph)))))
}
