# A completion's predicted probabilities. A pair has two cells of the adjacency matrix, one in each
# vertex's row. With nominations, one cell may be observed and the other unobserved. With undirected
# ties, the two are equal.

is_nomination_fit <- function(fit) inherits(fit$fitted_model, "netsounder_nominations")

# Whether this is a fit of `model_ensemble()`, whose draws can include the uncertainty of the fit.
is_default_model <- function(fitted_model) {
  inherits(fitted_model, c("netsounder_ensemble", "netsounder_nominations"))
}

# The value of `ties` that defines the network which `fit` predicts.
get_fitted_tie_rule <- function(fit) if (is_nomination_fit(fit)) fit$survey$ties else "either"

get_fit_observed_ties <- function(fit) {
  if (is_nomination_fit(fit)) list_observed_ties(fit$survey) else list_undirected_ties(fit$survey)
}

# 1 for an observed tie or nomination, NA for an unobserved cell, and otherwise 0.
lookup_observed_cells <- function(survey, from, to, nominations = FALSE) {
  is_cell_answered <- function(from, to) {
    is_answered(survey$respondents, survey$missing, survey$n, from, to)
  }
  lists <- if (nominations) build_out_lists(survey$reports, survey$n) else survey$observed
  tied <- cpp_has_edges(lists, from, to)
  is_observed <- tied | from == to | is_cell_answered(from, to)
  if (!nominations) is_observed <- is_observed | is_cell_answered(to, from)
  replace(as.double(tied), !is_observed, NA)
}

# The `probability` of each cell, which is 0 or 1 unless the cell is `unobserved`.
# `draw_probability` is the probability with which `draw_pairs()` draws an unobserved cell, that is,
# before the adjustment for absent classes.
predict_cells <- function(fit, from, to) {
  probability <- lookup_observed_cells(fit$survey, from, to, is_nomination_fit(fit))
  allow_interrupt()
  unobserved <- is.na(probability)
  score_cells <- if (is_nomination_fit(fit)) cpp_score_nominations else score_pairs
  from <- from[unobserved]
  to <- to[unobserved]
  draw_probability <- score_cells(fit$fitted_model, from, to)
  probability[unobserved] <- adjust_absent_probabilities(
    fit$fitted_model, from, to, draw_probability
  )
  list(
    probability = probability, unobserved = unobserved,
    draw_probability = replace(numeric(length(probability)), unobserved, draw_probability)
  )
}

# The `forward` and `backward` cells of each pair, and the `joint` probability that both are 1.
predict_cell_pairs <- function(fit, from, to) {
  forward <- predict_cells(fit, from, to)
  if (!is_nomination_fit(fit)) {
    return(list(forward = forward, backward = forward, joint = forward$probability))
  }
  compute_joint_probabilities(fit$fitted_model, forward, predict_cells(fit, to, from))
}

# The `joint` probability of two cells with marginal probabilities f and b is
# (1 - c) f b + c min(f, b). This is a mixture of independence and the maximal coupling of f and b.
# The weight c is from `fit_coupling()`.
compute_joint_probabilities <- function(fitted_model, forward, backward) {
  independent <- forward$probability * backward$probability
  joint <- independent +
    fitted_model$coupling * (pmin(forward$probability, backward$probability) - independent)
  list(forward = forward, backward = backward, joint = joint)
}

# The `probability` of a tie under the rule `ties`, and whether the tie is `unobserved`.
compute_tie_probabilities <- function(pairs, ties) {
  forward <- pairs$forward
  backward <- pairs$backward
  if (ties == "directed") {
    return(forward)
  }
  decisive_value <- if (ties == "either") 1 else 0
  is_decisive <- function(cell) !cell$unobserved & cell$probability == decisive_value
  is_determined <- is_decisive(forward) | is_decisive(backward)
  probability <- if (ties == "either") {
    forward$probability + backward$probability - pairs$joint
  } else {
    pairs$joint
  }
  list(
    probability = replace(probability, is_determined, decisive_value),
    unobserved = (forward$unobserved | backward$unobserved) & !is_determined
  )
}

predict_ties <- function(fit, from, to) {
  if (!is_nomination_fit(fit) || get_fitted_tie_rule(fit) == "directed") {
    return(predict_cells(fit, from, to))
  }
  compute_tie_probabilities(predict_cell_pairs(fit, from, to), get_fitted_tie_rule(fit))
}

# The unobserved cells that a fitted model's search would skip or underestimate: single missing
# cells, and the pairs within a class that has no respondent.
list_extra_cells <- function(fit) {
  within_cells <- lapply(fit$fitted_model$absent, function(class) {
    enumerate_class_cells(class$members)
  })
  bind_pairs(c(list(empty_pairs, fit$survey$missing %||% empty_pairs), within_cells))
}

empty_pairs <- list(from = integer(), to = integer())

# A table of the `count` most probable unobserved ties with probability at least `threshold`.
find_top_ties <- function(fit, count, threshold, call) {
  fitted_model <- fit$fitted_model
  vertices <- list_unsurveyed(fit$survey)
  extra_cells <- list_extra_cells(fit)
  score_ties <- function(pairs) predict_ties(fit, pairs$from, pairs$to)
  if (is_nomination_fit(fit)) {
    return(
      find_top_nominations(
        fitted_model, vertices, count, threshold, get_fitted_tie_rule(fit), score_ties, extra_cells,
        call
      )
    )
  }
  pairs <- if (threshold > 0) {
    find_pairs_above(fitted_model, vertices, threshold, call)
  } else {
    find_top_pairs(fitted_model, vertices, min(count, count_unobserved_pairs(fit$survey)))
  }
  if (length(extra_cells$from) == 0) {
    return(pairs)
  }
  rank_ties(
    bind_pairs(list(pairs[c("from", "to")], extra_cells)), count, threshold, FALSE, score_ties
  )
}

# As `find_top_ties()`, but restricted to the pairs of `cells`. `score_ties()` scores a table of
# pairs, as `predict_ties()` does.
rank_ties <- function(cells, count, threshold, directed, score_ties) {
  if (!directed) cells <- list(from = pmin(cells$from, cells$to), to = pmax(cells$from, cells$to))
  pairs <- deduplicate_pairs(cells[c("from", "to")])
  result <- score_ties(pairs)
  pairs <- subset_pairs(
    c(pairs, list(probability = result$probability)),
    result$unobserved & result$probability >= threshold
  )
  list2DF(subset_pairs(pairs, utils::head(order_by_probability(pairs), count)))
}
