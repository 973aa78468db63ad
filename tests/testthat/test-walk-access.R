blog_graph <- example_graph("polblogs")
blogs <- index_graph(blog_graph)

test_that("the default method uses the available access, and prints it", {
  withr::local_seed(1)
  expect_output(print(crawl(blogs, 50)), "links\\s+and\\s+draws")
  expect_output(print(crawl(blogs, 50, start = "dailykos.com")), "links\\s+alone")
  expect_output(print(crawl(blogs, 50, "stratified")), "links\\s+alone")
  expect_output(
    print(estimate_mean(crawl_with_access(blogs, 90, "costly_draws"), ~degree)), "at\\s+10\\s+q"
  )
  expect_output(print(crawl_with_access(blogs, 50, "profiles")), "links\\s+and\\s+profiles")
  expect_error(crawl(blogs, 50, access = "magic"), "access")
  expect_error(crawl(blogs, 50, draw_cost = 0.5), "draw_cost")
  expect_error(crawl(blogs, 5, draw_cost = 10), "one draw")
  expect_error(crawl(blogs, 50, population = 5000), "1,222")
  expect_error(crawl(make_disconnected_graph(), 9, "rds", access = "links"), "jump")
})

test_that("draws with draw_cost > 1 are charged to the budget", {
  cr <- run_seeded(crawl_with_access(blogs, 200, "costly_draws"))
  expect_gte(cr$trace$draws, 3)
  expect_equal(cr$trace$spent, cr$queries + 9 * cr$trace$draws)
  expect_true(cr$trace$spent <= 200 && cr$trace$spent > 190)
})

test_that("under every access the default has low bias, nominal coverage and lower MSE than RDS", {
  formula <- ~ degree + clustering + I(leaning == "liberal")
  for (access in access_cases) {
    arguments <- list(blogs, formula, c("rds", "auto"), 200, 400)
    result <- run_seeded(do.call(compare_estimators, c(arguments, access)))
    auto <- result[result$method == "auto", ]
    expect_lt(max(abs(auto$bias) / sqrt(auto$mse)), 0.4)
    expect_gt(min(auto$coverage), 0.95 - 4 * sqrt(0.95 * 0.05 / 400))
    expect_gt(min(result$mse[result$method == "rds"] / auto$mse), 1.5)
  }
})

test_that("draws are unaffected by isolated vertices, components and bottlenecks", {
  g <- make_barbell_graph() + igraph::make_empty_graph(500, FALSE)
  g <- igraph::set_vertex_attr(g, "small", value = seq_len(2500) > 1200)
  for (cost in c(1, 10)) {
    result <- run_seeded(compare_estimators(
      g, ~ degree + small, "auto", 250, 400, draw_cost = cost
    ))
    expect_gt(min(result$coverage), 0.95 - 4 * sqrt(0.95 * 0.05 / 400))
    if (cost == 1) expect_within_se(result$bias, 0, result$bias_se)
  }
})

test_that("intervals from links seldom exclude the truth when a community is unreached", {
  index <- index_graph(make_barbell_graph())
  limits <- run_seeded(replicate(100, c(confint(
    estimate_mean(crawl_with_access(index, 200, "links"), ~ I(as.numeric(small) + 2))
  ))))
  expect_lt(mean((limits[1, ] > 2.4 | limits[2, ] < 2.4) %in% TRUE), 0.15)
  confined <- suppressMessages(crawl_with_access(
    make_disconnected_graph(), 25, "links", start = 21
  ))
  confined <- estimate_mean(confined, ~x)
  expect_true(all(is.na(confint(confined))))
  expect_output(print(confined), "missed")
})

test_that("many starts introduce no bias, even in small components", {
  g <- index_graph(blog_graph + igraph::make_graph(~ a - b, c - d, d - e))
  means <- run_seeded(replicate(200, {
    start <- c("a", "c", sample(blogs$ids, 18))
    coef(estimate_mean(g, ~degree, budget = 200, start = start, access = "links"))
  }))
  expect_within_se(mean(means), 2 * (16714 + 3) / 1227, stats::sd(means) / sqrt(200))
})

test_that("under every access the running plot equals the estimates of a shorter crawl", {
  for (access in names(access_cases)) {
    estimate_after <- function(steps) {
      estimate_mean(run_seeded(crawl_with_access(blogs, steps, access, unit = "steps")), ~degree)
    }
    running_plot <- plot(estimate_after(200))
    line <- get_geom_data(running_plot, "GeomLine")
    expect_equal(
      line$y[match(c(120, 200), line$x)],
      unname(c(coef(estimate_after(120)), coef(estimate_after(200))))
    )
    band <- get_geom_data(running_plot, "GeomRibbon")
    expect_equal(
      c(band$ymin[band$x == 120], band$ymax[band$x == 120]), c(confint(estimate_after(120)))
    )
  }
})

