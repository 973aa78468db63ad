plot_precision <- function(validation) {
  curves <- do.call(rbind, Map(function(score, method) {
    curve <- compute_precision_curve(validation[[score]], validation)
    # The precision of the first few pairs is too noisy to show.
    rows <- unique(findInterval(seq(0.01, 1, 0.005), curve$recall, left.open = TRUE) + 1)
    data.frame(curve[rows, ], method = factor(method, names(validation_scores)))
  }, validation_scores, names(validation_scores)))
  ggplot2::ggplot(curves, ggplot2::aes(.data$recall, .data$precision, colour = .data$method)) +
    ggplot2::geom_step(direction = "vh", na.rm = TRUE) +
    ggplot2::scale_colour_manual(values = c("#0072B2", "#D55E00", "grey50")) +
    ggplot2::coord_cartesian(xlim = 0:1, ylim = 0:1) +
    ggplot2::labs(
      x = "Recall", y = "Precision", colour = NULL,
      caption = "Cross-validated on respondents."
    ) +
    ggplot2::theme_bw()
}

# Bins have equal expected numbers of ties, so that their relative errors are about equal.
plot_calibration <- function(validation) {
  sorted <- lapply(validation, `[`, order(validation$probability))
  expected <- sorted$weight * sorted$probability
  bins <- min(20, max(3, sum(sorted$tied) %/% 30))
  sums <- as.data.frame(rowsum(
    cbind(pairs = sorted$weight, expected = expected, ties = sorted$weight * sorted$tied),
    ceiling(bins * cumsum(expected) / sum(expected) - 1e-9)
  ))
  mapping <- ggplot2::aes(.data$expected / .data$pairs, .data$ties / .data$pairs)
  ggplot2::ggplot(sums[sums$ties > 0, ], mapping) +
    ggplot2::geom_abline(linetype = "dashed", colour = "grey50") +
    ggplot2::geom_point(colour = "#0072B2") +
    ggplot2::scale_x_log10(labels = format_number) +
    ggplot2::scale_y_log10(labels = format_number) +
    ggplot2::labs(
      x = "Predicted probability", y = "Proportion of pairs that are tied",
      caption = "Cross-validated on respondents. Dashed: perfect calibration."
    ) +
    ggplot2::theme_bw()
}
