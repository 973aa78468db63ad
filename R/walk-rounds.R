# Readers of the trace of a crawl in rounds: the stratified crawl or the crawl by draws.

# The codes of `TraceEvent::Kind` in the C++ core.
event_kinds <- c(
  queried = 3L, draw = 4L, initial_phase = 6L, exact = 7L, expected_visit = 8L, uniform_draw = 9L,
  tour_start = 11L
)

has_rounds <- function(crawl) isTRUE(get_walk_registry()[[crawl$settings$method]]$rounds)

get_events <- function(crawl, kind) {
  events <- crawl$trace$events
  subset_pairs(events, events$kind == event_kinds[[kind]])
}

# The weighted steps of the initial phase, with its number of `walkers` and their total `burn_in`.
# Steps to seeds and to uniform draws have weight 0.
find_initial_steps <- function(crawl) {
  restarts <- get_events(crawl, "initial_phase")
  last <- length(restarts$step)
  initial_phase <- if (last > 0) {
    list(
      start_step = restarts$step[last], walkers = restarts$from[last], burn_in = restarts$to[last]
    )
  } else {
    settings <- crawl$settings
    list(start_step = 0, walkers = max(settings$inner_walkers, 1), burn_in = settings$burn_in)
  }
  steps <- seq_len(min(crawl$steps, get_events(crawl, "draw")$step))
  c(
    initial_phase,
    list(steps = steps[steps > initial_phase$start_step & crawl$trace$weight[steps] > 0])
  )
}

# The initial phase, as a non-backtracking crawl by its walkers.
extract_initial_phase <- function(crawl) {
  initial_phase <- find_initial_steps(crawl)
  crawl$steps <- length(initial_phase$steps)
  crawl$trace[c("vertex", "weight")] <- subset_pairs(
    crawl$trace[c("vertex", "weight")], initial_phase$steps
  )
  crawl$trace$events <- subset_pairs(crawl$trace$events, 0)
  crawl$settings[c("method", "walkers", "burn_in")] <-
    list("nonbacktracking", initial_phase$walkers, initial_phase$burn_in / initial_phase$walkers)
  crawl
}

# The number of observed (queried or listed) vertices, or NULL if the method does not record it.
count_observed <- function(crawl) {
  # If some queried vertices are unavailable, a vertex that is only listed may be unavailable too.
  if (crawl$census || length(crawl$unavailable) > 0) {
    return(count_queried(crawl))
  }
  n_listed <- get_events(crawl, "queried")$from
  if (length(n_listed) > 0) max(crawl$queries, length(n_listed) + n_listed[length(n_listed)])
}

# Whether a crawl in rounds has no vertex left to query, from neighbour lists or from draws.
is_exhausted <- function(crawl) {
  if (!has_rounds(crawl) || crawl$census) {
    return(FALSE)
  }
  if (crawl$settings$draw_cost > 0) {
    return(count_queried(crawl) == crawl$settings$population)
  }
  events <- crawl$trace$events
  last <- max(0, which(events$kind == event_kinds[["queried"]]))
  last > 0 && events$from[last] == 0
}

compute_composite <- function(crawl, n_groups = 0) {
  cpp_compute_composite(crawl$trace, crawl$vertices$degree, crawl$settings, n_groups)
}

# The vertex weights (rows) contributed by each group (columns): groups of rounds, cosine
# projections of the initial phase, and groups of uniform draws.
compute_round_group_weights <- function(crawl) {
  n_groups <- min(60, length(get_events(crawl, "draw")$step))
  weights <- matrix(compute_composite(crawl, n_groups)$parts, count_crawl_vertices(crawl))
  drawn <- which(weights[, n_groups + 2] > 0)
  draws <- matrix(0, nrow(weights), min(length(drawn), 30))
  draws[cbind(drawn, rep_len(seq_len(ncol(draws)), length(drawn)))] <- weights[drawn, n_groups + 2]
  initial_weight <- sum(weights[, n_groups + 1])
  cbind(
    weights[, seq_len(n_groups)],
    if (initial_weight > 0) {
      initial_weight * compute_cosine_weights(extract_initial_phase(crawl))
    },
    draws
  )
}

# The same crawl, as if its neighbour lists had contained only ids.
drop_profiles <- function(crawl) {
  if (!crawl$settings$uses_profiles) {
    return(crawl)
  }
  crawl$settings$uses_profiles <- FALSE
  crawl$vertices <- subset_vertex_table(crawl$vertices, seq_len(count_queried(crawl)))
  if (!is.null(crawl$trace)) {
    events <- crawl$trace$events
    crawl$trace$events <- subset_pairs(
      events, !events$kind %in% event_kinds[c("exact", "expected_visit")]
    )
    crawl$trace$profiled <- integer()
  }
  crawl$unprofiled <- NULL
  replace(crawl, "weights", list(compute_crawl_weights(crawl)))
}
