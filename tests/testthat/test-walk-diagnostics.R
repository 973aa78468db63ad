test_that("every method's summary has diagnostics, and first_half matches a half-length crawl", {
  methods <- list("rds", "mh", "nonbacktracking", walk_rl(9), walk_tours(9), walk_frontier(9))
  for (method in methods) {
    cr <- run_seeded(crawl(lesmis, 2000, method, "steps"))
    first_half <- run_seeded(estimate_mean(
      lesmis, ~degree, budget = 1000, method = method, unit = "steps"
    ))
    actual <- summary(cr)
    expect_equal(actual$diagnostics$first_half, unname(coef(first_half)))
    expect_identical(actual$diagnostics$p_starts, NA_real_)
    expect_equal(actual$share_queried, cr$queries / 77)
    expect_output(print(actual), "p_halves")
  }
})

test_that("the p-values have their nominal level on a walk that mixes", {
  index <- index_graph(lesmis)
  p <- run_seeded(replicate(200, {
    actual <- summary(crawl(index, 8000, "rds", "steps", walkers = 4))$diagnostics
    c(actual$p_halves, actual$p_starts)
  }))
  expect_within_se(rowMeans(p < 0.2), 0.2, sqrt(0.2 * 0.8 / 200))
})

test_that("p_starts detects walkers in different communities", {
  g <- igraph::disjoint_union(igraph::make_full_graph(200), igraph::make_full_graph(200))
  g <- igraph::add_edges(g, c(1, 201))
  x <- run_seeded(rnorm(400, rep(0:1, each = 200)))
  cr <- run_seeded(crawl(g, 600, "rds", "steps", start = c(5, 205)))
  expect_lt(summary(estimate_mean(cr, ~x))$diagnostics$p_starts, 0.001)
})

test_that("a census or a tiny crawl has no diagnostics", {
  for (cr in list(crawl(lesmis, 77), run_seeded(crawl(lesmis, 2, "rds", "steps", walkers = 2)))) {
    expect_true(all(is.na(summary(cr)$diagnostics[c("p_halves", "p_starts")])))
  }
})

test_that("p_halves seldom rejects for a valid crawl in rounds", {
  g <- index_graph(example_graph("polblogs"))
  p <- run_seeded(replicate(150, summary(crawl(g, 900))$diagnostics$p_halves))
  expect_lt(mean(p < 0.05), 0.05 + 3 * sqrt(0.05 * 0.95 / 150))
})

test_that("p_halves is NA for reinforcement learning if no tour ends in the second half", {
  ring <- igraph::set_vertex_attr(igraph::make_ring(400), "x", value = 1:400)
  fits <- run_seeded(replicate(40, simplify = FALSE, {
    summary(estimate_mean(ring, ~x, budget = 200, method = walk_rl(4), unit = "steps"))
  }))
  unchanged <- Filter(function(fit) fit$diagnostics$first_half == fit$table$estimate, fits)
  expect_gt(sum(vapply(unchanged, function(fit) !is.na(fit$table$std.error), NA)), 0)
  for (fit in unchanged) expect_identical(fit$diagnostics$p_halves, NA_real_)
})
