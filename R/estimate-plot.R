#' Plot an estimate
#'
#' `"intervals"` shows the estimates and their confidence intervals, and is available for every
#' estimation function. Means also have diagnostic plots:
#'
#' * `"running"`, for a crawl: the estimate that the crawl would have given at each smaller budget.
#'   A late jump suggests that it was still discovering new parts of the network.
#' * `"convergence"`, for a referral sample: the cumulative estimate by wave, or in order of
#'   enrolment if the sample has a `time`, with the whole sample's weights. A line that still drifts
#'   at the end indicates that the estimate still depends on the seeds.
#' * `"bottleneck"`: the cumulative estimate within each seed's tree. Trees that converge to
#'   different values indicate communities with little recruitment between them.
#' * `"population"`: the successive-sampling estimate and its linearised interval for each assumed
#'   population size. RDS-II is its limit as the population size increases.
#'
#' A distribution has `"tail"` and `"cumulative"`: see [estimate_distribution()].
#'
#' @param x The result of [estimate_mean()] or another estimation function.
#' @param what The plot to draw. For up to six means, the default is `"running"` for a crawl and
#'   `"convergence"` for a referral sample.
#' @param populations For `what = "population"`, the population sizes to evaluate. The default
#'   ranges from 1.25 to 50 times the sample size.
#' @param ... Must be empty.
#' @return A ggplot, whose `data` contains the plotted values.
#' @aliases plot.netsounder_referral_estimate
#' @examples
#' set.seed(1)
#' g <- example_graph("polblogs")
#' cr <- crawl(g, 300)
#' plot(estimate_mean(cr, ~ degree + leaning))
#' plot(estimate_mean(cr, ~ degree + clustering, by = ~leaning), "intervals")
#'
#' fit <- estimate_mean(draw_referrals(g, 300), ~ degree + leaning)
#' plot(fit, "bottleneck")
#' plot(fit, "population", populations = c(500, 1000, 2000, 5000))
#' @export
plot.netsounder_estimate <- function(x, what = NULL, populations = NULL, ...) {
  check_no_dots(...)
  x <- check_estimate(x)
  plots <- c(
    if (isTRUE(x$curve)) list_distribution_plots(x),
    if (isTRUE(x$means)) list_design_plots(x$design), list(intervals = plot_final_estimates)
  )
  has_many_rows <- length(x$influences) > 6 && !isTRUE(x$curve)
  what <- match_choice(
    what %||% if (has_many_rows) "intervals" else names(plots), names(plots), "what"
  )
  if (is.null(populations)) {
    return(plots[[what]](x))
  }
  if (what != "population") {
    abort_netsounder(
      "argument", '{.arg populations} requires {.code what = "population"}, not {.val {what}}.'
    )
  }
  plot_populations(x, populations)
}

as_ordered_levels <- function(values) factor(values, unique(values))

plot_final_estimates <- function(x) {
  layout <- choose_interval_layout(x)
  table <- data.frame(
    panel = as_ordered_levels(layout$panel), row = factor(layout$row, rev(unique(layout$row))),
    estimate = x$fits$estimate, compute_estimate_limits(x)
  )
  # Text shrinks so that 50 rows fit a figure of the usual height.
  stacked_rows <- max(tabulate(table$panel)) * ceiling(nlevels(table$panel) / layout$columns)
  exact <- all(x$fits$std.error %in% 0)
  plot_intervals(table, size = min(1.5, 45 / stacked_rows)) +
    list(if (isTRUE(x$tested)) {
      ggplot2::geom_vline(xintercept = isTRUE(x$fits$logged[1]) + 0, linetype = "dotted")
    }) +
    ggplot2::facet_wrap(~panel, scales = layout$scales, ncol = layout$columns) +
    ggplot2::scale_x_continuous(n.breaks = 4, guide = build_sparse_axis_guide()) +
    ggplot2::scale_y_discrete(labels = function(text) paste(cli::ansi_strtrim(text, 50))) +
    ggplot2::labs(
      x = if (exact) "Exact value, from a census" else "Estimate", y = layout$axis,
      caption = if (!exact) format_interval_caption(x$level)
    ) +
    ggplot2::theme(axis.text.y = ggplot2::element_text(size = max(4, min(9, 290 / stacked_rows))))
}

# Each estimate's `panel` and `row`. All proportions are in one panel, as are a regression's
# coefficients. Every other term has different units and a separate panel, up to 6 panels.
choose_interval_layout <- function(x) {
  labels <- x$labels
  terms <- format_term_titles(labels)
  groups <- format_subgroup_names(labels)
  if (!is.null(groups) && length(unique(terms)) <= 6) {
    columns <- if (length(unique(groups)) > 12) 6 else 3
    return(list(
      panel = terms, row = groups, scales = "free_x", columns = columns,
      axis = toString(names(labels$by))
    ))
  }
  panel <- ifelse(x$fits$binary & x$fits$upper == 1, "Proportions", labels$term)
  if (isTRUE(x$tested) || length(unique(panel)) > 6) panel[] <- x$title
  row <- if (is.null(groups)) ifelse(terms == panel, "", terms) else paste0(terms, ", ", groups)
  list(panel = panel, row = row, scales = "free", columns = if (length(row) > 12) 6 else 2)
}

format_term_titles <- function(labels) {
  detail <- labels$detail
  if (is.null(detail)) {
    return(labels$term)
  }
  paste0(labels$term, ", ", names(detail), " ", format_number(detail[[1]]))
}

label_mean_panels <- function(x) as_ordered_levels(make.unique(format_row_names(x$labels)))

# A panel for each mean, by the column `mean`.
build_mean_facets <- function(x) {
  titles <- x$labels$term
  groups <- format_subgroup_names(x$labels)
  if (!is.null(groups)) titles <- paste0(titles, "\n", toString(names(x$labels$by)), " = ", groups)
  labeller <- ggplot2::as_labeller(rlang::set_names(titles, label_mean_panels(x)))
  list(ggplot2::facet_wrap(~mean, scales = "free_y", labeller = labeller), build_plot_theme())
}

format_band_caption <- function(x, ...) {
  paste(paste0("Band: pointwise ", format_number(100 * x$level), "% intervals."), ...)
}
