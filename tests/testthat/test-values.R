# One sample of each kind, of a network whose vertices have the attributes in `columns`.
build_samples <- function(columns) {
  ids <- as.character(seq_len(40))
  roster <- list2DF(c(list(id = ids), columns))
  ring <- data.frame(from = ids, to = ids[c(2:40, 1)])
  index <- index_graph(ring, vertices = roster)
  api <- remote_graph(
    function(id) c(ring$to[ring$from == id], ring$from[ring$to == id]),
    function(id) lapply(columns, take_rows, match(id, ids))
  )
  list(
    crawl = crawl(index, 40), remote = crawl(api, 40, start = 1), drawn = draw_referrals(index, 40),
    table = referral_sample(cbind(roster, by = c(NA, ids[-40]), size = 2), "id", "by", "size")
  )
}

compute_means <- function(sample, ...) coef(suppressMessages(estimate_mean(sample, ...)))

test_that("64-bit integers are numbers as values, and exact as ids", {
  skip_if_not_installed("bit64")
  bytes <- 3e9 + 1e7 * seq_len(40)
  for (sample in build_samples(list(bytes = bit64::as.integer64(bytes)))) {
    expect_equal(
      unname(compute_means(sample, ~ bytes + log(bytes))), c(mean(bytes), mean(log(bytes)))
    )
  }
  ids <- c("9007199254740993", "9007199254740992", "5")
  long <- bit64::as.integer64(ids)
  expect_setequal(index_graph(data.frame(from = long, to = long[c(2, 3, 1)]))$ids, ids)
  study <- read_by_recruiter(data.frame(id = long, by = long[c(NA, 1, 1)], size = long[c(3, 3, 3)]))
  expect_identical(study$degree, c(5, 5, 5))
  expect_length(compute_means(study, ~degree, by = ~id), 3)

  g <- run_seeded(igraph::sample_grg(50, 0.3, coords = TRUE))
  coordinates <- data.frame(x = round(1e10 * igraph::V(g)$x), y = round(1e10 * igraph::V(g)$y))
  predict_top_edges <- function(x) {
    top_edges(complete_network(run_seeded(draw_survey(g, 20)), model_distance(x)), 9)
  }
  expect_identical(
    predict_top_edges(list2DF(lapply(coordinates, bit64::as.integer64))),
    predict_top_edges(coordinates)
  )
})

test_that("labelled values are categories, and a code among numbers is never averaged", {
  skip_if_not_installed("haven")
  answer <- rep(c(0, 0, 1, 9), 10)
  columns <- list(
    result = haven::labelled(answer, c(negative = 0, positive = 1, unknown = 9)),
    declared = haven::labelled_spss(answer, c(unknown = 9), na_values = 9),
    ranged = haven::labelled_spss(answer, c(no = 0, yes = 1, unknown = 9), na_range = c(8, Inf)),
    age = haven::labelled(ifelse(answer == 9, 999, 30 + answer), c(refused = 999))
  )
  for (sample in build_samples(columns)) {
    expect_equal(unname(compute_means(sample, ~result)), c(0.5, 0.25, 0.25))
    expect_match(names(compute_means(sample, ~result))[2], "positive")
    expect_equal(
      unname(compute_means(sample, ~ I(result == 1) + I(result == "positive"))), c(1, 1) / 4
    )
    expect_equal(unname(compute_means(sample, ~ declared + I(declared == 1))), c(1, 1) / 3)
    expect_equal(unname(compute_means(sample, ~ranged))[1:2], c(2, 1) / 3)
    for (term in list(~age, ~ log(age), ~ I(age > 30), ~ as.numeric(age))) {
      expect_error(estimate_mean(sample, term), "999 refused", class = "netsounder_error_labelled")
    }
    corrected_means <- compute_means(sample, ~ replace(age, age %in% 999, NA) + as.vector(age))
    expect_equal(unname(corrected_means), c(91 / 3, 1090 / 4))
    expect_match(names(compute_means(sample, ~degree, by = ~age))[3], "refused")
  }
})

