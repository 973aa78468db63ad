#' @export
print.netsounder_completion <- function(x, ...) {
  x <- check_completion(x)
  write_text(
    paste0("Completed network (", x$label, ")"),
    describe_survey_counts(x$survey), describe_fitted_model(x$fitted_model),
    describe_absent_classes(find_absent_classes(x$survey)),
    if (length(x$fitted_model$absent) > 0) {
      "Ties within these classes are assumed to be as frequent as within the other classes."
    },
    if (length(x$held_out) > 0) {
      paste0("Held out for certify(): ", format_count_noun(length(x$held_out), "respondent"), ".")
    },
    if (!is.null(x$everyone)) "`$everyone` is the fit on all respondents. It cannot be certified."
  )
  invisible(x)
}

#' @export
summary.netsounder_completion <- function(object, ...) {
  object <- check_completion(object)
  model_summary <- summarise_fitted_model(
    object$fitted_model, object$survey, ..., call = environment()
  )
  predicted <- if (is_default_model(object$fitted_model)) {
    nrow(find_top_ties(object, Inf, 0.5, environment()))
  } else {
    count_pairs(object$fitted_model, list_unsurveyed(object$survey), 0.5)
  }
  structure(
    c(list(fit = object, predicted_edges = predicted), model_summary),
    class = "netsounder_completion_summary"
  )
}

#' @export
print.netsounder_completion_summary <- function(x, ...) {
  print(x$fit)
  edges <- format_count_noun(x$predicted_edges, "edge")
  write_text(
    paste(edges, "predicted among the unobserved pairs, at a threshold of 0.5."), x$sentences
  )
  invisible(x)
}
