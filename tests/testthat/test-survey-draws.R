simulate_class_graph <- simulate_school(150)

compute_network_statistics <- function(g) {
  c(
    edges = igraph::ecount(g), transitivity = igraph::transitivity(g),
    spread = stats::sd(igraph::degree(g)),
    class = igraph::assortativity_nominal(g, as.integer(factor(igraph::V(g)$class))),
    if (igraph::is_directed(g)) c(reciprocity = igraph::reciprocity(g))
  )
}

apply_tie_rule <- function(g, ties) {
  if (ties == "directed") {
    g
  } else {
    as_undirected(g, if (ties == "either") "collapse" else ties)
  }
}

test_that("the sampler reaches its targets, as computed by igraph", {
  pairs <- t(utils::combn(60, 2))
  labels <- rep(0:2, 20)
  pool <- list(
    from = pairs[, 1], to = pairs[, 2], observed_state = integer(1770),
    probabilities = matrix(0.04, 1770, 3)
  )
  for (ties in tie_rules) {
    edges <- c(either = 240, mutual = 80, directed = 320)[[ties]]
    targets <- c(edges, 1.15, 0.22, 0.55, 0.2)
    draw_spec <- list(
      rows = 1:1770, targets = targets, errors = 0.02 * targets, sender_effects = numeric(60),
      receiver_effects = numeric(60), outdegrees = rep(NaN, 60)
    )
    inputs <- list(
      reports = build_out_lists(empty_pairs, 60), labels = list(labels), ties = ties, limit = Inf,
      sweeps = 200
    )
    state <- cpp_draw_tilted(inputs, pool, list(draw_spec), 1, 1)[[1]]
    arcs <- extract_drawn_ties(pool, 1:1770, state, "directed")
    arcs <- igraph::make_graph(c(rbind(arcs$from, arcs$to)), 60)
    g <- apply_tie_rule(arcs, ties)
    actual <- c(
      igraph::ecount(g), mean(igraph::degree(arcs)^2) / mean(igraph::degree(arcs))^2,
      igraph::transitivity(g), igraph::reciprocity(arcs),
      igraph::assortativity_nominal(g, labels + 1)
    )
    # Each tolerance is a few times the effect of changing one pair.
    expect_true(all(abs(actual - targets) < c(5, 0.02, 0.03, 0.02, 0.06)), info = ties)
  }
})

test_that("without targets, each pair's states have their specified probabilities", {
  probabilities <- rbind(c(0.1, 0.2, 0.3), c(0, 0, 0.8), c(0, 0, 0.05))
  pool <- list(
    from = c(1L, 1L, 2L), to = c(2L, 3L, 3L), observed_state = c(0L, 1L, 0L),
    probabilities = probabilities
  )
  draw_spec <- list(
    rows = 1:3, targets = rep(NaN, 4), errors = numeric(4), sender_effects = numeric(3),
    receiver_effects = numeric(3),
    outdegrees = rep(NaN, 3)
  )
  inputs <- list(
    reports = build_out_lists(list(from = 1L, to = 3L), 3), labels = list(), ties = "directed",
    limit = Inf,
    sweeps = 2
  )
  states <- simplify2array(cpp_draw_tilted(inputs, pool, rep(list(draw_spec), 4000), 2, 1))
  proportions <- vapply(1:3, function(state) rowMeans(states == state), numeric(3))
  probabilities[2, 1] <- 0.2
  expect_true(all(
    abs(proportions - probabilities) <= 4 * sqrt(probabilities * (1 - probabilities) / 4000)
  ))
})

test_that("a draw preserves the observed rows, and respects `limit`", {
  respondents <- run_seeded(sort(sample(150, 100)))
  fit <- run_seeded(complete_network(build_row_survey(
    simulate_class_graph, respondents, ties = "directed", limit = 8
  )))
  for (g in simulate(fit, 5, 1)) {
    expect_identical(
      as_tie_matrix(g)[respondents, ], as_tie_matrix(simulate_class_graph)[respondents, ]
    )
    expect_lte(max(igraph::degree(g, mode = "out")), 8)
    expect_identical(igraph::E(g)$observed, igraph::as_edgelist(g)[, 1] %in% respondents)
  }
})

