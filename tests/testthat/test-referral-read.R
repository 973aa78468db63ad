test_that("recruiters and coupons give the same forest, breadth first", {
  expected <- list(
    id = c(1:6, "100000"), parent = c(NA, 1L, 1L, 2L, 2L, NA, 6L),
    wave = c(0L, 1L, 1L, 2L, 2L, 0L, 1L), tree = rep(1:2, c(5, 2)), degree = make_small_study()$size
  )
  expect_identical(get_forest(expect_silent(read_by_recruiter(make_small_study()))), expected)
  expect_identical(get_forest(expect_silent(read_by_coupon(make_small_study()))), expected)
})

test_that("seed codes, column types, padding and row order do not change the sample", {
  clean <- read_by_recruiter(make_small_study())
  tables <- c(
    lapply(list("", " ", 0, "0", "seed", " Seed ", "SEED"), function(seed_code) {
      transform(
        make_study_with("by", c(1, 6), seed_code), coupon = replace(coupon, c(1, 6), seed_code)
      )
    }),
    list(
      transform(make_small_study(), size = factor(size), by = factor(by)),
      transform(make_small_study(), size = paste0(" ", size), group = factor(paste0(group, " "))),
      transform(make_small_study(), by = sprintf("%03d", by), coupon = sprintf("%.1f", coupon)),
      transform(make_small_study(), id = paste0(as_id(id), "\u00a0"), group = paste0(" ", group)),
      rlang::set_names(make_small_study(), c("ID", "By ", "size", "Coupon", "C1", "C2", "group")),
      make_small_study()[c(7, NA, 3, 1, 6, 5, 4, 2, NA), ]
    )
  )
  for (table in tables) {
    for (x in list(expect_silent(read_by_recruiter(table)), expect_silent(read_by_coupon(table)))) {
      expect_identical(get_forest(x), get_forest(clean))
      expect_identical(as.character(x$data$group), clean$data$group)
      expect_identical(x$data$size, clean$degree)
    }
  }
  expect_identical(x$row, c(4L, 8L, 3L, 7L, 6L, 5L, 1L))
  expect_identical(x$table_rows, 9L)
  x <- read_by_recruiter(make_study_with("by", 6:7, c("1e+05", "seed")))
  expect_identical(get_recruiters(x)[6], "100000")
})

test_that("random forests keep their links in any row order", {
  set.seed(1)
  for (iteration in 1:20) {
    n <- sample(2:60, 1)
    id <- sample(1000, n)
    parent <- vapply(seq_len(n), function(i) if (i == 1) 0L else sample.int(i, 1) - 1L, 0L)
    data <- data.frame(id = id, by = c(NA, id)[parent + 1], size = 60 + seq_len(n))
    x <- read_by_recruiter(data)
    expect_identical(get_forest(read_by_recruiter(data[sample(n), ])), get_forest(x))
    expect_identical(get_recruiters(x), as.character(data$by))
    expect_true(all(x$parent < seq_len(n), x$tree[x$parent] == x$tree, na.rm = TRUE))
    expect_identical(x$wave, ifelse(is.na(x$parent), 0L, x$wave[x$parent] + 1L))
  }
})

test_that("numeric and text ids and coupons give the same sample and audit", {
  set.seed(1)
  labels <- c("id", "by", "coupon", "c1", "c2")
  try_read <- function(reader, data) {
    tryCatch(
      unclass(suppressMessages(reader(data)))[c("id", "parent", "row", "audit")],
      netsounder_error = class
    )
  }
  for (iteration in 1:60) {
    data <- make_study_with(
      sample(labels, 1), sample(7, 2), sample(c(-1:3, 21, 61, 3e9, 1.5, NA), 2)
    )
    text_columns <- sample(labels, sample(5, 1))
    as_text <- replace(data, text_columns, lapply(data[text_columns], as_id))
    for (reader in c(read_by_recruiter, read_by_coupon)) {
      expect_identical(try_read(reader, as_text), try_read(reader, data))
    }
  }
})

test_that("one chain of 100,000 is read and laid out", {
  x <- read_by_recruiter(data.frame(id = 1e5:1, by = 99999:0, size = 2))
  expect_identical(x$wave, 0:99999)
  expect_length(unique(compute_tree_layout(x$parent)), 1)
})

test_that("an rds.data.frame supplies its column names and population size", {
  data <- structure(
    make_study_with("by", c(1, 6), "seed"),
    class = c("rds.data.frame", "data.frame"), id = "id", recruiter.id = "by",
    network.size.variable = "size", population.size.mid = 500
  )
  x <- referral_sample(data)
  expect_identical(get_forest(x), get_forest(read_by_recruiter(make_small_study())))
  expect_identical(x$population, 500)
  expect_identical(class(x$data), "data.frame")
  data$by[c(1, 6)] <- "root"
  expect_identical(get_forest(expect_silent(referral_sample(data))), get_forest(x))
  data$by[7] <- "99"
  expect_audit(referral_sample(data), unknown_recruiter = c(1, 6, 7))
})

