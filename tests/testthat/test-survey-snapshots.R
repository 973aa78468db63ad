roster <- data.frame(id = c("ana", "ben", "cy", "dee", "eli", "fay"), year = c(1, 1, 2, 2, 3, 3))
reports <- data.frame(from = c("ana", "ana", "ben", "ben"), to = c("ben", "dee", "ana", "eli"))
surveyed_ids <- c("ana", "ben", "cy")
g <- build_attributed_lesmis()
uniform <- run_seeded(draw_survey(g, 40))
simulate_class_graph <- simulate_school(100)
respondents <- which(1:100 %% 3 != 0)
nominations <- build_row_survey(
  simulate_class_graph, respondents, ties = "directed", limit = 8, response = ~sex
)

test_that("surveys and their summaries print", {
  undeclared <- vertex_survey(reports, surveyed_ids, roster)
  stratified <- run_seeded(draw_survey(g, 40, strata = ~part))
  blanks <- vertex_survey(rbind(c(0, 1, NA, 0), c(1, 0, 0, 1), c(NA, 0, 0, 1), NA), 1:3)
  expect_snapshot({
    uniform
    summary(uniform)
    summary(stratified)
    nominations
    summary(nominations)
    summary(undeclared)
    summary(blanks)
  })
})

test_that("each model prints, and so do its completion and summary", {
  constant <- model_custom(function(survey) 0, function(state, pairs) rep(0.1, nrow(pairs)))
  graphs <- list(full = g, thinned = igraph::delete_edges(g, 1:50))
  models <- list(
    model_distance("x"), model_block("part"), model_block("part", assign = "minimax"),
    model_candidates(graphs), constant
  )
  fits <- lapply(models, function(model) run_seeded(complete_network(uniform, model)))
  expect_snapshot({
    model_ensemble()
    invisible(lapply(models, print))
    fits[[1]]
    summary(fits[[1]])
    summary(fits[[2]])
    summary(fits[[3]], f_bar = 0.4)
    summary(fits[[4]])
    summary(fits[[5]])
  })
})

test_that("the default model's results print", {
  withr::local_seed(1)
  undirected_fit <- complete_network(uniform, holdout = "auto")
  nomination_fit <- complete_network(nominations)
  edges <- estimate_with(nomination_fit, function(g) c(edges = igraph::ecount(g)), 5)
  fit_regression <- function(g) stats::lm(igraph::degree(g) ~ sex, igraph::vertex_attr(g))
  pooled <- estimate_with(nomination_fit, fit_regression, 5)
  expect_snapshot(transform = mask_digits, {
    print_unwrapped(undirected_fit)
    print_unwrapped(summary(undirected_fit$everyone))
    print_unwrapped(summary(nomination_fit))
    print_unwrapped(edges)
    print_unwrapped(pooled)
  })
})

test_that("a plan for a margin prints", {
  plan <- plan_survey(uniform, ~ degree + x, margin = c(0.5, 0.2))
  expect_snapshot(plan)
})

test_that("common errors describe the problem", {
  withr::local_seed(1)
  undeclared <- vertex_survey(reports, surveyed_ids, roster)
  distance_fit <- complete_network(uniform, model_distance("x"))
  fit <- complete_network(uniform)
  errors <- format_error_lines(
    vertex_survey(reports, surveyed_ids),
    vertex_survey(reports, c("ana", "bob"), roster),
    vertex_survey(reports, surveyed_ids, roster[1:4, ]),
    vertex_survey(reports, surveyed_ids, roster, strata = ~house),
    vertex_survey(reports, surveyed_ids, roster, uniform = TRUE, strata = ~year),
    draw_survey(g, 100),
    estimate_mean(undeclared, ~year),
    estimate_mean(nominations, ~indegree),
    complete_network(reports),
    complete_network(uniform, "block"),
    complete_network(uniform, holdout = 1),
    complete_network(uniform, model_ensemble("age")),
    complete_network(nominations, model_block("sex")),
    predict(fit, cbind("Valjean", "Nobody")),
    simulate(fit, 1e6),
    estimate_with(distance_fit, igraph::ecount),
    estimate_with(fit, class),
    estimate_with(fit, igraph::vcount, range = 0:1),
    plan_survey(uniform, ~degree, margin = -1)
  )
  expect_snapshot(writeLines(errors))
})
