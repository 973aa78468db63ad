# A completion's predictions for each vertex.

# A vertex's number of unobserved ties is modelled as negative binomial, with the predicted mean h
# and variance h + `excess_variance`. The excess is the sum of the errors in: the overall level of
# the probabilities; the vertex's popularity; its out-degree (`outgoing`); and the tie rate in any
# missing cells.
predict_vertex_degrees <- function(fit, level, call) {
  survey <- fit$survey
  n <- survey$n
  pool <- draw_summation_pool(fit, call)
  ties <- get_fitted_tie_rule(fit)
  cells <- lapply(pool[c("forward", "backward")], extract_unobserved_probability)
  sent <- sum_by_vertex(pool, cells$forward, cells$backward, n)
  received <- sum_by_vertex(pool, cells$backward, cells$forward, n)
  tied <- extract_unobserved_probability(compute_tie_probabilities(pool, ties))
  unobserved <- if (ties == "directed") sent + received else sum_by_vertex(pool, tied, tied, n)
  outgoing <- if (is_nomination_fit(fit)) pmin(sent, unobserved) else 0
  excess_variance <- (estimate_level_error(fit) * unobserved)^2 +
    (unobserved - outgoing)^2 / compute_popularity_shapes(survey) +
    outgoing^2 * estimate_activity_dispersion(fit$fitted_model$activity) +
    compute_missing_variance(fit, unobserved)
  observed_ties <- get_fit_observed_ties(fit)
  observed_counts <- lapply(observed_ties[c("from", "to")], tabulate, n)
  observed <- observed_counts$from + observed_counts$to
  compute_limit <- function(p) {
    size <- ifelse(excess_variance > 0, unobserved^2 / excess_variance, Inf)
    pmin(observed + stats::qnbinom(p, size, mu = unobserved), (n - 1) * (1 + (ties == "directed")))
  }
  list2DF(c(
    list(
      id = get_vertex_ids(survey), surveyed = !is.na(match_respondents(survey)),
      observed = observed, degree = observed + unobserved,
      conf.low = pmin(compute_limit((1 - level) / 2), floor(observed + unobserved)),
      conf.high = pmax(compute_limit((1 + level) / 2), ceiling(observed + unobserved))
    ),
    if (ties == "directed") {
      list(indegree = observed_counts$to + received, outdegree = observed_counts$from + sent)
    }
  ))
}

# The contribution of the unknown tie rate in single missing cells to each vertex's mean squared
# error: E[(factor - 1)^2] over `compute_missing_factors()`, times the square of the vertex's
# expected ties in those cells.
compute_missing_variance <- function(fit, unobserved) {
  cells <- fit$survey$missing
  if (is.null(cells)) {
    return(0)
  }
  if (!is_nomination_fit(fit)) {
    cells <- subset_pairs(cells, !duplicated(encode_pair_key(cells$from, cells$to)))
  }
  probabilities <- extract_unobserved_probability(predict_cells(fit, cells$from, cells$to))
  expected <- cpp_sum_by_group(rep(probabilities, 2), c(cells$from, cells$to), fit$survey$n)
  mean((compute_missing_factors(fit) - 1)^2) * pmin(expected, unobserved)^2
}

# The variance of the out-degrees in excess of the Poisson variance, relative to their squared
# means.
estimate_activity_dispersion <- function(activity) {
  if (length(activity$sent) == 0) {
    return(0)
  }
  expected <- activity$expected + 0.5
  max(mean(((activity$sent - activity$expected)^2 - expected) / expected^2), 0)
}
