# The log of the minimum of E[max(h - W, 0)] / (h - observed), computed with stats::dhyper().
compute_log_hinge_bound <- function(n, m, total, max_load, observed) {
  full_count <- floor(total / max_load)
  hits <- 0:min(m, full_count)
  log_probabilities <- stats::dhyper(hits, full_count, n - full_count, m, log = TRUE)
  partial_probability <- if (full_count < n) (m - hits) / (n - full_count) else 0
  values <- c(hits * max_load, hits * max_load + total - full_count * max_load)
  log_probabilities <- c(
    log_probabilities + log1p(-pmin(partial_probability, 1)),
    log_probabilities + log(partial_probability)
  )
  hinge_points <- utils::head(sort(values[values > observed]), 400)
  min(0, vapply(hinge_points, function(h) {
    terms <- log_probabilities[values < h] + log(h - values[values < h])
    if (max(terms) == -Inf) {
      -Inf
    } else {
      max(terms) + log(sum(exp(terms - max(terms))) / (h - observed))
    }
  }, 0))
}

test_that("the split bound follows its definition, far into the tail and at large n", {
  cases <- list(
    c(18, 12, 3, 4), c(619, 1000, 100, 10), c(5e4, 400, 300, 3e4), c(1.2e5, 1e5, 2000, 1000),
    c(3e6, 1e9, 5e8, 1.4e6), c(3e6, 1e9, 5e8, 1e4), c(1e12, 1e9, 1000, 3)
  )
  for (case in cases) {
    x <- ceiling((1 + sqrt(1 + 8 * case[1])) / 2)
    expect_equal(
      tail_bound(case[1], case[2], case[3], case[4], "split", log = TRUE),
      compute_log_hinge_bound(case[2], case[3], case[1], max((x - 2) / 2, case[1] / x), case[4])
    )
  }
})

test_that("the load bound is the largest total that the hinge bound does not reject", {
  withr::local_seed(1)
  for (i in 1:20) {
    max_load <- stats::runif(1, 0.5, 20)
    observed <- stats::runif(1, 0, 15) * max_load
    bound <- bound_total_load(500, 60, observed, max_load, log(0.05), 1e6)
    expect_gte(compute_log_hinge_bound(500, 60, bound, max_load, observed), log(0.05))
    expect_lt(compute_log_hinge_bound(500, 60, bound + 1, max_load, observed), log(0.05))
  }
  expect_equal(bound_total_load(500, 60, 10, 5, log(0.05), 20), 20)
  expect_equal(bound_total_load(10, 0, 0, 2.5, log(0.05), 100), 25)
  expect_equal(bound_total_load(10, 10, 7, 2.5, log(0.05), 100), 7)
  expect_equal(bound_total_load(10, 3, 0, 0, log(0.05), 100), 0)
  expect_equal(bound_total_load(30, 3, 0.1 + 0.1 + 0.1, 0.1, log(0.05), 100), 3)
})

test_that("the load bound fails with probability at most delta over all surveys", {
  withr::local_seed(2)
  for (i in 1:30) {
    loads <- stats::rbeta(9, 0.3, 0.5)
    loads <- loads * sample(30, 1) / sum(loads)
    m <- sample(8, 1)
    delta <- stats::runif(1, 0.02, 0.7)
    bounds <- utils::combn(loads, m, function(x) {
      bound_total_load(9, m, sum(x), max(loads), log(delta), 99)
    })
    expect_lte(mean(bounds < round(sum(loads))), delta)
  }
})

test_that("the maximum load is within 1% of the maximum subgraph density, in any edge order", {
  withr::local_seed(3)
  subsets <- as.matrix(expand.grid(rep(list(0:1), 10)))[-1, ]
  for (i in 1:20) {
    edges <- igraph::as_edgelist(igraph::sample_gnm(10, sample(5:30, 1)))
    max_density <- max(rowSums(subsets[, edges[, 1]] * subsets[, edges[, 2]]) / rowSums(subsets))
    from_weights <- split_edge_weights(edges[, 1], edges[, 2], 10)
    expect_true(all(from_weights >= 0 & from_weights <= 1))
    expect_lt(max(rowsum(c(from_weights, 1 - from_weights), c(edges))), 1.01 * max_density)
    shuffled <- sample(nrow(edges))
    expect_identical(
      split_edge_weights(edges[shuffled, 2], edges[shuffled, 1], 10), 1 - from_weights[shuffled]
    )
  }
  expect_equal(split_edge_weights(integer(), integer(), 5), numeric())
})
