# Completed networks, drawn as multiple imputations. Each draw has a separate pool of free pairs,
# vertex effects and target statistics. See src/core/survey/tilt/tilt.h.

# Draws `nsim` igraphs in batches, and returns the list of the values of `process_graph()` on them.
map_draws <- function(fit, nsim, process_graph, call) {
  observed_ties <- get_fit_observed_ties(fit)
  as_graph <- function(drawn) {
    build_roster_igraph(fit$survey, list(
      from = c(observed_ties$from, drawn$from), to = c(observed_ties$to, drawn$to),
      observed = rep(c(TRUE, FALSE), c(nrow(observed_ties), length(drawn$from)))
    ))
  }
  draw_batch <- if (is_default_model(fit$fitted_model)) {
    new_tilted_sampler(fit, call)
  } else {
    new_independent_sampler(fit, call)
  }
  batch_size <- min(20, max(1, 4e6 %/% estimate_unobserved_ties(fit$survey)))
  values <- vector("list", nsim)
  advance_progress <- new_throttled_progress("Drawing networks", length(values))
  # Progress advances per network, because `process_graph()` may take far longer than the draw.
  for (i in seq_along(values)) {
    advance_progress()
    batch_index <- (i - 1) %% batch_size + 1
    if (batch_index == 1) drawn <- draw_batch(min(batch_size, nsim - i + 1))
    values[i] <- list(process_graph(as_graph(drawn[[batch_index]])))
    allow_interrupt()
  }
  values
}

# A sampler is a function that returns the imputed ties of `count` draws. This sampler draws each
# pair independently.
new_independent_sampler <- function(fit, call) {
  function(count) {
    lapply(draw_pairs(fit$fitted_model, list_unsurveyed(fit$survey), count, call), function(drawn) {
      cpp_list_ties(index_pairs(drawn, fit$survey$n))
    })
  }
}

new_tilted_sampler <- function(fit, call) {
  survey <- fit$survey
  check_unobserved_tie_count(survey, call)
  settings <- choose_tilt_settings(estimate_unobserved_ties(survey))
  depth <- settings$depth
  labels <- utils::head(
    encode_grouping_attributes(survey, select_default_covariates(survey)), max_tilted_labels
  )
  nominations <- is_nomination_fit(fit)
  inputs <- list(
    reports = if (nominations) build_out_lists(survey$reports, survey$n) else survey$observed,
    labels = labels, ties = get_fitted_tie_rule(fit),
    limit = if (nominations) get_nomination_limit(survey) else Inf, sweeps = settings$sweeps
  )
  draw_targets <- new_target_sampler(fit, labels)
  function(count) {
    pool <- draw_pool(fit, depth * min(count, 3), call)
    allow_interrupt()
    free_pairs <- build_free_pairs(pool, depth)
    draw_vertex_effects <- new_vertex_effect_sampler(fit, pool)
    draw_specs <- lapply(seq_len(count), function(i) {
      sets <- pool$sets[sample.int(length(pool$sets), depth)]
      rows <- which(tabulate(c(pool$fixed_rows, unlist(sets)), length(pool$from)) > 0)
      targets <- draw_targets()
      c(list(rows = rows), targets, draw_vertex_effects(targets$level))
    })
    states <- cpp_draw_tilted(inputs, free_pairs, draw_specs, fit$fitted_model$threads, draw_seed())
    Map(
      function(draw_spec, state) extract_drawn_ties(free_pairs, draw_spec$rows, state, inputs$ties),
      draw_specs, states
    )
  }
}

max_tilted_labels <- 6

# The tuning constants in this file are empirical. bench/completion-ranges.R measures the coverage
# that they give.

# A draw may change the pairs in the union of `depth` independent draws from the model, and updates
# each pair `sweeps` times. With a larger `tie_count` of unobserved ties, the targets are relatively
# closer to the model's expectations, so smaller settings suffice.
choose_tilt_settings <- function(tie_count) {
  list(
    depth = if (tie_count < 2e5) 8 else 2,
    sweeps = if (tie_count < 5e3) 30 else if (tie_count < 2e5) 8 else 3
  )
}

# A survey saved by netsounder 0.1.0 has no `limit`, so it is inferred from the truncated lists.
get_nomination_limit <- function(survey) {
  survey$limit %||% if (length(survey$cut_off) > 0) max(tabulate(survey$reports$from)) else Inf
}

