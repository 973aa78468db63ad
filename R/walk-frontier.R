#' Frontier sampling
#'
#' The method of Ribeiro and Towsley (2010). It maintains several walkers, and at each step moves
#' one of them, selected with probability proportional to the degree of its current vertex. The
#' estimator is the mean over the visits, each weighted by the inverse of the degree. With uniform
#' starts it needs no burn-in, and it cannot be confined to a single community.
#' `method = "frontier"` selects it with the default arguments.
#'
#' @section Standard error:
#' The standard error is specific to this package: a jackknife that deletes one walker at a time or,
#' with more than 64 walkers, one of 64 groups of walkers. Walkers with the same start vertex have a
#' common bias, which the jackknife cannot detect. Therefore, if `start` is supplied, the standard
#' error of [walk_rds()] is used when it is larger. With `start`, use few walkers, so that each
#' takes many steps.
#'
#' @param size The number of walkers, at least 2. The start of each walker costs a query, but no
#'   step. The default is the `walkers` argument of [crawl()] if `walkers > 1`, and otherwise
#'   `sqrt(budget)`, up to 64. If `start` is supplied, the default is `max(4, walkers)` for any
#'   budget.
#' @inheritParams walk_rds
#' @inherit walk_rds return
#' @family walk methods
#' @references
#' Avrachenkov, K., Ribeiro, B. and Towsley, D. (2010). Improving random walk estimation accuracy
#' with uniform restarts. *Algorithms and Models for the Web-Graph*, 98-109.
#'
#' Ribeiro, B. and Towsley, D. (2010). Estimating and sampling graphs with multidimensional random
#' walks. *Proceedings of the 10th ACM SIGCOMM Conference on Internet Measurement*, 390-403.
#' @examples
#' g <- example_graph("polblogs")
#' estimate_mean(g, ~ degree + leaning, budget = 400, method = walk_frontier(size = 20))
#' @export
walk_frontier <- function(size = NULL, jumps = NULL) {
  if (!is.null(size)) check_count(size, min = 2, max = max_walkers)
  new_walk("frontier", "frontier sampling", jumps, size = size)
}

# The frontier is a single state machine, so the C++ drivers treat it as one walker.
adjust_frontier_settings <- function(walk, settings, graph, budget, unit, call) {
  size <- walk$size %||% choose_frontier_size(settings, budget)
  size <- max(size, length(settings$starts))
  is_explicit <- !is.null(walk$size) || settings$walkers > 1
  if (is_explicit && unit == "queries" && size > budget && !is_census(graph, budget, unit)) {
    abort_netsounder("budget", c(
      "The starts of {format_count_noun(size, 'walker')} cost one query each, which exceeds the
       {.arg budget} of {format_count(budget)} queries.",
      i = "Increase {.arg budget}, or use fewer walkers."
    ), call)
  }
  settings[c("inner_walkers", "walkers")] <- list(size, 1)
  settings
}

choose_frontier_size <- function(settings, budget) {
  if (length(settings$starts) > 0) {
    max(4, settings$walkers)
  } else if (settings$walkers > 1) {
    settings$walkers
  } else {
    min(max(2, round(sqrt(budget))), 64)
  }
}

compute_frontier_group_weights <- function(crawl) {
  steps <- which(seq_len(crawl$steps) > crawl$settings$burn_in)
  centre_groups(sum_step_weights(crawl, steps, crawl$trace$events$from[steps] %% 64 + 1))
}

sample_frontier_ties <- function(crawl, lists) {
  build_step_units(
    crawl, sample_walk_ties(crawl, find_step_partners(crawl, crawl$trace$events$from))
  )
}
