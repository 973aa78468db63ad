# A triangle a, b, c with the tail a - d - e, and the isolated z.
make_tailed_triangle <- function() {
  index_graph(
    data.frame(from = c("a", "a", "b", "a", "d"), to = c("b", "c", "c", "d", "e")),
    vertices = data.frame(id = c(letters[1:5], "z"), age = 1:6, degree = "BSc")
  )
}

expect_proportions <- function(draws, expected) {
  actual <- as.vector(table(factor(draws, names(expected)))) / length(draws)
  expect_true(all(draws %in% names(expected)))
  expect_lt(max(abs(actual - expected) / sqrt(expected * (1 - expected) / length(draws))), 4)
}

test_that("recruitment follows edges breadth first and uses every coupon that has a recipient", {
  g <- example_graph("lesmis")
  set.seed(1)
  for (coupons in 1:3) {
    x <- draw_referrals(g, 60, seeds = 3, coupons = coupons)
    table <- as.data.frame(x)
    expect_length(unique(table$id), 60)
    expect_equal(table$degree, unname(igraph::degree(g, table$id)))
    expect_identical(sum(table$wave == 0) - 3, x$added_seeds)
    recruiter_row <- match(table$recruiter, table$id)
    expect_false(is.unsorted(recruiter_row, na.rm = TRUE))
    for (i in seq_len(max(recruiter_row, na.rm = TRUE) - 1)) {
      earlier <- table$id[seq_len(max(3, i, which(recruiter_row < i)))]
      eligible <- setdiff(names(igraph::neighbors(g, table$id[i])), earlier)
      expect_true(all(table$id[recruiter_row %in% i] %in% eligible))
      expect_equal(table$recruits[i], min(coupons, length(eligible)))
    }
  }
})

test_that("seeds, recruits and redemptions have their stated probabilities", {
  g <- make_tailed_triangle()
  set.seed(2)
  draw_last_ids <- function(size, ...) {
    vapply(1:1500, function(i) with(draw_referrals(g, size, ...), id[row == size]), "")
  }
  first_probability <- c(a = 3, b = 2, c = 2, d = 2, e = 1) / 10
  odds <- first_probability / (1 - first_probability)
  expect_proportions(draw_last_ids(1, seeds = 1), first_probability)
  expect_proportions(draw_last_ids(2, seeds = 2), first_probability * (sum(odds) - odds))
  expect_proportions(
    draw_last_ids(1, seeds = 1, seed_choice = "uniform"), first_probability * 0 + 0.2
  )
  expect_proportions(draw_last_ids(2, start = "a"), c(b = 1, c = 1, d = 1) / 3)
  added <- replicate(1500, draw_referrals(g, 2, start = "d", redemption = 0.3)$added_seeds)
  expect_proportions(added, c("0" = 0.51, "1" = 0.49))
})

test_that("seeds are added when all chains end, and vertex attributes are copied", {
  x <- draw_referrals(igraph::make_graph(1:8, directed = FALSE), 8, seeds = 1)
  expect_identical(x$wave, rep(0:1, 4))
  expect_output(print(x), "every chain had ended: 3")
  x <- draw_referrals(make_tailed_triangle(), 5, seeds = 1)
  expect_identical(x$data$age, match(x$id, letters))
  expect_identical(x$data$degree.1, rep("BSc", 5))
})

test_that("set.seed() makes a study reproducible, and infeasible designs are errors", {
  g <- make_tailed_triangle()
  draw_study <- function() withr::with_seed(3, draw_referrals(g, 4, seeds = 2))
  expect_identical(draw_study(), draw_study())
  expect_error(draw_referrals(g, 6, seeds = 6), "only 5")
  expect_error(draw_referrals(g, 3), "seeds", class = "netsounder_error_argument")
  expect_error(draw_referrals(g, 3, seeds = 1, redemption = 0), "redemption")
  expect_error(draw_referrals(g, 3, seeds = 1, start = "a"), "not both")
  expect_error(draw_referrals(g, 3, start = c("a", "a", "z")), "\"a\", \"z\"")
})
