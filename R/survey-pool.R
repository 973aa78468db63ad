# A pool is an importance sample of the pairs that have an unobserved cell. It is the union of
# several independent draws from the model, so each pair's inclusion probability is known, and
# increases with its tie probability.

# A rough estimate of the number of unobserved ties, used to choose batch and sample sizes.
estimate_unobserved_ties <- function(survey) {
  respondent_count <- length(survey$respondents)
  (length(survey$reports$from) + 1) * (survey$n - respondent_count) / respondent_count
}

# A pool's size is several times the number of unobserved ties.
check_unobserved_tie_count <- function(survey, call) {
  tie_count <- estimate_unobserved_ties(survey)
  if (tie_count > max_drawn_edges) {
    abort_netsounder("limit", c(
      "The unsurveyed vertices have about {format_count(signif(tie_count, 2))} ties, above the
       limit of {format_count(max_drawn_edges)}.",
      i = "List the most probable with {.fn top_edges}, or score specific pairs with {.fn predict}."
    ), call)
  }
}

# The pairs `from` < `to` with their `predict_cell_pairs()`; `$sets`, the rows of each of the
# `set_count` draws; `fixed_rows`, the rows of the `fixed` cells, which are always included; and
# each pair's `exclusion_probability` in one draw.
draw_pool <- function(fit, set_count, call, fixed = list_extra_cells(fit)) {
  drawn <- c(
    draw_pairs(fit$fitted_model, list_unsurveyed(fit$survey), set_count, call), list(fixed)
  )
  cells <- bind_pairs(drawn)
  first_index <- cpp_find_first_occurrences(cells$from, cells$to, fit$survey$n)
  is_first <- first_index == seq_along(first_index)
  first <- which(is_first)
  sizes <- lengths(lapply(drawn, `[[`, "from"))
  rows <- cumsum(is_first)[first_index]
  rows <- Map(function(size, end) rows[end - size + seq_len(size)], sizes, cumsum(sizes))
  cells <- subset_pairs(cells, first)
  allow_interrupt()
  pool <- list(from = pmin(cells$from, cells$to), to = pmax(cells$from, cells$to))
  pool <- c(pool, predict_cell_pairs(fit, pool$from, pool$to))
  exclusion_probability <- 1 - pool$forward$draw_probability
  if (is_nomination_fit(fit)) {
    exclusion_probability <- exclusion_probability * (1 - pool$backward$draw_probability)
  }
  fixed <- rows[[set_count + 1]]
  c(
    pool,
    list(
      sets = rows[seq_len(set_count)], fixed_rows = fixed,
      exclusion_probability = replace(exclusion_probability, fixed, 0)
    )
  )
}

# The inverse of each pair's inclusion probability in the union of `set_count` draws.
compute_inclusion_weights <- function(pool, set_count = length(pool$sets)) {
  1 / pmax(1 - pool$exclusion_probability^set_count, 1e-300)
}

# A pool large enough to estimate sums over each vertex's pairs.
draw_summation_pool <- function(fit, call) {
  check_unobserved_tie_count(fit$survey, call)
  set_count <- min(200, max(2, 1e6 %/% estimate_unobserved_ties(fit$survey)))
  if (!is_nomination_fit(fit) || length(fit$held_out) == 0) {
    return(draw_pool(fit, set_count, call))
  }
  reports <- fit$survey$reports
  is_held_out_report <- reports$from %in% fit$held_out & !reports$to %in% fit$survey$respondents
  pool <- draw_pool(
    fit, set_count, call,
    bind_pairs(list(list_extra_cells(fit), subset_pairs(reports, is_held_out_report)))
  )
  pool[c("forward", "backward", "joint")] <- compute_joint_probabilities(
    fit$fitted_model, adjust_for_held_out(fit, pool$forward, pool$backward, pool$from, pool$to),
    adjust_for_held_out(fit, pool$backward, pool$forward, pool$to, pool$from)
  )
  pool
}

# The fitted model excludes the held-out respondents' nominations, which are informative about who
# would nominate those respondents. Where a held-out respondent reported the `reverse` of an
# unobserved `cell`, this conditions the cell on that report, using the joint distribution of
# `compute_joint_probabilities()`.
adjust_for_held_out <- function(fit, cell, reverse, from, to) {
  rows <- which(cell$unobserved & !reverse$unobserved & to %in% fit$held_out)
  marginal <- cell$probability[rows]
  reverse_marginal <- pmin(
    pmax(cpp_score_nominations(fit$fitted_model, to[rows], from[rows]), 1e-12), 1 - 1e-12
  )
  joint <- compute_joint_probabilities(
    fit$fitted_model, list(probability = marginal), list(probability = reverse_marginal)
  )$joint
  cell$probability[rows] <- ifelse(
    reverse$probability[rows] == 1, joint / reverse_marginal,
    (marginal - joint) / (1 - reverse_marginal)
  )
  cell
}

# Each vertex's sum of `forward` over its pairs as `from`, and of `backward` over those as `to`.
sum_by_vertex <- function(pool, forward, backward, n, weights = compute_inclusion_weights(pool)) {
  allow_interrupt()
  cpp_sum_by_group(c(weights * forward, weights * backward), c(pool$from, pool$to), n)
}

extract_unobserved_probability <- function(cell) cell$probability * cell$unobserved

# The expected number of unobserved ties under `fit`.
compute_expected_ties <- function(fit, call) {
  pool <- draw_summation_pool(fit, call)
  expected <- extract_unobserved_probability(compute_tie_probabilities(
    pool, get_fitted_tie_rule(fit)
  ))
  if (get_fitted_tie_rule(fit) == "directed") {
    expected <- expected + extract_unobserved_probability(pool$backward)
  }
  sum(compute_inclusion_weights(pool) * expected)
}
