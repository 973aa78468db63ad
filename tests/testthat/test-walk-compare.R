test_that("MSE times budget matches the asymptotic variance, and intervals have nominal coverage", {
  result <- run_seeded(compare_estimators(lesmis, lesmis_terms, walk_names, 1e4, 4000, "steps"))
  walks <- result[result$method %in% c("rds", "mh", "nonbacktracking"), ]
  expect_within_se(1e4 * walks$mse, walks$asymptotic, 1e4 * walks$mse_se)
  expect_true(all(walks$coverage >= 0.93 & walks$coverage <= 0.97))
  expect_true(all(result$coverage >= 0.9))
})

test_that("MSE times budget matches the asymptotic variance with jumps", {
  g <- make_disconnected_graph()
  result <- run_seeded(compare_estimators(g, ~ x + degree, c("rds", "mh"), 5000, 2000, "steps"))
  expect_equal(result$truth, rep(c(115, 52) / 30, 2))
  expect_within_se(5000 * result$mse, result$asymptotic, 5000 * result$mse_se)
})

test_that("results depend on neither the threads nor the other budgets", {
  for (unit in c("steps", "queries")) {
    run_comparison <- function(budgets, threads) {
      as.data.frame(run_seeded(
        compare_estimators(lesmis, lesmis_terms, walk_names, budgets, 150, unit, threads)
      ))
    }
    all_budgets <- run_comparison(c(20, 50, 700), 1)
    expect_identical(run_comparison(c(20, 50, 700), 2), all_budgets)
    expect_equal(run_comparison(50, 1), all_budgets[all_budgets$budget == 50, ], ignore_attr = TRUE)
  }
})

test_that("a simulated replicate equals the crawl with the same seed", {
  index <- index_graph(example_graph("polblogs"))
  means <- build_formula_means(~ degree + leaning, build_vertex_table(index))
  # Each representation of a super-node: a bit set, a hash table, one vertex, and supplied ids.
  rl_methods <- list(walk_rl(5), walk_rl(1), walk_rl(index$ids[1:9]))
  for (method in c(as.list(walk_names), rl_methods)) {
    for (unit in c("steps", "queries")) {
      single <- run_seeded(
        estimate_mean(index, ~ degree + leaning, NULL, 0.95, 300, method, unit, burn_in = 7)
      )
      design <- list(
        reps = 40, unit = unit, threads = 1, seed = run_seeded(draw_seed()), label = ""
      )
      design <- c(design, page = Inf, batch = 0)
      pass <- list(
        settings = build_walk_settings(as_walk(method), index, 300, unit, burn_in = 7),
        budgets = 300
      )
      replicates <- simulate_pass(pass, list(design = design, schedule = numeric()), index, means)
      expect_equal(lapply(replicates, `[`, c(1, 41, 81)), single$fits[names(replicates)])
    }
  }
})

test_that("a budget that covers the graph gives an MSE of 0", {
  result <- compare_estimators(lesmis, ~degree, budgets = c(77, 500), reps = 5)
  expect_true(all(result$mse == 0 & result$coverage == 1))
})

test_that("comparisons label methods, print, subset and plot", {
  methods <- list("rds", jumping = walk_rds(3))
  result <- run_seeded(compare_estimators(lesmis, ~degree, methods, c(100, 300), 50, "steps"))
  expect_identical(result$method, rep(c("rds", "jumping"), each = 2))
  expect_equal(summary(result)$efficiency, result$mse[1:2] / result$mse)
  expect_output(print(result[result$budget == 100, ]), "jumping")
  expect_identical(class(result[c("method", "mse")]), "data.frame")
  expected <- with(result, list(
    nrmse = sqrt(mse) / (508 / 77), scaled_mse = mse * budget, bias = bias, coverage = coverage
  ))
  for (what in names(expected)) {
    points <- get_geom_data(plot(result, what), "GeomPointrange")
    expect_equal(points$y[order(points$group, points$x)], expected[[what]])
  }
  bars <- get_geom_data(plot(result, "bias"), "GeomPointrange")
  expect_equal((bars$ymax - bars$ymin)[order(bars$group, bars$x)], 4 * result$bias_se)
  limits <- vapply(methods, function(method) asymptotic_variance(lesmis, ~degree, method), 0)
  expect_equal(get_geom_data(plot(result, "scaled_mse"), "GeomHline")$yintercept, unname(limits))
  expect_error(compare_estimators(lesmis, ~degree, c("rds", "rds"), 10), "more than once")
  expect_error(compare_estimators(lesmis, ~degree, "rds", c(10, NA)), "budgets")
  expect_error(compare_estimators(lesmis, ~degree, "rds", 10, 1e9), "exceeds the limit")
})
