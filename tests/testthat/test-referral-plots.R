table <- as.data.frame(run_seeded(draw_referrals(example_graph("polblogs"), 120, seeds = 4)))
table <- transform(table, y = degree > 20, day = seq_len(120) %/% 10)
read_table <- function(table, ...) referral_sample(table, "id", "recruiter", "degree", ...)
compute_rds2 <- function(rows) stats::weighted.mean(table$y[rows], 1 / table$degree[rows])

test_that("the convergence plot shows cumulative estimates", {
  path <- plot(estimate_mean(read_table(table), ~y, method = "rds2"), "convergence")$data
  expect_equal(path$wave, sort(unique(table$wave)))
  expect_equal(path$estimate, vapply(path$wave, function(wave) compute_rds2(table$wave <= wave), 0))
  timed <- estimate_mean(read_table(table, time = "day"), ~y, method = "rds2")
  path <- plot(timed, "convergence")$data
  enrolled <- order(table$day, table$wave)
  expect_equal(path$estimate, vapply(path$wave, function(n) compute_rds2(enrolled[seq_len(n)]), 0))
})

test_that("the bottleneck plot shows cumulative estimates within each tree", {
  path <- plot(estimate_mean(read_table(table), ~y, method = "rds2"), "bottleneck")$data
  rows <- Map(function(seed, wave) {
    which(table$seed == seed & table$wave <= wave)
  }, as.character(path$seed), path$wave, USE.NAMES = FALSE)
  expect_equal(nrow(path), nrow(unique(table[c("seed", "wave")])))
  expect_equal(path$estimate, vapply(rows, compute_rds2, 0))
  expect_equal(path$respondents, lengths(rows))
})

test_that("the plot of populations solves successive sampling at each size", {
  fit <- estimate_mean(read_table(table), ~y, method = "rds2")
  plot <- plot(fit, "population", populations = c(200, 1000))
  expected <- vapply(c(200, 1000), function(size) {
    compute_weights <- function(time) 1 / (1 - exp(-table$degree * time))
    time <- stats::uniroot(
      function(time) sum(compute_weights(time)) - size, c(1e-6, 10), tol = 1e-12
    )$root
    stats::weighted.mean(table$y, compute_weights(time))
  }, 0)
  expect_equal(plot$data$estimate, expected, tolerance = 1e-7)
  expect_equal(ggplot2::layer_data(plot, 2)$yintercept, compute_rds2(TRUE))
})

test_that("the plot of a size shows its estimate and limits", {
  size <- estimate_size(read_table(transform(table, degree = 8)), ~y, count = 400)
  shown <- plot(size)$data
  expect_equal(shown$estimate, 400 / mean(table$y), tolerance = 1e-6)
  expect_equal(c(shown$conf.low, shown$conf.high), c(confint(size)))
})

test_that("the plot of trees joins each recruit to their recruiter", {
  links <- ggplot2::layer_data(plot(read_by_recruiter(make_small_study())), 1)
  expect_equal(links$x, c(2, 3.5, 1.5, 2.5, 5.5))
  expect_equal(links$xend, c(2.5, 2.5, 2, 2, 5.5))
  expect_equal(-links$y, c(1, 1, 2, 2, 1))
  expect_equal(links$yend, links$y + 1)
})

test_that("long seed labels are abbreviated and rotated, and none is omitted", {
  make_long_id <- function(id) ifelse(is.na(id), NA, paste0("northern-clinic-2024-respondent-", id))
  data <- transform(
    make_small_study(), id = make_long_id(1:7), by = make_long_id(c(NA, 1, 1, 2, 2, NA, NA))
  )
  axis <- plot(read_by_recruiter(data))$scales$get_scales("x")
  expect_equal(axis$labels, paste0("northern...pondent-", c(1, 6, 7)))
  expect_equal(axis$breaks, c(2.5, 5.5, 7.5))
  guide <- as.list(axis$guide$params %||% axis$guide)
  expect_equal(guide[c("angle", "check.overlap")], list(angle = 90, check.overlap = FALSE))
})
