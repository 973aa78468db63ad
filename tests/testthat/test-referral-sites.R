draw_city_table <- function(city, size, ...) {
  table <- as.data.frame(draw_referrals(example_graph("polblogs"), size, ...))
  data.frame(
    city,
    id = seq_len(size), by = match(table$recruiter, table$id), degree = table$degree,
    y = table$leaning == "liberal", popular = table$degree > 20, day = seq_len(size) %/% 10
  )
}

read_cities <- function(table, ...) referral_sample(table, "id", "by", "degree", ...)

draw_two_cities <- function() {
  set.seed(1)
  rbind(draw_city_table("a", 200), draw_city_table("b", 150))
}

test_that("site estimates equal single-site estimates, and are pooled by population size", {
  table <- draw_two_cities()
  sizes <- c(b = 3000, a = 1222)
  study <- read_cities(table[sample(350), ], site = "city", population = sizes)
  for (method in c("rds1", "rds2", "ss", "hcg")) {
    single_site <- do.call(rbind, lapply(c("a", "b"), function(city) {
      site_sample <- read_cities(table[table$city == city, ], population = sizes[[city]])
      tidy(estimate_mean(site_sample, ~popular, method = method))
    }))
    by_site <- tidy(estimate_mean(study, ~popular, by = ~city, method = method))
    expect_equal(by_site$estimate, single_site$estimate)
    expect_equal(
      by_site[c("conf.low", "conf.high", "deff")], single_site[c("conf.low", "conf.high", "deff")]
    )
    pooled <- tidy(estimate_mean(study, ~popular, method = method))
    fractions <- c(1222, 3000) / 4222
    expect_equal(pooled$estimate, sum(fractions * single_site$estimate))
    expect_equal(
      pooled$std.error, sqrt(sum((fractions * single_site$std.error)^2)), tolerance = 0.01
    )
  }
  expect_equal(
    coef(estimate_mean(subset(study, city == "b"), ~popular, method = "hcg"))[[1]],
    single_site$estimate[2]
  )
  expect_equal(igraph::vcount(igraph::as.igraph(study)), 350)
})

test_that("pooling rounds, or sites of unknown size, is an error", {
  table <- draw_two_cities()
  study <- read_cities(table, site = "city")
  expect_error(estimate_mean(study, ~y, method = "rds2"), "cannot be pooled")
  expect_length(coef(estimate_mean(study, ~y, by = ~city, method = "rds2")), 2)
  expect_error(estimate_mean(study, ~y, population = 5000), "one number for each site")
  expect_error(estimate_mean(study, ~y, population = c(a = 100, b = 500)), "200")
  expect_error(read_cities(table), "site")
  expect_error(
    read_cities(transform(table, city = replace(city, 3, "A")), site = "city"), "letter case"
  )
  rounds <- read_cities(cbind(table, n = 1222), round = "city", population = "n")
  expect_error(estimate_total(rounds, ~y), "Rounds")
})

test_that("a trend is the least-squares slope, with the error of independent rounds", {
  set.seed(2)
  years <- c(2015, 2018, 2024)
  table <- do.call(rbind, lapply(years, draw_city_table, 200))
  study <- read_cities(cbind(table, n = 1222), round = "city", population = "n")
  fit <- estimate_mean(study, ~degree, by = ~city)
  trend <- tidy(compare_groups(fit, "trend"))
  contrast <- (years - mean(years)) / sum((years - mean(years))^2)
  expect_equal(trend$estimate, coef(lm(coef(fit) ~ years))[[2]])
  expect_equal(trend$std.error, sqrt(sum((contrast * tidy(fit)$std.error)^2)))
})

test_that("transform() uses the table's row order, and invalid edits are errors", {
  table <- draw_two_cities()[350:1, ]
  study <- read_cities(table, site = "city")
  changed <- as.data.frame(transform(study, twice = 2 * degree, outside = seq_len(350)))
  expect_equal(changed$twice, 2 * table$degree)
  expect_equal(changed$outside, seq_len(350))
  expect_error(transform(study, degree = 1), "cannot change")
  expect_error(subset(study, y), "complete sites")
  expect_error(study$age <- 1, "transform")
})

