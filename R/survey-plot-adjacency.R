max_plot_bands <- 100
min_plot_bands <- 15

# Partitions the roster into segments: each group's respondents, and then its other members. Each
# segment is split into bands of consecutive vertices, with enough bands for a small segment to be
# visible. `sizes` and `counts` are the segments' numbers of vertices and bands, with a column for
# each group.
build_plot_bands <- function(survey, groups = NULL) {
  group <- groups$index %||% 1L
  segment <- 2L * group - tabulate(survey$respondents, survey$n)
  sizes <- matrix(tabulate(segment, 2 * max(group)), 2)
  # More groups need more bands.
  target_count <- max(max_plot_bands, 5 * ncol(sizes))
  min_count <- if (ncol(sizes) == 1) min_plot_bands else 2
  counts <- pmin(sizes, pmax(min_count, round(target_count * sizes / survey$n)))
  band <- integer(survey$n)
  band[order(segment)] <- rep(cumsum(counts) - counts, sizes) +
    ceiling(as.numeric(sequence(sizes)) * rep(counts, sizes) / rep(sizes, sizes))
  enlarged <- sum(counts) < survey$n && any(counts > sum(counts) * sizes / survey$n + 1)
  list(band = band, counts = counts, sizes = sizes, enlarged = enlarged)
}

# The plot cells that contain any `selected` pair, with the `proportion` of their pairs selected.
aggregate_plot_cells <- function(bands, selected, directed) {
  side <- sum(bands$counts)
  widths <- as.numeric(tabulate(bands$band, side))
  pairs <- outer(widths, widths) - diag(widths, side)
  cell <- bands$band[selected$from] + side * (bands$band[selected$to] - 1)
  counts <- matrix(tabulate(cell, side^2), side)
  if (!directed) counts <- counts + t(counts)
  index <- which(counts > 0, arr.ind = TRUE)
  data.frame(row = index[, 1], column = index[, 2], proportion = counts[index] / pairs[index])
}

aggregate_edge_cells <- function(bands, edges, directed) {
  aggregate_kind <- function(kind, selected) {
    cells <- aggregate_plot_cells(bands, subset_pairs(edges[c("from", "to")], selected), directed)
    cbind(cells, edge = rep(kind, nrow(cells)))
  }
  cells <- rbind(
    aggregate_kind("Observed", edges$observed), aggregate_kind("Predicted", !edges$observed)
  )
  cells$opacity <- 0.15 + 0.85 * sqrt(cells$proportion / max(cells$proportion, 0))
  cells
}

# The rectangles of the matrix that are unobserved because of unsurveyed vertices.
compute_unobserved_areas <- function(bands, full_rows) {
  ends <- matrix(cumsum(bands$counts), 2)[, bands$counts[2, ] > 0, drop = FALSE] + 0.5
  column_ends <- if (full_rows) rbind(0.5, sum(bands$counts) + 0.5) else ends
  index <- expand.grid(row = seq_len(ncol(ends)), column = seq_len(ncol(column_ends)))
  data.frame(
    xmin = column_ends[1, index$column], xmax = column_ends[2, index$column],
    ymin = ends[1, index$row], ymax = ends[2, index$row]
  )
}

build_missing_layer <- function(survey, bands) {
  missing_cells <- survey$missing
  if (is.null(missing_cells)) {
    return(NULL)
  }
  directed <- is_nominations(survey)
  # For undirected ties, both respondents list the same missing pair.
  if (!directed) {
    missing_cells <- subset_pairs(
      missing_cells, !duplicated(encode_pair_key(missing_cells$from, missing_cells$to))
    )
  }
  cells <- aggregate_plot_cells(bands, missing_cells, directed)
  opacity <- 0.15 + 0.85 * sqrt(cells$proportion)
  ggplot2::geom_tile(data = cells, fill = "grey55", alpha = opacity, width = 1, height = 1)
}

format_adjacency_caption <- function(survey, bands, grouped) {
  unsurveyed_count <- survey$n - length(survey$respondents)
  pairs <- format_count_noun(count_unobserved_pairs(survey), "unobserved pair")
  paste(collapse = "\n", c(
    if (is_nominations(survey)) {
      paste0(
        "Grey marks the unobserved rows of ", format_count_noun(unsurveyed_count, "non-respondent"),
        "."
      )
    } else {
      paste0(if (grouped) "The grey areas contain " else "The grey square contains ", pairs, ".")
    },
    if (identical(survey$ties, "directed")) "Rows are nominators, and columns are nominees.",
    if (!is.null(survey$missing)) "Dark grey marks respondents' missing answers.",
    if (sum(bands$counts) < survey$n) {
      "Each cell pools several pairs, and is darker where more of them are tied."
    },
    if (bands$enlarged) {
      if (grouped) "Small groups are drawn enlarged." else "The smaller group is drawn enlarged."
    }
  ))
}

