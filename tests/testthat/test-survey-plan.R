test_that("the plan from a uniform pilot matches the textbook formula", {
  population <- simulate_nominations(300, 5)
  pilot <- build_nomination_survey(population, seq(1, 300, 5), "directed", uniform = TRUE)
  plan <- plan_survey(pilot, ~ age + edges + I(age > 0), c(0.1, 60, 0.9))
  respondents <- pilot$respondents
  std_devs <- c(
    stats::sd(population$roster$age[respondents]),
    300 * stats::sd(rowSums(population$named)[respondents])
  )
  sizes <- 60:300
  for (i in 1:2) {
    margins <- stats::qt(0.975, sizes - 1) * std_devs[i] * sqrt(1 / sizes - 1 / 300)
    expect_equal(plan$respondents[i], min(sizes[margins <= plan$margin[i]]))
  }
  expect_equal(plan$respondents[3], 60)
  expect_true(all(plan$respondents_high[1:2] > plan$respondents[1:2]))
  expect_equal(plan_survey(pilot, ~age, 1e-9)$respondents, 300)
  expect_error(plan_survey(pilot, ~age, -1), "margin", class = "netsounder_error_argument")
  expect_error(plan_survey(pilot, ~ I(age > 9), 0.1), class = "netsounder_error_pilot")
  undeclared <- build_nomination_survey(population, 1:60, "directed")
  expect_error(plan_survey(undeclared, ~age, 0.1), class = "netsounder_error_design")
})

test_that("the planned sample size achieves the margin", {
  population <- simulate_nominations(400, 6)
  g <- build_nomination_graph(population$named, "directed")
  igraph::V(g)$side <- population$roster$side
  withr::local_seed(1)
  for (strata in list(NULL, ~side)) {
    draw_sample <- function(size) draw_survey(g, size, "directed", strata = strata)
    errors <- replicate(60, {
      size <- plan_survey(draw_sample(80), ~edges, 120)$respondents
      coef(estimate_structure(draw_sample(size), ~edges)) - igraph::ecount(g)
    })
    # The log of a standard deviation has the variance 1 / (2 n).
    expect_lt(abs(log(1.96 * sqrt(mean(errors^2)) / 120)), 3.5 / sqrt(2 * 60))
  }
})