# The pairs that a draw may change. A pair's state has bit 1 for its forward cell and bit 2 for its
# backward cell. The `probabilities` of states 1 to 3 are divided by the pair's inclusion
# probability in a pool of this `depth`, so that each state's marginal probability over pools equals
# the model's.
build_free_pairs <- function(pool, depth) {
  is_observed_tie <- function(cell) !cell$unobserved & cell$probability == 1
  observed_state <- is_observed_tie(pool$forward) + 2L * is_observed_tie(pool$backward)
  probabilities <- cbind(
    pool$forward$probability - pool$joint, pool$backward$probability - pool$joint, pool$joint
  )
  probabilities[cbind(which(observed_state > 0), observed_state[observed_state > 0])] <- 0
  list(
    from = pool$from, to = pool$to, observed_state = observed_state,
    probabilities = probabilities * compute_inclusion_weights(pool, depth)
  )
}

# The ties that `state`, the drawn state of these `rows` of `free_pairs`, adds to the observed ties.
extract_drawn_ties <- function(free_pairs, rows, state, ties) {
  changed <- which(state != free_pairs$observed_state[rows])
  pairs <- subset_pairs(free_pairs[c("from", "to", "observed_state")], rows[changed])
  state <- state[changed]
  if (ties != "directed") {
    return(subset_pairs(pairs, if (ties == "mutual") state == 3 else pairs$observed_state == 0))
  }
  added <- state - pairs$observed_state
  list(
    from = c(pairs$from[added != 2], pairs$to[added != 1]),
    to = c(pairs$to[added != 2], pairs$from[added != 1])
  )
}

# A function that draws the vertex effects, given the factor `level` on all tie probabilities.
# `sender_effects` and `receiver_effects` are added to the log odds that a vertex nominates and is
# nominated. `outdegrees` is a non-respondent's target out-degree, or NaN.
new_vertex_effect_sampler <- function(fit, pool) {
  survey <- fit$survey
  n <- survey$n
  nonrespondents <- list_unsurveyed(survey)
  activity <- fit$fitted_model$activity
  shape <- compute_popularity_shapes(survey)
  expected <- sum_by_vertex(
    pool, extract_unobserved_probability(pool$forward),
    extract_unobserved_probability(pool$backward), n
  )[nonrespondents]
  function(level) {
    popularity <- log(stats::rgamma(n, shape, shape) + 1e-9)
    effects <- list(
      sender_effects = numeric(n), receiver_effects = popularity, outdegrees = rep(NaN, n)
    )
    if (length(activity$sent) == 0 || length(nonrespondents) == 0) {
      # An undirected tie is two nominations.
      return(replace(
        effects, "sender_effects", list(rep(log(level) / (2 - is_nomination_fit(fit)), n))
      ))
    }
    effects$outdegrees[nonrespondents] <- pmin(
      level * impute_outdegrees(activity, expected), get_nomination_limit(survey)
    )
    effects$sender_effects[nonrespondents] <- log(
      (effects$outdegrees[nonrespondents] + 0.1) / (expected + 0.1)
    )
    effects
  }
}

# The shape of each vertex's posterior tie rate in a gamma-Poisson model: k + a for a vertex
# nominated k times. The prior shape a is estimated by the method of moments, as mean(k)^2 divided
# by the variance of k in excess of its sampling variance, and is clamped to `prior_shapes`.
compute_popularity_shapes <- function(survey) {
  indegrees <- tabulate(survey$reports$to, survey$n)
  unsurveyed_fraction <- 1 - length(survey$respondents) / survey$n
  excess_variance <- mean((indegrees - mean(indegrees))^2) - mean(indegrees) * unsurveyed_fraction
  shape <- if (excess_variance > 0) mean(indegrees)^2 / excess_variance else Inf
  indegrees + min(max(shape, prior_shapes[1]), prior_shapes[2])
}

prior_shapes <- c(0.5, 50)

# Imputes each non-respondent's out-degree by predictive mean matching (Little 1988). In a bootstrap
# sample of the respondents, the donor is one of the `donor_pool_size` nearest in `expected`
# out-degree. The donor's out-degree is scaled by the ratio of the two expectations, which is
# clamped by `max_donor_ratio`.
impute_outdegrees <- function(activity, expected) {
  respondent_count <- length(activity$sent)
  donors <- sample.int(respondent_count, replace = TRUE)
  donors <- donors[order(activity$expected[donors])]
  window <- min(respondent_count, donor_pool_size)
  first <- findInterval(expected, activity$expected[donors]) - window %/% 2
  donor <- donors[
    pmin(pmax(first, 0), respondent_count - window) + sample.int(window, length(expected), TRUE)
  ]
  ratio <- (expected + 0.5) / (activity$expected[donor] + 0.5)
  activity$sent[donor] * pmin(pmax(ratio, 1 / max_donor_ratio), max_donor_ratio)
}

donor_pool_size <- 10
max_donor_ratio <- 2