test_that("the draws' ranges and the degrees' intervals cover the truth", {
  withr::local_seed(1)
  for (ties in c(tie_rules, "undirected")) {
    g <- apply_tie_rule(simulate_class_graph, if (ties == "undirected") "either" else ties)
    covered <- replicate(12, simplify = FALSE, {
      survey <- if (ties == "undirected") {
        draw_survey(g, 50)
      } else {
        build_row_survey(simulate_class_graph, sort(sample(150, 90)), ties = ties, limit = 8)
      }
      fit <- complete_network(survey)
      limits <- confint(estimate_with(fit, compute_network_statistics, 15))
      degree_table <- as.data.frame(fit, what = "vertices")
      is_within <- function(x, low, high) low <= x & x <= high
      list(
        is_within(compute_network_statistics(g), limits[, 1], limits[, 2]),
        is_within(
          igraph::degree(g), degree_table$conf.low, degree_table$conf.high
        )[!degree_table$surveyed]
      )
    })
    for (i in 1:2) expect_coverage(unlist(lapply(covered, `[[`, i)))
  }
})

test_that("expected degrees are sums of the probabilities from predict()", {
  for (ties in tie_rules) {
    fit <- run_seeded(complete_network(build_row_survey(
      simulate_class_graph, 1:50 * 3, ties = ties
    )))
    probabilities <- predict_probability_matrix(fit)
    degree_table <- run_seeded(as.data.frame(fit, what = "vertices"))
    expected <- rowSums(probabilities) + if (ties == "directed") colSums(probabilities) else 0
    expect_equal(degree_table$degree, expected, tolerance = 0.02)
    if (ties == "directed") {
      expect_equal(degree_table$outdegree, rowSums(probabilities), tolerance = 0.02)
    }
  }
})

test_that("results are pooled by Rubin's rules", {
  fit <- run_seeded(complete_network(draw_survey(simulate_class_graph, 90, "directed")))
  fit_regression <- function(g) stats::lm(igraph::degree(g, mode = "out") ~ igraph::V(g)$sex)
  pooled <- run_seeded(estimate_with(fit, fit_regression, 10))
  models <- lapply(simulate(fit, 10, 1), fit_regression)
  estimates <- t(vapply(models, coef, numeric(2)))
  between <- 1.1 * stats::var(estimates)
  total <- between + Reduce(`+`, lapply(models, vcov)) / 10
  expect_equal(coef(pooled), colMeans(estimates))
  expect_equal(vcov(pooled), total)
  proportion <- diag(between) / diag(total)
  df <- 1 / (proportion^2 / 9 + 151 / (148 * 149 * (1 - proportion)))
  expect_equal(tidy(pooled)$df, unname(df))
  expect_equal(
    tidy(pooled)$p.value, unname(2 * stats::pt(-abs(coef(pooled)) / sqrt(diag(total)), df))
  )
  expect_output(print(summary(pooled)), "Rubin")
  expect_equal(plot(pooled)$data$estimate, unname(coef(pooled)))

  vector_result <- tidy(run_seeded(estimate_with(fit, function(g) c(igraph::ecount(g), 3, NA), 10)))
  expect_equal(
    vector_result$std.error,
    c(sqrt(1.1) * stats::sd(sapply(simulate(fit, 10, 1), igraph::ecount)), NA, NA)
  )
  census_fit <- complete_network(draw_survey(simulate_class_graph, 150, "directed"))
  expect_equal(
    c(confint(estimate_with(census_fit, igraph::ecount, 2))),
    rep(igraph::ecount(simulate_class_graph), 2)
  )
  for (invalid in list(function(g) "a", function(g) g, function(g) stats::runif(sample(9, 1)), 1)) {
    expect_error(run_seeded(estimate_with(fit, invalid, 5)), class = "netsounder_error_argument")
  }
  expect_error(estimate_with(run_seeded(fit_geometric_graph()), igraph::ecount), "default")
})

