g <- run_seeded(simulate_people_graph())
people <- build_people_table(g)

test_that("on a census every estimation function matches base R", {
  study <- cbind(people, by = c(NA, 1:119))
  study <- referral_sample(study, "id", "by", "degree", population = 120)
  older <- people[people$age > 30, ]
  for (x in c(build_censuses(g), list(study))) {
    expect_estimates(estimate_mean(x, ~age, by = ~team), tapply(people$age, people$team, mean))
    totals <- estimate_total(x, ~ degree + smokes, subset = ~ age > 30)
    expect_estimates(totals, colSums(older[c("degree", "smokes")]))
    expect_estimates(estimate_ratio(x, ~visits, ~degree), sum(people$visits) / sum(people$degree))
    probs <- c(0, 0.25, 0.5, 0.9, 1)
    expect_estimates(estimate_quantile(x, ~age, probs), quantile(people$age, probs, type = 1))
    proportions <- stats::ecdf(people$degree)(sort(unique(people$degree)))
    expect_estimates(estimate_distribution(x, ~degree), proportions)
    models <- list(
      list(age ~ team * log(degree), gaussian), list(smokes ~ age + team, binomial("probit")),
      list(visits ~ age + offset(log(degree)), "poisson"), list(age ~ degree - 1, Gamma("log")),
      list(cbind(visits, degree) ~ poly(age, 2, raw = TRUE), quasibinomial)
    )
    for (model in models) {
      fit <- estimate_glm(x, model[[1]], model[[2]], subset = age > 30)
      expect_equal(coef(fit), coef(glm(model[[1]], model[[2]], older)), tolerance = 1e-10)
      expect_identical(unique(tidy(fit)$std.error), 0)
    }
    means <- tapply(people$age, people$team, mean)
    by_team <- estimate_mean(x, ~age, by = ~team)
    expect_estimates(compare_groups(by_team), means[-1] - means[1])
    expect_estimates(compare_groups(by_team, "ratio"), means[-1] / means[1])
  }
})

test_that("a uniform survey gives the survey package's estimates and standard errors", {
  survey <- run_seeded(draw_survey(g, 60))
  rows <- cbind(people[survey$surveyed, ], size = 120)
  design <- survey::svydesign(~1, data = rows, fpc = ~size)
  expect_same <- function(actual, expected) {
    expect_estimates(actual, coef(expected))
    expect_equal(tidy(actual)$std.error, unname(c(survey::SE(expected))))
  }
  expect_same(estimate_mean(survey, ~ age + team), survey::svymean(~ age + team, design))
  expect_same(estimate_total(survey, ~ visits + team), survey::svytotal(~ visits + team, design))
  expect_same(estimate_ratio(survey, ~visits, ~age), survey::svyratio(~visits, ~age, design))
  expected <- survey::svyquantile(~ age + visits, design, c(0.25, 0.5))
  expect_estimates(estimate_quantile(survey, ~ age + visits, c(0.25, 0.5)), coef(expected))
  expected <- survey::svyglm(smokes ~ age, design, family = quasibinomial)
  actual <- estimate_glm(survey, smokes ~ age, binomial)
  expect_estimates(actual, coef(expected))
  # estimate_glm() corrects for leverage, which is about 2 / 60 for each row.
  expect_equal(tidy(actual)$std.error, unname(survey::SE(expected)), tolerance = 0.05)
  counts <- tidy(estimate_mean(survey, ~smokes))
  expect_equal(c(counts$n, counts$cases), c(60, sum(rows$smokes)))
})

blogs <- run_seeded({
  blogs <- example_graph("polblogs")
  igraph::V(blogs)$age <- rnorm(1222, 40 + log(igraph::degree(blogs)), 8)
  igraph::V(blogs)$partners <- round(rlnorm(1222))
  igraph::V(blogs)$coin <- sample(c("a", "b"), 1222, TRUE)
  index_graph(blogs)
})
census <- crawl(blogs, 1222)
samplers <- list(
  crawl = function() crawl(blogs, 300), survey = function() draw_survey(blogs, 300),
  referral = function() replace(draw_referrals(blogs, 300), "population", 1222)
)

