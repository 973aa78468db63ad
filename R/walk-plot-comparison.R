#' @export
plot.netsounder_comparison <- function(x, what = c("nrmse", "scaled_mse", "bias", "coverage"),
                                       ...) {
  check_no_dots(...)
  titles <- c(
    nrmse = "NRMSE", scaled_mse = "MSE times budget", bias = "Bias", coverage = "Coverage"
  )
  what <- match_choice(what, names(titles))
  if (nrow(x) == 0) abort_netsounder("argument", "{.arg x} has no rows to plot.")
  design <- attr(x, "design")
  table <- compute_comparison_bars(x, what)
  has_several_budgets <- length(unique(table$budget)) > 1
  ggplot2::ggplot(table, ggplot2::aes(y = .data$value, colour = .data$method)) +
    build_reference_line(table, what, design) +
    (if (has_several_budgets) {
      build_budget_layers(table, design$unit)
    } else {
      build_method_layers(table, design$unit)
    }) +
    ggplot2::facet_wrap(~term, scales = if (what == "coverage") "fixed" else "free_y") +
    list(if (nlevels(table$method) <= length(walk_colours)) {
      ggplot2::scale_colour_manual(values = walk_colours, limits = levels(table$method))
    }) +
    ggplot2::scale_y_continuous(guide = build_sparse_axis_guide()) +
    ggplot2::expand_limits(y = if (what == "coverage") 1 else 0) +
    ggplot2::labs(
      y = titles[[what]], colour = NULL,
      caption = paste0(
        "Bars: two Monte Carlo standard errors.",
        if (what == "scaled_mse" && any(!is.na(table$asymptotic))) " Dashed: asymptotic variance.",
        if (what == "coverage") " Dashed: the nominal level."
      )
    ) +
    build_plot_theme() +
    ggplot2::theme(
      legend.margin = ggplot2::margin(), legend.key.height = ggplot2::unit(0.8, "lines")
    )
}

# Adds the `value` to plot, and its error bar from `low` to `high`, clipped to the feasible range.
compute_comparison_bars <- function(x, what) {
  table <- as.data.frame(x)
  column <- sub("scaled_", "", what)
  scale <- if (what == "scaled_mse") table$budget else 1
  table$value <- table[[column]] * scale
  margin <- 2 * table[[paste0(column, "_se")]] * scale
  table$low <- pmax(table$value - margin, if (what == "bias") -Inf else 0)
  table$high <- pmin(table$value + margin, if (what == "coverage") 1 else Inf)
  table[c("method", "term")] <- lapply(table[c("method", "term")], function(x) factor(x, unique(x)))
  table
}

build_budget_layers <- function(table, unit) {
  budgets <- unique(table$budget)
  # Offset the methods horizontally, so that their error bars do not overlap.
  dodge <- ggplot2::position_dodge(0.04 * max(diff(log10(range(budgets))), 0.1))
  has_lines <- anyDuplicated(table[c("method", "term")]) > 0
  list(
    ggplot2::aes(x = .data$budget),
    if (has_lines) ggplot2::geom_line(position = dodge, na.rm = TRUE),
    build_error_bars(size = 0.15, position = dodge),
    ggplot2::scale_x_log10(
      paste0("Budget (", unit, ")"),
      breaks = if (length(budgets) <= 5) budgets else ggplot2::waiver(), labels = format_count,
      guide = build_sparse_axis_guide()
    )
  )
}

build_method_layers <- function(table, unit) {
  list(
    ggplot2::aes(x = .data$method),
    build_error_bars(size = 0.3),
    ggplot2::scale_x_discrete(
      paste("Method, at", format_count(table$budget[1]), unit),
      guide = ggplot2::guide_axis(angle = 45)
    ),
    ggplot2::guides(colour = "none")
  )
}

build_error_bars <- function(...) {
  ggplot2::geom_pointrange(ggplot2::aes(ymin = .data$low, ymax = .data$high), na.rm = TRUE, ...)
}

build_reference_line <- function(table, what, design) {
  switch(what,
    bias = ggplot2::geom_hline(yintercept = 0, linetype = "dashed"),
    coverage = ggplot2::geom_hline(yintercept = design$level, linetype = "dashed"),
    scaled_mse = ggplot2::geom_hline(
      ggplot2::aes(yintercept = .data$asymptotic, colour = .data$method),
      unique(table[c("method", "term", "asymptotic")]),
      linetype = "dashed", na.rm = TRUE
    )
  )
}
