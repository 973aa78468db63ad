# Three classes in random roster order, and two pupils with a missing class.
simulate_class_graph <- function(n = 40, directed = FALSE) {
  g <- igraph::sample_gnm(n, 4 * n, directed = directed)
  igraph::set_vertex_attr(g, "class", value = replace(sample(rep_len(c(10, 9, 11), n)), 1:2, NA))
}

# The matrix of proportions that a layer of tiles draws.
extract_tile_matrix <- function(cells, side) {
  replace(matrix(0, side, side), cbind(cells$row, cells$column), cells$proportion)
}

# The squares that the grey rectangles cover.
extract_unobserved_mask <- function(figure, side) {
  areas <- figure$layers[[1]]$data
  outer(seq_len(side), seq_len(side), Vectorize(function(row, column) {
    any(areas$ymin < row & row < areas$ymax & areas$xmin < column & column < areas$xmax)
  }))
}

test_that("the matrix is ordered by group, with each group's respondents first", {
  withr::local_seed(1)
  for (ties in c("either", "directed")) {
    g <- simulate_class_graph(directed = ties == "directed")
    survey <- draw_survey(g, 25, ties = ties)
    is_unsurveyed <- !1:40 %in% survey$surveyed
    unobserved <- outer(is_unsurveyed, is_unsurveyed | ties == "directed", "&")
    observed <- igraph::as_adjacency_matrix(g, sparse = FALSE) * !unobserved
    for (by in list(~class, NULL)) {
      index <- if (is.null(by)) order(is_unsurveyed) else order(igraph::V(g)$class, is_unsurveyed)
      expect_silent(ggplot2::ggplot_build(figure <- plot(survey, by = by)))
      expect_equal(extract_tile_matrix(figure$data, 40), unname(observed[index, index]))
      expect_identical(extract_unobserved_mask(figure, 40), unobserved[index, index])
    }
    axis <- plot(survey, by = ~class)$scales$get_scales("x")
    sizes <- c(table(igraph::V(g)$class, useNA = "ifany"), use.names = FALSE)
    expect_identical(axis$labels, c("9", "10", "11", "NA"))
    expect_equal(axis$breaks, cumsum(sizes) - (sizes - 1) / 2)
  }
})

test_that("pooled cells keep every tie within its pair of groups", {
  withr::local_seed(1)
  g <- igraph::sample_gnm(3000, 9000)
  igraph::V(g)$village <- village <- c(1:40, sample(40, 2960, TRUE, prob = (1:40)^2))
  survey <- draw_survey(g, 900)
  cells <- plot(survey, by = ~village)$data
  band <- build_plot_bands(survey, build_plot_groups(survey, ~village))$band
  widths <- tabulate(band)
  band_village <- village[match(seq_along(widths), band)]
  expect_identical(band_village[band], village)
  counts <- cells$proportion * widths[cells$row] *
    (widths[cells$column] - (cells$row == cells$column))
  ties <- tidy(survey)
  expect_equal(
    c(tapply(counts, paste(band_village[cells$row], band_village[cells$column]), sum)),
    c(table(paste(village[c(ties$from, ties$to)], village[c(ties$to, ties$from)])))
  )
})

test_that("with `by`, a completion is plotted as a matrix by default", {
  withr::local_seed(1)
  g <- simulate_class_graph()
  fit <- complete_network(draw_survey(g, 20))
  edges <- as.data.frame(fit, threshold = 0.1)
  cells <- plot(fit, threshold = 0.1, by = ~class)$data
  expect_gt(sum(!edges$observed), 0)
  expect_equal(sum(cells$edge == "Predicted"), 2 * sum(!edges$observed))
  figure <- plot(fit, "network", by = ~ I(class > 9))
  older <- paste(igraph::V(g)$class > 9)
  expect_identical(figure$data$group, factor(older, c("FALSE", "TRUE", "NA")))
  fills <- ggplot2::layer_data(figure, 2)$fill
  expect_identical(match(fills, fills), match(older, older))
})

test_that("single missing cells are marked", {
  withr::local_seed(1)
  rows <- igraph::as_adjacency_matrix(simulate_class_graph(directed = TRUE), sparse = FALSE)
  rows[cbind(c(1, 5), c(7, 2))] <- NA
  figure <- plot(vertex_survey(rows, ties = "directed"))
  expect_equal(extract_tile_matrix(figure$layers[[2]]$data, 40), unname(is.na(rows) + 0))
  expect_silent(ggplot2::ggplot_build(figure))
})

test_that("groups follow a factor's levels, and may be constant or missing", {
  withr::local_seed(1)
  survey <- draw_survey(simulate_class_graph(), 20, learned = "class")
  groups <- build_plot_groups(survey, ~ factor(class, 12:9))
  expect_identical(groups$labels, c("11", "10", "9", "NA"))
  expect_true(all(groups$index[list_unsurveyed(survey)] == 4))
  for (by in c(~ I(class > 0), ~ I(class * NA), ~ I(class %in% 0))) {
    for (what in c("adjacency", "network")) {
      expect_silent(ggplot2::ggplot_build(plot(survey, what, by = by)))
    }
  }
})

