# Checks coverage, within 3 Monte Carlo standard errors, and bounds the median width as a multiple
# of 3.92 root-MSE. `draw_fit()` returns an estimate of one row.
expect_calibrated <- function(draw_fit, truth, min_coverage, max_width, count = 150) {
  results <- replicate(count, {
    fit <- draw_fit()
    c(coef(fit), confint(fit))
  })
  coverage <- sum(results[2, ] <= truth & truth <= results[3, ], na.rm = TRUE) / count
  expect_gt(coverage, min_coverage - 3 * sqrt(min_coverage * (1 - min_coverage) / count))
  width <- stats::median(results[3, ] - results[2, ])
  expect_lt(width / (3.92 * sqrt(mean((results[1, ] - truth)^2))), max_width)
}

test_that("intervals cover when one tree holds most of the sample", {
  withr::local_seed(1)
  sizes <- c(241, 43, 12, 6, 1)
  recruiter <- unlist(Map(function(size, offset) {
    c(NA, offset + seq_len(size)[-1] %/% 2)
  }, sizes, cumsum(sizes) - sizes))
  table <- data.frame(id = 1:303, recruiter, degree = 4 + round(stats::rlnorm(303, 2.5, 0.8)))
  study <- referral_sample(table, "id", "recruiter", "degree")
  for (interval in c("linearised", "bootstrap")) {
    expect_calibrated(function() {
      district <- stats::runif(303) < 0.3
      for (i in which(!is.na(recruiter) & stats::runif(303) < 0.95)) {
        district[i] <- district[recruiter[i]]
      }
      hiv <- stats::runif(303) < 0.18 + 0.4 * district
      estimate_mean(study, ~hiv, interval = interval, replicates = 100)
    }, 0.3, 0.87, 1.6)
  }
})

test_that("intervals cover in two weakly connected districts, and with one seed", {
  withr::local_seed(2)
  g <- igraph::sample_sbm(3000, matrix(c(11 / 900, 1 / 2100, 1 / 2100, 11 / 2100), 2), c(900, 2100))
  hiv <- stats::runif(3000) < rep(c(0.58, 0.18), c(900, 2100))
  index <- index_graph(igraph::set_vertex_attr(g, "hiv", value = hiv))
  for (seeds in c(5, 1)) {
    expect_calibrated(function() {
      estimate_mean(suppressMessages(draw_referrals(index, 200, seeds, 3)), ~hiv)
    }, mean(hiv), 0.9, if (seeds == 1) 2.5 else 1.6)
  }
})

test_that("one changed answer hardly changes the standard error of a common outcome", {
  withr::local_seed(3)
  index <- index_graph(example_graph("polblogs"))
  changes <- replicate(100, {
    y <- stats::runif(300) < 0.3
    changed <- xor(y, seq_len(300) == sample(300, 1))
    errors <- tidy(estimate_mean(draw_referrals(index, 300), ~ y + changed))$std.error
    abs(errors[2] / errors[1] - 1)
  })
  expect_lte(sum(changes > 0.25), 4)
})

test_that("without `population`, intervals allow for half of it being sampled", {
  withr::local_seed(4)
  g <- igraph::sample_fitness(5000, stats::rgamma(1000, 4))
  truth <- mean(igraph::degree(g))
  index <- index_graph(g)
  draw_study <- function() {
    table <- as.data.frame(draw_referrals(index, 500))
    referral_sample(transform(table, noise = stats::rnorm(500)), "id", "recruiter", "degree")
  }
  expect_calibrated(function() {
    estimate_mean(draw_study(), ~degree, method = "rds2")
  }, truth, 0.85, 1.5, count = 60)

  study <- draw_study()
  unknown <- estimate_mean(study, ~ degree + noise, method = "rds2")
  small <- estimate_mean(study, ~ degree + noise, population = Inf)
  expect_equal(coef(unknown), coef(small))
  shifts <- coef(estimate_mean(study, ~ degree + noise, population = 1000)) - coef(small)
  expect_equal(confint(unknown), confint(small) + cbind(pmin(shifts, 0), pmax(shifts, 0)))
  expect_lt(diff(confint(unknown)[2, ]) / diff(confint(small)[2, ]), 1.15)
  expect_error(estimate_total(study, ~noise, population = Inf), "population")
})

