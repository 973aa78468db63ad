# `bounds` is a result of `compute_prediction_bounds()`. `listed` is TRUE if the edges are a list of
# about `k` likely edges, and FALSE if they are all the edges that the model predicts.
new_certificate <- function(fit, holdout, bounds, delta, log_prior, listed) {
  survey <- fit$survey
  predicted <- length(bounds$pairs$from)
  unobserved_count <- count_certified_pairs(
    survey$n, length(survey$respondents), holdout$nominations
  )
  structure(
    list(
      observed = as.double(bounds$observed), bound = min(bounds$mistakes, unobserved_count),
      precision = if (predicted > 0) bounds$real / predicted else NA_real_,
      no_edges_bound = bounds$edges, edges = with_ids(list2DF(bounds$pairs), survey),
      estimates = if (length(fit$held_out) > 0 && unobserved_count > 0) bounds$estimates,
      predicted = predicted, hidden_pairs = unobserved_count, delta = delta, vertices = survey$n,
      surveyed = length(survey$respondents), held_out = length(fit$held_out),
      log_prior = log_prior, listed = listed, nominations = holdout$nominations,
      disagreements = if (holdout$nominations) 0 else survey$disagreements,
      strata = survey$strata$label,
      response = if (!is.null(survey$response)) as.character(names(survey$response$terms)),
      format = object_format
    ),
    class = "netsounder_certificate"
  )
}

count_certified_pairs <- function(n, surveyed, nominations) {
  if (nominations) (n - surveyed) * (n - 1) else count_all_pairs(n - surveyed)
}

# Adds the bounds on recall and gain, which follow from the stored bounds.
add_derived_bounds <- function(x) {
  real <- if (x$predicted > 0) round(x$precision * x$predicted) else 0
  recall <- if (x$no_edges_bound > 0) real / x$no_edges_bound else NA_real_
  c(unclass(x), list(recall = min(recall, 1), gain = 2 * real - x$predicted))
}

certificate_columns <- c(
  "observed", "bound", "precision", "no_edges_bound", "predicted", "hidden_pairs", "delta",
  "recall", "gain"
)

#' @export
as.data.frame.netsounder_certificate <- function(x, ...) {
  list2DF(add_derived_bounds(check_certificate(x))[certificate_columns])
}

#' @export
tidy.netsounder_certificate <- function(x, ...) as.data.frame(x)

#' @export
summary.netsounder_certificate <- function(object, ...) {
  extra_columns <- c("vertices", "surveyed", "held_out", "log_prior")
  list2DF(add_derived_bounds(check_certificate(object))[c(certificate_columns, extra_columns)])
}

#' @export
plot.netsounder_certificate <- function(x, ...) {
  x <- add_derived_bounds(check_certificate(x))
  panels <- c(
    precision = "Precision: proportion of predicted edges that are real",
    recall = "Recall: proportion of unobserved edges that are predicted",
    gain = "Gain: reduction in mistakes relative to predicting no edges"
  )
  row_labels <- c("Lower confidence bound", "Estimated")
  guaranteed <- data.frame(
    term = names(panels), row = row_labels[1], estimate = unlist(x[names(panels)]),
    conf.low = NA_real_, conf.high = NA_real_
  )
  table <- rbind(
    guaranteed, if (!is.null(x$estimates)) cbind(x$estimates, row = row_labels[2])[1:3, ]
  )
  table$row <- factor(table$row, rev(row_labels))
  table$panel <- factor(panels[table$term], panels)
  axis_limits <- data.frame(
    panel = factor(rep(panels, each = 2), panels), x = c(0, 1, 0, 0, -x$predicted, x$predicted)
  )
  plot_intervals(table, 2.5) +
    ggplot2::geom_vline(xintercept = 0, colour = "grey50") +
    ggplot2::geom_blank(ggplot2::aes(x = .data$x), axis_limits, inherit.aes = FALSE) +
    ggplot2::facet_wrap(~panel, ncol = 1, scales = "free_x") +
    ggplot2::labs(x = NULL, caption = paste0(
      "The bounds hold simultaneously with ", format_confidence_percent(x$delta), "% confidence.",
      if (!is.null(x$estimates)) " Bars: approximate confidence intervals."
    ))
}
