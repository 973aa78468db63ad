blogs <- example_graph("polblogs")

test_that("every method converges to the means of Les Miserables", {
  truth <- c(6.5974025974, 0.2207792208, 0.4285714286, 0.5731367499)
  for (method in walk_names) {
    estimate <- run_seeded(
      estimate_mean(lesmis, lesmis_terms, budget = 2e6, method = method, unit = "steps")
    )
    expect_near_truth(estimate, truth)
    expect_lt(max(sqrt(diag(vcov(estimate))) / truth), 0.01)
  }
})

test_that("on a disconnected graph the default is the mean over all vertices", {
  estimate <- run_seeded(estimate_mean(
    make_disconnected_graph(), ~ x + degree, budget = 1e6, unit = "steps"
  ))
  expect_near_truth(estimate, c(115, 52) / 30)
  expect_lt(max(sqrt(diag(vcov(estimate)))), 0.02)
})

test_that("factors, subgroups and missing values are weighted means of the queried vertices", {
  age <- run_seeded(replace(stats::runif(1222), sample(1222, 300), NA))
  cr <- run_seeded(crawl(blogs, 400, "rds"))
  sampled <- as.data.frame(cr)
  sampled$age <- age[cr$vertices$position]
  level_weights <- tapply(sampled$weight, sampled$leaning, sum)
  expect_equal(
    coef(estimate_mean(cr, ~leaning)),
    stats::setNames(c(level_weights), paste0("leaning", names(level_weights)))
  )
  expect_message(
    table <- as.data.frame(estimate_mean(cr, ~ age + degree, by = ~leaning)),
    class = "netsounder_message_missing"
  )
  expected <- sapply(split(sampled, sampled$leaning), function(group) {
    sapply(group[c("age", "degree")], stats::weighted.mean, group$weight, na.rm = TRUE)
  })
  expect_equal(table$estimate, c(expected))
  expect_identical(table$leaning, rep(names(level_weights), each = 2))
})

test_that("subgroup means converge for every method", {
  truth <- c(tapply(igraph::degree(lesmis), igraph::degree(lesmis) > 4, mean))
  for (method in walk_names) {
    cr <- run_seeded(crawl(lesmis, 2e5, method, "steps"))
    expect_near_truth(estimate_mean(cr, ~degree, by = ~ I(degree > 4)), truth)
  }
})

test_that("a term's result is independent of the other terms, and equivariant to its units", {
  for (method in walk_names) {
    cr <- run_seeded(crawl(blogs, 3000, method, "steps"))
    single <- as.data.frame(estimate_mean(cr, ~degree))
    joint <- estimate_mean(cr, ~ leaning + degree + I(1e6 - 1e-3 * degree) + I(1e200 * degree))
    table <- as.data.frame(joint)
    expect_equal(unlist(table[3, names(single)[-1]]), unlist(single[-1]))
    expect_equal(table$estimate[4], 1e6 - 1e-3 * single$estimate, tolerance = 1e-12)
    expect_equal(table$std.error[4:5] / c(1e-3, 1e200), rep(single$std.error, 2), tolerance = 1e-4)
    expect_equal(sum(vcov(joint)[1:2, 1:2]), 0)
  }
})

test_that("the standard error and effective size match independent draws on a complete graph", {
  x <- run_seeded(stats::rnorm(300))
  index <- index_graph(igraph::make_full_graph(300))
  tables <- run_seeded(do.call(rbind, replicate(200, simplify = FALSE, {
    as.data.frame(estimate_mean(index, ~x, budget = 1000, method = "rds", unit = "steps"))
  })))
  scaled <- 1000 * tables$std.error^2 / mean((x - mean(x))^2)
  expect_mean(scaled, 1)
  expect_mean(1 / tables$ess, 1 / 1000)
})

test_that("covariances match the asymptotic ones", {
  variances <- asymptotic_variance(lesmis, ~ degree + clustering + I(degree + clustering), "rds")
  index <- index_graph(lesmis)
  covariances <- run_seeded(replicate(200, {
    cr <- crawl(index, 20000, "rds", "steps")
    20000 * vcov(estimate_mean(cr, ~ degree + clustering))[1, 2]
  }))
  truth <- sum(variances * c(-1, -1, 1)) / 2
  expect_within_se(mean(covariances), truth, stats::sd(covariances) / sqrt(200))
})

