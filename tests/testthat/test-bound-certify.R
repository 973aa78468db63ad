communities <- withr::with_seed(1, igraph::sample_islands(6, 25, 0.8, 3) |> igraph::simplify())

test_that("a fit with no observed mistake gets the exact bound at its proportion of delta", {
  withr::local_seed(1)
  fit <- fit_geometric_graph()
  certificate <- certify(fit, delta = 0.1)
  eta <- 0.45 * 0.1 / (1 + choose(200, 2))
  bound <- choose(sum(stats::dhyper(0, 1:200, 199:0, 80) >= eta), 2)
  expect_equal(tidy(certificate)[1:2], data.frame(observed = 0, bound = bound))
  expect_identical(certificate$predicted, sum(!tidy(fit)$observed))
  expect_gte(certificate$precision, 1 - bound / certificate$predicted)
  expect_match(format(certificate), paste("90% confidence.*at most", bound))
  expect_equal(summary(certificate)$surveyed, 80)
  real <- certificate$precision * certificate$predicted
  expect_equal(
    ggplot2::layer_data(plot(certificate), 2)$x,
    c(certificate$precision, real / certificate$no_edges_bound, 2 * real - certificate$predicted)
  )
})

test_that("observed mistakes match a dense computation, and edges match the completed network", {
  withr::local_seed(2)
  truth <- igraph::as_adjacency_matrix(communities, sparse = FALSE)
  fit <- complete_network(draw_survey(communities, 60), new_allocation_model(), holdout = 0.4)
  expect_length(fit$held_out, 24)
  population <- setdiff(1:150, fit$fitting)
  scores <- crossprod(truth[fit$fitting, ] / sqrt(rowSums(truth[fit$fitting, ])))
  is_mistake <- (scores / (1 + scores) >= 0.15) != truth
  diag(is_mistake) <- FALSE
  unsurveyed_vertices <- list_unsurveyed(fit$survey)
  certificate <- certify(fit, threshold = 0.15)
  expect_equal(
    certificate$observed,
    (sum(is_mistake[population, population]) -
      sum(is_mistake[unsurveyed_vertices, unsurveyed_vertices])) / 2
  )
  holdout_test <- new_holdout_test(fit$survey, fit$fitting)
  observed <- find_observed_mistakes(
    holdout_test, find_pairs_above(fit$fitted_model, population, 0.15)
  )
  expect_equal(
    tabulate(unlist(observed$mistakes), 150)[fit$held_out],
    rowSums(is_mistake[fit$held_out, population])
  )
  completed <- tidy(fit, threshold = 0.15)
  expect_equal(certificate$edges, completed[!completed$observed, 1:3], ignore_attr = TRUE)
})

test_that("the fit and the list do not depend on the holdout or its reports", {
  fitting <- seq(1, 150, 5)
  non_fitting <- setdiff(1:150, fitting)
  fit_and_select_list <- function(graph, held_out, model) {
    respondents <- sort(c(fitting, held_out))
    index <- index_graph(graph)
    survey <- new_survey(
      index, respondents, list_neighbour_pairs(index, respondents), uniform = TRUE
    )
    fitted_model <- fit_model(model, build_survey_view(survey, fitting), NULL)
    list(
      fitted_model,
      select_edge_list(fitted_model, new_holdout_test(survey, fitting), 200, TRUE, log(0.05), NULL)
    )
  }
  # Every tie outside the fitting vertices is redrawn, and so are the other vertices' labels.
  labelled <- igraph::set_vertex_attr(communities, "island", value = rep(1:6, each = 25))
  adjacency <- igraph::as_adjacency_matrix(communities, sparse = FALSE)
  adjacency[non_fitting, non_fitting] <- 0
  changed <- igraph::graph_from_adjacency_matrix(adjacency, "undirected") |>
    igraph::add_edges(non_fitting) |>
    igraph::set_vertex_attr("island", value = replace(igraph::V(labelled)$island, non_fitting, 7))
  for (model in list(new_allocation_model(), model_distance(1:150), model_block("island"))) {
    reference <- fit_and_select_list(labelled, non_fitting[1:30], model)
    expect_identical(fit_and_select_list(labelled, non_fitting[61:90], model), reference)
    expect_identical(fit_and_select_list(changed, non_fitting[1:30], model), reference)
  }
})

