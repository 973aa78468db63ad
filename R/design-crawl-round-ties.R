# Tie samples of the crawls that run in rounds. Each sampler returns, for `build_tie_design()`:
# `from`, each unit's row among the queried vertices; `walk`, a crawl whose trace indexes those
# units; and `ties`.

# A total over ties is estimated by the sum of W_i W_j y_ij over the ties between queried vertices,
# where W is a vertex's weight in a total: the mean of its weights in the T rounds. Conditional on
# earlier rounds, a vertex's weight in a round has mean 1, so the product of i's weight in one round
# and j's in another also has mean 1. Only products within one round do not. They are a fraction 1 /
# T of all products, so the bias is O(1 / T). A tie is assigned to unit i, with the tie weight W_j.
sample_draw_ties <- function(crawl, lists) {
  ties <- list_ties_among(lists, count_crawl_vertices(crawl))
  ties$tie_weight <- compute_composite(crawl)$size * crawl$weights[ties$to]
  list(
    from = seq_len(count_crawl_vertices(crawl)), walk = crawl, order = 2,
    ties = c(ties, list(unit = ties$from))
  )
}

# There are two kinds of unit. A step of the initial phase or of a tour is equally likely to have
# arrived along any of its vertex's d ties, so that one tie has the weight d. A vertex that was
# drawn, or that is counted exactly, has all its ties to other queried vertices, with the weights
# from `compute_later_round_weights()`.
sample_stratified_ties <- function(crawl, lists) {
  count <- count_crawl_vertices(crawl)
  steps <- find_step_ties(crawl)
  ties <- list_ties_among(lists, count_crawl_vertices(crawl))
  ties <- c(ties, list(unit = ties$from, tie_weight = compute_later_round_weights(crawl, ties)))
  from <- crawl$trace$vertex[steps$step] + 1L
  step_sample <- list(
    from = from, to = steps$to, unit = count + seq_along(from),
    tie_weight = crawl$vertices$degree[from]
  )
  crawl$trace$vertex[steps$step] <- step_sample$unit - 1L
  events <- crawl$trace$events
  # Without rounds, there is no estimator for the ties of a uniform draw.
  if (!any(events$kind == event_kinds[["draw"]])) {
    crawl$trace$events <- subset_pairs(events, events$kind != event_kinds[["uniform_draw"]])
  }
  list(
    from = c(seq_len(count), from), walk = crawl, order = rep(2:1, c(count, length(from))),
    ties = bind_pairs(list(ties[names(step_sample)], step_sample))
  )
}

# The index of each weighted `step`, and the vertex that preceded it, as `to`.
find_step_ties <- function(crawl) {
  initial_phase <- find_initial_steps(crawl)
  tour_steps <- which(crawl$trace$weight > 0)
  tour_steps <- tour_steps[tour_steps > min(get_events(crawl, "draw")$step, Inf)]
  tour_starts <- get_events(crawl, "tour_start")
  previous_vertex <-
    replace(c(NA, crawl$trace$vertex), tour_starts$step + 1, tour_starts$vertex) + 1L
  list(
    step = c(initial_phase$steps, tour_steps),
    to = c(find_step_partners(extract_initial_phase(crawl)), previous_vertex[tour_steps])
  )
}

# For each of `ties`, an unbiased estimate of 1 that is independent of how `from` was sampled. It is
# 1 if `to` had been queried by the end of the round that queried `from`. Otherwise it is the
# weighted mean, over the later rounds, of the weight of `to` in each. That weight comes from a draw
# or tour in the round that queried `to` (`round_weight`), and is 1 in each later round
# (`later_weight`).
compute_later_round_weights <- function(crawl, ties) {
  count <- count_crawl_vertices(crawl)
  composite <- compute_composite(crawl)
  events <- crawl$trace$events
  draws <- get_events(crawl, "draw")
  is_queried <- events$kind == event_kinds[["queried"]] & events$vertex >= 0
  round <- rep(length(draws$step), count)
  round[events$vertex[is_queried] + 1] <- cumsum(events$kind == event_kinds[["draw"]])[is_queried]
  step_round <- findInterval(seq_len(crawl$steps) - 1, draws$step)
  available <- draws$vertex >= 0
  round_weight <- cpp_sum_by_group(
    c(c(0, composite$weights)[step_round + 1] * crawl$trace$weight,
      (composite$weights * composite$draw_weights)[available]),
    c(crawl$trace$vertex, draws$vertex[available]) + 1, count
  )
  later_weight <- c(rev(cumsum(rev(composite$weights))), 0)[round + 1]
  ifelse(
    round[ties$to] <= round[ties$from], 1,
    (round_weight + later_weight)[ties$to] / later_weight[ties$from]
  )
}