test_that("times, populations and coupons are audited, and degrees trimmed", {
  table <- data.frame(
    id = 1:5, by = c(-1, 1, 1, 1, 2), degree = c(5, 1, 500, 4, 3),
    date = c("2024-03-02", "2024-03-01", "2024-03-03 10:30", "", "2024-03-04")
  )
  study <- suppressMessages(
    read_cities(table, time = "date", population = 100, coupons = 2, trim = c(2, 50))
  )
  audit <- summary(study)$audit
  expect_equal(audit$problem, c("many_recruits", "before_recruiter", "no_time", "large_degree"))
  expect_equal(audit$row, c(1, 2, 4, 3))
  expect_equal(as.data.frame(study)$degree, c(5, 2, 50, 4, 3))
  expect_error(read_cities(transform(table, date = "03/04/2024"), time = "date"), "as.Date")
})

test_that("the upper limit increases with the number of cases, starting from 0 cases", {
  set.seed(3)
  study <- draw_referrals(igraph::sample_gnm(5000, 25000), 500, seeds = 8)
  order <- sample(500)
  upper <- vapply(c(0, 1, 2, 5, 15, 40), function(cases) {
    marked <- transform(study, y = as.numeric(seq_len(500) %in% order[seq_len(cases)]))
    confint(estimate_mean(marked, ~y))[2]
  }, 0)
  expect_false(is.unsorted(upper, strictly = TRUE))
  expect_lt(upper[5], 0.08)
})

test_that("a sample that depletes its population requires the population size", {
  set.seed(4)
  g <- example_graph("polblogs")
  study <- draw_referrals(g, 600)
  expect_equal(sum(weights(estimate_mean(study, ~degree))), 1222)
  unknown <- referral_sample(as.data.frame(study), "id", "recruiter", "degree")
  expect_error(estimate_mean(unknown, ~degree), class = "netsounder_error_depleted")
})

test_that("homophily, activity and the recruitment matrix match their definitions", {
  table <- draw_two_cities()[1:200, ]
  terms <- ~ recruitment(y) + recruitment_homophily(y) + activity(y)
  actual <- unname(coef(estimate_structure(read_cities(table), terms, method = "rds2")))
  counts <- table(table$y[table$by], table$y)
  harmonic <- tapply(table$degree, table$y, function(degree) 1 / mean(1 / degree))
  expect_equal(actual, c(
    t(proportions(counts, 1)),
    sum(diag(counts)) / sum(rowSums(counts) * colSums(counts) / sum(counts)),
    harmonic[[2]] / harmonic[[1]]
  ))
  g <- example_graph("polblogs")
  r <- igraph::assortativity_nominal(g, factor(igraph::V(g)$leaning))
  expect_equal(
    coef(estimate_structure(draw_survey(g, 1222), ~ homophily(leaning)))[[1]], 1 / (1 - r)
  )
})

test_that("HCG removes the bias from seeds that are all in one class", {
  set.seed(5)
  g <- igraph::sample_sbm(1000, matrix(c(0.04, 0.003, 0.003, 0.01), 2), c(200, 800))
  g <- index_graph(igraph::set_vertex_attr(g, "y", value = 1:1000 <= 200))
  errors <- replicate(60, {
    table <- as.data.frame(draw_referrals(g, 400, start = sample(200, 10)))
    study <- suppressMessages(
      referral_sample(
        cbind(table, enrolment = 1:400), "id", "recruiter", "degree", time = "enrolment",
        population = 1000
      )
    )
    c(coef(estimate_mean(study, ~y, method = "hcg")), coef(estimate_mean(study, ~y))) - 0.2
  })
  expect_lt(abs(mean(errors[1, ])), 4 * sd(errors[1, ]) / sqrt(60))
  expect_gt(mean(errors[2, ]), 4 * sd(errors[2, ]) / sqrt(60))
})