test_that("a declared-missing degree is missing, and a labelled degree is an error", {
  skip_if_not_installed("haven")
  sizes <- c(4, 3, 99, 2, 98, 5, 10)
  study <- make_small_study()
  study$size <- haven::labelled_spss(sizes, c(unsure = 98, declined = 99), na_values = c(98, 99))
  expect_identical(tidy(expect_audit(read_by_recruiter(study), no_degree = c(3, 5)))$degree[3], 4)
  study$size <- haven::labelled(sizes, c(unsure = 98, declined = 99))
  expect_error(read_by_recruiter(study), "98 unsure", class = "netsounder_error_labelled")
})

test_that("dates and durations are averaged in their own units", {
  day <- as.Date("2020-01-01") + seq_len(40)
  columns <- list(day = day, time = as.POSIXct(day), stay = as.difftime(1:40, units = "weeks"))
  for (sample in build_samples(columns)) {
    means <- compute_means(sample, ~ day + time + stay + I(day > as.Date("2020-01-11")))
    expect_equal(unname(means), c(mean(as.numeric(day)) * c(1, 86400), 20.5, 0.75))
    expect_s3_class(tidy(estimate_mean(sample, ~degree, by = ~day))$day, "Date")
  }
  stays <- list(a = as.difftime(2, units = "days"), b = as.difftime(24, units = "hours"), c = NA)
  crawled <- try_remote_crawl(get_triangle_neighbours, function(id) list(stay = stays[[id]]))
  expect_equal(unname(compute_means(crawled, ~stay)), 1.5)
})

test_that("a labelled variable is compared by label or code, and computed with as numbers", {
  skip_if_not_installed("haven")
  worked <- rep(c(-1, 0, 5, 20, 40), 8)
  female <- rep(c(TRUE, FALSE, FALSE, FALSE), 10)
  answered <- worked >= 0
  who <- "female"
  columns <- list(
    hours = haven::labelled(worked, c(refused = -1)), row = seq_len(40),
    sex = haven::labelled(1 + female, c(male = 1, female = 2))
  )
  for (sample in build_samples(columns)) {
    expect_mean <- function(expected, ...) {
      expect_equal(unname(compute_means(sample, ...)), expected)
    }
    expect_mean(mean(worked[answered]), ~ ifelse(hours == "refused", NA, hours))
    expect_mean(mean(worked[answered]), ~ as.numeric(replace(hours, hours == "refused", NA)))
    expect_mean(mean(worked[answered] + 1), ~ ifelse(hours < 0, NA, hours + 1))
    expect_mean(mean(pmax(worked, 0)), ~ ifelse(hours == -1, 0, hours))
    expect_mean(mean(!answered), ~ I(hours == "refused"))
    expect_mean(rep(0.25, 3), ~ I(sex == who) + I(who == sex) + I(sex %in% who))
    expect_mean(rep(0.25, 2), ~ I(factor(sex) == who) + I(factor(sex) == 2))
    expect_mean(rep(0.25, 2), ~ I(haven::as_factor(sex) == who) + grepl("female", sex))
    expect_mean(1, ~ I(sex == "female" | sex == 1))
    expect_mean(mean(which(!female)), ~row, subset = sex != who)
    expect_mean(mean(which(answered)), ~row, subset = hours >= 0)
    expect_labelled_error <- function(...) {
      expect_error(estimate_mean(sample, ...), "-1 refused", class = "netsounder_error_labelled")
    }
    expect_labelled_error(~ I(hours + 1))
    expect_labelled_error(~ I(hours >= 1))
    expect_labelled_error(~ I(hours == 0))
    expect_labelled_error(~ I(hours * (factor(sex) == 2)))
    expect_labelled_error(~ ifelse(sex == who, hours, 0))
    expect_labelled_error(~row, by = ~ cut(hours, c(-Inf, 10, Inf)))
    expect_labelled_error(~row, subset = hours < 10)
    expect_error(estimate_mean(sample, ~ I(sex == "Female")), "not among the labels")
  }
})
