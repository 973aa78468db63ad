blogs <- index_graph(example_graph("polblogs"))

test_that("a term that depends on other vertices is an error in every formula argument", {
  withr::local_seed(1)
  crawled <- crawl(blogs, 200)
  study <- draw_referrals(blogs, 100)
  centre_values <- function(x) x - mean(x)
  terms <- list(
    ~ I(degree > median(degree)), ~ I(degree >= stats::median(degree)), ~ scale(degree),
    ~ rank(degree), ~ cut(degree, 3), ~ centre_values(degree), ~ I(degree / max(degree)),
    ~ ave(degree, leaning), ~ cumsum(degree), ~ duplicated(degree), ~ as.integer(factor(leaning)),
    ~ pmin(degree, stats::quantile(degree, 0.99)), ~ rev(degree), ~ I(degree == min(degree)),
    ~ ifelse(degree > 200, mean(degree), degree)
  )
  for (term in terms) {
    for (sample in list(crawled, study)) {
      expect_error(estimate_mean(sample, term), "first", class = "netsounder_error_dependent")
      expect_error(estimate_mean(sample, ~degree, by = term), class = "netsounder_error_dependent")
    }
  }
  term <- terms[[1]]
  expect_error(compare_estimators(blogs, term, budgets = 50), class = "netsounder_error_dependent")
  expect_error(plan_budget(blogs, term, 0.1), class = "netsounder_error_dependent")
  expect_error(plan_budget(crawled, term, 0.1), class = "netsounder_error_dependent")
  expect_error(asymptotic_variance(blogs, term), class = "netsounder_error_dependent")
  expect_error(plot(study, term), class = "netsounder_error_dependent")

  degree <- diff(blogs$offsets)
  expect_equal(unname(coef(estimate_mean(crawl(blogs, 1222), term))), mean(degree > median(degree)))
})

test_that("row-wise formula terms are accepted", {
  crawled <- run_seeded(crawl(blogs, 200))
  m <- coef(estimate_mean(crawled, ~degree))
  sides <- c(liberal = 1, conservative = 2)
  terms <- ~ I(degree > m) + cut(degree, c(0, 10, Inf)) + log(degree) + sides[leaning] +
    factor(leaning, labels = c("c", "l")) + relevel(factor(leaning), "liberal") +
    scale(degree, 10, 2) + interaction(leaning, degree > 5) + vapply(degree, median, 0) +
    ifelse(degree > 5, NA, "low") + nchar(name)
  expect_length(coef(suppressMessages(estimate_mean(crawled, terms))), 17)
})

test_that("an external table is not subset, and a named vector is matched only by name", {
  withr::local_seed(1)
  crawled <- crawl(blogs, 300)
  census <- crawl(blogs, 1222)
  external <- polblogs_vertices[sample(1222), ]
  external_names <- external$name
  external_sides <- external$leaning
  liberal <- stats::setNames(external$leaning == "liberal", external$name)
  terms <- ~ I(leaning == "liberal") + I(name %in% external$name[external$leaning == "liberal"]) +
    liberal +
    I(external$leaning[match(name, external$name)] == "liberal") + liberal[name] +
    I(name %in% external_names[external_sides == "liberal"])
  means <- coef(estimate_mean(crawled, terms))
  expect_equal(unname(means), rep(means[[1]], 6))
  for (sample in list(crawled, census)) {
    expect_error(
      estimate_mean(sample, ~ external$leaning), "by.*id", class = "netsounder_error_formula"
    )
    expect_error(estimate_mean(sample, ~ ifelse(degree > 0, external$leaning, NA)), "by its id")
  }
  names(liberal)[1] <- "mistyped"
  expect_error(estimate_mean(census, ~liberal), "mistyped", class = "netsounder_error_id")
  expect_error(estimate_mean(census, ~ I(liberal & degree > 3)), class = "netsounder_error_id")
})

