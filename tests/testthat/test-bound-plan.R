test_that("without mistakes the plan is the smallest sufficient survey size", {
  tolerance <- c(0, 1, 30, 500, 19900)
  for (method in bound_methods) {
    bounds <- mistake_bound(200, 0:200, 0, 0.1, -3, method)
    expect_equal(
      plan_survey(200, tolerance, 0.1, -3, 0, method),
      vapply(tolerance, function(max_mistakes) min(which(bounds <= max_mistakes)) - 1, 0)
    )
  }
})

test_that("with mistakes the planned size is sufficient, and the size minus 1 is not", {
  n <- c(500, 1e4, 1e6)
  tolerance <- c(2000, 1e5, 5e9)
  bound_unobserved <- function(m) {
    observed <- ceiling(0.002 * (choose(n, 2) - choose(n - m, 2)))
    mistake_bound(n, m, observed) - observed
  }
  m <- plan_survey(n, tolerance, mistake_rate = 0.002)
  expect_true(all(bound_unobserved(m) <= tolerance & bound_unobserved(m - 1) > tolerance))
})

test_that("a tolerance below 1 is a proportion of all pairs, and invalid arguments are errors", {
  expect_equal(plan_survey(1000, 0.01, mistake_rate = 0), plan_survey(1000, 4995, mistake_rate = 0))
  expect_equal(plan_survey(1e9, 1e30, mistake_rate = 0), 0)
  expect_equal(plan_survey(1e9, 0, mistake_rate = 1), 1e9 - 1)
  expect_error(plan_survey(1000, 1.5), "`tolerance`", class = "netsounder_error_argument")
  expect_error(plan_survey(1000, 5, mistake_rate = 2), "`mistake_rate`")
  expect_error(plan_survey(1000, 5, mistake_rate = 0.1, method = "exact"), "applies only")
})

test_that("assuming no mistakes gives a message, and a pilot supplies mistake_rate", {
  expect_message(size <- plan_survey(tolerance = 50, n = 1000), "no mistakes")
  expect_identical(expect_silent(plan_survey(1000, 50, mistake_rate = 0)), size)
  g <- run_seeded(igraph::sample_grg(300, 0.12))
  fit <- run_seeded(complete_network(draw_survey(g, 100), holdout = 0.4))
  rate <- certify(fit)$observed / (choose(240, 2) - choose(200, 2))
  expect_equal(
    expect_silent(plan_survey(fit, c(500, 100))),
    60 + plan_survey(240, c(500, 100), 0.05 * 0.45, mistake_rate = rate)
  )
  plan_with_rate <- function(rate) plan_survey(2000, 0.02, mistake_rate = rate)
  expect_equal(plan_with_rate(fit), plan_with_rate(rate))
  without_holdout <- complete_network(fit$survey)
  expect_error(
    plan_survey(without_holdout, 100), "holdout", class = "netsounder_error_uncertifiable"
  )
})
