#' Plot the recruitment trees
#'
#' Each tree is drawn with its seed at the top and one row for each wave. Long runs of one colour
#' indicate homophily in recruitment, which increases the variance of estimates. A recorded walk is
#' drawn from left to right, with one vertical line for each step. Seeds are labelled with their
#' ids, and long ids are abbreviated. With more than 60 seeds, labels that would overlap are
#' omitted.
#'
#' @param x A sample from [referral_sample()], [read_rdsat()] or [draw_referrals()].
#' @param colour The variable that determines each respondent's colour: a column name, or a
#'   one-sided formula with one term, as for [estimate_mean()][estimate_mean.netsounder_referral]. A
#'   numeric variable with at most five distinct values is treated as categorical.
#' @param ... Must be empty.
#' @return A ggplot.
#' @examples
#' set.seed(1)
#' study <- draw_referrals(example_graph("polblogs"), size = 150, seeds = 5, redemption = 0.8)
#' plot(study, colour = ~leaning)
#' @export
plot.netsounder_referral <- function(x, colour = NULL, ...) {
  check_no_dots(...)
  x <- check_referral(x)
  points <- data.frame(across = compute_tree_layout(x$parent), wave = x$wave)
  points$from <- points$across[x$parent]
  term <- if (!is.null(colour)) evaluate_colour_term(x, colour)
  points$value <- term[[1]] %||% factor("")
  plot <- if (x$revisits) plot_steps(points) else plot_trees(points, format_seed_labels(x))
  plot + build_tree_colour_scale(points$value) + ggplot2::labs(colour = names(term)) +
    build_plot_theme() +
    if (is.null(term)) ggplot2::guides(colour = "none")
}

# Each seed's id, prefixed by its site if there are several. Labels longer than `max_length` are
# abbreviated in the middle, since ids often differ only at one end.
format_seed_labels <- function(x, max_length = 20) {
  seeds <- x$wave == 0
  labels <- if (nlevels(x$site) > 1) paste0(x$site[seeds], ": ", x$id[seeds]) else x$id[seeds]
  size <- nchar(labels, allowNA = TRUE)
  too_long <- which(size > max_length)
  abbreviations <- paste0(
    substr(labels[too_long], 1, max_length %/% 2 - 2), "...",
    substring(labels[too_long], size[too_long] - max_length %/% 2 + 2)
  )
  shortened <- replace(labels, too_long, abbreviations)
  if (length(unique(shortened)) == length(unique(labels))) shortened else labels
}

# The axis guide for seed `labels` at `breaks`, in a plot of the supplied `width`. Labels are
# rotated by 90 degrees unless they all fit horizontally in about `width_in_chars` characters. A
# small tree is narrower than even a rotated label, so with up to `max_labels` seeds such labels are
# dodged into a second row.
build_seed_axis <- function(labels, breaks, width, width_in_chars = 70, max_labels = 60) {
  half_widths <- (nchar(labels, "bytes") + 1) / 2 * width / width_in_chars
  edges <- c(0, rbind(breaks - half_widths, breaks + half_widths), width + 1)
  if (!is.unsorted(edges)) {
    return(ggplot2::guide_axis())
  }
  crowded <- any(diff(breaks) < width / max_labels)
  dodge <- if (crowded && length(labels) <= max_labels) 2 else 1
  ggplot2::guide_axis(angle = 90, n.dodge = dodge, check.overlap = length(labels) > max_labels)
}

plot_trees <- function(points, seeds) {
  size <- min(3, max(0.3, 240 / max(points$across, 2 * points$wave)))
  breaks <- points$across[points$wave == 0]
  ggplot2::ggplot(points, ggplot2::aes(.data$across, .data$wave)) +
    ggplot2::geom_segment(
      ggplot2::aes(xend = .data$from, yend = .data$wave - 1), points[!is.na(points$from), ],
      colour = "grey70"
    ) +
    ggplot2::geom_point(ggplot2::aes(colour = .data$value), size = size) +
    ggplot2::scale_x_continuous(
      "Seed",
      breaks = breaks, labels = seeds, minor_breaks = NULL, position = "top",
      guide = build_seed_axis(seeds, breaks, max(points$across))
    ) +
    ggplot2::scale_y_reverse("Wave", breaks = compute_integer_breaks)
}

plot_steps <- function(points) {
  ggplot2::ggplot(points, ggplot2::aes(.data$wave, .data$across, colour = .data$value)) +
    ggplot2::geom_linerange(
      ggplot2::aes(ymin = .data$across - 0.5, ymax = .data$across + 0.5),
      key_glyph = "point"
    ) +
    ggplot2::scale_x_continuous("Step", breaks = compute_integer_breaks, labels = format_count) +
    ggplot2::scale_y_reverse(NULL, breaks = NULL)
}

# Horizontal coordinates. Each leaf has unit width, and each recruiter is centred above their
# leaves.
compute_tree_layout <- function(parent) {
  width <- as.double(tabulate(parent, length(parent)) == 0)
  recruits <- which(!is.na(parent))
  for (i in rev(recruits)) width[parent[i]] <- width[parent[i]] + width[i]
  seeds <- is.na(parent)
  left <- numeric(length(parent))
  left[seeds] <- cumsum(width[seeds] + 1) - width[seeds]
  next_left <- left
  for (i in recruits) {
    left[i] <- next_left[i] <- next_left[parent[i]]
    next_left[parent[i]] <- left[i] + width[i]
  }
  left + width / 2
}

evaluate_colour_term <- function(x, colour, call = caller_env()) {
  if (rlang::is_string(colour) && nzchar(colour)) {
    colour <- rlang::new_formula(NULL, as.name(colour))
  }
  term <- evaluate_terms(colour, build_respondent_vertices(x), "colour", call)
  if (length(term) > 1) {
    abort_netsounder("formula", "{.arg colour} must have one term, not {length(term)}.", call)
  }
  if (!is.numeric(term[[1]]) || length(unique(stats::na.omit(term[[1]]))) <= 5) {
    term[[1]] <- factor(term[[1]])
  }
  term
}

build_tree_colour_scale <- function(value) {
  if (is.numeric(value)) {
    return(ggplot2::scale_colour_viridis_c(na.value = "grey60"))
  }
  list(
    if (nlevels(value) <= length(walk_colours)) {
      ggplot2::scale_colour_manual(values = walk_colours, na.value = "grey60")
    },
    ggplot2::guides(colour = ggplot2::guide_legend(override.aes = list(size = 3)))
  )
}
