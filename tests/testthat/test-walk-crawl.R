test_that("a simple walk follows edges, and its estimate is the ratio estimator over its visits", {
  cr <- run_seeded(crawl(lesmis, 500, "rds", "steps", start = "Valjean"))
  path <- cr$vertices$id[cr$trace$vertex + 1]
  adjacency <- igraph::as_adjacency_matrix(lesmis, sparse = FALSE)
  expect_identical(path[1], "Valjean")
  expect_length(path, 500)
  expect_true(all(adjacency[cbind(path[-500], path[-1])] == 1))
  expect_identical(cr$vertices$id, unique(path))
  degree <- igraph::degree(lesmis)[path]
  expect_equal(unname(coef(estimate_mean(cr, ~degree))), 1 / mean(1 / degree))
  expect_equal(as.data.frame(cr)$visits, as.vector(table(path)[unique(path)]))
})

test_that("Metropolis-Hastings moves with its transition probabilities, jumps included", {
  g <- igraph::make_graph(~ a - b - c - a, c - d, e)
  cr <- run_seeded(crawl(g, 2e5, walk_mh(jumps = 1.5), "steps"))
  path <- factor(cr$vertices$id[cr$trace$vertex + 1], letters[1:5])
  counts <- unclass(table(path[-2e5], path[-1]))
  adjacency <- igraph::as_adjacency_matrix(g, sparse = FALSE)
  p <- (adjacency + 1.5 / 5) / (outer(rowSums(adjacency), rowSums(adjacency), pmax) + 1.5)
  diag(p) <- diag(p) + 1 - rowSums(p)
  expect_within_se(counts / rowSums(counts), p, sqrt(p * (1 - p) / rowSums(counts)))
})

test_that("every method spends exactly its budget", {
  for (method in walk_names) {
    expect_identical(run_seeded(crawl(lesmis, 30, method))$queries, 30L)
    expect_identical(run_seeded(crawl(lesmis, 5000, method, "steps"))$steps, 5000L)
  }
})

test_that("rejected proposals and super-node vertices count as queries", {
  rejected <- as.data.frame(run_seeded(crawl(example_graph("polblogs"), 200, "mh")))
  expect_gt(sum(rejected$visits == 0), 0)
  members <- c("Napoleon", "Cosette", "Javert")
  expect_identical(run_seeded(crawl(lesmis, 3, walk_rl(members)))$vertices$id, members)
  expect_error(crawl(lesmis, 10, walk_rl(25)), class = "netsounder_error_budget")
})

test_that("starts and super-nodes are drawn uniformly", {
  ring <- index_graph(igraph::make_ring(6))
  drawn <- run_seeded(replicate(1500, crawl(ring, 3, walk_rl(3))$vertices$id))
  expect_within_se(tabulate(drawn) / 1500, 1 / 2, sqrt(1 / 4 / 1500))
  expect_within_se(tabulate(drawn[1, ]) / 1500, 1 / 6, sqrt(5 / 36 / 1500))
  starts <- run_seeded(replicate(1500, crawl(ring, 1, "rds")$vertices$id))
  expect_within_se(tabulate(starts) / 1500, 1 / 6, sqrt(5 / 36 / 1500))
})

test_that("walkers alternate from their starts, and the burn-in of each is excluded", {
  starts <- c("Napoleon", "Gavroche", "Fantine")
  cr <- run_seeded(crawl(lesmis, 300, "rds", "steps", start = starts, burn_in = 20))
  path <- cr$vertices$id[cr$trace$vertex + 1]
  expect_identical(path[1:3], starts)
  degree <- igraph::degree(lesmis)[path[-(1:60)]]
  estimate <- estimate_mean(cr, ~degree)
  expect_equal(unname(coef(estimate)), 1 / mean(1 / degree))
  expect_equal(sum(weights(estimate) * cr$vertices$degree), 1 / mean(1 / degree))
  expect_error(crawl(lesmis, 20, "rds", burn_in = 20), class = "netsounder_error_budget")
})

test_that("walkers confined to different communities give an interval that spans both means", {
  g <- igraph::add_edges(igraph::make_full_graph(200) + igraph::make_full_graph(200), c(1, 201))
  x <- run_seeded(rep(0:1, each = 200) + stats::rnorm(400, sd = 0.1))
  limits <- confint(run_seeded(
    estimate_mean(g, ~x, budget = 600, method = "rds", unit = "steps", start = c(2, 202))
  ))
  expect_lt(limits[1], 0)
  expect_gt(limits[2], 1)
})

