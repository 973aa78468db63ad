# The plot of a crawl's running estimates against the budget.

plot_running_estimates <- function(x) {
  path <- compute_running_estimates(x)
  final <- path[path$spent == max(path$spent), ]
  plot <- ggplot2::ggplot(path, ggplot2::aes(.data$spent, .data$estimate))
  if (nrow(final) == nrow(path)) {
    plot <- plot + ggplot2::geom_point(colour = walk_colours[1], na.rm = TRUE) +
      ggplot2::labs(y = "Estimate")
  } else {
    plot <- plot +
      ggplot2::geom_ribbon(
        ggplot2::aes(ymin = .data$band_low, ymax = .data$band_high),
        fill = walk_colours[1], alpha = 0.2, na.rm = TRUE
      ) +
      ggplot2::geom_hline(
        ggplot2::aes(yintercept = .data$estimate), final,
        linetype = "dotted", na.rm = TRUE
      ) +
      ggplot2::geom_line(colour = walk_colours[1], na.rm = TRUE) +
      ggplot2::labs(
        y = "Running estimate", caption = format_band_caption(x, "Dotted: final estimate.")
      )
  }
  plot + build_count_axis() +
    ggplot2::labs(x = paste0("Budget (", get_running_unit(x$design$walk), ")")) +
    build_mean_facets(x)
}

get_running_unit <- function(crawl) if (crawl$unit == "steps") "steps" else "queries"

# The estimates and intervals that the crawl would have given at smaller budgets.
compute_running_estimates <- function(x, n_points = 100) {
  crawl <- x$design$walk
  spent <- steps <- unique(ceiling(seq_len(n_points) * crawl[[get_running_unit(crawl)]] / n_points))
  if (crawl$unit != "steps") {
    # Value iteration starts at the mean over the super-node, so the budget must cover its queries.
    uses_value_iteration <- isTRUE(get_walk_registry()[[crawl$settings$method]]$value_iteration)
    if (uses_value_iteration) spent <- spent[spent >= count_super_node_vertices(crawl)]
    steps <- c(crawl$trace$query_steps, crawl$steps)[spent + 1]
  }
  fits <- compute_earlier_fits(x, steps)
  panels <- label_mean_panels(x)
  path <- data.frame(
    spent = rep(spent, each = length(panels)), mean = panels, estimate = fits$estimate,
    compute_confidence_limits(fits, x$fits, x$level, rep(seq_along(panels), length(spent)))
  )
  do.call(rbind, lapply(split(path, path$mean), clip_band))
}

# The earliest intervals are wide enough to dominate the y scale, so they are clipped at the panel.
clip_band <- function(path) {
  second_half <- path[path$spent >= mean(range(path$spent)), ]
  visible <- stats::na.omit(c(path$estimate, second_half$conf.low, second_half$conf.high))
  path$band_low <- ifelse(path$conf.low < min(visible, Inf), -Inf, path$conf.low)
  path$band_high <- ifelse(path$conf.high > max(visible, -Inf), Inf, path$conf.high)
  path
}
