# Equation (5) of the paper, replayed in R on a crawl's tours.
replay_update <- function(cr, f, step, normalise) {
  events <- cr$trace$events
  values <- rep(mean(f[events$vertex[events$kind == 0] + 1]), sum(events$kind == 0))
  for (n in seq_len(sum(events$kind == 1))) {
    event_index <- length(values) + n
    tour <- cr$trace$vertex[(events$step[event_index - 1] + 1):events$step[event_index]] + 1
    i <- events$from[event_index] + 1
    error <- sum(f[tour]) - normalise(values) * length(tour) + values[events$to[event_index] + 1] -
      values[i]
    values[i] <- values[i] + step(n) * error
  }
  normalise(values)
}

test_that("each normaliser follows the published update", {
  step <- function(n) 0.02 / ceiling(n / 1000)
  normalisers <- list(mean = mean, first = function(values) values[1], min = min)
  for (name in names(normalisers)) {
    cr <- run_seeded(crawl(lesmis, 30000, walk_rl(10, step, name), "steps"))
    expect_equal(
      unname(coef(estimate_mean(cr, ~degree))),
      replay_update(cr, cr$vertices$degree, step, normalisers[[name]])
    )
  }
})

test_that("each member of a drawn super-node is uniform, and the members are distinct", {
  withr::local_seed(1)
  for (n in c(9, 600)) {
    ring <- index_graph(igraph::make_ring(n))
    members <- replicate(1500, crawl(ring, 1, walk_tours(4), "steps")$vertices$id[1:4])
    expect_false(any(apply(members, 2, anyDuplicated) > 0))
    for (index in 1:4) {
      expect_lt(abs(mean(members[index, ]) - (n + 1) / 2), 4 * sqrt((n^2 - 1) / 12 / 1500))
    }
  }
})

test_that("tour origins are independent and uniform over the members, including isolated ones", {
  g <- igraph::make_graph(c(1, 2, 1, 3, 1, 5, 2, 5), n = 6, directed = FALSE)
  events <- run_seeded(crawl(g, 2e4, walk_rl(c(1, 2, 4, 6)), "steps"))$trace$events
  origins <- events$from[events$kind == 1]
  tours <- length(origins) - 2
  for (lag in 1:2) {
    frequencies <- tabulate(1 + 4 * origins[1:tours] + origins[1:tours + lag], 16) / tours
    expect_within_se(frequencies, 1 / 16, sqrt(1 / 16 / tours))
  }
})

test_that("the ranks in a tour's event identify its origin and arrival vertices", {
  withr::local_seed(1)
  for (size in c(3, 40)) {
    cr <- crawl(igraph::make_ring(600, circular = TRUE), 20000, walk_rl(size), "steps")
    events <- list2DF(cr$trace$events)
    tours <- events[events$kind == 1, ]
    ranked <- unique(tours[c("vertex", "to")])
    expect_false(anyDuplicated(ranked$vertex) > 0 || anyDuplicated(ranked$to) > 0)
    origin <- cr$vertices$id[ranked$vertex[match(tours$from, ranked$to)] + 1]
    first <- cr$vertices$id[cr$trace$vertex[c(0, utils::head(tours$step, -1)) + 1] + 1]
    expect_true(all(abs(origin - first) %in% c(1, 599)))
  }
})

test_that("the paper's settings converge, and its printed form gives the degree-weighted mean", {
  step <- function(n) 1 / ceiling(n / 10)
  methods <- list(paper = walk_rl(25, step), printed = walk_rl(25, target = "degree"))
  result <- run_seeded(compare_estimators(lesmis, ~degree, methods, 2e6, 12, "steps"))
  degree <- igraph::degree(lesmis)
  expect_equal(result$truth, c(mean(degree), sum(degree^2) / sum(degree)))
  expect_within_se(result$bias, 0, result$bias_se)
  expect_lt(max(result$nrmse), 0.01)
  weighted <- run_seeded(estimate_mean(lesmis, ~degree, budget = 50, method = methods$printed))
  expect_output(print(weighted), "Degree-weighted")
})