# The adjacency matrix with the respondents first, within each of any `groups`, so that the
# unobserved pairs are contiguous.
plot_adjacency <- function(survey, edges, groups) {
  bands <- build_plot_bands(survey, groups)
  cells <- aggregate_edge_cells(bands, edges, identical(survey$ties, "directed"))
  extent <- c(0, sum(bands$counts)) + 0.5
  margin <- if (is.null(groups)) 0 else 0.015 * diff(extent)
  limits <- extent - c(margin, 0)
  caption <- format_adjacency_caption(survey, bands, grouped = !is.null(groups))
  ggplot2::ggplot(cells, ggplot2::aes(.data$column, .data$row)) +
    build_area_layer(compute_unobserved_areas(bands, is_nominations(survey)), "grey88") +
    build_missing_layer(survey, bands) +
    build_edge_layers(cells) +
    ggplot2::coord_fixed(xlim = limits, ylim = rev(limits), expand = FALSE) +
    ggplot2::labs(x = groups$name, y = NULL, caption = caption) +
    ggplot2::theme_test() +
    ggplot2::theme(axis.ticks = ggplot2::element_blank()) +
    if (is.null(groups)) build_response_axes(bands) else build_group_axes(bands, groups, margin)
}

build_area_layer <- function(areas, fill) {
  ggplot2::geom_rect(
    ggplot2::aes(xmin = .data$xmin, xmax = .data$xmax, ymin = .data$ymin, ymax = .data$ymax), areas,
    fill = fill, inherit.aes = FALSE
  )
}

build_block_axes <- function(counts, labels) {
  midpoints <- (cumsum(counts) + 0.5 - counts / 2)[counts > 0]
  list(
    ggplot2::scale_x_continuous(breaks = midpoints, labels = labels[counts > 0], position = "top"),
    ggplot2::scale_y_reverse(breaks = midpoints, labels = labels[counts > 0])
  )
}

build_response_axes <- function(bands) {
  build_block_axes(
    c(bands$counts), paste(format_count(c(bands$sizes)), c("surveyed", "unsurveyed"))
  )
}

# Labels, a coloured strip in the `margin` of each axis, and lines between the groups.
build_group_axes <- function(bands, groups, margin) {
  counts <- colSums(bands$counts)
  ends <- cumsum(counts) + 0.5
  starts <- ends - counts
  strips <- rbind(
    data.frame(xmin = starts, xmax = ends, ymin = 0.5 - margin, ymax = 0.5),
    data.frame(xmin = 0.5 - margin, xmax = 0.5, ymin = starts, ymax = ends)
  )
  line_colour <- grDevices::grey(0, alpha = if (length(counts) > 12) 0.08 else 0.3)
  # About 70 characters, or 50 lines of text, fit along an axis.
  gaps <- diff(starts + ends) / 2 / sum(counts)
  widths <- nchar(groups$labels)
  labels_fit <- all(70 * gaps >= (widths[-1] + widths[-length(widths)]) / 2)
  rows <- if (any(50 * gaps < 1)) 2 else 1
  c(
    build_block_axes(counts, groups$labels),
    build_area_layer(strips, rep(groups$colours, 2)),
    ggplot2::geom_vline(xintercept = starts, colour = line_colour),
    ggplot2::geom_hline(yintercept = starts, colour = line_colour),
    list(
      ggplot2::guides(
        x = ggplot2::guide_axis(n.dodge = rows), y = ggplot2::guide_axis(n.dodge = rows)
      ),
      ggplot2::theme(
        axis.text = ggplot2::element_text(size = if (length(counts) > 20) 6 else 9),
        axis.text.x.top = if (!labels_fit) ggplot2::element_text(angle = 90, hjust = 0, vjust = 0.5)
      )
    )
  )
}

# Returns NULL for empty `cells`, because a manual scale warns when it has no data.
build_edge_layers <- function(cells) {
  if (nrow(cells) == 0) {
    return(NULL)
  }
  list(
    ggplot2::geom_tile(
      ggplot2::aes(fill = .data$edge, alpha = .data$opacity),
      width = 1, height = 1
    ),
    ggplot2::scale_alpha_identity(),
    ggplot2::scale_fill_manual("Edges", values = c(Observed = "#0072B2", Predicted = "#D55E00"))
  )
}
