pilot <- run_seeded(crawl(example_graph("polblogs"), 300))

test_that("tidy() gives its intervals at conf.level", {
  results <- list(
    estimate_mean(pilot, ~ degree + leaning), estimate_size(pilot),
    estimate_mean(run_seeded(draw_referrals(example_graph("polblogs"), 100)), ~degree)
  )
  for (x in results) {
    limits <- as.matrix(tidy(x, conf.int = TRUE, conf.level = 0.5)[c("conf.low", "conf.high")])
    expect_equal(unname(limits), unname(confint(x, level = 0.5)))
    expect_error(tidy(x, conf.level = 95), "conf.level", class = "netsounder_error_argument")
  }
})

test_that("confint() lists the available terms when parm is unknown", {
  fit <- estimate_mean(pilot, ~degree, by = ~leaning)
  expect_error(confint(fit, "degree"), "liberal:degree", class = "netsounder_error_argument")
})

test_that("a mean far from zero is printed with enough digits to resolve its interval", {
  fit <- estimate_mean(pilot, ~ I(1980 + clustering))
  for (limit in confint(fit)) {
    expect_output(print(fit), formatC(limit, 2, format = "f", big.mark = ","), fixed = TRUE)
  }
  expect_output(print(fit, digits = 4), "1,980 +[0-9.]+ +1,980 +1,980")
})

test_that("many means, or exact ones, are plotted as intervals", {
  grouped <- estimate_mean(pilot, ~ degree + clustering, by = ~ leaning + I(degree > 10))
  columns <- c("estimate", "conf.low", "conf.high")
  expect_equal(plot(grouped)$data[columns], tidy(grouped)[columns])
  expect_identical(nlevels(plot(grouped, "running")$data$mean), 8L)
  exact <- estimate_mean(lesmis, ~degree, budget = 77)
  expect_equal(plot(exact)$data$conf.high, 508 / 77)
  for (x in list(grouped, exact)) {
    bars <- expect_silent(get_geom_data(plot(x, "intervals"), "GeomLinerange"))
    expect_equal(cbind(bars$xmin, bars$xmax), unname(confint(x)))
  }
  line <- expect_silent(get_geom_data(plot(grouped, "running"), "GeomLine"))
  expect_equal(line$y[line$x == 300], unname(coef(grouped)))
  # A census has no running estimates.
  expect_equal(expect_silent(get_geom_data(plot(exact, "running"), "GeomPoint"))$x, 508 / 77)
  expect_error(plot(grouped, "forest"), "intervals", class = "netsounder_error_argument")
})

test_that("reinforcement learning has no running estimate until its super-node is queried", {
  fit <- run_seeded(estimate_mean(lesmis, ~degree, budget = 50, method = walk_rl(20)))
  expect_equal(range(plot(fit)$data$spent), c(20, 50))
})

test_that("a comparison's error bars stay in the feasible range, at one budget or several", {
  for (budgets in list(30, c(30, 60))) {
    result <- run_seeded(compare_estimators(lesmis, ~degree, budgets = budgets, reps = 20))
    coverage_plot <- plot(result, "coverage")
    bars <- expect_silent(get_geom_data(coverage_plot, "GeomPointrange"))
    errors <- sqrt(result$coverage * (1 - result$coverage) / 20)
    expect_equal(bars$ymax[order(bars$group, bars$x)], pmin(result$coverage + 2 * errors, 1))
    expect_identical(max(coverage_plot$data$high), 1)
  }
  expect_error(plot(result[0, ]), "no rows")
  expect_output(print(summary(result)), "first method's MSE")
})
