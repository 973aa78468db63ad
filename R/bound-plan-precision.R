max_planned_precisions <- 1e4

# The number of respondents needed to certify each `precision`, from a pilot `fit`. Evaluates
# `predict_precision_bound()` on a grid of test set sizes, and takes the smallest sufficient size.
plan_for_precision <- function(fit, precision, k, delta, call) {
  if (!inherits(fit, "netsounder_completion") || length(fit$held_out) == 0) {
    abort_netsounder("argument", c(
      "A plan for {.arg precision} needs a pilot that was fitted with a holdout.",
      i = "Pass {.code complete_network(survey, holdout = \"auto\")} as the first argument."
    ), call)
  }
  fit <- check_completion(fit, "n", call)
  check_length(precision, max_planned_precisions, "precision", call)
  for (target in precision) check_probability(target, "precision", call)
  check_probability(delta, call = call)
  holdout <- build_holdout_test(fit, FALSE, call)
  log_delta <- log(delta * get_delta_weights(TRUE, holdout$nominations)[["precision"]])
  pairs <- select_edge_list(fit$fitted_model, holdout, k, TRUE, log_delta, call)
  observed <- find_observed_mistakes(holdout, pairs)
  if (all(observed$is_unobserved)) {
    abort_netsounder(
      "pilot", "No pair in the list has a held-out respondent. Increase {.arg k}.", call
    )
  }
  estimate <- mean(observed$is_real[!observed$is_unobserved])
  loads <- compute_vertex_loads(holdout, pairs, compute_from_weights(holdout, pairs))
  log_size_range <- log(c(length(holdout$test_set), max(holdout$n - 2, length(holdout$test_set))))
  test_sizes <- unique(ceiling(exp(seq(log_size_range[1], log_size_range[2], length.out = 400))))
  advance_progress <- new_throttled_progress("Planning", length(test_sizes))
  expected_bounds <- vapply(seq_along(test_sizes), function(i) {
    advance_progress()
    test_size <- test_sizes[i]
    # A larger test set leaves fewer pairs unobserved, so the list is lengthened to compensate. The
    # observed pairs are known exactly, so the entire margin of the bound applies to the unobserved
    # pairs.
    unobserved_fraction <- compute_unobserved_fraction(holdout, test_size)
    list_bound <- predict_precision_bound(
      estimate, loads * compute_unobserved_fraction(holdout) / unobserved_fraction,
      test_size / holdout$n, log_delta
    )
    estimate - (estimate - list_bound) / unobserved_fraction
  }, 0)
  min_test_sizes <- vapply(
    precision, function(target) test_sizes[which(expected_bounds >= target)[1]], 0
  )
  survey_sizes <- length(fit$fitting) + min_test_sizes
  if (anyNA(survey_sizes)) {
    inform_netsounder("unreachable", c(
      "The list's estimated precision is {signif(estimate, 2)}, and no holdout size is expected to
       certify {.arg precision} = {format_values(precision[is.na(survey_sizes)])}.",
      i = "A smaller {.arg k}, or a model fitted on more respondents, may give a higher precision."
    ))
  }
  survey_sizes
}