test_that("under every access the weights reproduce the means, and tie statistics are unbiased", {
  formula <- ~ same(leaning) + transitivity
  endpoints <- matrix(blogs$attributes$leaning[igraph::as_edgelist(blog_graph, FALSE)], ncol = 2)
  truth <- c(mean(endpoints[, 1] == endpoints[, 2]), igraph::transitivity(blog_graph))
  for (access in names(access_cases)) {
    cr <- run_seeded(crawl_with_access(blogs, 200, access))
    expect_equal(unname(coef(estimate_mean(cr, ~degree))), with(tidy(cr), sum(weight * degree)))
    expect_identical(sum(igraph::V(as.igraph(cr))$sampled), as.integer(cr$queries))
    expect_output(print(summary(cr)), "queried")
    fits <- run_seeded(replicate(60, simplify = FALSE, {
      tidy(estimate_structure(crawl_with_access(blogs, 200, access), formula))
    }))
    estimates <- vapply(fits, `[[`, numeric(2), "estimate")
    expect_within_se(rowMeans(estimates), truth, apply(estimates, 1, stats::sd) / sqrt(60))
    expect_coverage(unlist(lapply(fits, function(x) x$conf.low <= truth & truth <= x$conf.high)))
  }
})

test_that("a continued crawl equals a new crawl with the larger budget", {
  for (access in names(access_cases)) {
    short <- run_seeded(crawl_with_access(blogs, 100, access))
    long <- crawl(short, 300)
    queried <- seq_len(short$queries)
    expect_identical(long$vertices$id[queried], short$vertices$id[queried])
    expect_gt(long$queries, 200)
  }
  expect_identical(
    crawl(run_seeded(crawl(blogs, 50, "mh")), 80), run_seeded(crawl(blogs, 80, "mh"))
  )
  expect_true(crawl(short, 1222)$census)
  expect_error(crawl(short, 50), "new total")
  expect_error(crawl(short, 200, "rds"), "only the new `budget`")
  expect_error(crawl(unserialize(serialize(short, NULL)), 200), class = "netsounder_error_source")
})

test_that("a planned budget never exceeds the number of vertices", {
  expect_lte(run_seeded(plan_budget(lesmis, ~degree, 1e-4, "rds"))$budget, 77)
  for (access in c("links", "draws")) {
    pilot <- run_seeded(crawl_with_access(blogs, 200, access))
    expect_lte(plan_budget(pilot, ~degree, 1e-4)$budget_high, 1222)
  }
  plans <- lapply(c("links", "draws"), function(access) {
    run_seeded(plan_budget(blogs, ~ I(leaning == "liberal"), 0.1, access = access))$budget
  })
  expect_gt(plans[[1]], plans[[2]])
})

test_that("a short crawl of a large network is seldom flagged as having missed a community", {
  withr::local_seed(1)
  from <- rep(0:99999, 4)
  same_block <- from %/% 500 * 500 + sample(0:499, length(from), TRUE)
  to <- ifelse(stats::runif(length(from)) < 0.3, sample(from), same_block)
  g <- index_quietly(igraph::make_graph(rbind(from, to) + 1, directed = FALSE))
  limits <- replicate(100, confint(estimate_mean(g, ~degree, budget = 60, access = "links"))[1])
  expect_lt(mean(is.na(limits)), 0.08)
})

test_that("intervals cover a rare class whose exactly counted members add no variance", {
  withr::local_seed(1)
  g <- example_graph("polblogs")
  degree <- igraph::degree(g)
  # One member is listed in nearly every crawl, and the others are seldom listed.
  members <- c(which.max(degree), sample(which(degree == 1), 3))
  g <- index_graph(igraph::set_vertex_attr(g, "rare", value = seq_along(degree) %in% members))
  n_runs <- 150
  for (access in c("links", "draws", "profiles")) {
    limits <- replicate(
      n_runs, confint(estimate_mean(g, ~rare, budget = 200, access = access))[1, ]
    )
    covered <- mean(limits[1, ] <= 4 / 1222 & 4 / 1222 <= limits[2, ], na.rm = TRUE)
    expect_gt(covered, 0.95 - 3 * sqrt(0.95 * 0.05 / n_runs))
  }
  # Over 90% of the vertices are profiled at this budget, so few can be unobserved members.
  expect_lt(stats::median(limits[2, ], na.rm = TRUE), 0.1)
})

test_that("intervals cover a community attached by one tie, whether or not it is reached", {
  withr::local_seed(1)
  g <- igraph::disjoint_union(igraph::sample_pa(3000, m = 2), igraph::sample_pa(250, m = 2))
  g <- index_quietly(igraph::add_edges(g, c(2900, 3001)))
  inside <- seq_len(3250) > 3000
  n_runs <- 100
  for (access in c("links", "profiles")) {
    limits <- replicate(n_runs, {
      confint(estimate_mean(g, ~inside, budget = 200, access = access, start = 1))[1, ]
    })
    missed <- mean((limits[1, ] > mean(inside) | limits[2, ] < mean(inside)) %in% TRUE)
    expect_lt(missed, 0.05 + 3 * sqrt(0.95 * 0.05 / n_runs))
  }
})