test_that("complete_network() passes only the fitting respondents to a model", {
  withr::local_seed(3)
  received_survey <- NULL
  spy <- model_custom(
    function(survey) received_survey <<- survey, function(state, pairs) pairs$from * 0
  )
  survey <- draw_survey(communities, 40)
  fit <- complete_network(survey, spy, holdout = 0.5)
  expect_setequal(c(received_survey$surveyed, fit$held_out), survey$surveyed)
  expect_length(received_survey$surveyed, 20)
  ties <- as.data.frame(received_survey)
  expect_true(all(ties$from %in% received_survey$surveyed | ties$to %in% received_survey$surveyed))
  for (holdout in list(1, -0.1, NA, "half")) {
    expect_error(complete_network(survey, spy, holdout), "holdout")
  }
})

test_that("certificates fail with probability at most delta on adversarial mistakes", {
  withr::local_seed(4)
  pairs <- list_pairs_by_distance(cbind(1:80))
  path <- pairs$squared == 1
  adversarial <- list(
    clique = pairs$to <= 14, hubs = pairs$from <= 3, both = pairs$to <= 10 | pairs$to >= 79
  )
  for (extra in adversarial) {
    graphs <- list(
      build_graph_from_pairs(pairs[path, ], 80), build_graph_from_pairs(pairs[path | extra, ], 80)
    )
    # The extra edges are false negatives in one case and false positives in the other.
    for (truth in 1:2) {
      index <- index_graph(graphs[[truth]])
      model <- new_fixed_model(graphs[[3 - truth]])
      failed <- replicate(40, {
        fit <- complete_network(draw_survey(index, 16), model, holdout = 0.75)
        is_certificate_violated(certify(fit, 0.3), fit, graphs[[truth]])
      })
      expect_lte(mean(failed), 0.3)
    }
  }
})

test_that("a list has about k edges, and its precision bound is not far below the true value", {
  withr::local_seed(5)
  islands <- igraph::simplify(igraph::sample_islands(20, 25, 0.8, 1))
  precision <- replicate(5, {
    survey <- draw_survey(islands, 300)
    fit <- complete_network(survey, new_allocation_model(), holdout = 0.6)
    certificate <- certify(fit, k = 500)
    expect_equal(nrow(certificate$edges), 500, tolerance = 0.4)
    expect_false(any(unlist(certificate$edges[1:2]) %in% survey$surveyed))
    expect_false(is_certificate_violated(certificate, fit, islands))
    expect_match(format(certificate), "fitted on 120 of them.*other 180.*no edges")
    certificate$precision
  })
  # The true precision is 0.8. One survey's bound has mean 0.51 and standard deviation 0.06, so 0.4
  # is four standard errors below the mean of five surveys.
  expect_gt(mean(precision), 0.4)
})

test_that("a vacuous bound, a census and an empty prediction are reported as such", {
  withr::local_seed(6)
  expect_match(format(certify(fit_geometric_graph(size = 1))), "vacuous")
  expect_match(format(certify(fit_geometric_graph(size = 200))), "is exact")
  expect_identical(certify(fit_geometric_graph(radius = 0))$precision, NA_real_)
  census <- complete_network(draw_survey(communities, 150), new_allocation_model(), holdout = 0.5)
  expect_identical(certify(census, k = 10)$bound, 0)
})

