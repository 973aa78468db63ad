# An ensemble's cross-validated accuracy. `validation` is a weighted sample of the pairs of
# respondents that were treated as unsurveyed, with the ensemble's `probability` and two baselines'
# scores.

validation_scores <- c(
  ensemble = "probability", `resource allocation` = "allocation", `degree product` = "degrees"
)

# One point for each distinct score, in decreasing order.
compute_precision_curve <- function(score, validation) {
  ordering <- order(score, decreasing = TRUE)
  last <- !duplicated(score[ordering], fromLast = TRUE)
  true_positives <- cumsum((validation$tied * validation$weight)[ordering])[last]
  predicted_positives <- cumsum(validation$weight[ordering])[last]
  list2DF(list(
    recall = true_positives / max(true_positives), precision = true_positives / predicted_positives
  ))
}

compute_validation_accuracy <- function(validation) {
  scores <- c(validation[validation_scores], list(0 * validation$weight))
  precision <- vapply(unname(scores), function(score) {
    curve <- compute_precision_curve(score, validation)
    sum(diff(c(0, curve$recall)) * curve$precision)
  }, 0)
  data.frame(method = c(names(validation_scores), "chance"), average_precision = precision)
}

# The relative standard error of the probabilities' overall level: the square root of the sum of the
# cross-validated respondents' squared total residuals, divided by their number of ties.
estimate_level_error <- function(fit) {
  validation <- fit$fitted_model$validation
  if (length(validation$tied) == 0) {
    return(1 / sqrt(1 + count_edges(fit$survey$observed)))
  }
  residuals <- rowsum(
    validation$weight * (validation$tied - validation$probability), validation$source
  )
  sqrt(sum(residuals^2)) / sum(validation$weight * validation$tied)
}

# nolint start: object_name_linter, object_length_linter.

#' @export
summarise_fitted_model.netsounder_ensemble <- function(fitted_model, survey, ..., call) {
  check_no_dots(..., call = call)
  fit <- list(fitted_model = fitted_model, survey = survey)
  expected <- if (is_nomination_fit(fit) || length(list_extra_cells(fit)$from) > 0) {
    compute_expected_ties(fit, call)
  } else {
    cpp_estimate_ensemble_ties(fitted_model, list_unsurveyed(survey), draws = 1e6)
  }
  accuracy <- if (length(fitted_model$validation$tied) > 0) {
    compute_validation_accuracy(fitted_model$validation)
  }
  list(
    expected_edges = expected, accuracy = accuracy,
    sentences = c(
      paste0(
        "The model expects about ",
        format_count_noun(round(signif(expected, 3)), "unobserved edge"), " in total."
      ),
      if (!is.null(accuracy)) {
        c(
          paste0(
            "Average precision, cross-validated on respondents",
            if (is_nomination_fit(fit)) " (the baselines rank reciprocating nominations first)",
            ":"
          ),
          paste0("- ", accuracy$method, ": ", signif(accuracy$average_precision, 3))
        )
      }
    )
  )
}

#' @export
summarise_fitted_model.netsounder_nominations <- summarise_fitted_model.netsounder_ensemble

# nolint end
