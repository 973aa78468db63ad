#' Ratio with tours
#'
#' The method of Avrachenkov and others (2018). It contracts a set of vertices, the super-node, to a
#' single vertex. A tour leaves the super-node by a uniformly chosen edge, and follows the simple
#' random walk until it returns. The estimator is the mean over the visits of the tours, each
#' weighted by the inverse of the degree. A super-node with members in several communities lets the
#' walk move between those communities. `method = "tours"` selects it with the default arguments.
#'
#' Three details are specific to this package. A return to the super-node counts as one step, and
#' the estimator records it as a visit to one member, selected in round-robin order regardless of
#' which member the tour reached. The last, unfinished tour is included, since omitting it would
#' bias the estimate towards short tours. The standard error is computed from batches of steps, so
#' it does not require many tours.
#'
#' @inheritSection walk_rds Standard error
#' @inheritParams walk_rl
#' @inherit walk_rds return
#' @family walk methods
#' @references
#' Avrachenkov, K., Borkar, V. S., Kadavankandy, A. and Sreedharan, J. K. (2018). Revisiting random
#' walk based sampling in networks: evasion of burn-in period and frequent regenerations.
#' *Computational Social Networks*. \doi{10.1186/s40649-018-0051-0}
#'
#' Avrachenkov, K., Ribeiro, B. and Towsley, D. (2010). Improving random walk estimation accuracy
#' with uniform restarts. *Algorithms and Models for the Web-Graph*, 98-109.
#'
#' Lazarus, E., Lewis, D. J., Stock, J. H. and Watson, M. W. (2018). HAR inference: recommendations
#' for practice. *Journal of Business & Economic Statistics* 36, 541-559.
#'
#' Müller, U. K. (2007). A theory of robust long-run variance estimation. *Journal of Econometrics*
#' 141, 1331-1352.
#' @examples
#' g <- example_graph("lesmis")
#' estimate_mean(g, ~degree, budget = 2000, unit = "steps", method = walk_tours(super_node = 10))
#' @export
walk_tours <- function(super_node = NULL, jumps = NULL) {
  check_super_node(super_node)
  new_walk("tours", "ratio with tours", jumps, super_node = super_node)
}

adjust_tours_settings <- function(walk, settings, graph, budget, unit, call) {
  with_super_node(settings, walk$super_node, graph, budget, unit, call)
}