test_that("certify() rejects uncertifiable fits and invalid arguments", {
  withr::local_seed(7)
  expect_uncertifiable <- function(code, pattern) {
    expect_error(code, pattern, class = "netsounder_error_uncertifiable")
  }
  survey <- draw_survey(communities, 20)
  expect_uncertifiable(certify(complete_network(survey, new_allocation_model())), "holdout")
  fit <- fit_geometric_graph()
  expect_uncertifiable(certify(fit, k = 10), "holdout")
  modify_survey <- function(...) utils::modifyList(fit, list(survey = list(...)))
  expect_uncertifiable(certify(modify_survey(uniform = FALSE)), "uniform")
  expect_uncertifiable(certify(modify_survey(complete = FALSE)), "truncated")
  expect_uncertifiable(certify(modify_survey(disagreements = 2)), "disagree")
  expect_match(
    format(certify(modify_survey(disagreements = 2), trust_resolved = TRUE)),
    "conflicting reports on 2 ties"
  )
  expect_error(certify(fit, 1), "delta", class = "netsounder_error_argument")
  expect_error(certify(survey), "complete_network", class = "netsounder_error_argument")
})

test_that("a roster that lists respondents first does not bias a list of equally likely pairs", {
  withr::local_seed(8)
  class <- sample(rep(1:6, 50))
  ties <- which(outer(class, class, "==") & upper.tri(diag(300)), arr.ind = TRUE)
  is_unobserved <- ties[, 1] > 150
  survey <- vertex_survey(
    as.data.frame(ties[!is_unobserved, ]), 1:150, data.frame(id = 1:300, class = class),
    uniform = TRUE, directed = FALSE
  )
  for (model in list(model_distance("class"), model_block("class"))) {
    certificate <- certify(complete_network(survey, model, holdout = 0.5), k = 1000)
    ends <- lapply(certificate$edges[1:2], as.integer)
    real <- sum(class[ends$from] == class[ends$to])
    expect_equal(certificate$predicted, 1000, tolerance = 0.25)
    expect_gte(real / certificate$predicted, certificate$precision)
    expect_gte(certificate$bound, sum(is_unobserved) + certificate$predicted - 2 * real)
    expect_match(format(certificate), "list of likely edges made.*omitted ties, the list")
  }
})

test_that("the bound uses the held-out degrees, and supports a very small delta", {
  withr::local_seed(9)
  ring <- igraph::make_ring(2000)
  survey <- draw_survey(ring, 200)
  observed <- nrow(as.data.frame(survey))
  graphs <- list(igraph::make_empty_graph(2000, FALSE))
  certificate <- certify(complete_network(survey, model_candidates(graphs)))
  compute_bound <- function(delta) {
    mistake_bound(2000, 200, observed, delta, degrees = rep(2, 200)) - observed
  }
  # With nothing predicted, the mistakes are the edges.
  expect_equal(c(certificate$bound, certificate$no_edges_bound), rep(compute_bound(0.0225), 2))

  # exp(-800) underflows a double. No false edge is observed, so the sample missed all of them.
  holdout_test <- new_holdout_test(draw_survey(igraph::make_ring(4000), 2000), integer())
  missed <- sum(stats::dhyper(0, 1:2000, 3999:2000, 2000, log = TRUE) >= -800)
  false_bound <- 4000 - bound_real_load(holdout_test, rep(1, 4000), rep(1, 4000), -800)
  expect_true(false_bound >= missed && false_bound < 1.1 * missed)
})

test_that("the confidence level is never rounded up", {
  expect_identical(
    vapply(c(0.05, 0.1, 0.07, 0.025, 0.05 / 7, 1e-20), format_confidence_percent, ""),
    c("95", "90", "93", "97.5", "99.285", "99.999999999999")
  )
})

test_that("the estimated total is correct where the product of the sizes overflows an integer", {
  holdout_test <- list(stratum = rep(1L, 1e5), test_set = 1:1000, stratum_sizes = 100000L)
  values <- rep(0:1, 5e4)
  std_error <- 1e5 * sqrt(0.99 * var(values[1:1000]) / 1000)
  expect_equal(estimate_holdout_total(holdout_test, values), c(5e4, std_error))
})