test_that("with equal degrees, a size is the Lincoln-Petersen estimate", {
  set.seed(6)
  g <- igraph::set_vertex_attr(igraph::sample_k_regular(2000, 8), "client", value = 1:2000 <= 500)
  study <- draw_referrals(g, 300)
  first <- draw_referrals(g, 400)
  size <- estimate_size(study, ~client, count = 500)
  expect_equal(size$estimate, 500 / mean(as.data.frame(study)$client), tolerance = 1e-6)
  expect_equal(c(confint(size)), c(size$conf.low, size$conf.high))
  expect_lt(diff(c(confint(size, level = 0.5))), diff(c(confint(size))))
  recaptures <- sum(as.data.frame(study)$id %in% as.data.frame(first)$id)
  expect_equal(
    estimate_size(study, first, link = "id")$estimate, 300 * 400 / recaptures, tolerance = 1e-6
  )
  expect_equal(estimate_size(study, ~ client & FALSE, count = 5)$conf.high, Inf)
  expect_error(estimate_size(study, ~client, count = 5), "count")
  expect_error(estimate_size(study, first), "link")
})

test_that("plans follow the design effect, and the pilot's margin gives the pilot's size", {
  expect_equal(
    plan_referrals(0.05, share = 0.2, deff = 2)$respondents,
    ceiling(2 * 0.16 * (qnorm(0.975) / 0.05)^2)
  )
  set.seed(7)
  pilot <- estimate_mean(draw_referrals(example_graph("polblogs"), 200), ~degree)
  expect_equal(
    plan_referrals(1.0001 * qnorm(0.975) * tidy(pilot)$std.error, pilot)$respondents, 200
  )
})

test_that("the most influential respondent is the one that brute force finds", {
  table <- draw_two_cities()[1:200, ]
  influence <- summary(estimate_mean(read_cities(table), ~y, method = "rds2"))$influence
  without <- vapply(1:200, function(i) weighted.mean(table$y[-i], 1 / table$degree[-i]), 0)
  expect_equal(influence$without, without[which.max(abs(without - influence$estimate))])
  expect_equal(influence$without, without[influence$row])
})

test_that("plots follow enrolment order, label seeds and use one panel for a two-level factor", {
  table <- draw_two_cities()[1:200, ]
  fit <- estimate_mean(read_cities(table, time = "day", population = 1222), ~ factor(y))
  path <- plot(fit, "convergence")$data
  expect_equal(nlevels(path$mean), 1)
  expect_equal(max(path$wave), 200)
  expect_equal(path$estimate[nrow(path)], coef(fit)[[2]])
  expect_setequal(levels(plot(fit, "bottleneck")$data$seed), as.character(1:10))
})

test_that("packed and unpacked influence values give the same results", {
  study <- read_cities(draw_two_cities(), site = "city", population = c(a = 1222, b = 3000))
  collect_results <- function(fit) {
    list(tidy(fit), vcov(fit), tidy(compare_groups(fit)), summary(fit)$influence, plot(fit)$data)
  }
  for (fit in list(
    estimate_mean(study, ~ y + degree, by = ~city),
    estimate_mean(study, ~y, by = ~city, interval = "bootstrap"),
    estimate_quantile(study, ~degree, 0.5, by = ~city),
    estimate_glm(study, degree ~ y, by = ~city)
  )) {
    expect_equal(
      collect_results(fit),
      collect_results(replace(fit, "influences", list(as.list(fit$influences))))
    )
  }
  single_site <- estimate_glm(subset(study, city == "b"), degree ~ y)
  expect_equal(tidy(fit)$std.error[3:4], tidy(single_site)$std.error)
})

