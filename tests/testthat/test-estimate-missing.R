estimate_quietly <- function(estimator, ..., missing = "nonresponse") {
  suppressMessages(estimator(..., missing = missing))
}

# Two strata that differ in `y` and `case`. `y_seen`, `case_seen` and `sex_seen` are missing at
# random within each stratum, at different rates.
simulate_incomplete_graph <- function(n = 2000, graph = igraph::sample_gnm(n, 4 * n)) {
  stratum <- rep(c("a", "b"), length.out = n)
  values <- list(
    y = stats::rnorm(n, 5 + 4 * (stratum == "b")), x = stats::runif(n, 1, 2),
    case = stats::runif(n) < ifelse(stratum == "b", 0.5, 0.1), sex = sample(c("f", "m"), n, TRUE)
  )
  igraph::vertex_attr(graph) <- c(values, list(stratum = stratum))
  redraw_missing(graph)
}

redraw_missing <- function(graph) {
  rate <- ifelse(igraph::V(graph)$stratum == "b", 0.5, 0.1)
  for (name in c("y", "case", "sex")) {
    values <- replace(igraph::vertex_attr(graph, name), stats::runif(length(rate)) < rate, NA)
    graph <- igraph::set_vertex_attr(graph, paste0(name, "_seen"), value = values)
  }
  graph
}

simulate_site_table <- function(site, size, prevalence, sample_size = 400) {
  graph <- igraph::sample_fitness(6 * size, stats::rgamma(size, 4))
  graph <- igraph::set_vertex_attr(graph, "hiv", value = sample(size) <= prevalence * size)
  study <- draw_referrals(graph, sample_size, seeds = 8, coupons = 3, redemption = 0.6)
  data.frame(site, as.data.frame(study)[c("id", "recruiter", "degree", "hiv")])
}

test_that("a total with missing values requires `missing`, and follows it", {
  withr::local_seed(1)
  respondents <- simulate_site_table("A", 4000, 0.3, 600)
  respondents$hiv[stats::runif(600) < 0.3] <- NA
  study <- referral_sample(respondents, "id", "recruiter", "degree", population = 4000)
  expect_error(estimate_total(study, ~hiv), "`missing`", class = "netsounder_error_missing")
  mean <- tidy(estimate_quietly(estimate_mean, study, ~hiv, missing = NULL))
  total <- tidy(estimate_quietly(estimate_total, study, ~hiv))
  expect_equal(total$estimate, 4000 * mean$estimate)
  expect_equal(total$std.error, 4000 * mean$std.error, tolerance = 0.15)
  expect_lt(abs(total$estimate - 1200), 3 * total$std.error)
  expect_estimates(
    estimate_quietly(estimate_total, study, ~hiv, missing = "not_applicable"),
    coef(estimate_total(study, ~ I(hiv %in% TRUE)))
  )
  expect_message(estimate_total(study, ~hiv, missing = "nonresponse"), "as non-response")
  expect_error(estimate_total(study, ~hiv, missing = "drop"), class = "netsounder_error_argument")
})

test_that("sites with different non-response are pooled by their populations", {
  withr::local_seed(1)
  respondents <- rbind(simulate_site_table("A", 3000, 0.05), simulate_site_table("B", 3000, 0.4))
  respondents$hiv[respondents$site == "B" & stats::runif(800) < 0.5] <- NA
  build_study <- function(data) {
    referral_sample(
      data, "id", "recruiter", "degree",
      site = "site", population = c(A = 3000, B = 3000)
    )
  }
  study <- build_study(respondents)
  expect_error(estimate_mean(study, ~hiv), "`missing`", class = "netsounder_error_missing")
  sites <- tidy(estimate_quietly(estimate_mean, study, ~hiv, by = ~site, missing = NULL))
  pooled <- tidy(estimate_quietly(estimate_mean, study, ~hiv))
  expect_equal(pooled$estimate, mean(sites$estimate))
  expect_equal(pooled$std.error, sqrt(sum(sites$std.error^2)) / 2, tolerance = 0.15)
  expect_equal(pooled$n, sum(sites$n))
  expect_error(
    estimate_mean(study, ~hiv, method = "rds1", missing = "not_applicable"),
    class = "netsounder_error_missing"
  )

  respondents$hiv[respondents$site == "B"] <- NA
  study <- build_study(respondents)
  expect_error(estimate_mean(study, ~hiv), "no recorded value", class = "netsounder_error_missing")
  expect_estimates(estimate_quietly(estimate_mean, study, ~hiv), NA_real_)
  expect_estimates(estimate_mean(study, ~hiv, subset = site == "A"), sites$estimate[1])
  # A complete variable of `by` is applied first, so site B does not affect the subgroups of site A.
  totals <- estimate_quietly(estimate_total, study, ~ I(degree > 0), by = ~ hiv + site)
  expect_equal(sum(coef(totals)), 3000)
})

