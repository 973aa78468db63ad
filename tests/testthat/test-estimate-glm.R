# Level "a" has 3 of the 600 vertices.
simulate_rare_level_graph <- function() {
  graph <- simulate_people_graph(600)
  group <- c(sample(c("b", "c"), 597, TRUE), rep("a", 3))
  y <- 10 * (group != "a") + (group == "c") + stats::rnorm(600)
  vertices <- data.frame(name = 1:600, text = group, declared = factor(group), y = y)
  index_graph(igraph::as_data_frame(graph), vertices = vertices)
}

draw_without_level <- function(draw_sample) {
  repeat {
    sample <- draw_sample()
    if (coef(estimate_mean(sample, ~ I(text == "a"))) == 0) {
      return(sample)
    }
  }
}

test_that("a reference level that the sample lacks gives NA", {
  withr::local_seed(1)
  graph <- simulate_rare_level_graph()
  samples <- lapply(list(crawl, draw_survey, draw_referrals), function(draw) {
    draw_without_level(function() draw(graph, 80))
  })
  expect_absent <- function(sample, formula) {
    expect_message(fit <- estimate_glm(sample, formula), class = "netsounder_message_absent_level")
    expect_estimates(fit, rep(NA_real_, 3))
  }
  for (sample in samples) {
    expect_absent(sample, y ~ declared)
    means <- coef(estimate_mean(sample, ~y, by = ~text))
    fit <- coef(estimate_glm(sample, y ~ relevel(factor(declared), "b")))
    expect_equal(unname(fit[!is.na(fit)]), unname(c(means[1], diff(means))))
  }
  # The crawled graph and the roster have the levels of a character attribute.
  for (sample in samples[1:2]) {
    expect_absent(sample, y ~ text)
    expect_absent(sample, y ~ factor(declared))
    expect_false(anyNA(coef(estimate_glm(sample, y ~ text, subset = text != "a"))))
  }
  expect_absent(samples[[3]], y ~ factor(text, c("a", "b", "c")))
})

test_that("a level that is outside the subset or the population is dropped", {
  withr::local_seed(2)
  graph <- simulate_people_graph(600)
  for (sample in list(crawl(graph, 200), draw_survey(graph, 200), draw_referrals(graph, 200))) {
    fit <- estimate_glm(sample, age ~ team, subset = team != "a")
    expect_named(coef(fit), c("(Intercept)", "teamc"))
    expect_false(anyNA(confint(fit)))
  }
  fit <- estimate_glm(draw_survey(graph, 200), age ~ factor(team, c("z", "a", "b", "c")))
  expect_false(anyNA(confint(fit)))
})

test_that("only the coefficients that depend on a sparse cell lack an interval", {
  withr::local_seed(3)
  graph <- simulate_people_graph(600)
  survey <- draw_survey(graph, 300)
  has_interval <- function(formula, ...) {
    fit <- tidy(estimate_glm(survey, formula, ...))
    expect_false(anyNA(fit$estimate))
    expect_identical(is.na(fit$p.value), is.na(fit$conf.low))
    !is.na(fit$conf.low)
  }
  flag_respondents <- function(indices) seq_len(600) %in% survey$respondents[indices]
  nine <- flag_respondents(1:9)
  ten <- flag_respondents(1:10)
  expect_identical(has_interval(age ~ visits + nine), c(TRUE, TRUE, FALSE))
  expect_identical(has_interval(age ~ visits + as.numeric(nine)), c(TRUE, TRUE, FALSE))
  expect_identical(has_interval(age ~ visits + I(!nine)), c(FALSE, TRUE, FALSE))
  expect_identical(has_interval(age ~ visits * nine), c(TRUE, TRUE, FALSE, FALSE))
  expect_identical(has_interval(age ~ visits + ten), rep(TRUE, 3))
  for (family in list(binomial, poisson, gaussian)) {
    expect_identical(has_interval(nine ~ age, family), c(FALSE, FALSE))
    expect_identical(has_interval(ten ~ age, family), c(TRUE, TRUE))
  }
  expect_identical(has_interval(I(!nine) ~ age, binomial), c(FALSE, FALSE))
  exposed <- flag_respondents(1:100)
  outcome <- flag_respondents(96:200)
  expect_identical(has_interval(outcome ~ exposed, binomial), c(TRUE, FALSE))
  expect_false(anyNA(confint(estimate_glm(draw_survey(graph, 600), nine ~ age, binomial))))
})

test_that("with few events, an interval is withheld or has nominal coverage and width", {
  withr::local_seed(4)
  graph <- example_graph("polblogs")
  vertices <- data.frame(x = stats::rnorm(1222), rare = stats::runif(1222) < 0.025)
  igraph::vertex_attr(graph) <- vertices
  graph <- index_graph(graph)
  truth <- c(coef(glm(rare ~ x, binomial, vertices))[[2]], coef(lm(x ~ rare, vertices))[[2]])
  samples <- replicate(150, simplify = FALSE, {
    sample <- crawl(graph, 400)
    fits <- list(estimate_glm(sample, rare ~ x, binomial), estimate_glm(sample, x ~ rare))
    vapply(fits, function(fit) c(coef(fit)[2], confint(fit)[2, ]), numeric(3))
  })
  for (i in 1:2) {
    fits <- vapply(samples, function(sample) sample[, i], numeric(3))
    fits <- fits[, !is.na(fits[2, ])]
    expect_gt(ncol(fits), 30)
    expect_covers(mean(fits[2, ] <= truth[i] & truth[i] <= fits[3, ]), fits[1, ])
    rmse <- sqrt(mean((fits[1, ] - truth[i])^2))
    expect_lt(stats::median(fits[3, ] - fits[2, ]) / (3.92 * rmse), 2)
  }
})
