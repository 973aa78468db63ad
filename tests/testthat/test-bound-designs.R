school <- simulate_school()
blogs <- igraph::delete_vertex_attr(example_graph("polblogs"), "name")

expect_uncertifiable <- function(code, pattern) {
  testthat::expect_error(code, pattern, class = "netsounder_error_uncertifiable")
}

test_that("a list of random pairs has no certified gain", {
  withr::local_seed(1)
  random_model <- model_custom(
    function(survey) NULL, function(model, pairs) stats::runif(nrow(pairs))
  )
  certificate <- certify(
    complete_network(draw_survey(blogs, 600), random_model, holdout = 0.6), k = 50
  )
  row <- tidy(certificate)
  expect_lt(row$gain, 0)
  expect_lte(row$no_edges_bound - row$bound, row$predicted)
  expect_match(format(certificate), "not shown to do better")
  plot_data <- plot(certificate)$data
  expect_equal(
    plot_data$estimate[plot_data$term == "gain"], c(row$gain, certificate$estimates$estimate[3])
  )
  bars <- plot_data[plot_data$row == "Estimated", names(certificate$estimates)]
  expect_equal(bars, certificate$estimates[1:3, ], ignore_attr = TRUE)
})

test_that("spread = TRUE certifies a higher precision, and the intervals cover the true values", {
  withr::local_seed(2)
  index <- index_graph(blogs)
  actual <- replicate(8, {
    fit <- complete_network(draw_survey(index, 150), holdout = 0.5)
    certificates <- lapply(c(TRUE, FALSE), function(spread) certify(fit, k = 500, spread = spread))
    expect_identical(certify(fit, k = 500), certificates[[1]])
    expect_false(is.unsorted(-certificates[[2]]$edges$probability))
    expect_equal(certificates[[2]]$edges[1:20, ], top_edges(fit, 20))
    estimates <- certificates[[1]]$estimates
    truth <- unlist(compute_certified_truth(certificates[[1]], fit, blogs)[estimates$term])
    c(
      certificates[[1]]$precision - certificates[[2]]$precision,
      estimates$conf.low <= truth & truth <= estimates$conf.high
    )
  })
  expect_gt(mean(actual[1, ]), 2 * stats::sd(actual[1, ]) / sqrt(8))
  expect_coverage(actual[-1, ] == 1)
})

test_that("nominations, strata and declared response are certified", {
  withr::local_seed(3)
  rates <- ifelse(igraph::V(school)$sex == "f", 0.85, 0.55)
  surveys <- list(
    "drawn uniformly at random\\." = function() draw_survey(school, 140, "directed"),
    "each group of sex\\." = function() {
      draw_survey(school, c(f = 80, m = 50), "directed", strata = ~sex)
    },
    "assume that response was random within each group of sex" = function() {
      build_row_survey(school, which(stats::runif(200) < rates), limit = 8, response = ~sex)
    }
  )
  for (pattern in names(surveys)) {
    actual <- replicate(8, {
      fit <- complete_network(surveys[[pattern]](), holdout = 0.5)
      certificate <- certify(fit, k = 80)
      expect_match(format(certificate), paste0(pattern, ".*predicted nominations"))
      expect_false(any(certificate$edges$from %in% fit$survey$respondents))
      c(is_certificate_violated(certificate, fit, school), certificate$precision)
    })
    expect_lte(sum(actual[1, ]), 2)
    expect_gt(mean(actual[2, ]), 0.15)
  }
  for (response in c(~named, ~ I(as.numeric(id) / 7))) {
    fit <- complete_network(build_row_survey(school, 1:66 * 3, response = response), holdout = 0.5)
    expect_uncertifiable(certify(fit), "within\\s+strata")
  }
})

test_that("certificates are valid when strata have unequal sampling fractions", {
  withr::local_seed(4)
  pairs <- list_pairs_by_distance(cbind(1:80))
  path <- pairs$squared == 1
  # All the mistakes are in the stratum with the lower sampling fraction.
  graphs <- list(
    build_graph_from_pairs(pairs[path, ], 80),
    build_graph_from_pairs(pairs[path | pairs$to <= 20, ], 80)
  )
  for (truth in 1:2) {
    g <- igraph::set_vertex_attr(graphs[[truth]], "side", value = rep(c("a", "b"), each = 40))
    model <- new_fixed_model(graphs[[3 - truth]])
    failed <- replicate(30, {
      fit <- complete_network(
        draw_survey(g, c(a = 4, b = 30), strata = ~side), model, holdout = 0.75
      )
      is_certificate_violated(certify(fit, 0.3), fit, g)
    })
    expect_lte(mean(failed), 0.3)
  }
})

