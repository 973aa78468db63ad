#' Plot a survey or a completed network
#'
#' Plots the observed and predicted ties, or the cross-validated accuracy of the default model.
#'
#' @param x A result of [complete_network()], [draw_survey()] or [vertex_survey()].
#' @param what One of:
#'   * `"precision"`: precision against recall for the model and the baselines, cross-validated on
#'     the respondents. It needs no `holdout`.
#'   * `"calibration"`: the proportion of cross-validated pairs that are tied, against the predicted
#'     probability.
#'   * `"network"`: the observed and predicted edges, for up to 1,000 vertices.
#'   * `"adjacency"`: the same edges as a matrix, for any number of vertices, with unobserved pairs
#'     in grey. For nominations, the non-respondents' rows are grey.
#'
#'   `"precision"` and `"calibration"` need a trained [model_ensemble()]. The default is
#'   `"precision"` if `x` has such a model and `by = NULL`, and otherwise `"adjacency"`.
#' @inheritParams top_edges
#' @param by For `"network"` and `"adjacency"`, a one-sided formula of one vertex attribute, such as
#'   `~ grade` or `~ I(age > 40)`, with up to 60 values. The matrix is ordered in labelled blocks,
#'   each with its respondents first, and the network's vertices are coloured. `NA` is a separate
#'   group.
#' @return A ggplot.
#' @examples
#' set.seed(1)
#' s <- draw_survey(example_graph("lesmis"), 30)
#' plot(s)
#' fit <- complete_network(s)
#' plot(fit)
#' plot(fit, "network")
#' plot(draw_survey(example_graph("polblogs"), 400), by = ~leaning)
#' @export
plot.netsounder_completion <- function(x, what = NULL, threshold = 0.5, ..., by = NULL) {
  check_no_dots(...)
  x <- check_completion(x)
  validation <- x$fitted_model$validation
  has_validation <- length(validation$tied) > 0
  what <- what %||% if (has_validation && is.null(by)) "precision" else "adjacency"
  what <- match_choice(what, c("precision", "calibration", "network", "adjacency"))
  if (what %in% c("precision", "calibration") && !has_validation) {
    abort_netsounder("argument", paste(
      "{.code what = \"{what}\"} needs cross-validated predictions, which only a trained",
      "{.fn model_ensemble} has."
    ))
  }
  if (what %in% c("precision", "calibration") && !is.null(by)) {
    abort_netsounder(
      "argument", "{.arg by} needs {.code what = \"adjacency\"} or {.code what = \"network\"}."
    )
  }
  groups <- build_plot_groups(x$survey, by)
  switch(what,
    precision = plot_precision(validation),
    calibration = plot_calibration(validation),
    network = plot_network(x$survey, list_completed_edges(x, threshold, environment()), groups),
    adjacency = plot_adjacency(x$survey, list_completed_edges(x, threshold, environment()), groups)
  )
}

#' @rdname plot.netsounder_completion
#' @export
plot.netsounder_survey <- function(x, what = "adjacency", ..., by = NULL) {
  check_no_dots(...)
  x <- check_survey(x)
  what <- match_choice(what, c("adjacency", "network"))
  groups <- build_plot_groups(x, by)
  edges <- list_observed_ties(x)
  edges$observed <- rep(TRUE, nrow(edges))
  if (what == "network") plot_network(x, edges, groups) else plot_adjacency(x, edges, groups)
}

max_plot_groups <- 60

