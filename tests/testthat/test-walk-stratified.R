blogs <- index_graph(example_graph("polblogs"))

# Each finished round's estimate of the total of `f`, computed from the trace alone.
compute_round_totals <- function(cr, f) {
  events <- list2DF(cr$trace$events)
  events <- events[events$kind %in% event_kinds[c("queried", "draw")], ]
  draws <- which(events$kind == event_kinds[["draw"]])
  queried_sums <- cumsum((events$kind == event_kinds[["queried"]]) * f[events$vertex + 1])
  visits <- cumsum(cr$trace$weight * f[cr$trace$vertex + 1])
  des_raj <- queried_sums[draws] + events$value[draws] * f[events$vertex[draws] + 1]
  utils::head(des_raj, -1) + diff(visits[events$step[draws]])
}

test_that("one round is unbiased for a total and for the size", {
  g <- run_seeded(index_graph(igraph::sample_pa(300, m = 2, directed = FALSE)))
  x <- run_seeded(stats::rexp(300))
  totals <- run_seeded(replicate(1500, {
    cr <- crawl(g, 290, "stratified")
    c(
      compute_round_totals(cr, x[cr$vertices$position])[c(1, 20)],
      compute_round_totals(cr, rep(1, 290))[c(1, 20)]
    )
  }))
  truth <- rep(c(sum(x), 300), each = 2)
  errors <- apply(totals, 1, stats::sd) / sqrt(1500)
  expect_within_se(rowMeans(totals), truth, errors)
  expect_lt(max(errors / truth), 0.03)
})

test_that("the stratified crawl queries exactly its budget of vertices, all previously listed", {
  settings <- build_walk_settings(walk_stratified(), blogs, 300, "queries", start = "dailykos.com")
  settings$population <- 0
  remote <- cpp_start_remote(settings, 1)
  requested <- integer()
  listed <- settings$starts
  while (!is.na(v <- cpp_run_remote(remote, "queries", 300))) {
    if (!v %in% listed) break
    requested <- c(requested, v)
    listed <- c(listed, list_neighbour_pairs(blogs, v)$to)
    cpp_add_remote_list(remote, v, list_neighbour_pairs(blogs, v)$to)
  }
  expect_length(requested, 300)
  expect_identical(anyDuplicated(requested), 0L)
})

test_that("a larger budget continues the same crawl", {
  short <- run_seeded(crawl(blogs, 150, "stratified"))
  long <- run_seeded(crawl(blogs, 400, "stratified"))
  expect_identical(short$vertices$id, long$vertices$id[1:150])
})

test_that("stratified estimates are weighted means with non-negative weights", {
  for (budget in c(10, 60, 500)) {
    cr <- run_seeded(crawl(blogs, budget, "stratified", burn_in = 3))
    estimate <- estimate_mean(cr, ~ degree + leaning)
    w <- weights(estimate)
    expect_true(all(w >= 0))
    rows <- match(names(w), blogs$ids)
    liberal <- blogs$attributes$leaning[rows] == "liberal"
    values <- cbind(diff(blogs$offsets)[rows], !liberal, liberal)
    expect_equal(unname(coef(estimate)), c(w %*% values))
  }
})

test_that("the stratified crawl is the default for links, with lower MSE than RDS and coverage", {
  formula <- ~ degree + I(degree > 10) + clustering + leaning
  result <- run_seeded(
    compare_estimators(blogs, formula, c("rds", "auto"), 120, 1000, access = "links")
  )
  auto <- result$method == "auto"
  expect_true(all(summary(result)$efficiency[auto] > 2))
  # An unbounded mean has no interval if the crawl appears to have missed a part of the network.
  is_bounded <- !result$term %in% c("degree", "clustering")
  expect_gt(min(result$coverage[auto & is_bounded]), 0.95 - 4 * sqrt(0.95 * 0.05 / 1000))
  is_covered <- run_seeded(replicate(300, {
    limits <- confint(estimate_mean(blogs, ~ degree + clustering, budget = 120, access = "links"))
    truth <- result$truth[auto & !is_bounded]
    limits[, 1] <= truth & truth <= limits[, 2]
  }))
  expect_lt(mean(is.na(is_covered)), 0.07 + 3 * sqrt(0.07 * 0.93 / 300))
  for (term in 1:2) expect_coverage(stats::na.omit(is_covered[term, ]))
  expect_true(all(result$width[auto] < 1.5 * 3.92 * sqrt(result$mse[auto])))
  expect_identical(
    run_seeded(crawl(blogs, 50, start = "dailykos.com"))$settings$method, "stratified"
  )
  expect_error(
    crawl(make_disconnected_graph(), 9, "stratified"), class = "netsounder_error_disconnected"
  )
})

test_that("after querying every vertex, the crawl is exact and uses its remaining steps", {
  cr <- run_seeded(crawl(lesmis, 3000, unit = "steps", start = c("Myriel", "Gavroche")))
  expect_identical(cr$steps, 3000L)
  expect_equal(c(confint(estimate_mean(cr, ~degree))), rep(508 / 77, 2))
  expect_equal(c(confint(estimate_size(cr))), c(77, 77))
})