test_that("every estimation function has nominal coverage for every kind of sample", {
  estimators <- list(
    function(x) estimate_total(x, ~ partners + coin),
    function(x) estimate_ratio(x, ~degree, ~age),
    function(x) estimate_quantile(x, ~age, c(0.5, 0.9)),
    function(x) estimate_distribution(x, ~degree, 10),
    function(x) estimate_glm(x, age ~ log(degree)),
    function(x) compare_groups(estimate_mean(x, ~ age + degree, by = ~coin), "ratio")
  )
  for (draw_sample in samplers) {
    samples <- run_seeded(replicate(150, draw_sample(), simplify = FALSE))
    for (estimator in estimators) {
      expect_covers(compute_coverage(samples, estimator, coef(estimator(census))), samples)
    }
  }
})

test_that("a contrast agrees with vcov(), and its p-value with its interval", {
  for (draw_sample in samplers) {
    fit <- estimate_mean(run_seeded(draw_sample()), ~ age + degree, by = ~ coin + leaning)
    contrasts <- tidy(compare_groups(fit))
    v <- vcov(fit)
    expect_gt(min(eigen(v)$values), -1e-9)
    first <- rep(1:2, 3)
    variances <- diag(v)[first] + diag(v)[3:8] - 2 * v[cbind(first, 3:8)]
    expect_equal(contrasts$std.error^2, unname(variances))
    expect_equal(min(abs(confint(compare_groups(fit), 1, 1 - contrasts$p.value[1]))), 0)
    two_groups <- tidy(compare_groups(estimate_mean(run_seeded(draw_sample()), ~age, by = ~coin)))
    expect_identical(two_groups$p.joint, two_groups$p.value)
  }
  expect_error(compare_groups(estimate_mean(census, ~age)), "subgroups")
})

test_that("the standard error of a difference accounts for the subgroups' covariance", {
  ring <- igraph::connect(igraph::make_ring(600), 3)
  x <- run_seeded(10 * sin(1:600 / 40) + rnorm(600))
  side <- run_seeded(sample(c("a", "b"), 600, TRUE))
  fits <- run_seeded(replicate(100, simplify = FALSE, {
    estimate_mean(crawl(ring, 3000, "rds", "steps"), ~x, by = ~side, scope = "reached")
  }))
  contrasts <- do.call(rbind, lapply(fits, function(fit) tidy(compare_groups(fit))))
  subgroup_errors <- vapply(fits, function(fit) fit$fits$std.error[1], 0)
  expect_lt(median(contrasts$std.error), median(subgroup_errors) / 2)
})

test_that("a large offset changes no standard error", {
  for (draw_sample in samplers) {
    x <- run_seeded(draw_sample())
    get_std_errors <- function(fit) tidy(fit)$std.error
    shifted <- estimate_mean(x, ~ I(partners + 1e11))
    expect_equal(get_std_errors(shifted), get_std_errors(estimate_mean(x, ~partners)))
    shifted <- estimate_glm(x, age ~ I(partners + 1e11))
    expect_equal(
      get_std_errors(shifted)[2], get_std_errors(estimate_glm(x, age ~ partners))[2],
      tolerance = 1e-4
    )
  }
})