test_that("every estimation function uses the weighting-class weights", {
  withr::local_seed(2)
  graph <- simulate_incomplete_graph()
  survey <- draw_survey(graph, 600, strata = ~stratum)
  people <- build_people_table(graph)[survey$respondents, ]
  people <- people[!is.na(people$y_seen), ]
  people$w <- 1000 / as.vector(table(people$stratum)[people$stratum])
  expect_adjusted <- function(expected, estimator, ...) {
    expect_error(estimator(survey, ...), "`missing`", class = "netsounder_error_missing")
    expect_estimates(estimate_quietly(estimator, survey, ...), expected)
  }
  with(people, {
    expect_adjusted(weighted.mean(y, w), estimate_mean, ~y_seen)
    expect_adjusted(sum(w * y), estimate_total, ~y_seen)
    expect_adjusted(sum(w * y) / sum(w * x), estimate_ratio, ~y_seen, ~x)
    expect_adjusted(weighted.mean(y <= 7, w), estimate_distribution, ~y_seen, at = 7)
    quantile <- sort(y)[which(cumsum(w[order(y)]) >= 0.555 * 2000)[1]]
    expect_adjusted(quantile, estimate_quantile, ~y_seen, probs = 0.555)
    expect_adjusted(weighted.mean(y, w), estimate_glm, y_seen ~ 1)
    fit <- estimate_quietly(estimate_glm, survey, y_seen ~ x)
    expect_estimates(fit, coef(lm(y ~ x, weights = w)))
  })
  # The recorded values of each stratum are a simple random sample of it (Cochran 1977, chapter 5).
  counts <- table(people$stratum)
  variance <- sum(tapply(people$y, people$stratum, stats::var) * (1 / counts - 1 / 1000)) / 4
  fit <- tidy(estimate_quietly(estimate_mean, survey, ~y_seen))
  expect_equal(fit$std.error, sqrt(variance), tolerance = 1e-6)
})

test_that("intervals under non-response have nominal coverage and width", {
  withr::local_seed(3)
  graph <- simulate_incomplete_graph(1000)
  people <- build_people_table(graph)
  is_female <- people$sex == "f"
  ends <- igraph::as_edgelist(graph)
  truth <- c(
    mean(people$case), sum(people$y[is_female]), mean(people$y[is_female]),
    sum(is_female[ends[, 1]] & is_female[ends[, 2]])
  )
  samples <- replicate(150, simplify = FALSE, {
    survey <- draw_survey(redraw_missing(graph), 400, strata = ~stratum)
    fits <- list(
      estimate_quietly(estimate_mean, survey, ~case_seen),
      estimate_quietly(estimate_total, survey, ~y_seen, by = ~sex_seen),
      estimate_quietly(estimate_mean, survey, ~y_seen, subset = sex_seen == "f"),
      estimate_quietly(estimate_structure, survey, ~edges, by = ~sex_seen)
    )
    vapply(fits, function(fit) c(coef(fit)[1], confint(fit)[1, ]), numeric(3))
  })
  extract_row <- function(row) vapply(samples, function(sample) sample[row, ], truth)
  expect_covers(rowMeans(extract_row(2) <= truth & truth <= extract_row(3)), samples)
  rmse <- sqrt(rowMeans((extract_row(1) - truth)^2))
  relative_width <- rowMeans(extract_row(3) - extract_row(2)) / (3.92 * rmse)
  expect_lt(max(relative_width), 1 + 4 / sqrt(2 * length(samples)))
})

test_that("a total with no cases has the upper limit of its recorded values", {
  survey <- run_seeded(draw_survey(simulate_people_graph(2000), 200))
  formula <- ~ ifelse(smokes, NA, FALSE)
  total <- confint(estimate_quietly(estimate_total, survey, formula))
  mean <- confint(estimate_quietly(estimate_mean, survey, formula))
  expect_equal(total, 2000 * mean, tolerance = 0.05)
})

test_that("a few missing values need no argument, and a census claims no exact adjustment", {
  withr::local_seed(4)
  graph <- simulate_people_graph(600)
  sample <- crawl(graph, 200)
  formula <- ~ ifelse(visits == 7 & smokes, NA, visits)
  expect_identical(
    tidy(estimate_quietly(estimate_total, sample, formula, missing = NULL)),
    tidy(estimate_quietly(estimate_total, sample, formula, missing = "not_applicable"))
  )
  expect_identical(
    tidy(estimate_total(sample, ~age)), tidy(estimate_total(sample, ~age, missing = "nonresponse"))
  )
  census <- draw_survey(graph, 600)
  people <- build_people_table(graph)
  formula <- ~ ifelse(smokes, NA, age)
  expect_error(estimate_total(census, formula), class = "netsounder_error_missing")
  fit <- tidy(estimate_quietly(estimate_total, census, formula))
  expect_equal(fit$estimate, 600 * mean(people$age[!people$smokes]))
  expect_identical(fit$conf.low, NA_real_)
})
