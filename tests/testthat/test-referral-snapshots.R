# Snapshots of user-visible text. An error's snapshot contains only its message, wrapped here,
# because the layout of a condition differs between versions of testthat, rlang and cli.
print_message <- function(code) {
  text <- conditionMessage(rlang::catch_cnd(code, c("error", "message")))
  bullets <- strsplit(text, "\n(?=[ix*] )", perl = TRUE)[[1]]
  writeLines(strwrap(gsub("\\s+", " ", bullets), 90, exdent = 2))
}

draw_blog_study <- function(seed = 1, size = 300, ...) {
  withr::with_seed(seed, draw_referrals(example_graph("polblogs"), size, ...))
}

draw_blog_table <- function(seed, size, ...) {
  table <- as.data.frame(draw_blog_study(seed, size))
  data.frame(
    id = seq_len(size), by = match(table$recruiter, table$id), size = table$degree,
    liberal = table$leaning == "liberal", day = as.Date("2024-03-01") + seq_len(size) %/% 10, ...
  )
}

study <- transform(draw_blog_study(), popular = degree > 20)
cities <- rbind(draw_blog_table(2, 200, city = "North"), draw_blog_table(3, 150, city = "South"))
sites <- read_by_recruiter(
  cities,
  site = "city", time = "day", population = c(North = 1222, South = 3000)
)

test_that("a sample prints its trees and its audit", {
  invalid_table <- transform(
    make_small_study(), coupon = c(NA, 11, 11, 21, 99, NA, 61), size = c(4, 1, NA, 2:5)
  )
  expect_snapshot({
    study
    sites
    print_message(read_by_coupon(invalid_table))
    suppressMessages(read_by_coupon(invalid_table))
    summary(suppressMessages(read_by_coupon(invalid_table)))
  })
})

test_that("an estimate prints its method", {
  withr::local_seed(1)
  expect_snapshot({
    estimate_mean(study, ~ degree + popular)
    estimate_mean(study, ~popular, method = "rds2")
    estimate_mean(study, ~popular, method = "rds1")
    estimate_mean(study, ~popular, method = "hcg")
    estimate_mean(study, ~popular, interval = "bootstrap", replicates = 200)
    summary(estimate_mean(study, ~popular))
    estimate_mean(draw_blog_study(4, 100, seeds = 1), ~degree)
  })
})

test_that("sites, contrasts and trends print", {
  years <- do.call(rbind, Map(draw_blog_table, 5:7, 150, year = c(2018, 2021, 2024)))
  rounds <- read_by_recruiter(cbind(years, people = 1222), round = "year", population = "people")
  by_city <- estimate_mean(sites, ~ liberal + degree, by = ~city)
  expect_snapshot({
    estimate_mean(sites, ~liberal)
    by_city
    compare_groups(by_city)
    compare_groups(by_city, "ratio")
    rounds
    compare_groups(estimate_mean(rounds, ~degree, by = ~year), "trend")
  })
})

test_that("structure, sizes and plans print", {
  marked <- transform(sites, client = as.integer(id) %% 5 == 0)
  recruitment <- ~ recruitment(popular) + recruitment_homophily(popular)
  expect_snapshot({
    estimate_structure(study, recruitment)
    estimate_structure(study, ~ homophily(leaning) + activity(leaning) + edges)
    estimate_size(marked, ~client, count = c(North = 250, South = 600))
    estimate_size(study, draw_blog_study(8), link = "id")
    estimate_size(study, ~ degree > 1000, count = 50)
    estimate_size(draw_blog_study(4, 100, seeds = 1), ~ degree > 20, count = 400)
    plan_referrals(0.05, share = 0.2, deff = 3)
    plan_referrals(0.05, estimate_mean(study, ~popular))
  })
})

test_that("errors in a table name the rows and the remedy", {
  dated <- cbind(make_small_study(), day = "03/04/2024")
  expect_snapshot({
    print_message(read_by_recruiter("study.csv"))
    print_message(read_by_recruiter(make_study_with("id", 3, 2)))
    print_message(read_by_recruiter(make_study_with("by", 1, 4)))
    print_message(read_by_recruiter(make_study_with("size", 2, "10+")))
    print_message(referral_sample(make_small_study(), "id", "coupon", "size"))
    print_message(referral_sample(make_small_study(), "id", degree = "size"))
    print_message(read_by_recruiter(dated, time = "day"))
    print_message(read_by_recruiter(cities, site = "city", population = 5000))
    print_message(subset(study, popular))
    print_message(transform(study, degree = 1))
  })
})

test_that("errors in an estimation function name the remedy", {
  unknown_size <- read_by_recruiter(cities, site = "city")
  by_city <- estimate_mean(sites, ~liberal, by = ~city)
  expect_snapshot({
    print_message(estimate_mean(unknown_size, ~liberal, method = "rds2"))
    print_message(estimate_mean(read_by_recruiter(draw_blog_table(4, 700)), ~liberal))
    print_message(estimate_mean(unknown_size, ~liberal, by = ~city, method = "ss"))
    print_message(estimate_mean(study, ~popular, population = 100))
    print_message(estimate_mean(study, ~degree, method = "rds1"))
    print_message(estimate_mean(study, ~ factor(degree), method = "hcg"))
    print_message(estimate_mean(study, ~ I(wave == 0), method = "rds1"))
    print_message(estimate_mean(study, ~popular, replicates = 2000000))
    print_message(estimate_quantile(study, ~degree, method = "rds1"))
    print_message(estimate_structure(study, ~transitivity))
    print_message(estimate_structure(study, ~ homophilly(leaning)))
    print_message(compare_groups(estimate_mean(study, ~popular)))
    print_message(compare_groups(by_city, "trend"))
    print_message(estimate_size(study, ~popular))
    print_message(estimate_size(study, ~popular, count = 3))
    print_message(plan_referrals(0.05, study))
  })
})
