test_that("a survey holds the respondents' ties, and is independent of the unobserved ties", {
  withr::local_seed(1)
  g <- igraph::sample_gnp(40, 0.2)
  s <- withr::with_seed(2, draw_survey(g, 10))
  ends <- igraph::as_edgelist(g)
  is_observed <- ends[, 1] %in% s$surveyed | ends[, 2] %in% s$surveyed
  expect_setequal(do.call(paste, tidy(s)), paste(ends[is_observed, 1], ends[is_observed, 2]))
  expect_identical(
    withr::with_seed(2, draw_survey(igraph::delete_edges(g, which(!is_observed)), 10)), s
  )
  expect_equal(summary(s)$hidden_pairs, choose(30, 2))
  for (size in list(0, 41, 1.5, NA)) {
    expect_error(draw_survey(g, size), "size", class = "netsounder_error_argument")
  }
})

test_that("a view does not depend on the respondents outside it", {
  withr::local_seed(3)
  graph <- index_graph(igraph::sample_gnp(30, 0.3))
  build_survey <- function(respondents) {
    new_survey(graph, respondents, list_neighbour_pairs(graph, respondents), uniform = TRUE)
  }
  expect_identical(build_survey_view(build_survey(1:12), 1:5), build_survey_view(build_survey(1:5)))
})

test_that("the completed graph keeps ids and attributes, and marks what was observed", {
  withr::local_seed(4)
  g <- igraph::sample_grg(80, 0.25, coords = TRUE)
  igraph::V(g)$name <- paste0("v", 80:1)
  s <- draw_survey(g, 30)
  fit <- unserialize(serialize(complete_network(s, model_distance(c("x", "y"))), NULL))
  completed <- as.igraph(fit)
  expect_equal(igraph::vertex_attr(completed), igraph::vertex_attr(g))
  expect_equal(igraph::as_data_frame(completed), tidy(fit))
  expect_equal(sum(igraph::E(completed)$observed), nrow(tidy(s)))
  expect_true(all(predict(fit, igraph::as_edgelist(completed)) == 1))
  expect_equal(predict(fit, cbind(s$ids, s$ids)), rep(0, 80))
  expect_output(print(summary(fit)), "30 of 80 vertices surveyed")
  count_tiles <- function(x) nrow(ggplot2::layer_data(plot(x), 2))
  expect_equal(c(count_tiles(s), count_tiles(fit)), 2 * c(nrow(tidy(s)), igraph::ecount(completed)))
  expect_error(predict(fit, cbind("v1", "nobody")), "nobody", class = "netsounder_error_id")
})

test_that("one vertex with no edges is completed and certified", {
  s <- draw_survey(igraph::make_empty_graph(1, directed = FALSE), 1)
  fit <- complete_network(s, model_distance(0))
  expect_equal(nrow(top_edges(fit, 5)), 0)
  expect_equal(igraph::vcount(as.igraph(fit)), 1)
  expect_equal(certify(fit)$bound, 0)
  expect_equal(nrow(ggplot2::ggplot_build(plot(fit))$plot$data), 0)
})

test_that("errors name the invalid argument", {
  withr::local_seed(5)
  fit <- fit_geometric_graph()
  expect_error(top_edges(fit, 1e9), "20,000,000", class = "netsounder_error_argument")
  expect_error(predict(fit, 1:2), "pairs", class = "netsounder_error_argument")
  expect_error(as.igraph(fit, 0), "threshold", class = "netsounder_error_argument")
  expect_error(complete_network(fit$survey, "x"), "model", class = "netsounder_error_argument")
  expect_error(complete_network(1, "x"), "survey", class = "netsounder_error_argument")
})

test_that("an argument that is missing, misspelt or misplaced is an error that names the call", {
  fit <- withr::with_seed(1, fit_geometric_graph())
  expect_error(as.data.frame(fit, treshold = 0.9), "treshold", class = "netsounder_error_argument")
  expect_error(as.data.frame(fit, 0.9), "unnamed", class = "netsounder_error_argument")
  expect_identical(data.frame(fit), tidy(fit))
  expect_error(plot(fit$survey, "precision"), "network", class = "netsounder_error_argument")
  expect_silent(ggplot2::ggplot_build(plot(fit$survey, "network")))
  expect_error(complete_network(lesmis), "vertex_survey", class = "netsounder_error_argument")
  for (call in alist(top_edges(fit), certify(), draw_survey(lesmis), plan_survey(10))) {
    expect_identical(conditionCall(expect_error(eval(call), "absent")), call)
  }
})
