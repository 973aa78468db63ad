#' Metropolis-Hastings and respondent-driven sampling
#'
#' Walk methods for [crawl()], [estimate_mean()] and [compare_estimators()]. `method = "mh"` and
#' `method = "rds"` select them with the default arguments.
#'
#' `walk_rds()` is the simple random walk: it moves to a uniformly chosen neighbour. Its estimator
#' is the mean over the visits, each weighted by the inverse of the degree (Volz and Heckathorn,
#' 2008).
#'
#' `walk_mh()` is the Metropolis-Hastings walk (Gjoka and others, 2010). From `u` it proposes a
#' uniformly chosen neighbour `v`, and accepts with probability `min(1, d(u) / d(v))`, where `d` is
#' the degree. Its estimator is the unweighted mean over the steps. A rejected proposal counts as a
#' step, and costs a query.
#'
#' Avrachenkov and others (2016) compare the two, and `vignette("comparing-walks")` repeats their
#' comparison.
#'
#' @section Standard error:
#' The mean is linearised, and its residuals are summed in up to 64 batches of consecutive steps.
#' The long-run variance of the batch sums is estimated by the equal-weighted cosine estimator
#' (Müller, 2007; Lazarus and others, 2018). The number of cosine terms, from 2 to 32, is the
#' degrees of freedom of the t interval. The rule for that number is specific to this package: it
#' uses fewer terms if the walk is short, if the batches are correlated, or if a few batches account
#' for most of the variance.
#'
#' @param jumps The weight `alpha` of uniform jumps (Avrachenkov, Ribeiro and Towsley, 2010). From a
#'   vertex of degree `d`, the walk moves (or proposes to move) to a uniformly drawn vertex with
#'   probability `alpha / (d + alpha)`, and `d + alpha` replaces the degree in the weights. The
#'   default is 0 on a connected graph. On a disconnected graph it is the mean degree, at least 1,
#'   so that the estimate applies to all components.
#' @return A `netsounder_walk`: the method's name and settings.
#' @family walk methods
#' @references
#' Avrachenkov, K., Borkar, V. S., Kadavankandy, A. and Sreedharan, J. K. (2016). Comparison of
#' random walk based techniques for estimating network averages. *Computational Social Networks*,
#' 27-38. \doi{10.1007/978-3-319-42345-6_3}
#'
#' Avrachenkov, K., Ribeiro, B. and Towsley, D. (2010). Improving random walk estimation accuracy
#' with uniform restarts. *Algorithms and Models for the Web-Graph*, 98-109.
#'
#' Gjoka, M., Kurant, M., Butts, C. T. and Markopoulou, A. (2010). Walking in Facebook: a case study
#' of unbiased sampling of OSNs. *Proceedings of IEEE INFOCOM*, 1-9.
#'
#' Lazarus, E., Lewis, D. J., Stock, J. H. and Watson, M. W. (2018). HAR inference: recommendations
#' for practice. *Journal of Business & Economic Statistics* 36, 541-559.
#'
#' Müller, U. K. (2007). A theory of robust long-run variance estimation. *Journal of Econometrics*
#' 141, 1331-1352.
#'
#' Volz, E. and Heckathorn, D. D. (2008). Probability based estimation theory for respondent driven
#' sampling. *Journal of Official Statistics* 24, 79-97.
#' @examples
#' g <- igraph::make_graph("Zachary")
#' estimate_mean(g, ~degree, budget = 2000, unit = "steps", method = walk_rds(jumps = 2))
#' @export
walk_rds <- function(jumps = NULL) new_walk("rds", "respondent-driven sampling", jumps)

#' @rdname walk_rds
#' @export
walk_mh <- function(jumps = NULL) new_walk("mh", "Metropolis-Hastings", jumps)

new_walk <- function(name, title, jumps, ..., call = caller_env()) {
  if (!is.null(jumps)) check_number(jumps, call = call)
  walk <- list(name = name, title = title, jumps = jumps, ...)
  class(walk) <- "netsounder_walk"
  walk
}

