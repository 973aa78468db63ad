# Vertices 1 to 8 are each tied to about half of the others, and some of them respond.
draw_hub_survey <- function(n = 3000, size = 1500) {
  neighbours <- 8 + replicate(8, sample.int(n - 8, n / 2))
  sparse <- 8 + igraph::as_edgelist(igraph::sample_gnm(n - 8, n))
  g <- build_graph_from_pairs(
    list(from = c(col(neighbours), sparse[, 1]), to = c(neighbours, sparse[, 2])), n
  )
  draw_survey(g, size)
}

test_that("with hubs, a pair's score does not depend on the batch or the thread count", {
  withr::local_seed(1)
  survey <- draw_hub_survey()
  expect_true(sum(survey$surveyed <= 8) %in% 2:6)
  fit <- complete_network(survey, model_ensemble(threads = 1))
  # Scoring every pair iterates over the hubs' links, whereas scoring a few pairs looks them up.
  all_pairs <- top_edges(fit, count_unobserved_pairs(survey))
  for (size in c(300, 1e5)) {
    rows <- c(1:20, sample(nrow(all_pairs), size))
    expect_identical(predict(fit, all_pairs[rows, 2:1]), all_pairs$probability[rows])
  }
  fit$fitted_model$threads <- 2
  expect_identical(top_edges(fit, 5000), all_pairs[1:5000, ])
})

test_that("hubs' links contribute to scores as other respondents' links do", {
  withr::local_seed(1)
  fit <- complete_network(draw_survey(example_graph("polblogs"), 300))
  best <- top_edges(fit, 5000)
  # Zero-weight links make every third respondent a hub, and add nothing to any path. A link is
  # stored as three 32-bit words: its other end, and two weights.
  links <- fit$fitted_model$fitted$links
  lists <- split(links$items, factor(rep(1:300, 3 * diff(links$offsets)), 1:300))
  hubs <- seq(1, 300, 3)
  lists[hubs] <- lapply(lists[hubs], c, rbind(rep(0:299, 2), 0L, 0L))
  fit$fitted_model$fitted$links <- list(
    offsets = c(0L, cumsum(lengths(lists, FALSE) %/% 3L)), items = unlist(lists, use.names = FALSE)
  )
  expect_equal(predict(fit, best), best$probability, tolerance = 1e-6)
  expect_equal(top_edges(fit, 5000)$probability, best$probability, tolerance = 1e-6)
})

test_that("a low threshold lists every pair that predict() puts above it, among any vertices", {
  withr::local_seed(1)
  survey <- draw_survey(igraph::sample_pa(6000, m = 4, directed = FALSE), 600)
  fit <- complete_network(survey)
  vertices <- sort(sample(list_unsurveyed(survey), 500))
  pairs <- stats::setNames(as.data.frame(t(utils::combn(vertices, 2))), c("from", "to"))
  probability <- predict(fit, pairs)
  threshold <- unname(stats::quantile(probability, 0.7))
  above <- pairs[probability >= threshold, ]
  listed <- find_pairs_above(fit$fitted_model, vertices, threshold)
  expect_setequal(encode_pair_key(listed$from, listed$to), encode_pair_key(above$from, above$to))
  # The candidate search alone would miss some of these pairs.
  expect_lt(
    nrow(search_ensemble_pairs(fit$fitted_model, vertices, max_pairs, threshold)), nrow(above)
  )
  all_edges <- as.data.frame(fit, threshold = 0.01)
  expect_equal(
    sum(all_edges$from %in% vertices & all_edges$to %in% vertices), sum(probability >= 0.01)
  )

  lower_bound <- bound_count_above(fit$fitted_model, vertices, threshold)
  expect_lt(lower_bound, nrow(above))
  expect_gt(lower_bound, 0.85 * nrow(above))
})

test_that("a low threshold is an error with too many pairs, and the suggested alternatives work", {
  withr::local_seed(1)
  fit <- complete_network(draw_survey(igraph::sample_gnm(26000, 26000), 500), holdout = 0.3)
  expect_error(as.igraph(fit, threshold = 0.4), "0.5 or more", class = "netsounder_error_limit")
  expect_error(certify(fit, threshold = 0.4), "0.5 or more", class = "netsounder_error_limit")
  expect_s3_class(as.igraph(fit, threshold = 0.5), "igraph")
  expect_equal(nrow(top_edges(fit, 10)), 10)
  expect_s3_class(certify(fit, k = 10), "netsounder_certificate")
  fit <- complete_network(draw_survey(igraph::sample_gnm(20000, 20000), 500))
  expect_error(tidy(fit, threshold = 1e-12), "top_edges", class = "netsounder_error_limit")
})