test_that("an invalid `by` is an error", {
  withr::local_seed(1)
  g <- igraph::set_vertex_attr(simulate_class_graph(70), "age", value = 1:70)
  survey <- draw_survey(g, 35)
  expect_error(plot(survey, by = "class"), "one-sided", class = "netsounder_error_formula")
  expect_error(plot(survey, by = ~house), "class", class = "netsounder_error_formula")
  expect_error(plot(survey, by = ~ class + age), "paste", class = "netsounder_error_formula")
  expect_error(plot(survey, by = ~age), "cut", class = "netsounder_error_limit")
  expect_length(build_plot_groups(survey, ~ cut(age, c(0, 30, 60, Inf)))$labels, 3)
  expect_length(build_plot_groups(survey, ~ paste(class, age > 35))$labels, 7)
  fit <- complete_network(survey)
  expect_error(plot(fit, "precision", by = ~class), "`by`", class = "netsounder_error_argument")
})

test_that("a drawn network joins the ends of each edge, and marks the surveyed", {
  withr::local_seed(1)
  g <- simulate_class_graph()
  survey <- draw_survey(g, 20)
  fit <- complete_network(survey)
  edges <- as.data.frame(fit, threshold = 0.1)
  extract_edges <- function(figure) {
    lines <- figure$layers[[1]]$data
    coordinates <- paste(figure$data$x, figure$data$y)
    data.frame(
      from = match(paste(lines$x, lines$y), coordinates),
      to = match(paste(lines$xend, lines$yend), coordinates), observed = lines$kind == "Observed"
    )
  }
  figure <- plot(fit, "network", threshold = 0.1)
  expect_equal(extract_edges(figure), edges[c("from", "to", "observed")])
  expect_setequal(which(figure$data$role == "Surveyed"), survey$surveyed)
  ties <- subset(igraph::as_data_frame(g), from %in% survey$surveyed | to %in% survey$surveyed)
  observed <- extract_edges(plot(survey, "network"))
  expect_setequal(paste(observed$from, observed$to), paste(ties$from, ties$to))
  expect_true(all(observed$observed))
})

test_that("a completion's matrix has the observed and predicted edges in the correct cells", {
  withr::local_seed(1)
  fit <- complete_network(draw_survey(simulate_class_graph(), 20))
  is_unsurveyed <- !1:40 %in% fit$survey$surveyed
  unobserved <- outer(is_unsurveyed, is_unsurveyed, "&")
  tied <- predict_probability_matrix(fit) >= 0.1
  index <- order(is_unsurveyed)
  cells <- plot(fit, "adjacency", threshold = 0.1)$data
  expect_equal(
    extract_tile_matrix(cells[cells$edge == "Observed", ], 40),
    (tied & !unobserved)[index, index] + 0
  )
  expect_equal(
    extract_tile_matrix(cells[cells$edge == "Predicted", ], 40),
    (tied & unobserved)[index, index] + 0
  )
})

test_that("the curves of precision and calibration are those of the cross-validated pairs", {
  fit <- run_seeded(complete_network(draw_survey(example_graph("lesmis"), 50)))
  validation <- as.data.frame(fit$fitted_model$validation)
  ties <- validation$weight * validation$tied
  curves <- split(plot(fit, "precision")$data, ~method)
  scores <- c(
    ensemble = "probability", `resource allocation` = "allocation", `degree product` = "degrees"
  )
  expect_named(curves, names(scores))
  for (method in names(scores)) {
    score <- validation[[scores[[method]]]]
    cuts <- sort(unique(score), decreasing = TRUE)
    true_positives <- vapply(cuts, function(cut) sum(ties[score >= cut]), 0)
    predicted_positives <- vapply(cuts, function(cut) sum(validation$weight[score >= cut]), 0)
    # Each point is the first cut that reaches its recall.
    index <- vapply(
      curves[[method]]$recall, function(x) which(true_positives / sum(ties) > x - 1e-9)[1], 0
    )
    expect_equal(curves[[method]]$recall, true_positives[index] / sum(ties))
    expect_equal(curves[[method]]$precision, true_positives[index] / predicted_positives[index])
    expect_equal(max(curves[[method]]$recall), 1)
  }

  figure <- plot(fit, "calibration")
  validation <- validation[order(validation$probability), ]
  bin <- findInterval(cumsum(validation$weight) - validation$weight / 2, cumsum(figure$data$pairs))
  compute_bin_means <- function(x) {
    c(rowsum(validation$weight * x, bin) / rowsum(validation$weight, bin))
  }
  points <- ggplot2::layer_data(figure, 2)
  expect_equal(10^points$x, compute_bin_means(validation$probability))
  expect_equal(10^points$y, compute_bin_means(validation$tied))
})
