simulate_class_graph <- simulate_school()
truth <- as_tie_matrix(simulate_class_graph)
respondents <- run_seeded(sort(sample(200, 130)))
fits <- lapply(rlang::set_names(tie_rules), function(ties) {
  run_seeded(complete_network(build_row_survey(
    simulate_class_graph, respondents, ties = ties, limit = 8
  )))
})
probabilities <- lapply(fits, predict_probability_matrix)

test_that("respondents' rows are observed, and every other cell has a calibrated probability", {
  directed <- probabilities$directed
  expect_identical(directed[respondents, ], unname(truth[respondents, ]))
  unobserved <- !seq_len(200) %in% respondents & row(truth) != col(truth)
  expect_true(all(directed[unobserved] > 0 & directed[unobserved] < 1))
  expect_lt(
    abs(sum(directed[unobserved]) - sum(truth[unobserved])), 4 * sqrt(2 * sum(truth[unobserved]))
  )
  # The model predicts the rates of reciprocated, within-class and between-class nominations.
  reciprocated <- t(truth * (seq_len(200) %in% respondents)) == 1
  same_class <- outer(
    igraph::V(simulate_class_graph)$class, igraph::V(simulate_class_graph)$class, `==`
  )
  for (kind in list(reciprocated, same_class & !reciprocated, !same_class & !reciprocated)) {
    cells <- unobserved & kind
    expect_lt(abs(sum(directed[cells] - truth[cells])), 4 * sqrt(2 * sum(truth[cells])))
  }
})

test_that("\"either\" and \"mutual\" probabilities are derived from the directed probabilities", {
  directed <- probabilities$directed
  expect_equal(probabilities$either + probabilities$mutual, directed + t(directed))
  expect_equal(probabilities$mutual, t(probabilities$mutual))
  expect_true(all(probabilities$mutual >= directed * t(directed) - 1e-12))
  expect_true(all(probabilities$mutual <= pmin(directed, t(directed)) + 1e-12))
  expect_equal(probabilities$mutual[respondents, ], (directed * t(directed))[respondents, ])
})

test_that("the listed ties agree with predict() for every value of `ties`", {
  for (ties in tie_rules) {
    fit <- fits[[ties]]
    tie_probabilities <- probabilities[[ties]]
    if (ties != "directed") tie_probabilities[lower.tri(tie_probabilities)] <- 0
    unobserved <- sort(tie_probabilities[tie_probabilities < 1], decreasing = TRUE)
    top <- top_edges(fit, 150)
    expect_equal(top$probability, unobserved[1:150])
    expect_equal(tie_probabilities[cbind(top$from, top$to)], top$probability)
    for (threshold in c(0.5, 0.01)) {
      g <- as.igraph(fit, threshold)
      expect_identical(igraph::is_directed(g), ties == "directed")
      expect_equal(igraph::ecount(g), sum(tie_probabilities >= threshold))
      expect_equal(sum(igraph::E(g)$observed), sum(tie_probabilities == 1))
    }
    expect_equal(run_seeded(summary(fit))$expected_edges, sum(unobserved), tolerance = 0.03)
    expect_output(print(summary(fit)), "nominations")
    expect_identical(nrow(top_edges(fit, 0)), 0L)
  }
})

test_that("sampling the distant cells draws as many ties as scoring every cell", {
  rows <- setdiff(1:200, respondents)
  expected <- sum(probabilities$directed[rows, ])
  for (exhaustive in c(TRUE, FALSE)) {
    sets <- cpp_draw_nominations(fits$directed$fitted_model, rows, exhaustive, 100, 1)
    counts <- vapply(sets, function(cells) length(deduplicate_pairs(cells)$from), 0)
    # Thinning misses a few of the distant cells.
    expect_lt(
      abs(mean(counts) - expected), 4 * sqrt(expected / 100) + 0.03 * expected * !exhaustive
    )
  }
})

test_that("a fit does not depend on the thread count, and can be serialised", {
  survey <- fits$directed$survey
  single_thread <- run_seeded(complete_network(survey, model_ensemble(threads = 1)))
  expect_identical(
    predict_probability_matrix(unserialize(serialize(single_thread, NULL))), probabilities$directed
  )
  drawn <- lapply(list(single_thread, fits$directed), function(fit) {
    lapply(simulate(fit, 3, 1), as_tie_matrix)
  })
  expect_identical(drawn[[1]], drawn[[2]])
  for (field in c("stack", "sent", "coupling", "categories", "activity")) {
    single_thread$fitted_model[[field]] <- list(1e9)
    expect_error(top_edges(single_thread, 1), class = "netsounder_error_damaged")
    single_thread <- fits$directed
  }
})

