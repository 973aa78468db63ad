# The candidate pairs that the ensemble scores in a search for the most probable ties.

# `budget` is the number of candidates that each component of the model proposes: one per edge that
# the survey estimates, and at least five per pair `requested` among all pairs that the model
# predicts. With an infinite `budget`, every pair is a candidate.
plan_candidate_search <- function(fitted_model, requested = 0, budget = NULL) {
  n <- length(fitted_model$observed$offsets) - 1
  report_count <- sum(cpp_get_degrees(fitted_model$observed, fitted_model$respondents))
  budget <- budget %||%
    max(2e6, report_count * n / length(fitted_model$respondents) / 2, 5 * requested)
  near <- list(from = integer(), to = integer())
  if (length(fitted_model$measures) > 0 && is.finite(budget)) {
    points <- do.call(rbind, fitted_model$measures)
    located <- setdiff(which(!is.na(colSums(points))), fitted_model$respondents)
    count <- min(budget, count_all_pairs(length(located)), max_pairs)
    if (count > 0) near <- cpp_find_closest_pairs(points, located, count)
  }
  list(budget = budget, near = index_pairs(near, n))
}

max_scored_pairs <- 3e8

# The search for the pairs with probability at least `threshold`. Low-probability pairs are too
# numerous and too similar for the candidates to cover, so `threshold < 0.5` scores every pair.
plan_threshold_search <- function(fitted_model, threshold, call) {
  unobserved_count <- count_all_pairs(
    length(fitted_model$observed$offsets) - 1 - length(fitted_model$respondents)
  )
  if (threshold >= 0.5) {
    validation <- fitted_model$validation
    proportion <- sum(validation$weight[validation$probability >= threshold]) /
      max(1, sum(validation$weight))
    # The factor 8 was tuned on a clustered network of 270,000 vertices, where 4 missed 4% of the
    # pairs.
    return(plan_candidate_search(
      fitted_model, requested = min(8 * proportion * unobserved_count, max_pairs)
    ))
  }
  if (unobserved_count > max_scored_pairs) {
    abort_netsounder("limit", c(
      "{.arg threshold} = {threshold} is below 0.5, which requires scoring all
       {format_count(unobserved_count)} unobserved pairs. The limit is
       {format_count(max_scored_pairs)}.",
      i = "Use a {.arg threshold} of 0.5 or more, or request the top {.arg k} pairs with
           {.fn top_edges} or {.fn certify}. {.fn predict} scores any specified pairs."
    ), call)
  }
  plan_candidate_search(fitted_model, budget = Inf)
}

# A lower confidence bound (error probability 1e-9) on the number of pairs within `vertices` that
# reach `threshold`, from a quasi-random sample of `size` pairs. Irrational step sizes give an
# evenly distributed sample without using the random number generator.
bound_count_above <- function(fitted_model, vertices, threshold, size = 2e4) {
  select_vertices <- function(step) {
    vertices[floor((seq_len(size) * step) %% 1 * length(vertices)) + 1]
  }
  pairs <- list(from = select_vertices(sqrt(2)), to = select_vertices(sqrt(3)))
  pairs <- subset_pairs(pairs, pairs$from != pairs$to)
  count_above <- sum(score_pairs(fitted_model, pairs$from, pairs$to) >= threshold)
  stats::qbeta(1e-9, count_above, size - count_above + 1) * count_all_pairs(length(vertices))
}

search_ensemble_pairs <- function(fitted_model, vertices, count, threshold,
                                  search = plan_candidate_search(fitted_model)) {
  list2DF(cpp_find_ensemble_top_pairs(fitted_model, vertices, search, count, threshold))
}