test_that("tie estimates use only the site's ties, and a ratio's limits are positive", {
  study <- read_cities(draw_two_cities(), site = "city", population = c(a = 1222, b = 3000))
  terms <- ~ same(y) + homophily(y) + activity(y)
  by_site <- tidy(estimate_structure(study, terms, by = ~city))
  single_site <- tidy(estimate_structure(subset(study, city == "b"), terms))
  expect_equal(by_site$estimate[4:6], single_site$estimate)
  expect_true(all(by_site$conf.low > 0))
})

test_that("class weights are computed per term and reused in every subgroup", {
  study <- read_cities(draw_two_cities()[1:200, ], population = 1222)
  run_estimator <- function(formula, ...) {
    unname(coef(estimate_mean(study, formula, method = "hcg", ...)))
  }
  expect_equal(run_estimator(~ y + popular), c(run_estimator(~y), run_estimator(~popular)))
  expect_equal(
    run_estimator(~popular, by = ~y),
    c(run_estimator(~popular, subset = !y), run_estimator(~popular, subset = y))
  )
})

test_that("a pooled proportion accounts for unobserved cases in a site with no cases", {
  table <- transform(draw_two_cities(), y = city == "a" & id %% 5 == 0, degree = 10)
  run_estimator <- function(table, ..., estimator = estimate_mean) {
    study <- read_cities(table, site = "city", population = c(a = 2000, b = 18000))
    tidy(estimator(study, ~y, ...))
  }
  # A proportion of 1% gives no case among 150 in over a fifth of samples.
  expect_gt(run_estimator(table)$conf.high, 0.1 * 0.2 + 0.9 * 0.01)
  one_case <- transform(table, y = y | city == "b" & id == 75)
  expect_lt(run_estimator(table)$conf.high, run_estimator(one_case)$conf.high)
  single_site <- estimate_mean(read_cities(table[1:200, ], population = 2000), ~y)
  expect_equal(run_estimator(table, by = ~city)$std.error[1], tidy(single_site)$std.error)
  compute_total_error <- function(...) {
    run_estimator(table, ..., estimator = estimate_total)$std.error
  }
  expect_equal(compute_total_error(), 20000 * run_estimator(table)$std.error)
  expect_equal(compute_total_error(by = ~city)[1], 2000 * tidy(single_site)$std.error)
})

test_that("a bootstrap pilot gives respondents_high", {
  set.seed(9)
  study <- draw_referrals(example_graph("polblogs"), 200)
  pilot <- estimate_mean(study, ~degree, interval = "bootstrap", replicates = 100)
  plan <- plan_referrals(3, pilot)
  expect_gt(plan$respondents_high, plan$respondents)
})

test_that("a site column with more than 1,000 values is an error", {
  table <- data.frame(id = 1:1001, by = NA, degree = 3, a = 1:1001 %% 40, b = 1:1001 %/% 40)
  expect_error(read_cities(cbind(table, k = 1:1001), site = "k"), class = "netsounder_error_limit")
  expect_error(read_cities(table, site = "a", round = "b"), "1,001 sites")
})

test_that("a progress bar appears only after the delay has elapsed", {
  count_progress_bars <- function(after) {
    report_progress <- new_throttled_progress("Working", 3, after)
    report_progress()
    cli::cli_progress_num()
  }
  before <- cli::cli_progress_num()
  expect_equal(
    c(count_progress_bars(60), count_progress_bars(0), cli::cli_progress_num()), before + c(0, 1, 0)
  )
})

test_that("a site's total does not depend on the other sites", {
  set.seed(1)
  table <- rbind(draw_city_table("a", 200), draw_city_table("b", 100, seeds = 1))
  study <- read_cities(table, site = "city", population = c(a = 1222, b = 3000))
  single_site <- read_cities(table[table$city == "a", ], population = 1222)
  by_site <- tidy(estimate_total(study, ~ popular + day, by = ~city))
  expect_equal(by_site$std.error[1:2], tidy(estimate_total(single_site, ~ popular + day))$std.error)
  expect_equal(
    tidy(estimate_total(study, ~popular))$std.error^2, sum(by_site$std.error[c(1, 3)]^2)
  )
})
