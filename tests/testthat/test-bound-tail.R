exact <- read_exact_tails()
tail_methods <- c("best", "split", "theorem2", "theorem3")

test_that("no method is below F, and the exact ones equal it", {
  tails <- sapply(tail_methods, function(method) {
    with(exact, tail_bound(total, n, m, observed, method))
  })
  expect_gt(min(tails - exact$probability), -1e-13)
  expect_lte(max(tails), 1)
  expect_lt(max(tails[, "best"] - tails), 1e-13)
  has_exact_formula <- exact$observed == 0 | exact$m == 1
  expect_lt(
    max(abs(tails[has_exact_formula, "best"] - exact$probability[has_exact_formula])), 1e-13
  )
  expect_lt(
    max(abs(tails[, c("split", "theorem3")] - exact$probability)[exact$observed == 0, ]), 1e-13
  )
  expect_lt(
    with(
      exact[has_exact_formula, ], max(abs(tail_bound(total, n, m, observed, "exact") - probability))
    ),
    1e-13
  )
})

test_that("T_max is never below the enumerated value, even where delta equals a value of F", {
  rows <- exact[exact$probability > 0 & exact$probability < 1, ]
  for (method in tail_methods) {
    expect_true(
      with(rows, all(mistake_bound(n, m, observed, probability, method = method) >= total))
    )
  }
  exact_cases <- exact[exact$observed == 0 | exact$m == 1 & exact$observed < exact$n, ]
  cells <- split(exact_cases, exact_cases[c("n", "m", "observed")], drop = TRUE)
  for (delta in c(1e-9, 0.051, 0.5)) {
    expect_equal(
      sapply(cells, function(x) {
        mistake_bound(x$n[1], x$m[1], x$observed[1], delta, method = "exact")
      }),
      sapply(cells, function(x) max(x$total[x$probability >= delta]))
    )
  }
})

test_that("each method follows its definition", {
  count_min_hubs <- function(n, edges, limit) {
    x <- 0:n
    min(x[2 * edges <= x * (x - 1) + (n - x) * pmin(limit + x, 2 * limit)], n)
  }
  compute_theorem3 <- function(total, n, m, observed) {
    later_factors <- vapply(n - seq_len(m - 1), function(remaining) {
      1 -
        min(vapply(0:observed, function(y) count_min_hubs(remaining, total - y, observed - y), 0)) /
          remaining
    }, 0)
    (1 - count_min_hubs(n, total, observed) / n) * prod(later_factors)
  }
  withr::local_seed(1)
  for (i in 1:40) {
    n <- sample(100:300, 1)
    m <- sample(2:60, 1)
    observed <- sample(0:30, 1)
    total <- observed + sample(choose(n - m, 2) %/% 2, 1)
    log_tails <- sapply(tail_methods, function(x) tail_bound(total, n, m, observed, x, log = TRUE))
    expect_equal(log_tails[["theorem2"]], -count_min_hubs(n, total - observed, observed) * m / n)
    expect_equal(log_tails[["theorem3"]], log(compute_theorem3(total, n, m, observed)))
    expect_equal(log_tails[["best"]], min(log_tails[-1]))
  }
})

test_that("T_max has its reference values", {
  compute_bounds <- function(method) {
    size <- rep(1:2, c(4, 2))
    observed <- c(0, 10, 100, 1000, 100, 1000)
    mistake_bound(c(1000, 1e5)[size], c(100, 2000)[size], observed, method = method)
  }
  expect_equal(compute_bounds("theorem2"), c(406, 10126, 63135, 405550, 9996226, 57376425))
  expect_equal(compute_bounds("split"), c(378, 619, 2721, 16588, 27760, 120303))
  expect_true(all(compute_bounds("best") <= compute_bounds("split")))
})

test_that("the bounds for the paper's simulated example match the reference values", {
  pairs <- choose(1000, 2)
  m <- c(1, 10, 50, 100, 200, 500)
  compute_proportion <- function(method) {
    mistake_bound(1000, m, 0, 0.1, -log(1 + pairs), method) / pairs
  }
  expect_equal(
    signif(compute_proportion("exact"), c(3, 3, 3, 3, 3, 2)),
    c(0.998, 0.611, 0.0664, 0.0181, 0.00429, 0.00042)
  )
  expect_equal(compute_proportion("corollary1")[1:2], choose(1000 - m[1:2], 2) / pairs)
  expect_equal(
    signif(compute_proportion("corollary1")[3:6], c(3, 3, 3, 2)),
    c(0.0953, 0.0238, 0.00595, 0.00095)
  )
})

