blogs <- example_graph("polblogs")

list_unobserved_truth <- function(survey, graph) {
  unobserved <- list_unsurveyed(survey)
  before <- seq_along(unobserved) - 1L
  pairs <- data.frame(from = unobserved[sequence(before)], to = rep(unobserved, before))
  pairs$tied <- cpp_has_edges(index_graph(graph), pairs$from, pairs$to)
  pairs
}

compute_average_precision <- function(score, tied) {
  ranked <- tied[order(-score, tied)]
  mean((cumsum(ranked) / seq_along(ranked))[ranked])
}

survey <- run_seeded(draw_survey(blogs, 244, learned = "leaning"))
fit <- run_seeded(complete_network(survey))
pairs <- list_unobserved_truth(survey, blogs)
pairs$p <- predict(fit, with_ids(pairs, survey))

test_that("the ensemble outperforms resource allocation, and is calibrated", {
  rows <- igraph::as_adjacency_matrix(blogs, sparse = FALSE)[survey$respondents, ]
  allocation <- crossprod(rows / sqrt(rowSums(rows)))[cbind(pairs$from, pairs$to)]
  expect_gt(
    compute_average_precision(pairs$p, pairs$tied),
    1.2 * compute_average_precision(allocation, pairs$tied)
  )
  bins <- rowsum(cbind(pairs$p, pairs$tied), cut(pairs$p, c(0, 0.02, 0.1, 0.3, 0.6, 1)))
  expect_lt(max(abs(log(bins[, 1] / bins[, 2]))), 0.25)
})

test_that("the summary's expected edges and baselines match brute force", {
  summarised <- summary(fit)
  expect_equal(summarised$expected_edges, sum(pairs$p), tolerance = 0.01)
  expect_identical(summarised$predicted_edges, sum(pairs$p >= 0.5))
  accuracy <- summarised$accuracy$average_precision
  expect_equal(accuracy[1], compute_average_precision(pairs$p, pairs$tied), tolerance = 0.2)
  expect_equal(accuracy[4], mean(igraph::degree(blogs, survey$surveyed)) / 1221, tolerance = 0.1)
  expect_output(print(summarised), "leaning.*resource allocation")
  for (what in c("precision", "calibration", "adjacency")) {
    expect_silent(ggplot2::ggplot_build(plot(fit, what)))
  }
  expect_error(plot(fit, "network"), class = "netsounder_error_limit")
})

test_that("top edges are the best of predict(), and candidates find nearly all of them", {
  top <- top_edges(fit, 1000)
  expect_identical(top$probability, sort(pairs$p, decreasing = TRUE)[1:1000])
  expect_identical(predict(fit, top[2:1]), top$probability)
  search <- plan_candidate_search(fit$fitted_model, budget = 16714)
  actual <- search_ensemble_pairs(fit$fitted_model, list_unsurveyed(survey), 1000, 0, search)
  expect_gte(mean(actual$probability >= min(top$probability)), 0.95)
  expect_identical(anyDuplicated(actual[1:2]), 0L)
  expect_true(all(predict(fit, as.data.frame(survey)) == 1))
})

test_that("draws follow the probabilities, for candidate and non-candidate pairs", {
  for (budget in c(2000, 1e9)) {
    search <- plan_candidate_search(fit$fitted_model, budget = budget)
    draws <- cpp_draw_ensemble_ties(
      fit$fitted_model, list_unsurveyed(survey), search, rep(1, 10), 1
    )
    drawn <- bind_pairs(lapply(draws, function(ties) cpp_list_ties(index_pairs(ties, survey$n))))
    drawn <- score_pairs(fit$fitted_model, drawn$from, drawn$to)
    for (range in list(c(0, 0.01), c(0.01, 0.1), c(0.7, 1))) {
      is_in_range <- function(p) p > range[1] & p <= range[2]
      expected <- 10 * sum(pairs$p[is_in_range(pairs$p)])
      thinning <- if (budget < 1e9) 0.05 else 0
      expect_equal(sum(is_in_range(drawn)), expected, tolerance = 4 / sqrt(expected) + thinning)
    }
  }
  graphs <- simulate(fit, 2, seed = 1)
  expect_true(igraph::is_simple(graphs[[1]]))
  get_respondent_degrees <- function(g) igraph::degree(g, survey$surveyed)
  expect_identical(get_respondent_degrees(graphs[[2]]), get_respondent_degrees(blogs))
  expect_error(simulate(fit, 1e5), class = "netsounder_error_limit")
})

test_that("a pair's score is the same singly, in any batch, and in top_edges()", {
  withr::local_seed(5)
  # The graph has hubs, and many vertices with no observed tie, which only the covariate
  # distinguishes.
  g <- igraph::sample_pa(400, m = 2, directed = FALSE)
  igraph::V(g)$side <- rep(c("a", "b"), 200)
  sparse <- draw_survey(g, 60)
  for (model in list(model_ensemble(), model_ensemble("side"))) {
    fitted <- complete_network(sparse, model)
    all_pairs <- top_edges(fitted, choose(340, 2))
    shuffled <- sample(nrow(all_pairs))
    expect_identical(predict(fitted, all_pairs[shuffled, 2:1]), all_pairs$probability[shuffled])
    single_scores <- vapply(shuffled[1:40], function(row) predict(fitted, all_pairs[row, 1:2]), 0)
    expect_identical(single_scores, all_pairs$probability[shuffled[1:40]])
    expect_identical(top_edges(fitted, 30000), all_pairs[1:30000, ])
  }
})