test_that("the remote driver requests each vertex once, and matches the in-memory driver", {
  index <- index_graph(lesmis)
  for (method in walk_names) {
    settings <- build_walk_settings(as_walk(method), index, 40, "queries", start = "Cosette")
    remote <- cpp_start_remote(settings, 7)
    requested <- integer()
    for (budget in c(15, 40)) {
      while (!is.na(v <- cpp_run_remote(remote, "queries", budget))) {
        requested <- c(requested, v)
        cpp_add_remote_list(remote, v, sort(as.integer(igraph::neighbors(lesmis, v))))
      }
    }
    in_memory <- cpp_run_crawl(index, settings, "queries", 40, 7, integer())
    expect_identical(cpp_get_remote_trace(remote), in_memory)
    expect_identical(requested, in_memory$queried)
  }
})

test_that("a budget that covers the graph gives the exact mean", {
  for (method in walk_names) {
    for (budget in c(77, 1e12)) {
      table <- as.data.frame(estimate_mean(lesmis, ~degree, budget = budget, method = method))
      expect_equal(unlist(table[2:5], use.names = FALSE), c(508, 0, 508, 508) / 77)
    }
  }
})

test_that("a stalled walk stops with a message", {
  path <- igraph::make_lattice(1e5)
  expect_message(cr <- run_seeded(crawl(path, 9e4, "rds")), class = "netsounder_message_stalled")
  expect_lt(cr$queries, 9e4)
  expect_output(print(cr), "was\\s+stopped")
})

test_that("degenerate graphs give the correct estimate or a classed error", {
  expect_error(crawl(igraph::make_empty_graph(0), 5), class = "netsounder_error_graph")
  for (method in sub("stratified", "auto", walk_names)) {
    estimate_by_walk <- function(g, formula = ~degree, ...) {
      run_seeded(estimate_mean(g, formula, budget = 20000, method = method, unit = "steps", ...))
    }
    expect_equal(c(confint(estimate_by_walk(igraph::make_empty_graph(1, FALSE)))), c(0, 0))
    expect_equal(unname(coef(estimate_by_walk(igraph::make_empty_graph(5, FALSE)))), 0)
    expect_near_truth(estimate_by_walk(make_disconnected_graph(), ~x, start = 30), 115 / 30)
    for (g in list(igraph::make_star(10, "undirected"), igraph::make_full_bipartite_graph(3, 7))) {
      fit <- tidy(estimate_by_walk(g))
      # A walk that alternates between two degrees has no standard error, and an error of one step.
      std_error <- max(fit$std.error, 1 / 20000, na.rm = TRUE)
      expect_within_se(fit$estimate, mean(igraph::degree(g)), std_error)
    }
  }
})

test_that("errors name the invalid argument", {
  for (budget in list(0, -1, 2.5, NA, NA_real_, Inf, "10", 1:2, NULL)) {
    expect_error(crawl(lesmis, budget), "budget", class = "netsounder_error_argument")
  }
  expect_error(crawl(lesmis, 1e10, unit = "steps"), "200,000,000")
  expect_error(crawl(lesmis, 9, start = "{Nobody}"), "{Nobody}", fixed = TRUE)
  expect_error(crawl(lesmis, 9, "gibbs"), class = "netsounder_error_argument")
  expect_error(crawl(lesmis, 9, unit = "hours"), class = "netsounder_error_argument")
  expect_error(
    crawl(make_disconnected_graph(), 9, walk_rds(0)), class = "netsounder_error_disconnected"
  )
  expect_error(estimate_mean(lesmis, ~degree), "budget")
  expect_error(estimate_mean(lesmis, ~degree, budget = 9, metod = "mh"), "metod")
})

test_that("a saved crawl stores the queried vertices and their clustering, but not the graph", {
  g <- run_seeded(igraph::sample_smallworld(1, 20000, 3, 0.1))
  cr <- run_seeded(suppressMessages(crawl(g, 50, "rds")))
  saved <- serialize(cr, NULL)
  expect_lt(length(saved), 20000)
  expect_equal(
    unserialize(saved)$vertices$clustering,
    igraph::transitivity(igraph::simplify(g), "local", cr$vertices$id, isolates = "zero")
  )
})

test_that("many short walkers are not biased towards their uniform starts", {
  blogs <- index_graph(example_graph("polblogs"))
  for (method in c("stratified", "rds")) {
    small_budget <- if (method == "rds") 100 else 40
    expect_error(crawl(blogs, small_budget, method, walkers = 50), "fewer walkers")
    means <- run_seeded(replicate(100, {
      coef(estimate_mean(blogs, ~degree, budget = 600, method = method, walkers = 50))
    }))
    expect_within_se(mean(means), 2 * 16714 / 1222, stats::sd(means) / 10)
  }
})