test_that("T_max is where the tail crosses delta, and method = 'best' is the minimum", {
  withr::local_seed(2)
  n <- round(10^stats::runif(150, 2, 9))
  m <- ceiling(n^stats::runif(150, 0, 0.6))
  observed <- floor((m * n / 100)^stats::runif(150))
  log_prior <- -10^stats::runif(150, -1, 2)
  bounds <- sapply(tail_methods, function(x) mistake_bound(n, m, observed, 0.05, log_prior, x))
  expect_true(all(bounds[, "best"] <= bounds))
  for (method in tail_methods) {
    i <- bounds[, method] < pmin(1e9, observed + choose(n - m, 2))
    compute_log_excess <- function(total) {
      tail_bound(total, n[i], m[i], observed[i], method, log = TRUE) - log(0.05) - log_prior[i]
    }
    expect_gt(min(compute_log_excess(bounds[i, method])), -1e-8)
    expect_lt(max(compute_log_excess(bounds[i, method] + 1)), 0)
  }
})

test_that("F(0) and T_max are accurate for a billion vertices and a very small prior", {
  n <- 1e9
  compute_log_product <- function(x, m) sum(log1p(-max(x, m) / (n - seq_len(min(x, m)) + 1)))
  for (method in c("exact", "split", "theorem3")) {
    for (m in c(1, 1000, 1e5, 5e8)) {
      x <- c(2, 100, 1e5)
      log_tails <- tail_bound(choose(x, 2), n, m, 0, method, log = TRUE)
      expect_equal(log_tails / vapply(x, compute_log_product, 0, m), rep(1, 3), tolerance = 1e-6)
    }
  }
  for (m in c(1e6, 5e8, 9.9e8)) {
    x <- ceiling(sqrt(2 * mistake_bound(n, m, 0, log_prior = -1e5)))
    expect_gte(compute_log_product(x, m), log(0.05) - 1e5)
    expect_lt(compute_log_product(x + 1, m), log(0.05) - 1e5)
  }
})

test_that("m = 0 gives a vacuous bound, a census an exact one, and large counts round up", {
  for (method in bound_methods) {
    expect_equal(mistake_bound(c(50, 1, 1e9), c(0, 1, 1e9), 0, 0.05, -1e5, method), c(1225, 0, 0))
  }
  expect_equal(mistake_bound(1e9, 1e9, 12345), 12345)
  # Doubles near C(1e9, 2) are 64 apart, and it is one of them.
  bounds <- mistake_bound(1e9 - 1:40, 0, 0)
  excess <- bounds - 5e8 * (1e9 - 1) + cumsum(1e9 - 1:40)
  expect_true(all(excess >= 0 & excess < 64))
  expect_equal(tail_bound(bounds, 1e9 - 1:40, 0, 0), rep(1, 40))
  expect_equal(mistake_bound(10, numeric(), 0), numeric())
})

test_that("impossible counts and inapplicable methods are errors", {
  expect_argument_error <- function(code, pattern) {
    expect_error(code, pattern, class = "netsounder_error_argument")
  }
  expect_argument_error(mistake_bound(10, 11, 0), "`m` cannot exceed")
  expect_argument_error(
    mistake_bound(10, 2, c(17, 18)), "18, but the maximum is 17 \\(at index 2\\)"
  )
  expect_argument_error(mistake_bound(10, 0, 1), "`mistakes` cannot exceed")
  expect_argument_error(tail_bound(46, 10, 2, 0), "`total` cannot exceed")
  expect_argument_error(mistake_bound(3e9, 2, 0), "`n` must")
  for (invalid in list(NA, NA_real_, -1, 0.5, Inf, "1")) {
    expect_argument_error(mistake_bound(10, 2, invalid), "`mistakes`")
  }
  expect_argument_error(mistake_bound(10, 2, 0, delta = 1), "`delta`")
  expect_argument_error(mistake_bound(10, 2, 0, log_prior = 0.5), "`log_prior`")
  expect_argument_error(mistake_bound(10, 1:2, 0:2), "lengths")
  expect_argument_error(mistake_bound(10, 2, 1, method = "exact"), "applies only")
  expect_argument_error(mistake_bound(10, 1, 1, method = "corollary1"), "applies only")
  expect_argument_error(tail_bound(5, 10, 2, 0, method = "corollary1"), "`method`")
})