test_that("each draw uses its entry of `scales`", {
  scales <- c(0.2, 1, 0, 1.5)
  search <- plan_candidate_search(fit$fitted_model)
  draws <- cpp_draw_ensemble_ties(fit$fitted_model, list_unsurveyed(survey), search, scales, 1)
  expected <- vapply(scales, function(scale) sum(pmin(1, scale * pairs$p)), 0)
  expect_true(all(abs(lengths(lapply(draws, `[[`, "from")) - expected) <= 4 * sqrt(expected)))
})

test_that("draws depend only on the seed when rows are divided among threads", {
  single_thread <- fit
  single_thread$fitted_model$threads <- 1
  draw_edge_list <- function(x) igraph::as_edgelist(simulate(x, 1, 1)[[1]])
  expect_identical(draw_edge_list(fit), draw_edge_list(single_thread))
})

test_that("a fit depends on the seed, not on the thread count, and can be serialised", {
  small <- run_seeded(draw_survey(lesmis, 30))
  fits <- lapply(1:2, function(n) run_seeded(complete_network(small, model_ensemble(threads = n))))
  expect_identical(top_edges(fits[[1]], 200), top_edges(fits[[2]], 200))
  expect_identical(simulate(fits[[1]], 1, 1)[[1]][], simulate(fits[[2]], 1, 1)[[1]][])
  expect_identical(top_edges(unserialize(serialize(fits[[1]], NULL)), 50), top_edges(fits[[1]], 50))
  expect_silent(ggplot2::ggplot_build(plot(fits[[1]], "network")))
})

test_that("covariates that determine the ties improve precision, even with missing values", {
  withr::local_seed(1)
  compare_precision <- function(g, covariates) {
    survey <- draw_survey(g, 60)
    pairs <- list_unobserved_truth(survey, g)
    vapply(list(covariates, NULL), function(names) {
      compute_average_precision(
        predict(complete_network(survey, model_ensemble(names)), pairs), pairs$tied
      )
    }, 0)
  }
  geometric <- igraph::sample_grg(500, 0.08, coords = TRUE)
  igraph::V(geometric)$x[1:10] <- NA
  by_distance <- compare_precision(geometric, c("x", "y"))
  expect_gt(by_distance[1], max(0.85, by_distance[2]))
  teams <- igraph::sample_sbm(500, diag(0.7, 50) + 0.001, rep(10, 50))
  igraph::V(teams)$team <- replace(paste(rep(1:50, each = 10)), 1:10 * 50, NA)
  by_team <- compare_precision(teams, "team")
  expect_gt(by_team[1], max(0.6, by_team[2]))
  expect_error(complete_network(survey, model_ensemble("leaning")), "only for respondents")
  expect_error(complete_network(survey, model_ensemble("age")), "age")
})

test_that("the ensemble predicts ties between the sides of a bipartite network", {
  withr::local_seed(2)
  g <- igraph::sample_sbm(300, matrix(c(0, 0.2, 0.2, 0), 2), c(150, 150))
  top <- top_edges(complete_network(draw_survey(g, 60)), 2000)
  expect_gt(mean((top$from <= 150) != (top$to <= 150)), 0.99)
})

test_that("degenerate surveys give finite probabilities", {
  withr::local_seed(3)
  graphs <- list(
    igraph::make_empty_graph(40, FALSE), igraph::make_full_graph(40), igraph::make_ring(200),
    igraph::make_star(200, "undirected"), igraph::make_empty_graph(1, FALSE), lesmis
  )
  for (g in graphs) {
    n <- igraph::vcount(g)
    igraph::V(g)$none <- NA_character_
    igraph::V(g)$same <- 1
    for (size in unique(pmax(1, c(1, n %/% 2, n - 1, n)))) {
      degenerate_fit <- complete_network(
        draw_survey(g, size), model_ensemble("same", group = "none")
      )
      p <- top_edges(degenerate_fit, 1e5)$probability
      expect_length(p, choose(n - size, 2))
      expect_true(all(p >= 0 & p <= 1) && is.finite(summary(degenerate_fit)$expected_edges))
      expect_length(simulate(degenerate_fit, 2), 2)
    }
  }
  empty_fit <- complete_network(draw_survey(graphs[[1]], 20))
  expect_lt(top_edges(empty_fit, 1)$probability, 0.001)
  expect_output(print(empty_fit), "too small")
  expect_gt(min(top_edges(complete_network(draw_survey(graphs[[2]], 20)), 190)$probability), 0.99)
})

test_that("with a holdout, the certificate covers the graph that as.igraph() returns", {
  withr::local_seed(4)
  g <- igraph::delete_vertex_attr(blogs, "name")
  precisions <- replicate(5, {
    holdout_fit <- complete_network(draw_survey(g, 500), holdout = 0.6)
    expect_equal(certify(holdout_fit)$predicted, sum(!igraph::E(as.igraph(holdout_fit))$observed))
    listed <- certify(holdout_fit, k = 500)
    expect_false(is_certificate_violated(listed, holdout_fit, g))
    listed$precision
  })
  expect_gt(mean(precisions), 0.2)
})
