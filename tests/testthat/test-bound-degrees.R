test_that("the bound with degrees fails with probability at most delta on every small graph", {
  max_failure_ratio <- compute_max_failure_ratio(6, c(0.07, 0.21, 0.41, 0.7))
  expect_lte(max_failure_ratio, 1)
  expect_gt(max_failure_ratio, 0.9)
})

test_that("the bound with degrees is valid on adversarial mistakes", {
  withr::local_seed(1)
  for (edges in build_adversarial_mistakes(200, 22)) {
    for (m in c(20, 100)) {
      failed <- replicate(
        150, bound_mistakes_from_survey(edges, 200, sample(200, m), 0.1) < nrow(edges)
      )
      expect_lt(mean(failed), 0.1 + 3 * sqrt(0.1 * 0.9 / 150))
    }
  }
})

test_that("the bound is the maximum over all degeneracies, up to the grid resolution", {
  compute_reference_bound <- function(n, degrees) {
    observed <- sum(degrees)
    j <- seq_len(2500)
    totals <- vapply(j, function(j) {
      bound_total_load(n, length(degrees), sum(pmin(degrees, j)), j, log(0.05), n * j)
    }, 0) - choose(j + 1, 2)
    max(observed, totals[totals >= choose(j + 1, 2)])
  }
  small_degrees <- rep(c(0, 1, 7, 300), c(60, 30, 9, 1))
  expect_equal(
    mistake_bound(1000, 100, sum(small_degrees), degrees = small_degrees),
    compute_reference_bound(1000, small_degrees)
  )
  large_degrees <- rep(c(0, 2, 3000), c(150, 49, 1))
  ratio <- mistake_bound(1e5, 200, sum(large_degrees), degrees = large_degrees) /
    compute_reference_bound(1e5, large_degrees)
  expect_true(ratio >= 1 && ratio < 1.005)
})

test_that("degrees tighten the bound for evenly distributed mistakes and for a hub", {
  expect_lt(mistake_bound(1000, 100, 100, degrees = rep(1, 100)), 0.8 * 2721)
  expect_lt(mistake_bound(1000, 100, 100, degrees = c(100, rep(0, 99))), 0.4 * 2721)
  expect_lt(mistake_bound(1000, 500, 900, degrees = c(900, rep(0, 499))), 901)
  expect_equal(mistake_bound(1000, 100, 0, degrees = rep(0, 100)), 378)
  expect_equal(mistake_bound(10, 0, 0, degrees = numeric()), 45)
  expect_equal(mistake_bound(3, 3, 2, degrees = c(1, 2, 1)), 2)
  expect_lte(mistake_bound(1e9, 2, 5, log_prior = -1e5, degrees = 2:3), choose(1e9, 2))
})

test_that("degrees that are inconsistent with the counts are errors", {
  expect_argument_error <- function(code, pattern) {
    expect_error(code, pattern, class = "netsounder_error_argument")
  }
  expect_argument_error(mistake_bound(10, 3, 2, degrees = c(1, 1)), "zeros included")
  expect_argument_error(mistake_bound(10, 3, 2, degrees = c(1, 0, 0)), "must sum")
  expect_argument_error(mistake_bound(10, 3, 2, degrees = c(2, 2, 2)), "must sum")
  expect_argument_error(mistake_bound(10, 3, 2, degrees = c(3, 0, 0)), "cannot exceed")
  expect_argument_error(mistake_bound(10, 3, 2, degrees = c(1, 1, NA)), "whole numbers")
  expect_argument_error(mistake_bound(10, 3, 2:3, degrees = c(1, 1, 1)), "single value")
  expect_argument_error(
    mistake_bound(10, 3, 2, method = "split", degrees = c(1, 1, 0)), "applies only"
  )
})
