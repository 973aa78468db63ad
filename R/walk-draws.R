# The default method if `draw_cost <= draw_cost_threshold` and there are no profiles.
# See src/core/walk/methods/draws.cpp.
new_draws_walk <- function() new_walk("draws", "adaptive draws", NULL)

# Every round starts with a new draw, so neither a burn-in nor several walkers are needed.
adjust_draws_settings <- function(walk, settings, graph, budget, unit, call) {
  settings$starts <- unique(settings$starts)
  settings[c("walkers", "burn_in")] <- list(1, 0)
  settings
}

# Runs the C++ crawler on a graph in memory. Uniform draws are taken in sequence from R's random
# number generator, as by the `draw` callback of a remote graph, so that both give the same crawl.
# `draws` holds the draws made so far.
crawl_with_draws <- function(graph, settings, unit, budget, seed, draws = integer()) {
  cost <- if (unit == "steps") 1 else settings$draw_cost
  # Sampling a fraction s of n vertices takes about -n log(1 - s) draws with replacement.
  fraction <- min(budget / cost / graph$n, 1 - 1 / graph$n)
  n_draws <- if (settings$draw_cost > 0) ceiling(10 - 1.1 * graph$n * log1p(-fraction)) else 0
  repeat {
    draws <- c(draws, sample.int(graph$n, max(0, n_draws - length(draws)), replace = TRUE))
    trace <- cpp_run_crawl(graph, settings, unit, budget, seed, draws)
    if (!is.null(trace)) {
      return(list(trace = trace, draws = draws))
    }
    n_draws <- 2 * length(draws)
  }
}
