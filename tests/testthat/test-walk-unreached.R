# Communities of 3,000 and 2,000 vertices, joined by 10 edges.
split_graph <- run_seeded({
  make_community <- function(n, m) igraph::sample_pa(n, m = m, directed = FALSE)
  g <- make_community(3000, 6) + make_community(2000, 3)
  g <- igraph::add_edges(g, rbind(sample(3000, 10), 3000 + sample(2000, 10)))
  income <- stats::rnorm(5000, rep(c(30, 35), c(3000, 2000)), 5)
  g <- igraph::set_vertex_attr(g, "income", value = income)
  igraph::set_vertex_attr(g, "second", value = seq_len(5000) > 3000)
})
split_index <- index_graph(split_graph)
# The same shape with one edge between the communities, which a short crawl almost never crosses.
barbell <- index_graph(make_barbell_graph())

expect_few_misses <- function(is_missed, rate = 0.05) {
  n_runs <- length(is_missed)
  expect_lt(sum(is_missed, na.rm = TRUE) / n_runs, rate + 3 * sqrt(rate * (1 - rate) / n_runs))
}

test_that("intervals cover or are NA if a crawl misses a community of a network of known size", {
  withr::local_seed(1)
  truth <- c(mean(igraph::V(split_graph)$income), 0.4)
  settings <- list(
    list(access = "links"), list(access = "profiles"), list(method = "rds"), list(method = "mh")
  )
  for (setting in settings) {
    limits <- replicate(40, confint(estimate_mean(
      do.call(crawl, c(list(split_index, 400), setting)), ~ income + second
    )))
    is_missed <- limits[, 1, ] > truth | limits[, 2, ] < truth
    expect_few_misses(is_missed[1, ])
    expect_few_misses(is_missed[2, ])
    # The proportion always has limits, and they are informative about the reached community.
    expect_lt(stats::median(limits[2, 2, ] - limits[2, 1, ]), 0.8)
  }
})

test_that("a missed community is seldom reported on a network without bottlenecks", {
  withr::local_seed(1)
  index <- index_graph(igraph::sample_pa(3000, m = 6, directed = FALSE))
  for (method in walk_names) {
    expect_few_misses(replicate(30, {
      anyNA(confint(estimate_mean(crawl(index, 300, method), ~degree)))
    }))
  }
})

test_that("scope = \"reached\" estimates the community that a crawl stayed in", {
  withr::local_seed(1)
  truth <- mean(diff(barbell$offsets)[1:1200])
  for (method in c("stratified", "rds")) {
    cr <- crawl(barbell, 300, method, start = 5)
    whole <- estimate_mean(cr, ~degree)
    expect_identical(tidy(whole)$conf.low, NA_real_)
    expect_identical(tidy(whole)$scope, "population")
    expect_output(print(whole), "scope\\s+=\\s+\"reached\"")
    reached <- estimate_mean(cr, ~degree, scope = "reached")
    expect_near_truth(reached, truth)
    expect_lt(diff(c(confint(reached))), truth / 2)
    expect_identical(tidy(reached)$scope, "reached")
  }
  pool <- c(cr, crawl(barbell, 300, start = 6))
  expect_identical(tidy(estimate_mean(pool, ~degree))$conf.low, NA_real_)
  expect_near_truth(estimate_mean(pool, ~degree, scope = "reached"), truth)
  total <- estimate_total(barbell, ~degree, budget = 300, start = 5, scope = "reached")
  expect_near_truth(total, 1200 * truth)
  with_draws <- estimate_mean(barbell, ~degree, budget = 50, scope = "reached")
  expect_identical(tidy(with_draws)$scope, "population")
  expect_error(estimate_mean(cr, ~degree, scope = "all"), class = "netsounder_error_argument")
})

test_that("a remote crawl has the scope \"reached\" unless the population size is supplied", {
  neighbours <- lapply(igraph::as_adj_list(make_barbell_graph()), as.integer)
  api <- remote_graph(function(id) neighbours[[as.integer(id)]])
  cr <- run_seeded(crawl(api, 300, start = 5))
  expect_identical(tidy(estimate_mean(cr, ~degree))$scope, "reached")
  sized <- tidy(estimate_mean(cr, ~degree, population = 2000))
  expect_identical(sized$conf.low, NA_real_)
  expect_identical(sized$scope, "population")
})

test_that("a subgroup's limits allow for all missed vertices being in that subgroup", {
  cr <- run_seeded(crawl(barbell, 300, start = 5))
  truth <- mean((seq_len(2000) > 1200)[diff(barbell$offsets) > 5])
  expect_gt(truth, 0.6)
  expect_gt(confint(estimate_mean(cr, ~small, subset = degree > 5))[2], truth)
  expect_true(all(is.na(confint(estimate_structure(cr, ~ transitivity + same(small))))))
})

test_that("a crawl that exhausts its component gives exact worst-case limits", {
  cr <- suppressMessages(crawl_with_access(make_disconnected_graph(), 25, "links", start = 21))
  # The ring has 7 of the 30 vertices.
  expect_equal(c(confint(estimate_mean(cr, ~ I(x == 5)))), c(7 / 30, 1))
  expect_equal(c(confint(estimate_mean(cr, ~x, scope = "reached"))), c(5, 5))
})

test_that("a comparison names the methods that it simulated without the check", {
  result <- run_seeded(compare_estimators(lesmis, ~degree, c("rds", "auto"), 30, 5))
  expect_output(print(result), "coverage\\s+of\\s+\"rds\"\\s+is\\s+without")
})