test_that("the size estimate has an interval with nominal coverage", {
  simulate_size <- function() tidy(estimate_size(crawl(blogs, 200, "stratified")))
  sizes <- run_seeded(do.call(rbind, replicate(300, simulate_size(), FALSE)))
  expect_lt(stats::median(abs(sizes$estimate / 1222 - 1)), 0.05)
  covered <- sizes$conf.low <= 1222 & 1222 <= sizes$part.high
  expect_gt(mean(covered), 0.95 - 4 * sqrt(0.95 * 0.05 / 300))
  expect_true(all(sizes$conf.low >= sizes$seen))
  short <- estimate_size(run_seeded(crawl(blogs, 20, "stratified")))
  expect_identical(short$estimate, NA_real_)
  expect_output(print(short), "too\\s+little")
  expect_equal(expect_silent(get_geom_data(plot(short), "GeomPoint"))$x, c(short$seen, NA))
  long <- estimate_size(run_seeded(crawl(blogs, 200, "stratified")))
  expect_equal(get_geom_data(plot(long), "GeomPoint")$x, c(long$seen, long$estimate))
  bar <- get_geom_data(plot(long), "GeomLinerange")[2, ]
  expect_equal(c(bar$xmin, bar$xmax), c(long$conf.low, long$part.high))
  expect_equal(coef(estimate_size(crawl(lesmis, 77))), c(vertices = 77))
  expect_error(estimate_size(crawl(lesmis, 20, "rds")), class = "netsounder_error_method")
})

test_that("the summary gives the fraction of vertices observed, and compares the starts", {
  cr <- run_seeded(crawl(blogs, 300, "stratified", walkers = 3))
  # The lists of the last, unfinished round are not yet counted.
  queried <- cr$vertices$position[get_events(cr, "queried")$vertex + 1]
  observed <- union(queried, list_neighbour_pairs(blogs, queried)$to)
  crawl_summary <- summary(cr)
  expect_equal(crawl_summary$share_seen, length(observed) / 1222)
  expect_true(crawl_summary$diagnostics$p_starts > 0 && crawl_summary$diagnostics$p_starts < 1)
})

test_that("starts that disagree widen the interval of the initial phase", {
  g <- run_seeded(igraph::sample_gnm(1500, 12000) + igraph::sample_gnm(500, 8000))
  g <- index_graph(igraph::add_edges(g, c(1, 1501)))
  small <- seq_len(2000) > 1500
  limits <- run_seeded(replicate(100, c(confint(
    estimate_mean(g, ~small, budget = 30, start = c(5, 1600))
  ))))
  expect_gt(mean(limits[1, ] <= 0.25 & 0.25 <= limits[2, ]), 0.9)
})

test_that("estimated correlations match empirical ones, in the initial phase and after it", {
  terms <- ~ degree + I(degree > 10) + log(degree)
  for (design in list(c(500, 40), c(150, 8), c(150, 1))) {
    estimates <- run_seeded(replicate(100, simplify = FALSE, {
      cr <- crawl(blogs, design[1], "stratified", walkers = design[2])
      estimate_mean(cr, terms, scope = "reached")
    }))
    covariances <- Filter(function(v) !anyNA(diag(v)), lapply(estimates, vcov))
    expect_gt(length(covariances), 95)
    expect_false(anyNA(unlist(covariances)))
    # On Fisher's scale the error of the correlation between crawls is 1 / sqrt(100 - 3).
    between <- stats::cor(t(vapply(estimates, coef, numeric(3))))[cbind(1:2, 3)]
    within <- vapply(covariances, function(v) stats::cov2cor(v)[cbind(1:2, 3)], numeric(2))
    expect_within_se(atanh(rowMeans(within)), atanh(between), 1 / sqrt(97))
  }
})

test_that("a proportion's interval allows for a class that makes up the unreached community", {
  # Two equal halves that one edge joins. A short crawl nearly always stays in its start's half.
  halves <- run_seeded(replicate(2, igraph::sample_gnm(500, 3000), simplify = FALSE))
  g <- igraph::add_edges(igraph::disjoint_union(halves), c(1, 501))
  index <- index_graph(igraph::set_vertex_attr(g, "far", value = 1:1000 > 500))
  for (access in c("links", "profiles")) {
    crawls <- run_seeded(replicate(60, crawl(index, 150, access = access), simplify = FALSE))
    limits <- vapply(crawls, function(x) confint(estimate_mean(x, ~far)), c(0, 0))
    expect_covers(mean(limits[1, ] <= 0.5 & 0.5 <= limits[2, ]), crawls)
    # The interval is still informative about the half that was reached.
    expect_lt(median(limits[2, ] - limits[1, ]), 0.65)
  }
  simulated <- run_seeded(compare_estimators(index, ~far, "auto", 150, 200, access = "links"))
  expect_covers(simulated$coverage, 1:200)
  same_side <- run_seeded(lapply(1:2, function(i) crawl(index, 100, start = 300)))
  expect_gt(confint(estimate_mean(do.call(c, same_side), ~far))[2], 0.45)
})
