blog_graph <- example_graph("polblogs")
blogs <- index_graph(blog_graph)

test_that("a pooled mean is the weighted mean of the crawls, with their variances added", {
  withr::local_seed(2)
  crawls <- list(crawl(blogs, 100), crawl(blogs, 300))
  per_crawl <- do.call(rbind, lapply(crawls, function(x) tidy(estimate_mean(x, ~degree))))
  pooled <- tidy(estimate_mean(do.call(c, crawls), ~degree))
  expect_equal(pooled$estimate, sum(c(0.25, 0.75) * per_crawl$estimate))
  expect_equal(pooled$std.error, sqrt(sum((c(0.25, 0.75) * per_crawl$std.error)^2)))
  expect_equal(pooled$n, length(union(crawls[[1]]$vertices$id, crawls[[2]]$vertices$id)))
})

test_that("pooled intervals have nominal coverage, for means and for tie statistics", {
  truth <- c(2 * 16714 / 1222, igraph::transitivity(blog_graph))
  covered <- run_seeded(replicate(100, {
    pool <- c(
      crawl(blogs, 100, "rds"), crawl(blogs, 100), crawl_with_access(blogs, 100, "profiles")
    )
    limits <- rbind(
      confint(estimate_mean(pool, ~degree)), confint(estimate_structure(pool, ~transitivity))
    )
    limits[, 1] <= truth & truth <= limits[, 2]
  }))
  expect_coverage(covered[1, ])
  expect_coverage(covered[2, ])
})

test_that("disagreement between crawls widens the pooled interval", {
  g <- index_graph(make_barbell_graph())
  crawls <- run_seeded(lapply(c(1, 2, 1201, 1202), function(v) crawl(g, 100, "rds", start = v)))
  pool <- do.call(c, crawls)
  for (formula in c(~degree, ~small)) {
    limits <- confint(estimate_mean(pool, formula, scope = "reached"))
    truth <- coef(estimate_mean(g, formula, budget = 2000))
    expect_true(limits[1] < truth && truth < limits[2])
  }
})

test_that("every estimation function accepts a pool", {
  pool <- run_seeded(c(c(crawl(blogs, 150), crawl(blogs, 150)), crawl(blogs, 100, "stratified")))
  expect_output(print(pool), "3 pooled crawls")
  expect_equal(sum(tidy(pool)$weight), 1)
  expect_output(print(summary(pool)), "degree")
  per_crawl <- vapply(pool$crawls, function(x) coef(estimate_mean(x, ~degree)), 0)
  expect_equal(get_geom_data(plot(pool), "GeomPoint")$x, sum(per_crawl * c(150, 150, 100)) / 400)
  census <- crawl(blogs, 1222)
  for (estimate_from in list(
    function(x) estimate_total(x, ~leaning), function(x) estimate_glm(x, clustering ~ leaning),
    function(x) compare_groups(estimate_mean(x, ~degree, by = ~leaning)),
    function(x) estimate_structure(x, ~ edges + same(leaning))
  )) {
    expect_near_truth(estimate_from(pool), coef(estimate_from(census)))
  }
  skip_if_not_installed("survey")
  exported <- survey::svymean(~degree, survey::as.svrepdesign(pool))
  expect_equal(coef(exported), coef(estimate_mean(pool, ~degree)))
})

test_that("pooling incompatible crawls is an error", {
  single <- run_seeded(crawl(blogs, 50))
  expect_error(c(single, crawl(single, 80)), "not independent")
  expect_error(c(single, run_seeded(crawl(lesmis, 20))), "different networks")
  expect_error(c(single, run_seeded(crawl(blogs, 100, "rl"))), "learning")
  expect_error(c(single, 3), class = "netsounder_error")
  expect_true(c(single, crawl(blogs, 1222))$census)
})

test_that("a short crawl in the pool does not hide duplicate paths", {
  withr::local_seed(1)
  first <- crawl(blogs, 200)
  expect_error(c(first, first, crawl(blogs, 3)), "not independent", class = "netsounder_error_pool")
  expect_s3_class(c(first, crawl(blogs, 200), crawl(blogs, 3)), "netsounder_pool")
})

test_that("pooling crawls of different networks of one size is an error", {
  withr::local_seed(1)
  first <- crawl(blogs, 200)
  for (ids in list(paste0("other", 1:1222), blogs$ids)) {
    other <- igraph::set_vertex_attr(igraph::sample_gnp(1222, 0.005), "name", value = ids)
    expect_error(c(first, crawl(other, 200)), "different networks", class = "netsounder_error_pool")
  }
})
