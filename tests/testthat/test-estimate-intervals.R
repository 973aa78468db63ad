new_fits <- function(...) {
  utils::modifyList(list(
    estimate = 0.2, std.error = 0.04, df = Inf, skew = 0, wilson_n = NA_real_, status = 0L,
    lower = 0, upper = 1, binary = TRUE
  ), list(...))
}

get_limits <- function(fits, level = 0.95) {
  unname(unlist(compute_confidence_limits(fits, fits, level)))
}

test_that("a proportion has Wilson's interval at its effective sample size", {
  for (level in c(0.5, 0.95, 0.999)) {
    expected <- stats::prop.test(20, 100, conf.level = level, correct = FALSE)$conf.int
    expect_equal(get_limits(new_fits(), level), c(expected))
  }
  no_cases <- new_fits(
    estimate = 0, std.error = NA_real_, df = NA_real_, wilson_n = 50, status = 2L
  )
  expect_equal(get_limits(no_cases), c(stats::prop.test(0, 50, correct = FALSE)$conf.int))
  few_cases <- new_fits(estimate = 0.01, std.error = 0.001, wilson_n = 50)
  expect_equal(get_limits(few_cases)[2], 0.01 + 0.99 * get_limits(no_cases)[2])
})

test_that("the skew adjustment gives the long side its nominal error rate at every level", {
  withr::local_seed(1)
  values <- matrix(stats::rexp(100 * 20000), 100)
  residuals <- values - rep(colMeans(values), each = 100)
  squares <- colSums(residuals^2)
  fits <- list(
    estimate = colMeans(values), std.error = sqrt(squares / 9900), df = rep(99, 20000),
    skew = colSums(residuals^3) / squares^1.5
  )
  for (level in c(0.5, 0.8, 0.95, 0.99)) {
    ranges <- list(lower = -Inf, upper = Inf, binary = FALSE)
    limits <- compute_confidence_limits(fits, ranges, level, rep(1, 20000))
    nominal <- (1 - level) / 2
    # The expansion leaves an error of order 1 / n.
    expect_lt(abs(mean(limits$conf.high < 1) - nominal), 4 * sqrt(nominal / 20000) + 0.5 / 100)
  }
})

test_that("a p-value is one minus the level at which a limit is 0", {
  for (skew in c(-0.4, 0, 0.4)) {
    fits <- new_fits(
      std.error = 0.07, df = 9, skew = skew, bias = -0.02, lower = -Inf, binary = FALSE
    )
    expect_equal(get_limits(fits, 1 - compute_p_values(fits))[1], 0)
  }
})

test_that("an unreached part gives worst-case limits, or none if the variable is unbounded", {
  expect_equal(get_limits(new_fits(unreached = 0.3)), 0.7 * get_limits(new_fits()) + c(0, 0.3))
  unbounded <- new_fits(unreached = 0.3, upper = Inf, binary = FALSE)
  expect_equal(get_limits(unbounded), c(NA_real_, NA_real_))
})

test_that("a survey's vcov() is the sample covariance with the finite-population correction", {
  survey <- run_seeded(draw_survey(simulate_people_graph(), 50))
  values <- sapply(survey$attributes[c("age", "visits")], `[`, survey$respondents)
  expect_equal(vcov(estimate_mean(survey, ~ age + visits)), stats::cov(values) * (1 / 50 - 1 / 120))
})

test_that("vcov() is positive semidefinite, and is near the direct standard error", {
  withr::local_seed(2)
  index <- index_graph(example_graph("polblogs"))
  samplers <- list(
    function() draw_referrals(index, 300), function() crawl(index, 300),
    function() crawl(index, 300, "rds")
  )
  terms <- ~ degree + I(20 * (leaning == "liberal")) + I(10 * log(degree))
  for (draw_sample in samplers) {
    ratios <- replicate(20, {
      x <- draw_sample()
      covariance <- vcov(estimate_mean(x, terms))
      direct <- estimate_mean(x, ~ I(degree + 20 * (leaning == "liberal") - 10 * log(degree)))
      sqrt(sum(covariance * outer(c(1, 1, -1), c(1, 1, -1)))) / tidy(direct)$std.error
    })
    expect_lt(abs(log(stats::median(ratios))), log(1.18))
    expect_gt(min(eigen(vcov(estimate_mean(draw_sample(), terms)))$values), -1e-9)
  }
  # Only a walk's correlations depend on the other terms, through the number of cosines.
  for (x in list(draw_referrals(index, 300), crawl(index, 300))) {
    expected <- vcov(estimate_mean(x, terms))[-2, -2]
    expect_equal(vcov(estimate_mean(x, ~ degree + I(10 * log(degree)))), expected)
  }
})
