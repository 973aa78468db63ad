max_steps <- 2e8
max_walkers <- 1e6

budget_units <- c("queries", "steps", "requests")

check_budget <- function(budget, unit, arg = caller_arg(budget), call = caller_env()) {
  check_count(budget, max = if (unit == "steps") max_steps else 2^53, arg = arg, call = call)
}

# The settings with which the C++ core runs `walk` on `graph`, as plain data.
build_walk_settings <- function(walk, graph, budget, unit, start = NULL, walkers = NULL,
                                burn_in = NULL, call = caller_env()) {
  if (!is.null(start) && length(start) == 0) {
    abort_netsounder(
      "argument", "{.arg start} must be NULL or at least one id, not {describe_value(start)}.", call
    )
  }
  check_length(start, max_walkers, call = call)
  starts <- if (is.null(start)) integer() else find_vertex_positions(graph, start, call = call)
  walkers <- walkers %||% max(1, length(starts))
  check_count(walkers, min = max(1, length(starts)), max = max_walkers, call = call)
  kind <- get_walk_registry()[[walk$name]]
  burn_in <- burn_in %||% (kind$burn_in %||% choose_burn_in)(walkers, budget)
  check_count(burn_in, min = 0, max = max_steps, call = call)
  settings <- list(
    method = walk$name, id_bound = graph$n, population = walk$access$population %||% graph$n,
    jumps = if (isTRUE(kind$rounds)) 0 else resolve_jumps(walk, graph, call),
    starts = starts, walkers = walkers, burn_in = burn_in, inner_walkers = 0, seeds = 0,
    super_size = 0, degree_target = FALSE, normaliser = "mean", schedule = numeric(),
    draw_cost = walk$access$draw_cost %||% 0, uses_profiles = isTRUE(walk$access$uses_profiles)
  )
  if (!is.null(kind$settings)) settings <- kind$settings(walk, settings, graph, budget, unit, call)
  check_budget_sufficient(settings, graph, budget, unit, call)
  settings
}

check_budget_sufficient <- function(settings, graph, budget, unit, call) {
  if (is_census(graph, budget, unit)) {
    return()
  }
  min_budget <- settings$walkers * (settings$burn_in + 1) + max(settings$seeds - 1, 0)
  if (budget < min_budget) {
    abort_netsounder("budget", c(
      "A {.arg budget} of {format_count(budget)} does not cover
       {format_count_noun(max(settings$walkers, settings$seeds), 'walker')} and
       {format_count_noun(settings$walkers * settings$burn_in, 'step')} of burn-in.",
      i = "Increase {.arg budget} to at least {format_count(min_budget)}, or use fewer walkers."
    ), call)
  }
  if (unit == "queries" && budget < settings$draw_cost && length(settings$starts) == 0) {
    abort_netsounder("budget", c(
      "A {.arg budget} of {format_count(budget)} does not cover one draw, since {.arg draw_cost} is
       {format_number(settings$draw_cost)}.",
      i = "Increase {.arg budget} to at least {.arg draw_cost}, or supply {.arg start}."
    ), call)
  }
}

# A start is not drawn from the stationary distribution of the walk. The resulting bias vanishes in
# one long walk, but not in the average of many short walks.
choose_burn_in <- function(walkers, budget) {
  if (walkers == 1) 0 else if (walkers > 4) 10 else min(10, budget %/% (3 * walkers))
}

# Whether `budget` covers every vertex, in which case no walk is needed.
is_census <- function(graph, budget, unit) {
  budget >= switch(unit,
    queries = graph$n,
    requests = graph$service_limits$census,
    steps = Inf
  ) | graph$n == 1
}
