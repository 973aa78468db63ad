# Plots of a referral sample's means by wave, by tree and by assumed population size.

plot_waves <- function(x, by_tree) {
  sample <- x$design$sample
  x <- drop_complement_levels(x)
  by_time <- !by_tree && !is.null(sample$time)
  stage <- if (by_time) rank(compute_enrolment_order(sample), ties.method = "max") else sample$wave
  path <- compute_cumulative_estimates(
    x, if (by_tree) sample$tree else rep(1L, length(sample$id)), stage
  )
  seeds <- format_seed_labels(sample)
  path$seed <- factor(path$tree, seq_along(seeds), make.unique(seeds))
  show_labels <- by_tree && length(seeds) <= 30
  final <- data.frame(
    mean = label_mean_panels(x), value = x$fits$estimate, compute_estimate_limits(x)
  )
  endpoints <- path[!duplicated(path[c("mean", "tree")], fromLast = TRUE), ]
  line_points <- path[
    duplicated(path[c("mean", "tree")]) | !rownames(path) %in% rownames(endpoints),
  ]
  ggplot2::ggplot(path, ggplot2::aes(.data$wave, .data$estimate, group = .data$tree)) +
    ggplot2::geom_rect(
      ggplot2::aes(xmin = -Inf, xmax = Inf, ymin = .data$conf.low, ymax = .data$conf.high), final,
      fill = "grey90", alpha = 0.7, inherit.aes = FALSE, na.rm = TRUE
    ) +
    ggplot2::geom_hline(
      ggplot2::aes(yintercept = .data$value), final,
      linetype = "dotted", na.rm = TRUE
    ) +
    (if (by_tree) build_tree_layers(line_points, endpoints, show_labels) else list(
      ggplot2::geom_line(data = line_points, colour = walk_colours[1]),
      ggplot2::geom_point(data = endpoints, colour = walk_colours[1])
    )) +
    ggplot2::scale_size_area(
      "Respondents in the tree", max_size = 4, breaks = compute_integer_breaks
    ) +
    ggplot2::scale_x_continuous(breaks = compute_integer_breaks, labels = format_count) +
    ggplot2::labs(
      x = if (by_time) "Respondents enrolled" else paste("Last", get_wave_noun(sample), "included"),
      y = if (by_tree) "Estimate in each tree" else "Estimate",
      caption = paste0(
        "Dotted line and band: the final estimate and its ", format_number(100 * x$level),
        "% interval."
      )
    ) +
    build_mean_facets(x)
}

build_tree_layers <- function(lines, endpoints, show_labels) {
  max_label_length <- if (show_labels) max(nchar(as.character(endpoints$seed), "bytes")) else 0
  label_margin <- min(max(0.12, 0.03 + 0.018 * max_label_length), 1)
  list(
    ggplot2::geom_line(ggplot2::aes(colour = .data$seed), lines, alpha = 0.8),
    ggplot2::geom_point(
      ggplot2::aes(colour = .data$seed, size = .data$respondents), endpoints, alpha = 0.8
    ),
    if (show_labels) {
      ggplot2::geom_text(
        ggplot2::aes(colour = .data$seed, label = .data$seed), endpoints,
        size = 2.5, hjust = 0, nudge_x = 0.025 * max(endpoints$wave), check_overlap = TRUE
      )
    },
    ggplot2::expand_limits(x = (1 + label_margin) * max(endpoints$wave)),
    ggplot2::scale_colour_hue(l = 50, guide = "none")
  )
}

# Drops the first level of each two-level variable, whose proportion is the complement of the
# second.
drop_complement_levels <- function(x) {
  variable <- paste(x$labels$group, sub(" = .*", "", x$labels$term))
  paired <- x$fits$binary & stats::ave(x$fits$estimate, variable, FUN = length) == 2
  complementary <- paired & abs(stats::ave(x$fits$estimate, variable, FUN = sum) - 1) < 1e-9
  retained <- which(!(complementary %in% TRUE) | duplicated(variable))
  x$labels <- rapply(x$labels, function(column) column[retained], how = "replace")
  replace(x, c("fits", "influences"), list(subset_pairs(x$fits, retained), x$influences[retained]))
}