# The mean of `formula` over a census with the attributes `...`.
compute_census_mean <- function(formula, ...) {
  roster <- data.frame(id = 1:4, ...)
  survey <- vertex_survey(data.frame(from = 1:3, to = 2:4), 1:4, roster, directed = FALSE)
  unname(coef(suppressMessages(estimate_mean(survey, formula))))
}

# The mean of each expression that the error for `formula` suggests.
compute_suggested_means <- function(formula, ...) {
  error <- expect_error(compute_census_mean(formula, ...), class = "netsounder_error_formula")
  text <- gsub("\\s+", " ", conditionMessage(error))
  terms <- regmatches(text, gregexpr("(?<=use `)[^`]+", text, perl = TRUE))[[1]]
  lapply(terms, function(term) compute_census_mean(stats::reformulate(term), ...))
}

test_that("a comparison that cannot be meant is an error, and an empty subgroup can be stated", {
  sex <- c("female", "male", "male", "female")
  terms <- c(~ I(sex == "Female"), ~ I("Female" != sex), ~ I(sex %in% c("male", "FEMALE")))
  for (term in c(terms, ~ I(sex > 3))) {
    for (values in list(sex, factor(sex))) {
      expect_error(
        compute_census_mean(term, sex = values), "sex", class = "netsounder_error_formula"
      )
    }
  }
  expect_error(compute_census_mean(~ I(sex == "male"), sex = replace(sex, 2, "Male")), '"Male"')
  expect_error(compute_census_mean(~ I(sex == "other"), sex = factor(sex)), "no level")
  expect_equal(compute_census_mean(~ I(sex == "other"), sex = sex), 0)
  expect_equal(compute_census_mean(~ I(as.vector(sex) == "other"), sex = factor(sex)), 0)
  expect_equal(compute_census_mean(~ I(sex == "male"), sex = sex), 0.5)
})

test_that("a missing-value code is an error, and a negative value can be stated", {
  for (code in c(-99, -9, -1, 999)) {
    age <- c(30, 40, code, 35)
    expect_equal(compute_suggested_means(~age, age = age), list(35, mean(age)))
    expect_error(compute_census_mean(~ I(age > 32), age = age), "age")
  }
  age <- c(30, 40, -99, 35)
  expect_equal(compute_census_mean(~ ifelse(age < 0, NA, age), age = age), 35)
  expect_equal(compute_census_mean(~ I(age == -99), age = age), 0.25)
  for (change in list(c(-1, 1, 1, 0), c(-9, -2, 4, 7), c(-9.5, 8, 9, 12), c(20, 50, 60, 99))) {
    expect_equal(compute_census_mean(~change, change = change), mean(change))
  }
})

test_that("numbers with thousands separators are an error, whose remedy gives their mean", {
  incomes <- list(
    c("1,200", "950", "1,450", "800"), c("1 200", "950", "1 450", "800"),
    c("1.200,5", "949,5", "1.450", "800"), c("1,200.5", "949.5", "1,450", "800")
  )
  for (income in incomes) {
    expect_equal(compute_suggested_means(~income, income = income)[[1]], 1100)
    expect_error(suppressWarnings(compute_census_mean(~ as.numeric(income), income = income)))
    expect_length(compute_census_mean(~ factor(income), income = income), 4)
  }
})

test_that("arguments and variables out of range are classed errors", {
  withr::local_seed(1)
  g <- igraph::set_vertex_attr(example_graph("lesmis"), "tiny", value = stats::rexp(77) * 1e-300)
  survey <- draw_survey(g, 40)
  expect_error(estimate_glm(survey, degree ~ tiny), "Rescale", class = "netsounder_error_formula")
  for (margin in list(numeric(), 5)) {
    expect_error(plan_referrals(margin), "`margin`", class = "netsounder_error_argument")
  }
  expect_error(plan_survey(survey, ~degree, 1e-300), class = "netsounder_error_argument")
  data <- cbind(data.frame(id = 1:3, by = c(NA, 1, 1), size = 3, x = 1:3), x = 100)
  study <- referral_sample(data, "id", "by", "size")
  expect_error(estimate_mean(study, ~x), "named x", class = "netsounder_error_formula")
})