test_that("intervals are lengthened towards the skew, and are NA if not estimable", {
  for (draw_sample in samplers) {
    x <- run_seeded(draw_sample())
    rare <- tidy(estimate_mean(x, ~ I(partners * (partners > 9))))
    expect_gte(rare$conf.low, 0)
    expect_gt(rare$conf.high - rare$estimate, 1.1 * (rare$estimate - rare$conf.low))
    max_age <- sort(
      x$vertices$attributes$age %||% x$data$age %||% x$attributes$age[x$respondents]
    )[3]
    small <- estimate_mean(x, ~ degree + coin, subset = ~ age <= max_age)
    expect_identical(unique(tidy(small)$n), 3)
    expect_true(all(is.na(confint(small))))
    expect_output(print(small), "too\\s+little")
    expect_identical(tidy(estimate_quantile(x, ~age, 0.999))$conf.high, NA_real_)
    expect_identical(tidy(estimate_ratio(x, ~age, ~ I(2 * (coin == "a") - 1)))$conf.low, NA_real_)
    separated <- tidy(estimate_glm(x, I(age > 45 & coin == "a") ~ coin, binomial))
    expect_identical(is.na(separated$estimate), c(FALSE, TRUE))
  }
  star <- run_seeded(draw_survey(igraph::make_star(1000, "undirected"), 50))
  expect_identical(tidy(summary(star))$std.error, c(NA_real_, NA_real_))
})

test_that("a total uses the known, supplied or estimated population size, or is an error", {
  api <- mock_api(example_graph("polblogs"))
  crawl_remote <- function(...) crawl(remote_graph(api$neighbors), 300, ..., start = "dailykos.com")
  walked <- run_seeded(crawl_remote("rds"))
  expect_error(estimate_total(walked, ~degree), "population", class = "netsounder_error_design")
  total <- estimate_total(walked, ~degree, population = 1222)
  expect_equal(coef(total), 1222 * coef(estimate_mean(walked, ~degree)))
  crawled <- run_seeded(crawl_remote())
  size_total <- tidy(estimate_total(crawled, ~ I(degree > 0)))
  expect_equal(size_total[c("estimate", "std.error")], tidy(estimate_size(crawled))[2:3])
  table <- as.data.frame(run_seeded(draw_referrals(blogs, 50)))
  unsized <- referral_sample(table, "id", "recruiter", "degree")
  expect_error(estimate_total(unsized, ~degree), "population")
})

test_that("an estimate that a sample does not support is an error with a remedy", {
  rl_crawl <- run_seeded(crawl(blogs, 100, "rl"))
  expect_error(estimate_quantile(rl_crawl, ~age), "tours", class = "netsounder_error_design")
  expect_error(estimate_glm(samplers$referral(), age ~ coin, method = "rds1"), "rds2")
  undeclared <- replace(samplers$survey(), "uniform", FALSE)
  expect_error(estimate_mean(undeclared, ~age), "uniform = TRUE", class = "netsounder_error_design")
  expect_error(estimate_mean(samplers$survey(), ~clustering), "transitivity")
  expect_error(estimate_quantile(census, ~coin), "categorical")
  expect_error(estimate_glm(samplers$crawl(), age ~ scale(degree)), "depends on")
  expect_error(estimate_glm(census, ~age), "response")
  expect_error(estimate_glm(census, cut(age, c(0, 30, 40, 99)) ~ 1, binomial), "categories")
  expect_error(estimate_mean(census, ~age, subset = ~age), "TRUE or FALSE")
  expect_error(estimate_mean(census, ~age, subset = ~ age > 200), "No vertex")
  expect_error(estimate_mean(samplers$survey(), ~age, populaton = 3), "populaton")
})

test_that("results have readable labels, and plots contain the estimates", {
  x <- run_seeded(samplers$crawl())
  fit <- estimate_mean(x, ~ leaning + I(degree > 10))
  expect_identical(tidy(fit)$term, c("leaning = conservative", "leaning = liberal", "degree > 10"))
  expect_named(coef(fit), c("leaningconservative", "leaningliberal", "I(degree > 10)"))
  expect_equal(tidy(fit)$cases[3], sum(x$vertices$degree > 10))

  curve <- estimate_distribution(x, ~degree)
  tail_plot <- plot(curve)
  expect_equal(tail_plot$data$proportion, utils::head(1 - tidy(curve)$estimate, -1))
  expect_equal(ggplot2::layer_data(tail_plot, 2)$x, log10(tail_plot$data$value))
  expect_equal(plot(curve, "cumulative")$data$low, tidy(curve)$conf.low)
  regression <- estimate_glm(x, age ~ leaning + degree)
  expect_equal(plot(regression)$data$conf.high, tidy(regression)$conf.high)
  expect_equal(tidy(regression, exponentiate = TRUE)$estimate, unname(exp(coef(regression))))
})