test_that("the default schedule converges for any super-node and normaliser", {
  methods <- list()
  for (size in c(1, 5, 77)) {
    for (normaliser in c("mean", "first", "min")) {
      methods[[paste(size, normaliser)]] <- walk_rl(size, normaliser = normaliser)
    }
  }
  result <- run_seeded(compare_estimators(lesmis, ~degree, methods, c(3e3, 3e5), 16, "steps"))
  is_long <- result$budget == 3e5
  expect_true(all(result$mse[is_long] < result$mse[!is_long] / 3))
  expect_lt(max(result$nrmse[is_long]), 0.25)
})

test_that("a diverged run is an error, and a poor schedule gives a wide interval", {
  unstable <- walk_rl(2, function(n) 1)
  expect_error(
    run_seeded(estimate_mean(lesmis, ~degree, budget = 1e4, unit = "steps", method = unstable)),
    class = "netsounder_error_diverged"
  )
  expect_error(
    run_seeded(compare_estimators(lesmis, ~degree, unstable, 1e4, 10, "steps")),
    class = "netsounder_error_diverged"
  )
  marginal <- walk_rl(3, function(n) 1 / ceiling(n / 5))
  expect_message(
    result <- run_seeded(compare_estimators(lesmis, ~degree, marginal, 1e4, 200, "steps")),
    class = "netsounder_message_diverged"
  )
  expect_gt(result$failed, 0)
  expect_lte(result$coverage, 1 - result$failed)
  tiny_steps <- walk_rl(10, function(n) 1e-9)
  result <- run_seeded(compare_estimators(lesmis, ~degree, tiny_steps, 1e4, 500, "steps"))
  expect_gt(result$coverage, 0.92)
})

test_that("a schedule need not be vectorised, and is extended to fit a budget in queries", {
  scalar <- function(n) if (n < 10) 0.01 else 0.1 / n
  run_comparison <- function(step) {
    x <- 1:300
    run_seeded(compare_estimators(igraph::make_ring(300), ~x, walk_rl(2, step), 60, 5))
  }
  expect_identical(
    run_comparison(scalar), run_comparison(function(n) ifelse(n < 10, 0.01, 0.1 / n))
  )
  expect_identical(run_comparison(scalar)$failed, 0)
  expect_error(run_comparison(function(n) -1), "step")
})

test_that("with a start, the super-node consists of the nearest vertices", {
  cr <- run_seeded(crawl(igraph::make_ring(50), 5, walk_rl(5), start = 10))
  expect_setequal(cr$vertices$id, 8:12)
  expect_error(crawl(lesmis, 1e3, walk_rl(78), "steps"), "super_node")
  expect_error(crawl(lesmis, 30, walk_rl("Nobody")), class = "netsounder_error_id")
})

test_that("a proportion has an interval when only the super-node contains both values", {
  g <- igraph::make_full_graph(400)
  rare <- seq_len(400) == 1
  estimate <- run_seeded(
    estimate_mean(g, ~rare, budget = 9, method = walk_rl(1:2), unit = "steps")
  )
  expect_identical(estimate$fits$status, status_codes[["no_variation"]])
  expect_gt(coef(estimate), 0)
  expect_true(confint(estimate)[1] < 1 / 400 && confint(estimate)[2] > coef(estimate))
})

test_that("the first member of a drawn super-node is uniform, whatever the ids", {
  results <- run_seeded(replicate(100, {
    cr <- crawl(lesmis, 400, walk_rl(77, normaliser = "first"), "steps")
    events <- cr$trace$events
    # The normaliser "first" uses the value of the member with rank 0.
    reached <- events$vertex[events$step > 0 & events$to == 0]
    c(all(reached == events$vertex[1]), length(reached), cr$vertices$position[events$vertex[1] + 1])
  }))
  expect_true(all(results[1, ] == 1))
  expect_gt(sum(results[2, ]), 100)
  expect_within_se(mean(results[3, ]), 39, stats::sd(1:77) / 10)
})
