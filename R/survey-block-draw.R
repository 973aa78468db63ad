# Draws independent ties from a block model, in time and memory proportional to the number of ties.

# Pairs with probability p >= `cutoff` are enumerated. Every other pair is proposed a Poisson number
# of times, with mean proportional to p, and the proposals are thinned to a mean of -log(1 - p).
draw_block_pairs <- function(fitted_model, vertices, nsim, call) {
  cutoff <- 0.5
  proposal_factor <- -log1p(-cutoff) / cutoff
  types <- fitted_model$types[vertices]
  sizes <- tabulate(types, ncol(fitted_model$memberships))
  type_weights <- t(fitted_model$memberships) * sizes
  expected <- fitted_model$blocks * tcrossprod(colSums(type_weights)) / 2
  check_drawn_count(nsim * sum(expected), call)
  likely_pairs <- find_pairs_above(fitted_model, vertices, cutoff, call)
  by_type <- vertices[order(types)]
  draw_members <- function(groups) {
    counts <- tabulate(groups, ncol(type_weights))
    drawn <- integer(length(groups))
    drawn[order(groups)] <- as.integer(unlist(lapply(which(counts > 0), function(group) {
      sample.int(length(sizes), counts[group], replace = TRUE, prob = type_weights[, group])
    })))
    by_type[cumsum(sizes)[drawn] - floor(stats::runif(length(drawn)) * sizes[drawn])]
  }
  lapply(seq_len(nsim), function(i) {
    counts <- stats::rpois(length(expected), proposal_factor * expected)
    pairs <- list(
      from = draw_members(rep(row(expected), counts)), to = draw_members(rep(col(expected), counts))
    )
    p <- score_pairs(fitted_model, pairs$from, pairs$to)
    retained <- p < cutoff & stats::runif(length(p)) * proposal_factor * p < -log1p(-p) &
      pairs$from != pairs$to
    bind_pairs(list(draw_from_table(likely_pairs), subset_pairs(pairs, retained)))
  })
}

draw_allowed_pairs <- function(fitted_model, vertices, nsim, call) {
  empty_draws <- rep(list(list(from = integer(), to = integer())), nsim)
  reduce_pairs_within(vertices, list(drawn = empty_draws, expected = 0), function(state, from, to) {
    pairs <- list(from = from, to = to, probability = score_pairs(fitted_model, from, to))
    expected <- state$expected + nsim * sum(pairs$probability)
    check_drawn_count(expected, call)
    pairs <- subset_pairs(pairs, pairs$probability > 0)
    drawn <- lapply(state$drawn, function(previous) {
      bind_pairs(list(previous, draw_from_table(pairs)))
    })
    list(drawn = drawn, expected = expected)
  })$drawn
}
