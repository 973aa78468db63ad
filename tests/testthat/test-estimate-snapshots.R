# Snapshots of printed output. The other tests check these numbers against independent values.

blogs <- example_graph("polblogs")
survey <- run_seeded(draw_survey(blogs, 300))

test_that("each estimation function prints its method, its rows and its intervals", {
  expect_snapshot({
    estimate_mean(survey, ~ degree + leaning)
    estimate_mean(survey, ~ I(degree > 10), by = ~leaning, subset = ~ degree > 1, level = 0.9)
    estimate_total(survey, ~leaning)
    estimate_ratio(survey, ~ I(degree * (degree > 50)), ~degree)
    estimate_quantile(survey, ~degree, probs = c(0.5, 0.9))
    estimate_distribution(survey, ~degree, at = c(1, 10, 100))
    estimate_glm(survey, I(degree > 10) ~ leaning, binomial)
    summary(estimate_mean(survey, ~leaning))
  })
})

test_that("a result reports why a row has no interval, and which values were missing", {
  age <- replace(seq_len(1222) %% 50, 1:100, NA)
  expect_snapshot({
    estimate_mean(survey, ~degree, by = ~ I(degree > 150))
    estimate_quantile(survey, ~degree, probs = 0.999)
    suppressMessages(estimate_mean(survey, ~age))
    estimate_mean(draw_survey(blogs, 1222), ~degree)
  })
})

test_that("common argument errors name the argument and a remedy", {
  expect_snapshot_error(estimate_mean(blogs, ~degree))
  expect_snapshot_error(estimate_mean(survey, "degree"))
  expect_snapshot_error(estimate_mean(survey, ~party))
  expect_snapshot_error(estimate_mean(survey, ~ leaning + degree > 10))
  expect_snapshot_error(estimate_mean(survey, ~ I(degree > median(degree))))
  expect_snapshot_error(estimate_mean(survey, ~degree, level = 95))
  expect_snapshot_error(estimate_mean(survey, ~degree, subset = ~leaning))
  expect_snapshot_error(estimate_mean(survey, ~degree, subset = ~ degree > 1000))
  expect_snapshot_error(estimate_mean(survey, ~degree, levle = 0.9))
  expect_error(estimate_mean(survey, ~degree, na.rm = TRUE), "not needed")
  expect_snapshot_error(estimate_quantile(survey, ~leaning))
  expect_snapshot_error(estimate_quantile(survey, ~degree, probs = 50))
  expect_snapshot_error(estimate_glm(survey, ~degree))
  expect_snapshot_error(estimate_glm(survey, leaning ~ degree))
})