# Each mean within each of `trees`, computed from the respondents up to each `stage`.
compute_cumulative_estimates <- function(x, trees, stage) {
  order <- order(trees, stage)
  cells <- data.frame(tree = trees[order], wave = stage[order])
  last <- c(diff(cells$tree) != 0 | diff(cells$wave) != 0, TRUE)
  accumulate_by_tree <- function(values) stats::ave(values[order], cells$tree, FUN = cumsum)[last]
  panels <- label_mean_panels(x)
  path <- do.call(rbind, lapply(seq_along(panels), function(i) {
    influence <- x$influences[[i]]$class_weighted %||% x$influences[[i]]
    weights <- (influence$weights %||% x$design$weights) * (influence$in_domain %||% 1)
    data.frame(
      mean = panels[i], cells[last, ], respondents = accumulate_by_tree(as.double(weights > 0)),
      estimate = x$fits$estimate[i] +
        accumulate_by_tree(weights * influence$residual) / accumulate_by_tree(weights)
    )
  }))
  path[path$respondents > 0, ]
}

plot_populations <- function(x, populations = NULL, call = caller_env()) {
  if (x$design$sample$revisits) {
    abort_netsounder("argument", c(
      "An estimate from a sample with {.code revisits = TRUE} does not depend on the population
       size."
    ), call)
  }
  if (nlevels(x$design$sample$site) > 1) {
    abort_netsounder("argument", c(
      "The population plot requires one site, but the sample has {nlevels(x$design$sample$site)}.",
      i = "Select one site with {.fn subset}, and estimate from that sample."
    ), call)
  }
  x <- drop_complement_levels(x)
  sample_size <- length(x$design$sample$id)
  for (size in populations) check_number(size, sample_size, arg = "populations", call = call)
  if (length(populations) == 0) {
    default_sizes <- ceiling(sample_size * 1.25 * 40^seq(0, 1, length.out = 20))
    populations <- c(default_sizes, x$design$population)
  }
  path <- do.call(rbind, lapply(unique(populations), function(population) {
    fits <- fit_under_design(x, build_referral_design(x$design$sample, "ss", population, call))
    data.frame(
      mean = label_mean_panels(x), population = population, estimate = fits$estimate,
      compute_confidence_limits(fits, x$fits, x$level)
    )
  }))
  limit <- fit_under_design(x, build_referral_design(x$design$sample, "rds2", Inf, call))$estimate
  ggplot2::ggplot(path, ggplot2::aes(.data$population, .data$estimate)) +
    ggplot2::geom_ribbon(
      ggplot2::aes(ymin = .data$conf.low, ymax = .data$conf.high),
      fill = walk_colours[1], alpha = 0.2, na.rm = TRUE
    ) +
    ggplot2::geom_hline(
      ggplot2::aes(yintercept = .data$limit),
      data.frame(mean = label_mean_panels(x), limit = limit),
      linetype = "dotted", na.rm = TRUE
    ) +
    ggplot2::geom_line(colour = walk_colours[1], na.rm = TRUE) +
    ggplot2::geom_point(colour = walk_colours[1], size = 0.8, na.rm = TRUE) +
    ggplot2::scale_x_log10(labels = format_count) +
    ggplot2::labs(
      x = "Assumed population size", y = "Successive-sampling estimate",
      caption = paste0("Band: ", format_number(100 * x$level), "% intervals. Dotted: RDS-II.")
    ) +
    build_mean_facets(x)
}

# The means of `x` and their standard errors, recomputed with the weights of `design`.
fit_under_design <- function(x, design) {
  influences <- lapply(x$influences, function(influence) {
    base_influence <- influence$class_weighted %||% influence
    c(
      compute_weighted_mean(base_influence$residual, base_influence$in_domain, design$weights),
      indicator = influence$indicator
    )
  })
  estimate <- x$fits$estimate + vapply(influences, `[[`, 0, "estimate")
  c(list(estimate = estimate), compute_design_errors(design, influences, NULL))
}