test_that("the data exclude small populations if degrees do not decrease in a large sample", {
  withr::local_seed(5)
  table <- data.frame(
    id = 1:20000, recruiter = c(rep(NA, 2000), 1:18000),
    degree = 1 + stats::rnbinom(20000, 2, mu = 8)
  )
  study <- referral_sample(table, "id", "recruiter", "degree")
  upper <- confint(estimate_mean(study, ~degree))[2]
  expect_lt(upper, coef(estimate_mean(study, ~degree, population = 80000)))
  declared <- referral_sample(table, "id", "recruiter", "degree", population = Inf)
  expect_lte(confint(estimate_mean(declared, ~degree))[2], upper)
  expect_output(print(declared), "20,000")
})

test_that("the predicted correlation of degree and order matches successive sampling", {
  withr::local_seed(6)
  population <- 1 + stats::rnbinom(2000, 2, mu = 8)
  samples <- replicate(40, population[sample(2000, 1000, prob = population)])
  actual <- apply(samples, 2, stats::cor, 1:1000, method = "spearman")
  expect_lt(abs(mean(actual - apply(samples, 2, predict_degree_trend))), 4 * stats::sd(actual) / 6)
})

# Binary trees from 5 seeds at each site, with the `sizes` of the sites' samples.
build_site_table <- function(sizes) {
  do.call(rbind, lapply(names(sizes), function(site) {
    id <- seq_len(sizes[[site]])
    data.frame(
      site, id,
      recruiter = ifelse(id > 5, (id - 4) %/% 2, NA), degree = 2 + stats::rpois(length(id), 8),
      y = stats::rnorm(length(id))
    )
  }))
}

read_sites <- function(table, ...) {
  suppressMessages(referral_sample(table, "id", "recruiter", "degree", site = "site", ...))
}

test_that("a site of one respondent does not change the contrast of other sites", {
  table <- run_seeded(build_site_table(c(a = 200, b = 150, c = 1)))
  compare_sites <- function(table) {
    fit <- estimate_mean(read_sites(table), ~y, by = ~site, subset = site != "c", population = Inf)
    tidy(compare_groups(fit))[c("std.error", "p.value")]
  }
  expect_equal(compare_sites(table), compare_sites(table[table$site != "c", ]))
  expect_gt(compare_sites(table)$std.error, 0.05)
})

test_that("unobserved cases in a site raise the pooled limit by at most its fraction", {
  table <- run_seeded(build_site_table(c(a = 400, b = 8)))
  study <- read_sites(table, population = c(a = 9000, b = 1000))
  site_limits <- confint(estimate_mean(study, ~ I(y > 9), by = ~site))[, 2]
  expect_equal(confint(estimate_mean(study, ~ I(y > 9)))[2], max(c(0.9, 0.1) * site_limits))
})

test_that("quantiles allow for an unknown population size, in their own units", {
  study <- read_sites(run_seeded(build_site_table(c(a = 300))))
  terms <- ~ I(degree + y) + I((degree + y) / 1e4)
  unknown <- confint(estimate_quantile(study, terms, 0.5))
  small <- confint(estimate_quantile(study, terms, 0.5, population = Inf))
  expect_equal(unknown[, 1], small[, 1])
  expect_true(all(unknown[, 2] > small[, 2]))
  contrasts <- tidy(compare_groups(estimate_quantile(study, terms, 0.5, by = ~ I(id %% 2))))
  expect_equal(contrasts$p.value[1], contrasts$p.value[2])
})
