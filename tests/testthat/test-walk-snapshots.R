blogs <- index_graph(example_graph("polblogs"))

# Versions of testthat format a condition differently, and versions of cli wrap it differently.
print_error <- function(code) {
  error <- tryCatch(code, netsounder_error = identity)
  sentences <- strsplit(conditionMessage(error), "\n(?=i )", perl = TRUE)[[1]]
  writeLines(strwrap(sentences, 80))
}

test_that("a crawl prints its method and access", {
  expect_snapshot({
    run_seeded(crawl(blogs, 200))
    run_seeded(crawl(blogs, 200, access = "links"))
    run_seeded(crawl(blogs, 200, access = "profiles"))
    run_seeded(crawl(blogs, 200, draw_cost = 10))
    run_seeded(crawl(blogs, 200, access = c("draws", "profiles")))
    run_seeded(crawl(blogs, 200, "rds", walkers = 3))
    run_seeded(crawl(blogs, 200, walk_mh(jumps = 2), "steps"))
    run_seeded(crawl(blogs, 200, "tours"))
    crawl(blogs, 1222)
  })
})

test_that("summaries of crawls and pools print", {
  linked <- run_seeded(crawl(blogs, 200, access = "links", walkers = 2))
  pool <- run_seeded(c(crawl(blogs, 100), crawl(blogs, 150)))
  expect_snapshot({
    summary(linked)
    pool
    summary(pool)
  })
})

test_that("a size estimate prints which part of the network it describes", {
  expect_snapshot({
    estimate_size(run_seeded(crawl(blogs, 200)))
    estimate_size(run_seeded(crawl(blogs, 200, "stratified")))
    estimate_size(run_seeded(crawl(blogs, 20, "stratified")))
    estimate_size(crawl(blogs, 1222))
  })
})

test_that("walk methods print their settings", {
  expect_snapshot({
    walk_stratified()
    walk_rds(jumps = 2)
    walk_mh()
    walk_nonbacktracking()
    walk_frontier(size = 8)
    walk_tours(super_node = c("Valjean", "Myriel"))
    walk_rl(25, step = function(n) 1 / n)
  })
})

test_that("comparisons, plans and variances print", {
  result <- run_seeded(compare_estimators(blogs, ~degree, c("rds", "auto"), c(100, 200), reps = 50))
  expect_snapshot({
    result
    summary(result)
    plan_budget(lesmis, ~ degree + clustering, c(0.5, 0.02), "rds", "steps")
    plan_budget(run_seeded(crawl(blogs, 200)), ~clustering, 0.02)
    asymptotic_variance(lesmis, ~ degree + I(degree > 10))
  })
})

test_that("a crawl's errors name the argument and the remedy", {
  cr <- run_seeded(crawl(lesmis, 30))
  expect_snapshot({
    print_error(crawl(lesmis, 0))
    print_error(crawl(lesmis, 30, "bfs"))
    print_error(crawl(lesmis, 30, start = "Nobody"))
    print_error(crawl(lesmis, 30, access = "search"))
    print_error(crawl(lesmis, 30, "draws", access = "links"))
    print_error(crawl(lesmis, 30, "rds", walkers = 10))
    print_error(crawl(lesmis, 5, draw_cost = 10))
    print_error(crawl(lesmis, 30, walk_tours(40)))
    print_error(crawl(lesmis, 30, population = 100))
    print_error(crawl(make_disconnected_graph(), 10, "stratified"))
    print_error(crawl(cr, 20))
    print_error(crawl(unserialize(serialize(cr, NULL)), 40))
    print_error(c(cr, crawl(cr, 40)))
    print_error(c(cr, run_seeded(crawl(blogs, 30))))
  })
})

test_that("errors of sizes, plans and comparisons name the argument and the remedy", {
  expect_snapshot({
    print_error(estimate_size(run_seeded(crawl(lesmis, 30, "rds"))))
    print_error(asymptotic_variance(lesmis, ~degree, "frontier"))
    print_error(plan_budget(lesmis, ~ degree + clustering, c(1, 2, 3)))
    print_error(plan_budget(run_seeded(crawl(lesmis, 3, "rds", "steps")), ~degree, 1))
    print_error(compare_estimators(lesmis, ~degree))
    print_error(compare_estimators(lesmis, ~degree, c("rds", "rds"), 10))
  })
})
