#' The reinforcement-learning estimator
#'
#' The estimator of Avrachenkov and others (2016, equation 5). A tour is a walk that starts from a
#' set of vertices, the super-node, and ends on returning to it. Each vertex of the super-node has a
#' value, which is updated by relative value iteration after each tour from that vertex. A summary
#' of the values, the normaliser, converges to the mean. `method = "rl"` selects this estimator with
#' the default arguments.
#'
#' This package departs from the paper in three ways. First, the published tours follow the simple
#' random walk, and therefore estimate the degree-weighted mean; here they follow the
#' Metropolis-Hastings chain, unless `target = "degree"`. Second, the values are initialised to the
#' mean over the super-node. Third, the default step sizes adapt to the lengths of the tours. A run
#' that diverges raises an error. See `vignette("comparing-walks")`.
#'
#' @section Standard error:
#' The paper gives no standard error, so this one is specific to this package. Its square is the
#' variance of the ordinary average over the same tours, computed as for [walk_rds()], plus the
#' squared difference between the normaliser and that average. Poorly chosen step sizes therefore
#' give a wide interval.
#'
#' @param super_node Either a single number, the size of the super-node, or the ids of its vertices
#'   (a character vector, or several numbers). Given a size, the vertices are drawn uniformly or, if
#'   [crawl()] is given `start`, collected by walking from `start`. Each vertex costs a query, but
#'   no step. The default size is `budget / 5`, and at most a third of the vertices.
#' @param step The step size for tour `n`, as a function of `n`, such as
#'   `function(n) 1 / ceiling(n / 10)`. The default decreases with the number of steps walked so
#'   far, and is stable for any super-node. Unless `normaliser = "mean"` and `target = "uniform"`,
#'   the default decreases slowly, and the normaliser is averaged over the later tours.
#' @param normaliser The summary of the values that estimates the mean: their `"mean"`, the value of
#'   the super-node's `"first"` vertex, or their `"min"`. `"first"` and `"min"` need walks that are
#'   hundreds of times longer.
#' @param target `"uniform"` for the mean over vertices, or `"degree"` for the mean weighted by
#'   degree.
#' @inheritParams walk_rds
#' @inherit walk_rds return
#' @family walk methods
#' @references
#' Avrachenkov, K., Borkar, V. S., Kadavankandy, A. and Sreedharan, J. K. (2016). Comparison of
#' random walk based techniques for estimating network averages. *Computational Social Networks*,
#' 27-38. \doi{10.1007/978-3-319-42345-6_3}
#'
#' Avrachenkov, K., Ribeiro, B. and Towsley, D. (2010). Improving random walk estimation accuracy
#' with uniform restarts. *Algorithms and Models for the Web-Graph*, 98-109.
#' @examples
#' g <- igraph::make_graph("Zachary")
#' method <- walk_rl(super_node = 10, step = function(n) 1 / ceiling(n / 10))
#' estimate_mean(g, ~degree, budget = 5000, unit = "steps", method = method)
#' @export
walk_rl <- function(super_node = NULL, step = NULL, normaliser = c("mean", "first", "min"),
                    target = c("uniform", "degree"), jumps = NULL) {
  check_super_node(super_node)
  if (!is.null(step) && !is.function(step)) {
    abort_netsounder(
      "argument", "{.arg step} must be a function of the tour number, not {describe_value(step)}."
    )
  }
  new_walk("rl", "reinforcement learning", jumps,
    super_node = super_node, step = step,
    normaliser = match_choice(normaliser, c("mean", "first", "min")),
    target = match_choice(target, c("uniform", "degree"))
  )
}

adjust_rl_settings <- function(walk, settings, graph, budget, unit, call) {
  settings$degree_target <- walk$target == "degree"
  if (settings$degree_target && settings$jumps > 0) {
    abort_netsounder("disconnected", c(
      "{.code target = \"degree\"} requires {.code jumps = 0}, not {signif(settings$jumps, 3)}: a
       walk with jumps does not converge to the degree-weighted mean.",
      i = "Use {.code target = \"uniform\"}, or a connected graph and no jumps."
    ), call)
  }
  settings$normaliser <- walk$normaliser
  with_super_node(settings, walk$super_node, graph, budget, unit, call)
}

# The user's step sizes as a numeric vector, since the C++ code never calls R. An empty vector
# selects the default schedule.
compute_step_sizes <- function(walk, n_tours, call) {
  if (is.null(walk$step)) {
    return(numeric())
  }
  n <- as.numeric(seq_len(max(n_tours, 2)))
  sizes <- tryCatch(walk$step(n), error = function(not_vectorised) NULL)
  if (length(sizes) != length(n)) sizes <- unlist(lapply(n, walk$step))
  if (!is.numeric(sizes) || length(sizes) != length(n) || !all(is.finite(sizes) & sizes > 0)) {
    abort_netsounder(
      "argument", "{.arg step} must return one finite positive number for each tour.", call
    )
  }
  as.double(sizes)
}