test_that("expected degrees condition on the held-out respondents' nominations", {
  withr::local_seed(21)
  g <- simulate_school()
  truth <- sum(igraph::which_mutual(g))
  ratios <- replicate(8, {
    survey <- suppressMessages(build_row_survey(g, sample(200, 130), ties = "mutual"))
    degree_table <- as.data.frame(complete_network(survey, holdout = 0.5), what = "vertices")
    sum(degree_table$degree - degree_table$observed) / (truth - sum(degree_table$observed))
  })
  expect_lt(abs(mean(ratios) - 1), 3 * stats::sd(ratios) / sqrt(8))
})

test_that("intervals include the uncertainty due to missing cells", {
  withr::local_seed(22)
  ties <- unname(as_tie_matrix(example_graph("polblogs"))[1:300, 1:300])
  covered <- replicate(5, {
    blank <- matrix(stats::runif(300^2) < 0.3, 300) & upper.tri(ties)
    respondents <- sample(300, 200)
    rows <- replace(ties, blank | t(blank) | !row(ties) %in% respondents, NA)
    fit <- complete_network(vertex_survey(rows, respondents))
    limits <- confint(estimate_with(fit, igraph::ecount, 15))
    limits[1] <= sum(ties) / 2 && sum(ties) / 2 <= limits[2]
  })
  expect_gte(sum(covered), 4)
})

test_that("a degree's interval allows for the unknown rate of ties in missing cells", {
  withr::local_seed(23)
  ties <- unname(as_tie_matrix(example_graph("polblogs"))[1:300, 1:300])
  blank <- matrix(stats::runif(300^2) < 0.6, 300) & upper.tri(ties)
  blank <- blank | t(blank)
  fit <- complete_network(vertex_survey(replace(ties, blank, NA), 1:300))
  unobserved <- rowSums(predict_probability_matrix(fit) * blank)
  added <- mean((compute_missing_factors(fit) - 1)^2) * unobserved^2
  variance <- unobserved +
    unobserved^2 * (estimate_level_error(fit)^2 + 1 / compute_popularity_shapes(fit$survey)) + added
  degree_table <- as.data.frame(fit, what = "vertices")
  high <- stats::qnbinom(0.975, unobserved^2 / (variance - unobserved), mu = unobserved)
  expect_equal(degree_table$conf.high - degree_table$observed, pmax(high, ceiling(unobserved)))
  expect_coverage(degree_table$conf.low <= rowSums(ties) & rowSums(ties) <= degree_table$conf.high)
})

test_that("confidence limits are clamped to `range`", {
  fit <- run_seeded(complete_network(draw_survey(example_graph("lesmis"), 15)))
  calls <- 0
  get_next_value <- function(g) c(0, 0, 1, 5)[(calls <<- calls + 1) %% 4 + 1]
  unbounded <- confint(estimate_with(fit, get_next_value, 4))
  expect_lt(unbounded[1], 0)
  expect_equal(
    c(confint(estimate_with(fit, get_next_value, 4, range = c(0, Inf)))), c(0, unbounded[2])
  )
  for (range in list(0, c(1, 0), c(0, NA), c("0", "1"), 0:1)) {
    expect_error(
      estimate_with(fit, get_next_value, 4, range = range), "range",
      class = "netsounder_error_argument"
    )
  }
})

test_that("size limits are checked before the computation starts", {
  fit <- run_seeded(complete_network(draw_survey(example_graph("lesmis"), 15)))
  expect_error(
    estimate_with(fit, function(g) numeric(2000), 1e5), "100,000,000",
    class = "netsounder_error_limit"
  )
  hub <- vertex_survey(data.frame(from = 1, to = 2:20000), 1, 1:20000, directed = TRUE)
  fit <- run_seeded(complete_network(hub))
  for (call in alist(
    next_respondents(fit, 1), as.data.frame(fit, what = "vertices"), estimate_with(fit, length)
  )) {
    expect_error(eval(call), "unsurveyed", class = "netsounder_error_limit")
  }
})

test_that("a pair's first occurrence is found with its ends in either order", {
  ends <- run_seeded(matrix(sample(30L, 2000, TRUE), ncol = 2))
  key <- paste(pmin(ends[, 1], ends[, 2]), pmax(ends[, 1], ends[, 2]))
  expect_identical(cpp_find_first_occurrences(ends[, 1], ends[, 2], 30), match(key, key))
  expect_identical(cpp_find_first_occurrences(integer(), integer(), 3), integer())
})
