# R stores a range without its values, so these use no memory unless a function reads them. The
# limit on R's memory turns a large allocation into an error of the wrong class.
huge_range <- 1:2e9
huge_table <- list2DF(list(a = huge_range, b = huge_range, c = huge_range))

expect_limit_error <- function(code, pattern, kind = "limit") {
  previous_limit <- mem.maxVSize()
  withr::defer(mem.maxVSize(previous_limit))
  mem.maxVSize(2000)
  expect_error(code, pattern, class = paste0("netsounder_error_", kind))
}

test_that("graphs and rosters that exceed the limit are errors", {
  edges <- data.frame(from = 1:2, to = 2:3)
  expect_limit_error(index_graph(huge_table), "1,000,000,000")
  expect_limit_error(
    index_graph(edges, vertices = huge_range), "`vertices` has 2,000,000,000 values"
  )
  expect_limit_error(vertex_survey(edges, 1:2, huge_table), "`vertices` has 2,000,000,000 rows")
  expect_limit_error(vertex_survey(edges, huge_range, 1:3), "`surveyed`")
  expect_limit_error(vertex_survey(huge_table[1:2], 1, 1:3), "`edges`")
  expect_limit_error(draw_survey(lesmis, 1e12), "`size`", "argument")
  skip_if_not_installed("Matrix")
  expect_limit_error(index_graph(Matrix::Diagonal(2e9)), "1,000,000,000")
})

test_that("crawls that exceed the limits are errors", {
  remote <- remote_graph(function(id) stop("nothing should be queried"))
  for (g in list(lesmis, remote)) {
    expect_limit_error(crawl(g, 1e12, unit = "steps"), "200,000,000", "argument")
    expect_limit_error(crawl(g, 50, start = huge_range), "`start`")
    expect_limit_error(crawl(g, 50, start = "Valjean", walkers = 1e9), "`walkers`", "argument")
    expect_limit_error(crawl(g, 50, start = "Valjean", burn_in = 1e12), "`burn_in`", "argument")
  }
  expect_limit_error(
    estimate_mean(lesmis, ~degree, budget = 1e12, unit = "steps"), "200,", "argument"
  )
  expect_limit_error(walk_rl(huge_range), "`super_node`")
  expect_limit_error(walk_tours(huge_range), "`super_node`")
  expect_limit_error(crawl(lesmis, 50, walk_tours(2e9)), "`super_node`", "argument")
  expect_limit_error(walk_frontier(1e9), "`size`", "argument")
})

test_that("comparisons that exceed the limits are errors", {
  run_comparison <- function(...) compare_estimators(lesmis, ~degree, ...)
  expect_limit_error(run_comparison(budgets = huge_range), "`budgets`")
  expect_limit_error(run_comparison(budgets = 10, reps = 2e9), "50,000,000")
  expect_limit_error(run_comparison(budgets = 1e12, unit = "steps"), "200,000,000", "argument")
  expect_limit_error(run_comparison(budgets = 10, threads = 1e6), "`threads`", "argument")
  expect_limit_error(plan_budget(lesmis, ~degree, huge_range), "`margin`", "argument")
  ring <- igraph::set_vertex_attr(igraph::make_ring(2e4), "x", value = 1:2e4)
  expect_limit_error(asymptotic_variance(ring, ~ factor(x)), "200,000,000")
})

test_that("referral studies that exceed the limits are errors", {
  expect_limit_error(referral_sample(huge_table, "a", "b", "c"), "`data`")
  expect_limit_error(draw_referrals(lesmis, 1e12), "`size`", "argument")
  expect_limit_error(draw_referrals(lesmis, 20, start = huge_range), "`start`", "argument")
  study <- run_seeded(draw_referrals(lesmis, 30, seeds = 3))
  expect_limit_error(estimate_mean(study, ~degree, replicates = 1e9), "`replicates`", "argument")
  # Other file systems may not store the file sparsely.
  skip_on_cran()
  skip_on_os(c("windows", "mac"))
  path <- withr::local_tempfile()
  connection <- file(path, "wb")
  seek(connection, 2e9, rw = "write")
  writeBin(as.raw(10), connection)
  close(connection)
  expect_limit_error(read_rdsat(path), "`path`")
})

test_that("requests for too many pairs are errors", {
  ring <- igraph::set_vertex_attr(igraph::make_ring(3e4), "side", value = rep(1:2, 1.5e4))
  survey <- run_seeded(draw_survey(ring, 50))
  fit <- complete_network(survey, model_block("side"), holdout = 0.5)
  expect_limit_error(predict(fit, huge_table[1:2]), "`pairs`")
  expect_limit_error(top_edges(fit, 1e9), "20,000,000", "argument")
  expect_limit_error(as.igraph(fit, threshold = 1e-300), "20,000,000")
  expect_limit_error(certify(fit, threshold = 1e-300), "20,000,000")
  expect_limit_error(certify(fit, k = 1e9), "`k`", "argument")
  expect_limit_error(simulate(fit, 1e5), "100,000,000")
  expect_limit_error(complete_network(survey, model_custom(identity, identity)), "50,000,000")
  expect_limit_error(complete_network(survey, model_block(huge_range)), "`group`", "argument")
  expect_limit_error(model_distance(huge_range), "`coords`")
  expect_limit_error(model_ensemble(huge_range), "`covariates`", "argument")
  expect_limit_error(model_candidates(list(lesmis), prior = huge_range), "`prior`", "argument")
})

test_that("bounds whose arguments exceed the limits are errors", {
  expect_limit_error(tail_bound(huge_range, 1e6, 100, 10), "`total`")
  expect_limit_error(mistake_bound(1e6, 100, huge_range), "`mistakes`")
  expect_limit_error(mistake_bound(1e6, 100, 10, degrees = huge_range), "`degrees`")
  expect_limit_error(plan_survey(huge_range, 0.01), "`n`")
  expect_limit_error(mistake_bound(1e15, 1e6, 1e9), "2,147,483,647", "argument")
})
