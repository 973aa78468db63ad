# The Okabe-Ito palette, whose colours are distinguishable with colour blindness.
walk_colours <- c("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")

build_plot_theme <- function() {
  ggplot2::theme_bw() + ggplot2::theme(
    legend.position = "top", panel.grid.minor = ggplot2::element_blank(),
    panel.spacing.x = ggplot2::unit(1.2, "lines"), plot.margin = ggplot2::margin(6, 16, 6, 6)
  )
}

compute_integer_breaks <- function(limits) unique(as.integer(round(pretty(limits, 4))))

build_count_axis <- function() {
  ggplot2::scale_x_continuous(
    breaks = compute_integer_breaks, labels = format_count, guide = build_sparse_axis_guide()
  )
}

# Drops axis labels that would overlap in a small panel.
build_sparse_axis_guide <- function() ggplot2::guide_axis(check.overlap = TRUE)

#' @export
plot.netsounder_crawl <- function(x, ...) {
  check_no_dots(...)
  x <- check_crawl(x)
  queries <- unique(ceiling(seq_len(500) * x$queries / 500))
  steps <- if (is.null(x$trace)) 0 else x$trace$query_steps[queries]
  path <- data.frame(steps = c(steps + 0 * queries, x$steps), queries = c(queries, x$queries))
  ggplot2::ggplot(path, ggplot2::aes(.data$steps, .data$queries)) +
    ggplot2::geom_step(colour = walk_colours[1]) +
    build_count_axis() +
    ggplot2::scale_y_continuous(breaks = compute_integer_breaks, labels = format_count) +
    ggplot2::labs(
      x = "Steps", y = "Vertices queried",
      caption = if (is.null(x$trace)) "A census queries every vertex and takes no steps."
    ) +
    build_plot_theme()
}

#' @export
plot.netsounder_size <- function(x, ...) {
  check_no_dots(...)
  rows <- c("Observed", "Estimated")
  table <- data.frame(
    row = factor(rows, rev(rows)), estimate = c(x$seen[1], x$estimate[1]),
    conf.low = c(NA, x$conf.low[1]), conf.high = c(NA, x$part.high[1] %||% x$conf.high[1])
  )
  plot_intervals(table) + build_count_axis() + ggplot2::expand_limits(x = 0) +
    ggplot2::labs(x = "Vertices", caption = if (is.na(table$conf.high[2])) {
      "The crawl has too little data for an upper confidence limit."
    } else if (is.infinite(x$conf.high[1])) {
      paste("For the part of the network reached.", format_interval_caption(attr(x, "level")))
    } else {
      format_interval_caption(attr(x, "level"))
    })
}

# Plots a point for each `row` of `table`, with its confidence interval if it has one.
plot_intervals <- function(table, size = 1.5) {
  ggplot2::ggplot(table, ggplot2::aes(.data$estimate, .data$row)) +
    ggplot2::geom_linerange(
      ggplot2::aes(xmin = .data$conf.low, xmax = .data$conf.high),
      colour = walk_colours[1], na.rm = TRUE
    ) +
    ggplot2::geom_point(colour = walk_colours[1], size = size, na.rm = TRUE) +
    ggplot2::labs(y = NULL) +
    build_plot_theme()
}

format_interval_caption <- function(level) {
  paste0("Bars: ", format_number(100 * level), "% intervals.")
}
