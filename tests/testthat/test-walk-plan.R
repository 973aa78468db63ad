test_that("a plan in steps inverts the asymptotic variance", {
  plan <- plan_budget(lesmis, ~ degree + I(degree > 10), c(0.5, 0.02), "rds", "steps")
  variance <- c(272.764909334, 1.108387971)
  expect_equal(plan$budget, ceiling(stats::qnorm(0.975)^2 * variance / c(0.5, 0.02)^2))
})

test_that("a simulated plan achieves its margin", {
  blogs <- index_graph(example_graph("polblogs"))
  for (case in list(c("rds", "queries"), c("rl", "steps"))) {
    plan <- run_seeded(plan_budget(blogs, ~clustering, 0.05, case[1], case[2]))
    simulated <- run_seeded(
      compare_estimators(blogs, ~clustering, case[1], plan$budget, 2000, case[2]), 2
    )
    expect_within_se(
      simulated$mse, (0.05 / stats::qnorm(0.975))^2, simulated$mse_se * sqrt(1 + 2000 / 400)
    )
  }
  expect_identical(run_seeded(plan_budget(lesmis, ~degree, 1e-3))$budget, 77)
})

test_that("a pilot's budget is unbiased for the required one, and budget_high bounds it", {
  index <- index_graph(lesmis)
  required <- plan_budget(index, ~degree, 0.1, "rds", "steps")$budget
  plans <- run_seeded(do.call(rbind, replicate(200, simplify = FALSE, {
    plan_budget(crawl(index, 5000, "rds", "steps"), ~degree, 0.1, unit = "steps")
  })))
  expect_mean(plans$budget, required)
  expect_gt(mean(plans$budget_high >= required), 0.95 - 4 * sqrt(0.95 * 0.05 / 200))
})

test_that("invalid margins, methods and pilots are errors", {
  expect_error(plan_budget(lesmis, ~degree, 0), "margin")
  expect_error(plan_budget(lesmis, ~degree, c(1, 2)), "margin")
  expect_error(plan_budget(crawl(lesmis, 30, "rds"), ~degree, 1, "mh"), "method of the pilot")
  expect_error(
    plan_budget(crawl(lesmis, 3, "rds", "steps"), ~degree, 1),
    class = "netsounder_error_pilot"
  )
})

test_that("named margins are matched to their terms, in any order", {
  plan_margin <- function(margin) plan_budget(lesmis, ~ degree + clustering, margin, "rds", "steps")
  expect_identical(plan_margin(c(clustering = 0.02, degree = 1)), plan_margin(c(1, 0.02)))
  expect_error(
    plan_margin(c(clustering = 0.02, size = 1)), "names", class = "netsounder_error_argument"
  )
})

test_that("a plan from a pilot in rounds is sufficient, with a finite-population correction", {
  blogs <- index_graph(example_graph("polblogs"))
  pilot <- run_seeded(crawl(blogs, 200))
  margin <- stats::qnorm(0.975) * tidy(estimate_mean(pilot, ~degree))$std.error / 3
  budget <- plan_budget(pilot, ~degree, margin)$budget
  expect_identical(budget, ceiling(9 * 200 / (1 + 8 * 200 / 1222)))
  simulated <- run_seeded(compare_estimators(blogs, ~degree, "stratified", budget, 200))
  expect_lt(simulated$mse, (margin / stats::qnorm(0.975))^2)
})

test_that("a plan is at least the pilot's cost, and \"auto\" selects the pilot's method", {
  pilot <- run_seeded(crawl(lesmis, 40, "rds"))
  expect_equal(plan_budget(pilot, ~degree, 1000, "auto")$budget, 40)
})