test_that("a subgroup without cases is compared by Newcombe's method", {
  g <- run_seeded(simulate_people_graph(1000))
  people <- build_people_table(g)
  igraph::V(g)$hiv <- people$smokes & people$team != "a"
  survey <- run_seeded(draw_survey(g, 200))
  fit <- estimate_mean(survey, ~hiv, by = ~team)
  estimates <- tidy(fit)
  contrasts <- tidy(compare_groups(fit))
  p <- estimates$estimate[-1]
  expect_equal(
    contrasts$conf.low, p - sqrt((p - estimates$conf.low[-1])^2 + estimates$conf.high[1]^2)
  )
  expect_equal(contrasts$conf.high, estimates$conf.high[-1])
  expect_lt(contrasts$p.joint[1], 1e-5)
  at_zero <- confint(compare_groups(fit), 1, 1 - contrasts$p.value[1])[1]
  expect_equal(at_zero, 0, tolerance = 1e-4)
  expect_identical(tidy(compare_groups(fit, "ratio"))$p.value, contrasts$p.value)
  expect_output(print(compare_groups(fit)), "Newcombe")

  small_group <- survey$respondents[1:2]
  igraph::V(g)$team[small_group] <- "d"
  untested <- compare_groups(estimate_mean(run_seeded(draw_survey(g, 200)), ~age, by = ~team))
  expect_identical(tidy(untested)$p.joint, rep(NA_real_, 3))
  expect_output(print(untested), "No joint test")
  signed <- estimate_mean(survey, ~ I(age - 50 * smokes), by = ~smokes)
  expect_no_warning(expect_identical(tidy(compare_groups(signed, "ratio"))$p.value, NA_real_))
})

test_that("a coefficient that is undetermined or infinite is NA", {
  g <- run_seeded(simulate_people_graph(600))
  people <- build_people_table(g)
  people$team[people$smokes & people$team == "a"] <- "b"
  people$team[!people$smokes & people$team == "c"] <- "b"
  people$count <- people$visits * (people$team != "c")
  igraph::vertex_attr(g) <- people[-(1:2)]
  census <- draw_survey(g, 600)
  lacks_last <- coef(lm(age ~ team + visits, people, !smokes))
  lacks_first <- coef(lm(age ~ team + visits, people, smokes))
  expect_estimates(
    estimate_glm(census, age ~ team + visits, by = ~smokes),
    c(lacks_last[1:2], NA, lacks_last[3], NA, NA, NA, lacks_first[3])
  )
  means <- log(tapply(people$count, people$team, mean))
  for (family in list(quasi("log", "mu"), poisson())) {
    fit <- estimate_glm(census, count ~ team, family)
    expect_equal(unname(coef(fit)), c(means[[1]], means[[2]] - means[[1]], NA), tolerance = 1e-6)
  }
  small <- I(age / 1e9) ~ visits
  expect_estimates(estimate_glm(census, small, Gamma), coef(glm(small, Gamma, people)))
})

test_that("totals and ratios are exact where possible, and NA if all values are missing", {
  survey <- run_seeded(draw_survey(simulate_people_graph(300), 100))
  expect_estimates(estimate_ratio(survey, ~ I(degree * (degree > 0)), ~degree), 1)
  totals <- suppressMessages(estimate_total(survey, ~ ifelse(smokes, NA, age), by = ~smokes))
  expect_identical(unname(is.na(coef(totals))), c(FALSE, TRUE))
  expect_error(estimate_mean(survey, ~age, subset = foo$bar), class = "netsounder_error_formula")
  expect_error(estimate_glm(survey, age ~ visits^x), class = "netsounder_error_formula")
})
