skip_if_not_installed("future")
skip_on_cran()
skip_if(
  !file.exists(file.path(getNamespaceInfo("netsounder", "path"), "Meta")),
  "Workers need the package under test to be installed"
)

# Sets a plan with two R worker processes. `sent$bytes` counts the bytes sent to each afterwards.
start_local_workers <- function(gc = FALSE, env = parent.frame()) {
  cluster <- parallel::makePSOCKcluster(2, master = "localhost")
  parallel::clusterCall(cluster, eval, call(".libPaths", .libPaths()))
  sent <- rlang::env(bytes = c(0, 0))
  registerS3method("sendData", "metered_node", function(node, data) {
    sent$bytes[node$rank] <- sent$bytes[node$rank] + length(serialize(data, NULL))
    NextMethod()
  }, asNamespace("parallel"))
  for (i in 1:2) {
    cluster[[i]]$rank <- i
    class(cluster[[i]]) <- c("metered_node", class(cluster[[i]]))
  }
  future::plan(future::cluster, workers = cluster, gc = gc)
  withr::defer(envir = env, {
    future::plan(future::sequential)
    for (i in 1:2) try(parallel::stopCluster(cluster[i]), silent = TRUE)
  })
  list(cluster = cluster, sent = sent)
}

evaluate_on_worker <- function(node, code) parallel::clusterCall(node, eval, substitute(code))

test_that("workers give the sequential result, messages and random state", {
  delay <- 10
  step <- function(n) {
    message("asked for step sizes")
    1 / ceiling(n / delay) * stats::runif(1, 0.9, 1)
  }
  methods <- c(as.list(walk_names), custom_step = list(walk_rl(step = step)))
  lollipop <- igraph::add_edges(igraph::make_full_graph(30) + igraph::make_ring(30), c(1, 31))
  run_comparisons <- function() {
    run_seeded(list(
      evaluate_promise(compare_estimators(lesmis, lesmis_terms, methods, c(30, 60, 500), 71)),
      evaluate_promise(compare_estimators(lesmis, ~degree, methods, c(100, 400), 3, "steps")),
      compare_estimators(make_disconnected_graph(), ~x, budgets = 20, reps = 2),
      compare_estimators(lesmis, ~degree, budgets = 77, reps = 2),
      # Reaching the last vertices takes enough tours to exhaust the step-size schedule.
      evaluate_promise(compare_estimators(lollipop, ~degree, walk_rl(1:29, step), 59, 40)),
      .Random.seed
    ))
  }
  sequential <- run_comparisons()
  expect_match(sequential[[1]]$messages, "asked for step sizes", all = FALSE)
  expect_gt(sum(grepl("asked", sequential[[5]]$messages)), 1)
  workers <- start_local_workers()
  expect_identical(run_comparisons(), sequential)
  expect_true(all(unlist(evaluate_on_worker(workers$cluster, isNamespaceLoaded("netsounder")))))
})

test_that("the graph is sent to each worker once, without its unused attributes", {
  g <- igraph::make_lattice(c(300, 300))
  graph <- index_graph(igraph::set_vertex_attr(g, "unused", value = strrep("x", 50)))
  graph_bytes <- 4 * (length(graph$offsets) + length(graph$neighbours)) + 8 * graph$n
  workers <- start_local_workers()
  methods <- c(
    as.list(walk_names), custom_step = list(walk_rl(step = function(n) 1 / (n + graph$n)))
  )
  compare_estimators(graph, ~degree, methods, c(50, 100, 200), 10, "steps")
  expect_gt(min(workers$sent$bytes), graph_bytes)
  expect_lt(max(workers$sent$bytes), 1.5 * graph_bytes)

  gc_workers <- start_local_workers(gc = TRUE)
  compare_estimators(graph, ~degree, methods, c(50, 100, 200), 10, "steps")
  # Recent versions of future first send a garbage collection request, which includes a copy.
  expect_lt(max(gc_workers$sent$bytes), 2.5 * graph_bytes)
})

test_that("a worker that has another package version, or terminates, gives a classed error", {
  workers <- start_local_workers()
  run_comparison <- function() compare_estimators(lesmis, ~degree, "rds", 30, 10)
  evaluate_on_worker(workers$cluster[2], {
    utils::assignInNamespace("get_package_version", function() "0.0.1", "netsounder")
  })
  expect_error(run_comparison(), "worker has netsounder 0.0.1", class = "netsounder_error_worker")
  evaluate_on_worker(workers$cluster[2], {
    utils::assignInNamespace("get_package_version", function() quit("no"), "netsounder")
  })
  expect_error(run_comparison(), "Set the plan again", class = "netsounder_error_worker")
  future::plan(future::sequential)
  expect_s3_class(run_comparison(), "netsounder_comparison")
})

test_that("future is not loaded without a plan", {
  cluster <- parallel::makePSOCKcluster(1, master = "localhost")
  withr::defer(parallel::stopCluster(cluster))
  parallel::clusterCall(cluster, eval, call(".libPaths", .libPaths()))
  loaded <- evaluate_on_worker(cluster, {
    netsounder::compare_estimators(netsounder::example_graph(), ~degree, "rds", 30, 10)
    isNamespaceLoaded("future")
  })
  expect_false(loaded[[1]])
})