test_that("a roster that is derived from the reports is uncertifiable", {
  withr::local_seed(5)
  g <- igraph::sample_gnm(600, 1500)
  surveyed <- sample(600, 200)
  ties <- subset(igraph::as_data_frame(g), from %in% surveyed | to %in% surveyed)
  certify_with_roster <- function(roster) {
    survey <- vertex_survey(ties, surveyed, roster, directed = FALSE)
    certify(complete_network(replace(survey, "uniform", TRUE), holdout = 0.5), k = 50)
  }
  expect_s3_class(
    certify_with_roster(data.frame(id = 1:600, degree = igraph::degree(g))),
    "netsounder_certificate"
  )
  expect_uncertifiable(
    certify_with_roster(unique(c(surveyed, ties$from, ties$to))),
    "derived\\s+from\\s+the\\s+reports"
  )
  indegrees <- tabulate(c(ties$to[ties$from %in% surveyed], ties$from[ties$to %in% surveyed]), 600)
  for (popular in list(indegrees, log1p(indegrees), indegrees > 1)) {
    expect_uncertifiable(certify_with_roster(data.frame(id = 1:600, popular)), "popular")
  }
})

test_that("an automatic holdout refits on all respondents, and a plan reaches its precision", {
  withr::local_seed(6)
  survey <- draw_survey(blogs, 200)
  fit <- complete_network(survey, holdout = "auto")
  expect_identical(fit$everyone$fitting, survey$respondents)
  expect_output(print(fit), "everyone")
  expect_gt(certify(fit, k = "auto")$precision, 0.3)
  expect_message(planned_sizes <- plan_survey(fit, precision = c(0.6, 0.99), k = 400), "no holdout")
  expect_true(planned_sizes[1] > 200 && is.na(planned_sizes[2]))
  certified <- replicate(8, {
    enlarged_sample <- c(
      survey$respondents, sample(list_unsurveyed(survey), planned_sizes[1] - 200)
    )
    fit$survey <- replace(draw_survey(blogs, surveyed = enlarged_sample), "uniform", TRUE)
    fit$held_out <- sort(setdiff(enlarged_sample, fit$fitting))
    certify(fit, k = 400)$precision
  })
  # The pilot's estimate of the precision has a standard error of about 0.05.
  expect_lt(abs(mean(certified) - 0.6), 0.15)
})

test_that("a roster mostly derived from the reports is uncertifiable with declared response", {
  withr::local_seed(7)
  surveyed <- sample(2000, 400)
  ties <- igraph::as_data_frame(igraph::sample_gnm(2000, 3000))
  ties <- subset(ties, from %in% surveyed | to %in% surveyed)
  observed_vertices <- unique(c(surveyed, ties$from, ties$to))
  for (roster in list(
    observed_vertices, c(observed_vertices, setdiff(1:2000, observed_vertices)[1:5])
  )) {
    survey <- vertex_survey(ties, surveyed, roster, directed = FALSE, response = ~1)
    expect_uncertifiable(certify(complete_network(survey, holdout = 0.5), k = 50), "surveyed")
  }
})

test_that("a certificate covers the completed network when a class has no respondents", {
  withr::local_seed(8)
  g <- igraph::sample_sbm(200, diag(0.8, 10) + 0.005, rep(20, 10))
  roster <- data.frame(id = 1:200, class = rep(letters[1:10], each = 20))
  surveyed <- sample(21:200, 140)
  ties <- subset(igraph::as_data_frame(g), from %in% surveyed | to %in% surveyed)
  survey <- vertex_survey(ties, surveyed, roster, directed = FALSE, response = ~class)
  fit <- complete_network(survey, holdout = 0.2)
  certificate <- certify(fit)
  expect_gt(sum(certificate$edges$to <= 20), 100)
  expect_equal(certificate$predicted, sum(!igraph::E(as.igraph(fit))$observed))
})

test_that("intervals have positive width when no mistake is observed", {
  withr::local_seed(9)
  g <- igraph::make_ring(300)
  fit <- complete_network(draw_survey(g, 60), new_fixed_model(g), holdout = 0.5)
  estimates <- certify(fit)$estimates
  expect_true(all(estimates$conf.high > estimates$conf.low))
})

test_that("response with no terms is a uniform sample, and the assumption is printed", {
  withr::local_seed(10)
  rows <- sample(200, 130)
  survey <- build_row_survey(school, rows, response = ~1)
  uniform <- build_row_survey(school, rows, uniform = TRUE)
  estimate_edge_count <- function(x) {
    unlist(tidy(estimate_structure(x, ~edges))[c("estimate", "std.error")])
  }
  expect_equal(estimate_edge_count(survey), estimate_edge_count(uniform))
  expect_output(print(summary(survey)), "same\\s+probability")
  certificate <- certify(complete_network(survey, holdout = 0.5), k = 80)
  expect_match(format(certificate), "assume that response was random, and")
})
