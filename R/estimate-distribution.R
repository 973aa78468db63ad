#' Estimate a distribution
#'
#' Estimates the proportion of vertices at or below each value, by the weighted empirical
#' distribution function. Each proportion is estimated as in [estimate_mean()]: it has a linearised
#' standard error (Deville, 1999), and Wilson's (1927) interval at its effective sample size. The
#' intervals are pointwise, and do not form a simultaneous band.
#'
#' `plot()` shows the proportion *above* each value on log-log axes, which suits degrees and other
#' skewed counts. `plot(x, "cumulative")` shows the distribution function on linear axes, and is the
#' default if any value is negative or fewer than two are positive.
#'
#' @param formula A one-sided formula of numeric terms.
#' @param at The values at which to evaluate the distribution function. The default is the distinct
#'   values in the sample or, if there are more than 500, up to 200 of them, spaced more densely in
#'   the upper tail.
#' @inheritParams estimate_mean
#' @return An estimate as from [estimate_mean()], with the column `value`.
#' @references
#' Deville, J.-C. (1999). Variance estimation for complex statistics and estimators: linearization
#' and residual techniques. *Survey Methodology* 25, 193-203.
#'
#' Wilson, E. B. (1927). Probable inference, the law of succession, and statistical inference.
#' *Journal of the American Statistical Association* 22, 209-212.
#' @family estimation functions
#' @examples
#' set.seed(1)
#' cr <- crawl(example_graph("polblogs"), 300)
#' estimate_distribution(cr, ~degree, at = c(1, 10, 100))
#' plot(estimate_distribution(cr, ~degree, by = ~leaning))
#' @export
estimate_distribution <- function(x, formula, at = NULL, by = NULL, level = 0.95, ...,
                                  subset = NULL, missing = NULL) {
  if (!is.null(at)) at <- convert_values(at, "at", rlang::current_env())
  if (!is.null(at) && (length(at) == 0 || !are_finite(at))) {
    abort_netsounder("argument", "{.arg at} must be finite numbers, not {describe_value(at)}.")
  }
  spec <- new_estimation_spec(
    x, ...,
    .by = by, .subset = rlang::enquo(subset), .level = level, .terms = formula, .missing = missing
  )
  columns <- build_numeric_columns(spec, formula)
  points <- lapply(columns, function(column) sort(unique(at)) %||% choose_cdf_points(column$values))
  check_cell_count(sum(lengths(points)), spec$design$table, spec$call)
  for (i in seq_along(columns)) columns[[i]]$points <- points[[i]]
  estimand <- function(domain) build_column_rows(columns, domain, spec, build_cdf_rows)
  title <- "Proportions at or below each value"
  compute_estimates(spec, title, estimand, attr(columns, "missing"), curve = TRUE)
}

choose_cdf_points <- function(values) {
  values <- sort(unique(values))
  count <- length(values)
  if (count <= 500) {
    return(values)
  }
  ranks <- c(seq(1, count, length.out = 150), count + 1 - count^seq(0, 1, length.out = 50))
  values[sort(unique(round(ranks)))]
}

build_cdf_rows <- function(column, domain, spec) {
  design <- spec$design
  points <- column$points
  in_domain <- exclude_missing(domain$member, column$values)
  advance_progress <- new_throttled_progress("Estimating proportions", length(points))
  lapply(points, function(point) {
    advance_progress()
    case_flags <- column$values <= point & (in_domain %||% TRUE)
    indicator_column <- list(
      values = case_flags, binary = TRUE, at_degree_one = column$at_degree_one <= point
    )
    influence <- compute_weighted_mean(as.double(case_flags), in_domain, design$weights)
    influence <- add_indicator_flags(influence, indicator_column, in_domain)
    new_row(
      influence, column$label, paste0(column$name, "<=", format_number(point)),
      range = c(0, 1), binary = TRUE, case_flags = case_flags, detail = list(value = point)
    )
  })
}

list_distribution_plots <- function(x) {
  plots <- list(
    tail = function(x) plot_distribution(x, tail = TRUE),
    cumulative = function(x) plot_distribution(x, tail = FALSE)
  )
  values <- x$labels$detail$value
  if (min(values) >= 0 && sum(values > 0) > 1) plots else plots["cumulative"]
}

plot_distribution <- function(x, tail) {
  limits <- compute_estimate_limits(x)
  table <- data.frame(
    term = factor(x$labels$term, unique(x$labels$term)), value = x$labels$detail$value,
    group = as_ordered_levels(format_subgroup_names(x$labels) %||% ""),
    proportion = x$fits$estimate, low = limits$conf.low, high = limits$conf.high
  )
  if (tail) {
    table[c("proportion", "high", "low")] <- 1 - table[c("proportion", "low", "high")]
    table <- table[which(table$value > 0 & table$proportion > 1e-12), ]
    table$low <- pmax(table$low, min(table$proportion, 1) / 10)
  }
  grouped <- length(x$labels$by) > 0
  ggplot2::ggplot(table, ggplot2::aes(.data$value, .data$proportion, colour = .data$group)) +
    ggplot2::geom_ribbon(
      ggplot2::aes(ymin = .data$low, ymax = .data$high, fill = .data$group),
      add_step_corners(table),
      alpha = 0.2, colour = NA, na.rm = TRUE
    ) +
    ggplot2::geom_step(na.rm = TRUE) +
    ggplot2::facet_wrap(~term, scales = "free_x") +
    list(
      if (nlevels(table$group) <= length(walk_colours)) {
        ggplot2::scale_colour_manual(values = walk_colours, aesthetics = c("colour", "fill"))
      },
      if (tail) ggplot2::scale_x_log10(labels = format_number),
      if (tail) ggplot2::scale_y_log10(labels = format_number)
    ) +
    ggplot2::labs(
      x = "Value", y = if (tail) "Proportion above" else "Proportion at or below",
      colour = toString(names(x$labels$by)), fill = toString(names(x$labels$by)),
      caption = format_band_caption(x)
    ) +
    build_plot_theme() +
    ggplot2::theme(legend.position = if (grouped) "top" else "none")
}

# Repeats each row just before the next value, so that a confidence band is a step function.
add_step_corners <- function(table) {
  next_value <- c(table$value[-1], NA)
  has_next <- which(duplicated(table[c("term", "group")], fromLast = TRUE))
  corners <- table[has_next, ]
  corners$value <- next_value[has_next] - 1e-6 * (next_value[has_next] - corners$value)
  rbind(table, corners)
}
