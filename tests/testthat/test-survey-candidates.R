test_that("the candidate with the smallest bound is selected, and the bound uses the prior", {
  withr::local_seed(1)
  g <- igraph::sample_gnp(120, 0.1)
  near <- igraph::delete_edges(g, 1:20)
  graphs <- list(empty = igraph::make_empty_graph(120, FALSE), near = near, true = g)
  survey <- draw_survey(g, 60)
  fit_candidates <- function(...) complete_network(survey, model_candidates(graphs, ...))
  fit <- fit_candidates()
  expect_output(print(fit), "true")
  expect_identical(list_edge_labels(index_graph(as.igraph(fit))), list_edge_labels(index_graph(g)))
  expect_equal(certify(fit)$bound, mistake_bound(120, 60, 0, 0.45 * 0.05, -log(3)))
  expect_output(print(fit_candidates(c(-1, -1, -1e5), log = TRUE)), "near")
  expect_output(print(fit_candidates(c(1, 0, 0))), "empty")
  expect_equal(summary(certify(fit_candidates(c(1, 1, 2))))$log_prior, log(0.5))
  expect_equal(summary(certify(fit_candidates(c(0.1, 0.1, 0.2))))$log_prior, log(0.2))
})

test_that("certificates are valid although the selection depends on the survey", {
  withr::local_seed(2)
  g <- igraph::make_empty_graph(60, FALSE)
  # Each candidate has one false clique, and the fit selects one that contains no respondent.
  model <- model_candidates(lapply(1:40, function(i) {
    igraph::add_edges(g, utils::combn(sample(60, 12), 2))
  }))
  failed <- replicate(15, {
    fit <- complete_network(draw_survey(g, 12), model)
    is_certificate_violated(certify(fit, 0.2), fit, g)
  })
  expect_lte(mean(failed), 0.2)
})

test_that("named candidates are matched by name", {
  withr::local_seed(3)
  g <- example_graph("lesmis")
  survey <- draw_survey(g, 20)
  shuffled <- igraph::as_data_frame(g)[sample(254), 2:1]
  fit <- complete_network(survey, model_candidates(list(shuffled)))
  expect_identical(list_edge_labels(index_graph(as.igraph(fit))), list_edge_labels(index_graph(g)))
  unknown_id_model <- model_candidates(list(data.frame(from = "Valjean", to = "Nobody")))
  expect_error(complete_network(survey, unknown_id_model), "Nobody")
  expect_error(complete_network(survey, model_candidates(list(igraph::make_ring(5)))), "no names")
  expect_error(model_candidates(g), "list of graphs")
  expect_error(model_candidates(list(g), c(1, 1)), "prior")
  expect_error(model_candidates(list(g), -1), "prior")
})

test_that("the true graph misclassifies no pair, in any vertex order", {
  withr::local_seed(11)
  g <- igraph::set_vertex_attr(igraph::sample_gnm(60, 200), "name", value = paste0("v", 1:60))
  graphs <- list(igraph::delete_edges(g, 1:40), igraph::permute(g, 60:1))
  fit <- complete_network(draw_survey(g, 30), model_candidates(graphs))
  expect_output(print(fit), "misclassifies\\s+(0|no)\\s+observed\\s+pair")
  expect_equal(certify(fit)$observed, 0)
})