# NULL, or the `name` of `by`, its sorted `labels`, each vertex's `index` in `labels`, and the
# labels' `colours`. The group of missing values is last.
build_plot_groups <- function(survey, by, call = caller_env()) {
  if (is.null(by)) {
    return(NULL)
  }
  table <- expand_to_roster(survey, build_survey_table(survey))
  terms <- evaluate_terms(by, table, "by", call, categories = TRUE)
  if (length(terms) != 1) {
    abort_netsounder("formula", c(
      "{.arg by} must have one term, not {length(terms)}.",
      i = "Combine terms with {.fn paste}, as in {.code ~ paste(grade, sex)}."
    ), call)
  }
  values <- terms[[1]]
  distinct <- sort(unique(values))
  count <- length(distinct)
  if (count > max_plot_groups) {
    abort_netsounder("limit", c(
      "{.arg by} has {format_count(count)} distinct values; the limit is {max_plot_groups}.",
      i = "Merge values, as in {.code ~ cut(age, c(0, 30, 60, Inf))}."
    ), call)
  }
  index <- match(values, distinct, nomatch = count + 1L)
  used <- seq_len(max(index))
  list(
    name = names(terms), index = index, labels = make.unique(c(as.character(distinct), "NA"))[used],
    colours = c(choose_group_colours(count), "grey60")[used]
  )
}

# The Okabe-Ito palette for up to 7 groups. With more, adjacent hues also differ in lightness.
choose_group_colours <- function(count) {
  okabe_ito <- c("#E69F00", "#56B4E9", "#009E73", "#CC79A7", "#F0E442", "#0072B2", "#D55E00")
  if (count <= length(okabe_ito)) {
    return(okabe_ito[seq_len(count)])
  }
  grDevices::hcl(360 * seq_len(count) / count, 80, rep_len(c(35, 60, 82), count))
}

max_drawn_vertices <- 1000

plot_network <- function(survey, edges, groups, call = caller_env()) {
  if (survey$n > max_drawn_vertices) {
    abort_netsounder("limit", c(
      "{.code what = \"network\"} is limited to {format_count(max_drawn_vertices)} vertices, and the
       survey has {format_count(survey$n)}.",
      i = "Use {.code what = \"adjacency\"}."
    ), call)
  }
  coordinates <- igraph::layout_with_kk(build_roster_igraph(survey, edges))
  kinds <- c("Observed", "Predicted")
  lines <- data.frame(
    x = coordinates[edges$from, 1], y = coordinates[edges$from, 2], xend = coordinates[edges$to, 1],
    yend = coordinates[edges$to, 2], kind = factor(kinds[2 - edges$observed], kinds)
  )
  surveyed <- tabulate(survey$respondents, survey$n)
  points <- data.frame(
    x = coordinates[, 1], y = coordinates[, 2], role = vertex_roles[2 - surveyed]
  )
  if (!is.null(groups)) points$group <- factor(groups$labels[groups$index], groups$labels)
  ggplot2::ggplot(points, ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_segment(
      ggplot2::aes(xend = .data$xend, yend = .data$yend, colour = .data$kind), lines
    ) +
    ggplot2::scale_colour_manual(
      "Edges",
      values = c("grey75", "#D55E00"), limits = kinds, breaks = intersect(kinds, lines$kind)
    ) +
    ggplot2::coord_equal() +
    ggplot2::theme_void() +
    build_vertex_layers(groups, survey$n)
}

vertex_roles <- c("Surveyed", "Unsurveyed")

# If colour shows the group, shape shows whether a vertex was surveyed.
build_vertex_layers <- function(groups, n) {
  size <- min(2.5, 25 / sqrt(n))
  if (is.null(groups)) {
    return(list(
      ggplot2::geom_point(ggplot2::aes(fill = .data$role), shape = 21, size = size),
      ggplot2::scale_fill_manual("Vertices", values = c("black", "white"), limits = vertex_roles)
    ))
  }
  list(
    ggplot2::geom_point(
      ggplot2::aes(fill = .data$group, shape = .data$role),
      size = max(size, 2), stroke = 0.2
    ),
    ggplot2::scale_shape_manual("Vertices", values = c(21, 24), limits = vertex_roles),
    ggplot2::scale_fill_manual(groups$name, values = groups$colours),
    ggplot2::guides(
      fill = ggplot2::guide_legend(
        order = 1, ncol = ceiling(length(groups$labels) / 16),
        override.aes = list(shape = 21, size = 3)
      )
    ),
    ggplot2::theme(legend.key.size = ggplot2::unit(0.8, "lines"))
  )
}
