simulate_sizes <- function(g, budget, reps, method = "stratified") {
  g <- index_graph(g)
  run_seeded(do.call(rbind, replicate(reps, tidy(estimate_size(crawl(g, budget, method))), FALSE)))
}

# The same crawl, with the number of vertices unknown.
drop_population <- function(crawl) {
  crawl$settings$population <- 0
  replace(crawl, "weights", list(compute_crawl_weights(crawl)))
}

test_that("calibration does not bias the size estimate downwards", {
  sizes <- simulate_sizes(run_seeded(igraph::sample_gnm(1000, 8000)), 200, 200)$estimate
  expect_within_se(mean(sizes), 1000, stats::sd(sizes) / sqrt(200))
})

test_that("rounds that find no unobserved vertex give no upper limit", {
  lollipop <- igraph::add_edges(igraph::make_full_graph(200) + igraph::make_ring(20), c(1, 201))
  sizes <- simulate_sizes(lollipop, 100, 40)
  clique_only <- sizes[which(abs(sizes$estimate - 200) < 1e-6), ]
  expect_gt(nrow(clique_only), 5)
  expect_true(all(
    is.na(clique_only$std.error) & is.na(clique_only$part.high) & clique_only$conf.low == 200
  ))
  star <- estimate_size(run_seeded(crawl(igraph::make_star(500, "undirected"), 100, "stratified")))
  expect_equal(coef(star), c(vertices = 500))
  expect_output(print(star), "may\\s+lead\\s+to\\s+more")
})

test_that("the interval has nominal coverage when almost every vertex is observed", {
  sizes <- simulate_sizes(example_graph("polblogs"), 1221, 100)
  covered <- sizes$conf.low <= 1222 & 1222 <= sizes$part.high
  expect_gt(mean(covered), 0.95 - 3 * sqrt(0.95 * 0.05 / 100))
})

test_that("subsets and row-bound size estimates print as tables", {
  size <- estimate_size(run_seeded(crawl(example_graph("polblogs"), 200)))
  expect_output(print(size[, 2:3]), "std.error")
  expect_output(print(rbind(size, size)), "conf.high")
})

test_that("an estimate prints a note when the estimated size is below the known size", {
  withr::local_seed(1)
  one_community <- igraph::add_edges(igraph::sample_gnm(2000, 10000), rbind(1:1999, 2:2000))
  two_communities <- igraph::add_edges(one_community + one_community, c(1, 2001))
  detect_missed_note <- function(g) {
    index <- index_quietly(g)
    replicate(20, {
      printed <- utils::capture.output(estimate_mean(
        crawl_with_access(index, 300, "links"), ~degree
      ))
      any(grepl("missed", printed))
    })
  }
  expect_gte(sum(detect_missed_note(two_communities)), 14)
  expect_lte(sum(detect_missed_note(one_community)), 3)
})

test_that("links give no upper limit, and draws give a valid one despite a bottleneck", {
  g <- make_barbell_graph()
  expect_true(all(simulate_sizes(g, 300, 20)$conf.high == Inf))
  sizes <- simulate_sizes(g, 150, 200, "auto")
  expect_coverage(sizes$conf.low <= 2000 & 2000 <= sizes$conf.high)
  expect_within_se(mean(sizes$estimate), 2000, stats::sd(sizes$estimate) / sqrt(200))
})

test_that("a crawl by draws allows for the error of an estimated size", {
  blog_graph <- example_graph("polblogs")
  blogs <- index_graph(blog_graph)
  degrees <- igraph::degree(blog_graph)
  truth <- c(mean(degrees), mean(degrees > 10))
  fits <- run_seeded(replicate(200, simplify = FALSE, {
    tidy(estimate_mean(drop_population(crawl(blogs, 400)), ~ degree + I(degree > 10)))
  }))
  for (i in 1:2) {
    term_fits <- do.call(rbind, lapply(fits, `[`, i, TRUE))
    expect_coverage(term_fits$conf.low <= truth[i] & truth[i] <= term_fits$conf.high)
    expect_mean(term_fits$std.error^2 - (term_fits$estimate - truth[i])^2, 0)
  }
})

test_that("a total with an estimated size allows for the error of the initial phase", {
  blogs <- index_graph(example_graph("polblogs"))
  limits <- run_seeded(replicate(150, {
    c(confint(estimate_total(drop_population(crawl_with_access(blogs, 300, "profiles")), ~degree)))
  }))
  expect_coverage(limits[1, ] <= 2 * 16714 & 2 * 16714 <= limits[2, ])
})
