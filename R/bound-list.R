# Selection of the predicted edges to certify. The list is chosen from the fit alone, over the
# entire population of the holdout test, so it does not depend on which vertices are in the test
# set.
#
# The tuning constants in this file affect the tightness of a certificate, never its validity.
# bench/certificates-precision.R measures their effect.

# The fraction of the population's pairs or cells that `test_size` respondents leave unobserved.
compute_unobserved_fraction <- function(holdout, test_size = length(holdout$test_set)) {
  if (holdout$nominations) {
    return(1 - test_size / holdout$n)
  }
  count_all_pairs(holdout$n - test_size) / max(count_all_pairs(holdout$n), 1)
}

# The model's `count` likeliest pairs or cells in the population of `holdout` or, if
# `threshold > 0`, all whose probability is at least `threshold`.
find_holdout_pairs <- function(fitted_model, holdout, count, threshold, call) {
  population <- which(holdout$in_population)
  if (holdout$nominations) {
    score_cells <- function(cells) {
      list(
        probability = cpp_score_nominations(fitted_model, cells$from, cells$to), unobserved = TRUE
      )
    }
    return(
      find_top_nominations(
        fitted_model, population, count, threshold, "directed", score_cells, empty_pairs, call
      )
    )
  }
  if (threshold > 0) {
    find_pairs_above(fitted_model, population, threshold, call)
  } else {
    find_top_pairs(fitted_model, population, count)
  }
}

# The edges that `fit` predicts in the population of `holdout`, including the upward adjustment of
# probabilities for any class without respondents.
predict_holdout_edges <- function(fit, holdout, threshold, call) {
  if (!is_default_model(fit$fitted_model) || length(fit$fitted_model$absent) == 0) {
    return(find_holdout_pairs(fit$fitted_model, holdout, Inf, threshold, call))
  }
  view <- build_survey_view(fit$survey, fit$fitting)
  if (holdout$nominations) view$ties <- "directed"
  pairs <- find_top_ties(list(fitted_model = fit$fitted_model, survey = view), Inf, threshold, call)
  in_population <- holdout$in_population[pairs$from] &
    (holdout$nominations | holdout$in_population[pairs$to])
  list2DF(subset_pairs(pairs, in_population))
}

# A list of predicted edges, of which about `k` are expected to be unobserved.
select_edge_list <- function(fitted_model, holdout, k, spread, log_delta, call) {
  total_pairs <- if (holdout$nominations) {
    holdout$n * (length(holdout$in_population) - 1)
  } else {
    count_all_pairs(holdout$n)
  }
  if (identical(k, "auto")) k <- choose_list_length(holdout)
  listed_per_unobserved <- 1 / max(compute_unobserved_fraction(holdout), 1 / max(total_pairs, 1))
  max_k <- if (total_pairs > max_pairs) floor(max_pairs / listed_per_unobserved) else 2^53
  check_count(k, max = max_k, call = call)
  count <- min(ceiling(k * listed_per_unobserved), total_pairs)
  # The load cap skips pairs, so search 3 to 20 times `count`, with more for a shorter list.
  search_count <- if (spread) {
    min(max(min(20 * count, 1e5), 3 * count), max_pairs, total_pairs)
  } else {
    count
  }
  pairs <- if (spread && inherits(fitted_model, "netsounder_ensemble")) {
    # A narrower search than top_edges() makes finds nearly the same pairs, and any list is valid.
    search <- plan_candidate_search(fitted_model, budget = max(4e5, 4 * search_count))
    search_ensemble_pairs(fitted_model, which(holdout$in_population), search_count, 0, search)
  } else {
    find_holdout_pairs(fitted_model, holdout, search_count, 0, call)
  }
  count <- min(count, nrow(pairs))
  rows <- if (spread && count > 0) {
    select_capped_rows(pairs, holdout, count, log_delta)
  } else {
    seq_len(count)
  }
  list2DF(subset_pairs(pairs, rows))
}

# Tuning constant: the minimum ratio of the expected precisions of a capped and an uncapped list.
min_precision_ratio <- 0.925

# The rows of `pairs` that form a list of `count` pairs in which no vertex's load exceeds a cap. A
# lower cap gives a tighter bound, but skips likely pairs. Chooses the cap that maximises
# `predict_precision_bound()` under the fitted probabilities.
select_capped_rows <- function(pairs, holdout, count, log_delta) {
  select_with_cap <- function(cap) {
    selection <- cpp_select_capped_pairs(
      pairs$from, pairs$to, length(holdout$in_population), cap, count, holdout$nominations
    )
    c(selection, list(pairs = subset_pairs(pairs, selection$rows)))
  }
  forecast_selection <- function(selection) {
    loads <- compute_vertex_loads(holdout, selection$pairs, selection$from_weights)
    precision <- mean(selection$pairs$probability)
    bound <- predict_precision_bound(
      precision, loads, length(holdout$test_set) / holdout$n, log_delta
    )
    list(precision = precision, bound = bound, max_load = max(loads))
  }
  best <- select_with_cap(Inf)
  uncapped <- forecast_selection(best)
  best_bound <- uncapped$bound
  # A decreasing geometric grid. An undirected load is a multiple of 1/2.
  caps <- unique(if (holdout$nominations) ceiling(1.3^(40:0)) else round(2 * 1.25^(50:-3)) / 2)
  caps <- caps[caps < uncapped$max_load]
  advance_progress <- new_throttled_progress("Choosing the load cap", length(caps))
  for (i in seq_along(caps)) {
    advance_progress()
    selection <- select_with_cap(caps[i])
    forecast <- if (length(selection$rows) == count) forecast_selection(selection)
    if (is.null(forecast) || forecast$precision < min_precision_ratio * uncapped$precision) break
    if (forecast$bound > best_bound) {
      best <- selection
      best_bound <- forecast$bound
    }
  }
  best$rows
}

# A forecast of the lower confidence bound for a list with true precision p and loads c, when the
# test set has the `sampling_fraction` f. It has the form of Bernstein's inequality:
#   p - (sqrt(w V) + range w p max(c)) / sum(c),   where w = log(1 / delta) (1 - f) / f,
# and V = p (1 - p) (edges sum(c) + squares sum(c^2)) approximates the variance of the real loads.
predict_precision_bound <- function(precision, loads, sampling_fraction, log_delta) {
  total <- sum(loads)
  coefficients <- forecast_coefficients
  variance <- precision * (1 - precision) *
    (coefficients$edges * total + coefficients$squares * sum(loads^2))
  w <- -log_delta * (1 - sampling_fraction) / sampling_fraction
  precision - (sqrt(w * variance) + coefficients$range * w * precision * max(loads)) / total
}

# Fitted to the results of the betting bound on the networks of bench/completion.R.
forecast_coefficients <- list(edges = 0.6, squares = 0.2, range = 0.35)

# The `k` for `k = "auto"`. The list is long enough for the test set to have a load of about
# `test_load`, but has at most `per_vertex` unobserved pairs per unsurveyed vertex. Both are tuning
# constants.
choose_list_length <- function(holdout) {
  sampling_fraction <- length(holdout$test_set) / holdout$n
  unsurveyed <- holdout$n - length(holdout$test_set)
  max_length <- unsurveyed *
    auto_list_parameters$per_vertex[[if (holdout$nominations) "nominations" else "ties"]]
  max(
    1,
    ceiling(min(
      auto_list_parameters$test_load / sampling_fraction * compute_unobserved_fraction(holdout),
      max_length
    ))
  )
}

auto_list_parameters <- list(test_load = 150, per_vertex = c(ties = 0.7, nominations = 1.3))
