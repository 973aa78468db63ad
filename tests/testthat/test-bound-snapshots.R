# These models have no fitted weights, so the digits are the same everywhere.
blogs <- example_graph("polblogs")
last_year <- igraph::delete_edges(blogs, seq(1, 16714, by = 20))
survey <- run_seeded(draw_survey(blogs, 400))
holdout_fit <- run_seeded(complete_network(survey, new_fixed_model(last_year), holdout = 0.5))

test_that("certificates and their summaries print", {
  withr::local_seed(1)
  by_threshold <- certify(holdout_fit)
  by_list <- certify(holdout_fit, delta = 0.1, k = 500, spread = FALSE)
  by_prior <- certify(complete_network(survey, model_candidates(list(last_year, blogs))))
  stratified <- draw_survey(blogs, 400, strata = ~leaning)
  by_strata <- certify(complete_network(stratified, new_fixed_model(last_year), holdout = 0.5))
  small_survey <- draw_survey(build_attributed_lesmis(), 6)
  weak <- certify(complete_network(small_survey, model_distance("x")))
  expect_snapshot({
    by_threshold
    summary(by_threshold)
    by_list
    by_prior
    by_strata
    weak
  })
})

test_that("a certificate explains why a small group prevents estimates", {
  withr::local_seed(1)
  school <- igraph::set_vertex_attr(simulate_school(), "wing", value = rep(c("a", "b"), c(197, 3)))
  format_with_response <- function(response) {
    rows <- build_row_survey(
      school, which(1:200 %% 4 != 0 & 1:200 != 199), ties = "directed", response = response
    )
    format(certify(complete_network(rows, holdout = 0.4), k = 30))
  }
  expect_match(format_with_response(~wing), "two held-out respondents from each group")
  expect_no_match(format_with_response(~wing), "Estimate")
  expect_match(format_with_response(~sex), "[(]Estimate: .*are not guarantees")
})

test_that("a certificate of nominations prints", {
  withr::local_seed(1)
  rows <- build_row_survey(
    simulate_school(), which(1:200 %% 4 != 0), ties = "directed", limit = 8, response = ~sex
  )
  certificate <- certify(complete_network(rows, holdout = 0.4), k = 30)
  # Fixed bounds, because the ensemble's rounding errors would change which sentences are printed.
  certificate[c("precision", "no_edges_bound", "bound")] <- list(0.7, 300, 290)
  expect_snapshot(print_unwrapped(certificate), transform = mask_digits)
})

test_that("bounds and plans print", {
  expect_snapshot({
    mistake_bound(1000, 100, c(0, 10, 100))
    plan_survey(1000, c(5000, 500), mistake_rate = 0)
    plan_survey(holdout_fit, tolerance = 500)
  })
})

test_that("common errors name the argument and the problem", {
  withr::local_seed(1)
  g <- build_attributed_lesmis()
  model <- new_fixed_model(g)
  without_holdout <- complete_network(draw_survey(g, 30), model)
  nonrandom <- draw_survey(g, surveyed = igraph::V(g)$name[1:30])
  undeclared <- complete_network(nonrandom, model, holdout = 0.5)
  errors <- format_error_lines(
    certify("fit"),
    certify(without_holdout),
    certify(undeclared),
    certify(holdout_fit, delta = 5),
    certify(holdout_fit, k = 10, threshold = 0.9),
    certify(holdout_fit, k = 0),
    mistake_bound(100, 200, 0),
    mistake_bound(100, 10, -1),
    mistake_bound(100, 1:2, 1:3),
    mistake_bound(100, 10, 5, method = "exact"),
    mistake_bound(100, 10, 5, degrees = 1:3),
    plan_survey(1000, precision = 0.5)
  )
  expect_snapshot(writeLines(errors))
})
