#' Predict the unobserved ties of a survey
#'
#' Fits a model to a survey. A pair with a surveyed vertex at either end is observed, and always
#' keeps its observed value. The model predicts the unobserved pairs, which have two unsurveyed
#' vertices, and any single missing cells (item non-response). If the reports are nominations, a
#' non-respondent's entire row of the adjacency matrix is unobserved: see [vertex_survey()].
#'
#' @param survey A survey, from [draw_survey()] or [vertex_survey()].
#' @param model A completion model: [model_ensemble()], [model_block()], [model_distance()],
#'   [model_candidates()] or [model_custom()].
#' @param holdout The fraction of the respondents to exclude from the fit, drawn at random, so that
#'   [certify()] can test the fit on them. Their ties still count as observed, but do not affect the
#'   probabilities that [predict()] and [top_edges()] give for other pairs. With `m` respondents on
#'   a roster of `n`, `"auto"` holds out `16 * sqrt(m)` respondents, but at most `0.5 * m`, or
#'   `0.4 * m` if `m > n / 2`. `"auto"` also fits the model on all respondents, and returns that
#'   more accurate but uncertified fit as `$everyone`.
#' @return A `netsounder_completion`. `summary()` counts its `predicted_edges`, the unobserved pairs
#'   with a probability of at least 0.5, and adds any accuracy measures that the model provides. See
#'   also [plot.netsounder_completion()].
#' @seealso [top_edges()] for the predictions, and [certify()] for confidence bounds on their
#'   accuracy.
#' @examples
#' set.seed(1)
#' g <- igraph::sample_grg(500, 0.1, coords = TRUE)
#' fit <- complete_network(draw_survey(g, 100), model_distance(c("x", "y")))
#' summary(fit)
#' @export
complete_network <- function(survey, model = model_ensemble(), holdout = 0) {
  check_result(survey, "netsounder_survey", c("vertex_survey", "draw_survey"))
  survey <- check_survey(survey)
  remedy <- "Read and complete each network separately."
  check_one_network(survey, "Completion", remedy, environment())
  if (!inherits(model, "netsounder_model")) {
    abort_netsounder("argument", paste(
      "{.arg model} must be a completion model, such as {.code model_ensemble()} or",
      "{.code model_block(group)}, not {describe_value(model)}."
    ))
  }
  check_model(model)
  check_model_supports_survey(model, survey)
  is_auto <- identical(holdout, "auto")
  held_out <- draw_holdout(
    survey$respondents, if (is_auto) choose_holdout_fraction(survey) else holdout
  )
  fit <- new_completion(survey, model, held_out, environment())
  if (is_auto) fit$everyone <- new_completion(survey, model, integer(), environment())
  fit
}

# `seed` is stored for `certify()`, so that a fit's certificate is deterministic.
new_completion <- function(survey, model, held_out, call) {
  view <- build_survey_view(survey, setdiff(survey$respondents, held_out))
  structure(
    list(
      survey = survey, label = model$label, fitting = view$respondents, held_out = held_out,
      fitted_model = fit_model(model, view, call), seed = draw_seed(), format = object_format
    ),
    class = "netsounder_completion"
  )
}

# The fraction for `holdout = "auto"`: 16 sqrt(m) of m respondents, but at most 50% of them, or 40%
# if m > n / 2. A bound's margin decreases only as the square root of the holdout size, whereas the
# model improves with every respondent. The constants were tuned on the networks of the completion
# and nomination benchmarks.
choose_holdout_fraction <- function(survey) {
  respondent_count <- length(survey$respondents)
  min(if (respondent_count > survey$n / 2) 0.4 else 0.5, 16 / sqrt(respondent_count))
}

# Only the default model supports directed ties and missing cells in a respondent's row.
check_model_supports_survey <- function(model, survey, call = caller_env()) {
  if (inherits(model, "netsounder_model_ensemble")) {
    return()
  }
  if (survey$ties == "directed" || !is.null(survey$missing)) {
    unsupported <- if (is.null(survey$missing)) "directed ties" else "single missing cells"
    abort_netsounder("argument", c(
      paste0("{.arg model} ({model$label}) cannot predict ", unsupported, "."),
      i = "Use the default, {.code model = model_ensemble()}."
    ), call)
  }
  if (is_nominations(survey)) {
    inform_netsounder("undirected", c(
      "{.arg model} is undirected, so it treats every pair that includes a respondent as observed.",
      i = "It will miss ties that only a non-respondent would report. The default,
           {.fn model_ensemble}, predicts them."
    ))
  }
}

draw_holdout <- function(respondents, holdout, call = caller_env()) {
  if (!is_number(holdout) || holdout < 0 || holdout >= 1) {
    abort_netsounder(
      "argument",
      "{.arg holdout} must be \"auto\" or a fraction in [0, 1), not {describe_value(holdout)}.",
      call
    )
  }
  if (holdout == 0) {
    return(integer())
  }
  respondent_count <- length(respondents)
  if (respondent_count < 2) {
    abort_netsounder(
      "argument", "{.arg holdout} needs at least 2 respondents, not {respondent_count}.", call
    )
  }
  sort(
    respondents[
      sample.int(
        respondent_count, min(max(1, round(holdout * respondent_count)), respondent_count - 1)
      )
    ]
  )
}
