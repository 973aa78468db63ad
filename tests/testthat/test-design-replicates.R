blogs <- index_graph(example_graph("polblogs"))

test_that("an exported design reproduces the estimates, and has positive weights", {
  withr::local_seed(1)
  samples <- c(
    lapply(setdiff(walk_names, "rl"), function(method) crawl(blogs, 200, method, walkers = 2)),
    list(draw_referrals(blogs, 200), draw_referrals(blogs, 200, 2), draw_survey(blogs, 600))
  )
  for (x in samples) {
    design <- survey::as.svrepdesign(x)
    expect_estimates(estimate_mean(x, ~leaning), coef(survey::svymean(~leaning, design)))
    expect_true(all(weights(design, "analysis") >= 0.499 * weights(design, "sampling")))
    # svyglm() warns about vertices of weight 0.
    expected <- suppressWarnings(survey::svyglm(log(degree) ~ leaning, design))
    expect_estimates(estimate_glm(x, log(degree) ~ leaning), coef(expected))
  }
  expect_equal(sum(weights(design, "sampling")), 1222)
  exact <- survey::svymean(~degree, survey::as.svrepdesign(crawl(blogs, 1222)))
  expect_equal(c(coef(exact), survey::SE(exact)), c(2 * 16714 / 1222, 0), ignore_attr = TRUE)
  expect_error(survey::as.svrepdesign(crawl(blogs, 50, "rl")), class = "netsounder_error_design")
})

test_that("replicate intervals cover a derived variable and a community, with bounded width", {
  samplers <- list(
    function() crawl(blogs, 300), function() crawl(blogs, 300, "nonbacktracking"),
    function() replace(draw_referrals(blogs, 300), "population", 1222),
    function() draw_survey(blogs, 100)
  )
  formula <- ~ log(degree) + as.numeric(leaning == "liberal")
  truth <- coef(estimate_mean(crawl(blogs, 1222), formula))
  for (draw_sample in samplers) {
    fits <- run_seeded(replicate(120, simplify = FALSE, {
      survey::svymean(formula, survey::as.svrepdesign(draw_sample()))
    }))
    errors <- vapply(fits, coef, numeric(2)) - truth
    std_errors <- vapply(fits, survey::SE, numeric(2))
    expect_covers(rowMeans(abs(errors) < stats::qnorm(0.975) * std_errors), fits)
    expect_lt(max(apply(std_errors, 1, stats::median) / sqrt(rowMeans(errors^2))), 2.2)
  }
})

test_that("a stratified crawl's shifts reproduce its standard error", {
  ratios <- run_seeded(replicate(40, {
    x <- crawl(blogs, 500)
    fit <- estimate_mean(x, ~ log(degree))
    group_weights <- build_replicate_shifts(fit$design, NULL)
    sum(crossprod(group_weights, fit$influences[[1]]$residual)^2) / fit$fits$std.error^2
  }))
  expect_within_se(mean(log(ratios)), 0, stats::sd(log(ratios)) / sqrt(40) + 0.05)
})

test_that("walks' shifts reproduce the standard error", {
  for (method in c("rds", "frontier")) {
    ratios <- run_seeded(replicate(40, {
      fit <- estimate_mean(crawl(blogs, 500, method), ~ log(degree))
      errors <- crossprod(build_replicate_shifts(fit$design, NULL), fit$influences[[1]]$residual)
      sum(errors^2) / fit$fits$std.error^2
    }))
    expect_within_se(mean(log(ratios)), 0, stats::sd(log(ratios)) / sqrt(40) + 0.05)
  }
})

test_that("grouped respondents give the variance of a simple random sample, in any order", {
  design <- as_design(run_seeded(draw_survey(blogs, 900)), call = NULL)
  shifts <- build_replicate_shifts(design, NULL)
  expect_equal(ncol(shifts), 100)
  for (values in list(1:900, rep(0:1, 450), rep(1:100, 9))) {
    expected <- (1 - 900 / 1222) * stats::var(values) / 900
    expect_within_se(sum(crossprod(shifts, values)^2) / expected, 1, sqrt(2 / 100))
  }
})