test_that("surveys of any size and shape can be fitted and drawn", {
  withr::local_seed(1)
  for (case in 1:40) {
    n <- sample(2:40, 1)
    g <- igraph::sample_gnp(n, sample(c(0, 0.05, 0.3, 1), 1), directed = TRUE)
    igraph::V(g)$side <- sample(c("a", "b", NA), n, TRUE)
    respondents <- sort(sample(n, sample(n, 1)))
    ties <- sample(tie_rules, 1)
    fit <- complete_network(build_row_survey(g, respondents, ties = ties, directed = TRUE))
    expect_true(all(abs(predict_probability_matrix(fit) - 0.5) <= 0.5))
    for (drawn in simulate(fit, 2)) expect_true(igraph::is_simple(drawn))
    degree_table <- as.data.frame(fit, what = "vertices")
    expect_true(all(
      degree_table$conf.low <= degree_table$degree & degree_table$degree <= degree_table$conf.high
    ))
    expect_identical(nrow(suppressMessages(next_respondents(fit, 50))), n - length(respondents))
    expect_output(print(summary(fit)), "predicted")
  }
})

test_that("single missing cells are predicted at the correct rate", {
  blogs <- as_tie_matrix(example_graph("polblogs"))[1:300, 1:300]
  for (ties in list(blogs, truth)) {
    blank <- run_seeded(matrix(stats::runif(length(ties)) < 0.3, nrow(ties))) &
      row(ties) != col(ties)
    if (isSymmetric(ties)) blank[lower.tri(blank)] <- t(blank)[lower.tri(blank)]
    kind <- if (isSymmetric(ties)) "either" else "directed"
    survey <- vertex_survey(unname(replace(ties, blank, NA)), ties = kind)
    fit <- run_seeded(complete_network(survey))
    actual <- predict_probability_matrix(fit)
    expect_equal(actual[!blank], ties[!blank])
    expect_equal(sum(actual[blank]), sum(ties[blank]), tolerance = 0.25)
    top <- top_edges(fit, 50)
    expect_equal(top$probability[1], max(actual[blank]))
    expect_gt(mean(ties[cbind(top$from, top$to)]), 10 * mean(ties))
    expect_equal(unname(as_tie_matrix(simulate(fit, 1, 1)[[1]]))[!blank], ties[!blank])
    expect_error(complete_network(survey, model_distance(seq_len(nrow(ties)))), "default")
    rows <- replace(ties, blank | row(ties) %% 3 == 0, NA)
    fit <- run_seeded(
      complete_network(vertex_survey(rows, which(seq_len(nrow(ties)) %% 3 > 0), ties = kind))
    )
    expect_near_truth(
      run_seeded(estimate_with(fit, igraph::ecount, 10)), sum(ties) / (1 + isSymmetric(ties))
    )
  }
})

test_that("a class with no respondent has the correct number of within-class ties", {
  absent <- which(igraph::V(simulate_class_graph)$class == "C")
  reduced_respondents <- setdiff(respondents, absent)
  for (g in list(simulate_class_graph, as_undirected(simulate_class_graph))) {
    ties <- if (igraph::is_directed(g)) "directed" else "either"
    fit <- run_seeded(complete_network(build_row_survey(g, reduced_respondents, ties = ties)))
    within_count <- sum(as_tie_matrix(g)[absent, absent])
    expect_equal(
      sum(predict_probability_matrix(fit)[absent, absent]), within_count, tolerance = 0.25
    )
    drawn <- vapply(simulate(fit, 20, 1), function(x) sum(as_tie_matrix(x)[absent, absent]), 0)
    expect_equal(mean(drawn), within_count, tolerance = 0.25)
    expect_output(print(fit), "class\\s+C")
  }
})

test_that("an undirected model reports its limitation, and resolved ties can be certified", {
  survey <- build_row_survey(simulate_class_graph, respondents, uniform = TRUE)
  expect_message(
    complete_network(survey, model_block("class")), class = "netsounder_message_undirected"
  )
  expect_error(complete_network(fits$directed$survey, model_block("class")), "directed")
  fit <- run_seeded(complete_network(survey, holdout = 0.5))
  certificate <- certify(fit, k = 30, trust_resolved = TRUE)
  expect_false(any(c(certificate$edges$from, certificate$edges$to) %in% respondents))
  expect_false(is_certificate_violated(certificate, fit, as_undirected(simulate_class_graph)))
})

test_that("next_respondents() chooses the vertices of highest uncertainty", {
  fit <- fits$directed
  expect_message(chosen <- run_seeded(next_respondents(fit, 70)), "not uniform")
  variances <- rowSums(probabilities$directed * (1 - probabilities$directed))
  expect_equal(chosen$uncertainty, variances[chosen$id], tolerance = 0.05)
  blogs <- example_graph("polblogs")
  first <- run_seeded(draw_survey(blogs, 120))
  chosen <- suppressMessages(run_seeded(next_respondents(complete_network(first), 120)))
  extended <- draw_survey(blogs, surveyed = c(first$surveyed, chosen$id))
  expect_output(print(extended), "not declared uniform")
  at_random <- run_seeded(replicate(20, nrow(tidy(draw_survey(blogs, 240)))))
  expect_gt(nrow(tidy(extended)), mean(at_random) + 4 * stats::sd(at_random))
})
