karate <- igraph::make_graph("Zachary")

test_that("a custom model's pairs are ranked and scored by its `predict` function", {
  withr::local_seed(1)
  survey <- draw_survey(karate, 10)
  compute_score <- function(pairs) (pairs$from * pairs$to %% 7) / 300
  fit <- complete_network(
    survey, model_custom(identity, function(state, pairs) compute_score(pairs))
  )
  unobserved <- stats::setNames(
    as.data.frame(t(utils::combn(list_unsurveyed(survey), 2))), c("from", "to")
  )
  expect_equal(predict(fit, unobserved[2:1]), compute_score(unobserved))
  expect_equal(
    top_edges(fit, 20)$probability, sort(compute_score(unobserved), decreasing = TRUE)[1:20]
  )
  expect_identical(nrow(top_edges(fit, 1e4)), sum(compute_score(unobserved) > 0))
  expect_equal(sum(!tidy(fit, threshold = 0.2)$observed), sum(compute_score(unobserved) >= 0.2))
})

test_that("batches hold every pair once", {
  vertices <- seq(2L, 4000L, 2L)
  batches <- lapply(build_pair_batches(vertices), function(batch) batch())
  keys <- unlist(lapply(batches, function(pairs) encode_pair_key(pairs$from, pairs$to)))
  expect_gt(length(batches), 1)
  expect_length(unique(keys), choose(2000, 2))
  expect_length(keys, choose(2000, 2))
})

test_that("duplicate, loop and observed candidates are dropped; other pairs get probability 0", {
  withr::local_seed(2)
  survey <- draw_survey(example_graph("lesmis"), 5)
  ids <- setdiff(survey$ids, survey$surveyed)
  candidates <- cbind(c(ids[c(1, 2, 3, 3)], survey$surveyed[1]), ids[c(2, 1, 3, 4, 5)])
  predict_constant <- function(state, pairs) rep(0.7, nrow(pairs))
  model <- model_custom(identity, predict_constant, function(state) candidates)
  fit <- complete_network(survey, model)
  expect_identical(nrow(top_edges(fit, 10)), 2L)
  expect_equal(predict(fit, cbind(ids[c(2, 1)], ids[c(1, 3)])), c(0.7, 0))
  empty_model <- model_custom(identity, stop, function(state) candidates[0, ])
  expect_identical(nrow(top_edges(complete_network(survey, empty_model), 10)), 0L)
})

test_that("invalid custom predictions, sizes and arguments are errors", {
  withr::local_seed(3)
  survey <- draw_survey(karate, 10)
  for (make_scores in list(function(n) rep(2, n), function(n) rep(NA, n), sqrt, as.character)) {
    model <- model_custom(identity, function(state, pairs) make_scores(nrow(pairs)))
    expect_error(complete_network(survey, model), class = "netsounder_error_model")
  }
  large <- draw_survey(igraph::make_ring(20000), 10)
  expect_error(complete_network(large, model_custom(stop, stop)), class = "netsounder_error_limit")
  expect_error(model_custom(identity, 3), "predict")
})