test_that("default joint tests of a true null hypothesis reject at most 15%", {
  samplers <- list(
    function() draw_referrals(blogs, 300), function() crawl(blogs, 300, "rds"),
    function() crawl(blogs, 300)
  )
  for (draw_sample in samplers) {
    rejected <- run_seeded(replicate(30, {
      design <- survey::as.svrepdesign(draw_sample())
      row_count <- nrow(design)
      design <- update(
        design,
        outcome = stats::rnorm(row_count), group = sample(letters[1:8], row_count, TRUE),
        flag = sample(c("no", "yes"), row_count, TRUE)
      )
      # svyglm() warns about vertices of weight 0.
      fit <- suppressWarnings(survey::svyglm(outcome ~ group, design))
      adjusted <- survey::svychisq(~ flag + group, design, statistic = "adjWald")
      c(survey::regTermTest(fit, ~group)$p, adjusted$p.value) < 0.05
    }))
    expect_lte(mean(rejected), 0.15)
  }
})

test_that("the replicates depend on neither the columns nor the random seed", {
  study <- run_seeded(draw_referrals(blogs, 300))
  expected <- survey::as.svrepdesign(study)
  actual <- survey::as.svrepdesign(transform(study, is_hub = degree > 100))
  expect_identical(weights(actual, "analysis"), weights(expected, "analysis"))
  expect_identical(actual$rscales, expected$rscales)
})

test_that("a subset keeps the degrees of freedom", {
  design <- survey::as.svrepdesign(run_seeded(draw_referrals(blogs, 300)))
  hubs <- subset(design, degree > 100)
  expect_equal(c(survey::degf(design), survey::degf(hubs), hubs$degf), rep(299, 3))
})

test_that("site totals are fixed, and sites without sizes are not pooled", {
  withr::local_seed(1)
  sizes <- c(A = 8000, B = 2500, C = 1200)
  respondents <- do.call(rbind, Map(function(site, prevalence) {
    rows <- as.data.frame(draw_referrals(blogs, 200, seeds = 8))[c("id", "recruiter", "degree")]
    data.frame(site, rows, hiv = as.numeric(stats::runif(200) < prevalence))
  }, names(sizes), c(0.05, 0.4, 0.2)))
  study <- referral_sample(respondents, "id", "recruiter", "degree", site = "site")
  expect_error(survey::as.svrepdesign(study), "subset", class = "netsounder_error_design")
  expect_equal(nrow(survey::as.svrepdesign(subset(study, site == "B"))), 200)
  design <- survey::as.svrepdesign(study, population = sizes)
  totals <- survey::svytotal(~site, design)
  expect_equal(unname(c(coef(totals), survey::SE(totals))), c(unname(sizes), 0, 0, 0))
  # The outcomes are independent, so the true variance is that of a weighted sum.
  prevalence <- c(A = 0.05, B = 0.4, C = 0.2)[design$variables$site]
  expected <- sqrt(sum(proportions(weights(design, "sampling"))^2 * prevalence * (1 - prevalence)))
  ratio <- c(survey::SE(survey::svymean(~hiv, design))) / expected
  expect_gt(ratio, 0.8)
  expect_lt(ratio, 2.2)
})

test_that("a total without the population size is an error", {
  study <- transform(run_seeded(draw_referrals(blogs, 200)), one = 1)
  design <- survey::as.svrepdesign(study, population = Inf)
  expect_error(survey::svytotal(~one, design), "population", class = "netsounder_error_design")
  expect_error(
    survey::svyby(~one, ~leaning, design, survey::svytotal),
    class = "netsounder_error_design"
  )
  expect_s3_class(survey::svyranktest(degree ~ leaning, design), "htest")
  sized <- list(
    survey::as.svrepdesign(study, population = 1222),
    survey::calibrate(design, ~1, 1222, compress = FALSE)
  )
  for (design in sized) expect_equal(coef(survey::svytotal(~one, design)), c(one = 1222))
})

test_that("a sample with no independent groups is an error", {
  withr::local_seed(1)
  for (x in list(draw_referrals(blogs, 200, 1), draw_survey(blogs, 1), crawl(blogs, 1, "rds"))) {
    expect_error(survey::as.svrepdesign(x), class = "netsounder_error_design")
  }
})