# The registry of walk methods. Each entry has the constructor `new` and, optionally:
# - `settings`: a function that adjusts the result of `build_walk_settings()`;
# - `burn_in`: a function that gives the default burn-in;
# - `ties`, `parts`: the functions behind `build_tie_design()` and `build_replicate_shifts()`;
# - `means_only`: as for a design;
# - `rounds`: the method works in rounds, which sample without replacement and estimate the size;
# - `needs_draws`: the method requires uniform draws;
# - `super_node`: its tours start from a super-node;
# - `value_iteration`: its estimate starts at the super-node's mean, and changes when a tour ends;
# - `has_asymptotic_variance`: `asymptotic_variance()` has a formula for it.
get_walk_registry <- function() {
  sample_step_ties <- function(crawl, lists) build_step_units(crawl, sample_walk_ties(crawl))
  list(
    stratified = list(
      new = walk_stratified, settings = adjust_stratified_settings,
      burn_in = choose_stratified_burn_in, ties = sample_stratified_ties,
      parts = compute_round_group_weights, rounds = TRUE
    ),
    draws = list(
      new = new_draws_walk, settings = adjust_draws_settings, ties = sample_draw_ties,
      parts = compute_round_group_weights, rounds = TRUE, needs_draws = TRUE
    ),
    rds = list(new = walk_rds, ties = sample_step_ties, has_asymptotic_variance = TRUE),
    mh = list(
      new = walk_mh, ties = function(crawl, lists) build_step_units(crawl, sample_mh_ties(crawl)),
      has_asymptotic_variance = TRUE
    ),
    nonbacktracking = list(
      new = walk_nonbacktracking, ties = sample_step_ties, has_asymptotic_variance = TRUE
    ),
    tours = list(new = walk_tours, settings = adjust_tours_settings, super_node = TRUE),
    frontier = list(
      new = walk_frontier, settings = adjust_frontier_settings,
      parts = compute_frontier_group_weights, ties = sample_frontier_ties,
      burn_in = function(walkers, budget) 0
    ),
    rl = list(
      new = walk_rl, settings = adjust_rl_settings,
      means_only = c("Reinforcement learning", "tours"), super_node = TRUE, value_iteration = TRUE
    )
  )
}

# Here "auto" is the default method for links only. `resolve_walk()` handles other access.
as_walk <- function(method, call = caller_env(), arg = "method") {
  if (inherits(method, "netsounder_walk")) {
    check_walk(method, arg, call)
    return(method)
  }
  constructors <- c(auto = walk_stratified, lapply(get_walk_registry(), `[[`, "new"))
  if (!rlang::is_string(method) || !tolower(method) %in% names(constructors)) {
    abort_netsounder("argument", c(
      "{.arg {arg}} must be a walk method, not {describe_value(method)}.",
      i = "Use one of {format_values(names(constructors), Inf)}, or a call such as
           {.code walk_rds()}."
    ), call)
  }
  constructors[[tolower(method)]]()
}

resolve_jumps <- function(walk, graph, call = caller_env()) {
  jumps <- walk$jumps %||% if (graph$components == 1) 0 else max(1, compute_mean_degree(graph))
  if (jumps > 0 && isFALSE(walk$access$allows_jumps)) {
    abort_netsounder("access", c(
      "Method {.val {walk$name}} would use {.code jumps = {signif(jumps, 3)}}. Jumps require
       {.arg access} to include {.val draws}, and {.code draw_cost = 1}.",
      i = "Use {.code method = \"auto\"}, or a connected graph and no jumps."
    ), call)
  }
  if (jumps == 0 && graph$components > 1) {
    abort_netsounder("disconnected", c(
      "The graph has {format_count(graph$components)} components, but a walk with {.code jumps = 0}
       cannot leave the component of its start.",
      i = "Leave {.arg jumps} at its default, or pass only the component of interest."
    ), call)
  }
  jumps
}

#' @export
print.netsounder_walk <- function(x, ...) {
  check_walk(x)
  settings <- Filter(Negate(is.null), x[setdiff(names(x), c("name", "title"))])
  formatted <- vapply(
    settings, function(value) if (is.function(value)) "custom" else format_values(value), ""
  )
  write_text(
    paste("Walk method:", x$title), paste0(names(formatted), ": ", formatted, recycle0 = TRUE)
  )
  invisible(x)
}