test_that("a recorded walk keeps its revisits", {
  walk <- data.frame(
    id = c("a", "b", "a", "c", "b", "a"), size = c(2, 1, 2, 3, 1, 2),
    by = c(NA, "a", "b", "a", NA, "b"), t = c(1, 2, 9, 10, 1, 2), run = rep(1:2, c(4, 2))
  )
  read_walk <- function(data, ...) {
    referral_sample(data, "id", degree = "size", revisits = TRUE, ...)
  }
  expect_identical(expect_silent(read_walk(walk))$parent, c(NA, 1:5))
  x <- read_walk(walk[6:1, ], step = "t", chain = "run")
  expect_identical(x$id, walk$id)
  expect_identical(x$parent, c(NA, 1:3, NA, 5L))
  expect_true(x$revisits)
  expect_identical(get_forest(read_walk(walk, recruiter = "by")), get_forest(x))
  expect_output(print(x), "6 visits to 3 vertices, in 2 chains")
  expect_equal(ggplot2::layer_data(plot(x, ~size))$x, c(0:3, 0:1))
  fit <- estimate_mean(x, ~size)
  expect_output(print(summary(fit)), "6 visits in 2 chains.*3 steps")
  expect_error(plot(fit, "population"), "does not depend", class = "netsounder_error_argument")
  expect_error(read_walk(walk, step = "t"), "rows 1, 2, 5, 6", class = "netsounder_error_walk")
  expect_audit(read_walk(walk[c(1, 2, 2, 3), ]), stay = 3)
  expect_audit(read_walk(transform(walk, size = c(2, 1, 7, 3, 1, 2))), changed_degree = 3)
  expect_audit(read_walk(walk[-1, ], recruiter = "by"), unknown_recruiter = 1)
  expect_error(referral_sample(walk, "id", degree = "size"), "revisits = TRUE")
})

test_that("errors for invalid arguments and tables state the cause", {
  data <- make_small_study()
  expect_error(read_by_recruiter("study.csv"), "read.csv", class = "netsounder_error_argument")
  expect_error(read_by_recruiter(data[0, ]), "no respondents")
  expect_error(read_by_recruiter(data[-2]), "\"by\"", class = "netsounder_error_column")
  expect_error(read_by_recruiter(cbind(data, size = 1)), "one column")
  expect_error(referral_sample(data, "id", "id", "size"), "two roles")
  expect_error(referral_sample(data, 1, "by", "size"), "in quotes")
  expect_error(referral_sample(data, "id", "by"), '`degree` is missing.*"size"')
  expect_error(referral_sample(data, "id", "coupon", "size"), "Check the column names")
  expect_error(read_by_recruiter(make_study_with("id", 3, NA)), "blank in row 3")
  expect_error(read_by_recruiter(make_study_with("id", 7, "Total")), "row 7")
  expect_error(read_by_recruiter(rbind(data, names(data))), "header is repeated in row 8")
})

test_that("formulas can use wave and seed, and columns of those names take precedence", {
  x <- read_by_recruiter(make_small_study()[7:1, ])
  fit <- estimate_mean(x, ~wave, by = ~seed)
  means <- vapply(split(tidy(x), ~seed), function(x) weighted.mean(x$wave, 1 / x$degree), 0)
  expect_equal(unname(coef(fit)), unname(means))
  expect_error(confint(fit, "age"), "1:wave", class = "netsounder_error_argument")
  expect_error(plot(fit, populations = 50), class = "netsounder_error_argument")
  expect_error(plot(fit, "population", populations = 5), "`populations`")
  with_wave_column <- read_by_recruiter(transform(make_small_study(), wave = 9))
  expect_equal(unname(coef(estimate_mean(with_wave_column, ~wave))), 9)
})

test_that("a sample gives its table, summary and plot", {
  x <- read_by_recruiter(make_small_study()[7:1, ])
  table <- tidy(x)
  expect_identical(table$seed, rep(c("6", "1"), c(2, 5)))
  expect_identical(table$recruits, c(0L, 1L, 0L, 0L, 0L, 2L, 2L))
  expect_identical(table$group, rev(make_small_study()$group))
  expect_equal(summary(x)$trees[c(2, 4)], data.frame(respondents = c(5, 2), waves = c(2, 1)))
  expect_output(print(summary(x)), "7 respondents from 2 seeds, up to wave 2.*found no problems")
  expect_identical(compute_tree_layout(x$parent), c(2.5, 2, 3.5, 1.5, 2.5, 5.5, 5.5))
  for (colour in list("group", ~ I(group == "b"))) {
    points <- ggplot2::layer_data(plot(x, colour), 2)
    expect_identical(points$colour, walk_colours[1 + (x$data$group == "b")])
  }
  expect_length(unique(ggplot2::layer_data(plot(x, ~degree), 2)$colour), 7)
  expect_identical(
    nrow(ggplot2::layer_data(plot(read_by_recruiter(make_small_study()[1, ])), 2)), 1L
  )
  expect_identical(ggplot2::layer_data(plot(x, ~wave), 2)$colour, walk_colours[x$wave + 1])
  expect_error(plot(x, "absent"), class = "netsounder_error_formula")
})