test_that("a variable that is constant in the sample never gets a zero-width interval", {
  rare <- igraph::V(lesmis)$name == "Napoleon"
  cr <- run_seeded(crawl(lesmis, 15, "rds", start = "Gavroche"))
  expect_false("Napoleon" %in% cr$vertices$id)
  estimate <- estimate_mean(cr, ~ rare + I(7 + 9 * rare))
  limits <- confint(estimate)
  expect_identical(limits[1, 1], 0)
  expect_gt(limits[1, 2], 1 / 77)
  expect_true(all(is.na(limits[2, ])))
  expect_output(print(estimate), "did\\s+not\\s+vary")
  expect_output(print(estimate_mean(lesmis, ~degree, budget = 2, unit = "steps")), "too\\s+little")
})

test_that("formula variables resolve to attributes, built-ins and the formula's environment", {
  census <- crawl(lesmis, 77)
  compute_mean <- function(formula, x = census) unname(coef(estimate_mean(x, formula)))
  threshold <- 10
  named <- rev(igraph::degree(lesmis))
  frame <- data.frame(d = igraph::degree(lesmis))
  expect_equal(compute_mean(~ I(degree > threshold)), 17 / 77)
  expect_equal(compute_mean(~ I(named == degree) + I(frame[name, "d"] == degree)), c(1, 1))
  matching <- igraph::set_vertex_attr(lesmis, "degree", value = igraph::degree(lesmis))
  expect_equal(compute_mean(~degree, crawl(matching, 77)), 508 / 77)
  conflicting <- crawl(igraph::set_vertex_attr(lesmis, "degree", value = "PhD"), 77)
  expect_error(compute_mean(~degree, conflicting), "both a vertex attribute and a built-in")
  expect_equal(compute_mean(~clustering, conflicting), 0.5731367499)

  short <- 1:5
  all_missing <- rep(NA_real_, 77)
  invalid <- list(
    ~short, ~unknown, y ~ degree, "degree", ~ degree:name, ~ degree + 1 > 2, ~ log(degree - 1)
  )
  for (formula in invalid) expect_error(compute_mean(formula), class = "netsounder_error_formula")
  expect_error(compute_mean(~all_missing), class = "netsounder_error_missing")
})

test_that("estimates print, summarise and plot", {
  estimate <- run_seeded(estimate_mean(lesmis, lesmis_terms, budget = 50))
  expect_identical(
    names(tidy(estimate))[1:5], c("term", "estimate", "std.error", "conf.low", "conf.high")
  )
  expect_true(all(confint(estimate, level = 0.5)[, 1] > confint(estimate)[, 1]))
  expect_identical(unserialize(serialize(estimate, NULL)), estimate)
  expect_output(print(summary(estimate)), "clustering")
  line <- get_geom_data(plot(estimate), "GeomLine")
  expect_equal(line$y[line$x == 50], unname(coef(estimate)))
})

test_that("a crawl's plot counts the distinct vertices of its path", {
  cr <- run_seeded(crawl(lesmis, 300, "rds", "steps"))
  first_visits <- which(!duplicated(cr$trace$vertex))
  line <- get_geom_data(plot(cr), "GeomStep")
  expect_equal(line$x, c(first_visits - 1, 300))
  expect_equal(line$y, c(seq_along(first_visits), length(first_visits)))
})

test_that("the running estimate equals the estimate at a smaller budget", {
  for (unit in c("steps", "queries")) {
    estimate_at <- function(budget) {
      run_seeded(estimate_mean(crawl(blogs, budget, "mh", unit, walkers = 2), ~degree))
    }
    path <- compute_running_estimates(estimate_at(400))
    columns <- c("estimate", "conf.low", "conf.high")
    expect_equal(unlist(path[path$spent == 200, columns]), unlist(tidy(estimate_at(200))[columns]))
  }
})

test_that("intervals are clipped to the feasible range, except for signed variables", {
  g <- igraph::set_vertex_attr(lesmis, "shifted", value = igraph::degree(lesmis) - 100)
  tables <- run_seeded(replicate(60, simplify = FALSE, {
    formula <- ~ degree + shifted + clustering
    tidy(estimate_mean(g, formula, budget = 30, method = "mh", unit = "steps"))
  }))
  lower <- vapply(tables, `[[`, numeric(3), "conf.low") + c(0, 100, 0)
  upper <- vapply(tables, `[[`, numeric(3), "conf.high") + c(0, 100, 0)
  expect_lt(min(lower[2, ], na.rm = TRUE), 0)
  expect_equal(lower[1, ], pmax(lower[2, ], 0))
  expect_equal(upper[1, ], upper[2, ])
  expect_identical(range(lower[3, ], upper[3, ], na.rm = TRUE), c(0, 1))
})

test_that("a function name as a term, and a budget for an existing crawl, give specific errors", {
  cr <- run_seeded(crawl(lesmis, 30))
  expect_error(estimate_mean(cr, ~class), "no attribute class", class = "netsounder_error_formula")
  expect_error(estimate_mean(cr, ~degree, budget = 9), "already made")
})
