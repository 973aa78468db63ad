blogs <- example_graph("polblogs")
start_id <- "dailykos.com"
leanings <- rlang::set_names(as.character(igraph::V(blogs)$leaning), igraph::V(blogs)$name)

test_that("every method gives the in-memory result, with one call for each query", {
  api <- mock_api(blogs, before = function(id) stats::runif(1))
  for (method in walk_names) {
    for (unit in c("queries", "steps")) {
      api$requested_ids <- character()
      graph <- remote_graph(api$neighbors, function(id) list(leaning = leanings[[id]]))
      remote <- run_seeded(crawl(graph, 200, method, unit, start = start_id))
      local <- run_seeded(crawl(blogs, 200, method, unit, start = start_id))
      expect_identical(api$requested_ids, local$vertices$id)
      expect_identical(remote$queries, length(api$requested_ids))
      expect_identical(
        tidy(estimate_mean(remote, ~ degree + leaning)),
        tidy(estimate_mean(local, ~ degree + leaning, scope = "reached"))
      )
    }
  }
})

test_that("a crawl with many steps per vertex gives the in-memory result", {
  graph <- remote_graph(mock_api(lesmis)$neighbors)
  # The default super-node is capped by the number of vertices, which a remote crawl cannot know.
  for (method in c(setdiff(walk_names, c("rl", "tours")), list(walk_rl(20), walk_tours(20)))) {
    results <- lapply(list(graph, lesmis), function(x) {
      tidy(run_seeded(crawl(x, 2000, method, "steps", start = "Valjean")))
    })
    expect_identical(results[[1]], results[[2]])
  }
})

test_that("a crawl with unavailable vertices supports every summary", {
  private <- setdiff(names(leanings)[seq(1, length(leanings), 10)], start_id)
  api <- mock_api(blogs, function(id) if (id %in% private) vertex_unavailable())
  for (method in walk_names) {
    cr <- run_seeded(crawl(remote_graph(api$neighbors), 400, method, start = start_id))
    expect_identical(cr$queries, 400L)
    expect_identical(nrow(tidy(cr)) + length(cr$unavailable), 400L)
    expect_true(all(cr$unavailable %in% private))
    expect_equal(sum(tidy(cr)$weight), 1)
    expect_output(print(summary(cr)), paste0("component.*", length(cr$unavailable), "\\sof\\sthe"))
    expect_s3_class(ggplot2::ggplot_build(plot(cr))$plot, "ggplot")
    estimate <- estimate_mean(cr, ~degree)
    expect_equal(utils::tail(plot(estimate)$data$estimate, 1), unname(coef(estimate)))
    # Only the stratified crawl can detect that there are no more vertices to query.
    min_budget <- if (method == "stratified") 1000 else 2000
    if (!is.na(vcov(estimate))) expect_gt(plan_budget(cr, ~degree, 0.01)$budget, min_budget)
  }
})

test_that("with private accounts and failures, estimates converge to the reachable mean", {
  g <- run_seeded(igraph::sample_pa(2000, m = 3, directed = FALSE))
  private <- run_seeded(sample(2:2000, 100))
  public <- setdiff(1:2000, private)
  membership <- igraph::components(igraph::induced_subgraph(g, public))$membership
  degrees <- igraph::degree(g)[public[membership == membership[1]]]
  truth <- c(mean(degrees), mean(degrees > 5))
  api <- mock_api(g, function(id) {
    if (stats::runif(1) < 0.1) stop("503")
    if (as.integer(id) %in% private) vertex_unavailable()
  })
  graph <- remote_graph(api$neighbors, retries = 10, backoff = 0)
  terms <- ~ degree + I(degree > 5)
  for (method in setdiff(walk_names, "stratified")) {
    estimate <- run_seeded(
      estimate_mean(graph, terms, budget = 4e5, method = method, unit = "steps", start = 1)
    )
    expect_near_truth(estimate, truth)
    expect_lt(max(abs(coef(estimate) / truth - 1)), 0.05)
  }
  cr <- run_seeded(crawl(graph, 1200, start = 1))
  expect_near_truth(estimate_mean(cr, terms), truth)
  expect_near_truth(estimate_size(cr), length(degrees))
  expect_output(print(estimate_size(cr)), "unavailable")
  complete <- suppressMessages(crawl(graph, 1e4, start = 1))
  expect_equal(unname(coef(estimate_mean(complete, terms))), truth)
  expect_equal(estimate_size(complete)$estimate, length(degrees))
  expect_identical(anyDuplicated(api$requested_ids), 0L)
})

test_that("queries that exhaust the component give exact means", {
  api <- mock_api(lesmis)
  for (method in walk_names) {
    for (budget in c(77, 1e12)) {
      cr <- run_seeded(crawl(remote_graph(api$neighbors), budget, method, start = "Cosette"))
      estimate <- tidy(estimate_mean(cr, ~degree))
      expect_equal(c(cr$queries, estimate$estimate, estimate$std.error), c(77, 508 / 77, 0))
    }
  }
})

test_that("a start whose neighbours are all unavailable is its own component", {
  get_unavailable_neighbours <- function(id) if (id == "a") c("b", "c") else vertex_unavailable()
  for (method in walk_names) {
    for (unit in c("queries", "steps")) {
      cr <- run_seeded(crawl(
        remote_graph(get_unavailable_neighbours), 50, method, unit, start = "a"
      ))
      expect_equal(unname(coef(estimate_mean(cr, ~degree))), 2)
    }
  }
})

test_that("an error or an interrupt carries the partial crawl, and the same call resumes it", {
  interrupt <- function() rlang::interrupt()
  for (method in walk_names) {
    reliable_graph <- remote_graph(mock_api(lesmis)$neighbors)
    uninterrupted <- run_seeded(crawl(reliable_graph, 50, method, start = "Javert"))
    for (raise_fault in list(function() stop("503"), interrupt)) {
      is_failing <- TRUE
      api <- mock_api(lesmis, function(id) {
        if (is_failing && length(api$requested_ids) == 30) raise_fault()
      })
      graph <- remote_graph(api$neighbors, retries = 0)
      run_test_crawl <- function() crawl(graph, 50, method, start = "Javert")
      partial <- tryCatch(
        run_seeded(run_test_crawl()), error = identity, interrupt = identity
      )$crawl
      expect_identical(tidy(partial)$id, api$requested_ids)
      expect_true(is.finite(coef(estimate_mean(partial, ~degree))))
      is_failing <- FALSE
      expect_message(
        resumed <- run_seeded(run_test_crawl(), 2), class = "netsounder_message_resumed"
      )
      expect_identical(resumed, uninterrupted)
      expect_length(api$requested_ids, 50)
    }
  }
})

test_that("a crawl in steps that stops early has a prefix of the complete trace", {
  # Walks along a path take many steps between queries.
  path <- igraph::make_lattice(2000)
  for (method in c("rds", "mh", "frontier", "stratified")) {
    run_test_crawl <- function(api) {
      run_seeded(crawl(
        remote_graph(api$neighbors, retries = 0), 2e5, method, "steps", start = "1000"
      ))
    }
    reliable_api <- mock_api(path)
    complete <- run_test_crawl(reliable_api)
    failing <- mock_api(path, function(id) {
      if (id == rev(reliable_api$requested_ids)[1]) stop("503")
    })
    partial <- tryCatch(run_test_crawl(failing), error = identity)$crawl
    expect_identical(complete$steps, 200000L)
    expect_lt(partial$steps, complete$steps)
    for (field in c("vertex", "weight")) {
      expect_identical(partial$trace[[field]], complete$trace[[field]][seq_len(partial$steps)])
    }
    expect_identical(unserialize(serialize(partial$trace, NULL)), partial$trace)
  }
})

test_that("a crawl with unavailable vertices never exceeds its budget in steps", {
  private <- setdiff(igraph::V(lesmis)$name[c(TRUE, FALSE, FALSE)], "Javert")
  api <- mock_api(lesmis, function(id) if (id %in% private) vertex_unavailable())
  for (method in walk_names) {
    steps <- vapply(100:119, function(budget) {
      run_seeded(
        crawl(remote_graph(api$neighbors), budget, method, "steps", "Javert"), budget
      )$steps
    }, 0L)
    expect_identical(steps, 100:119)
  }
})

test_that("a larger budget extends the crawl", {
  for (method in walk_names) {
    api <- mock_api(blogs)
    graph <- remote_graph(api$neighbors)
    run_seeded(crawl(graph, 50, method, start = start_id))
    longer <- suppressMessages(run_seeded(crawl(graph, 120, method, start = start_id), 2))
    expect_identical(api$requested_ids, tidy(longer)$id)
  }
})

test_that("retries are bounded and back off, and calls respect the rate limit", {
  waits <- numeric()
  calls <- 0
  failing <- function(id) {
    calls <<- calls + 1
    stop("{503}")
  }
  call_with_recorded_waits <- rlang::set_env(
    call_with_retries,
    rlang::env(rlang::get_env(call_with_retries), wait_seconds = function(seconds) {
      waits <<- c(waits, seconds)
    })
  )
  expect_error(
    call_with_recorded_waits(remote_graph(failing, retries = 8), "neighbors", "{a}", NULL), "{a}",
    fixed = TRUE, class = "netsounder_error_request"
  )
  expect_equal(c(calls, waits), c(9, 1, 2, 4, 8, 16, 32, 60, 60))
  # Only a lower bound is tested, so that a slow machine cannot fail the test.
  start_time <- Sys.time()
  crawl(remote_graph(get_triangle_neighbours, function(id) list(x = 1), rate = 50), 3, start = "a")
  expect_gte(as.numeric(Sys.time() - start_time, units = "secs"), 5 / 50 - 0.005)
})

test_that("unsupported operations on a remote graph are errors", {
  graph <- remote_graph(get_triangle_neighbours)
  expect_error(crawl(graph, 10), "start", class = "netsounder_error_argument")
  expect_error(crawl(graph, 10, walk_rds(1), start = "a"), class = "netsounder_error_remote")
  expect_error(crawl(graph, 1, start = c("a", "b")), class = "netsounder_error_budget")
  cr <- crawl(graph, 10, start = "a")
  expect_error(estimate_mean(cr, ~ I(clustering > 0.5)), "does not know")
  for (use_graph in list(
    index_graph, function(g) asymptotic_variance(g, ~degree), function(g) draw_survey(g, 2),
    function(g) compare_estimators(g, ~degree), function(g) plan_budget(g, ~degree, 1)
  )) {
    expect_error(use_graph(graph), class = "netsounder_error_remote")
  }
  expect_s3_class(try_remote_crawl(function(id) vertex_unavailable()), "netsounder_error_start")
  expect_s3_class(try_remote_crawl(function(id) character()), "netsounder_error_start")
  expect_error(remote_graph("f"), class = "netsounder_error_argument")
  expect_error(remote_graph(get_triangle_neighbours, rate = 0), class = "netsounder_error_argument")
})

test_that("tours from a small super-node take the same path as in memory", {
  for (method in list(walk_rl(1), walk_rl(2), walk_rl(2, target = "degree"), walk_tours(1))) {
    paths <- lapply(list(lesmis, remote_graph(mock_api(lesmis)$neighbors)), function(g) {
      cr <- run_seeded(crawl(g, 3000, method, "steps", start = "Valjean"))
      cr$vertices$id[cr$trace$vertex + 1]
    })
    expect_identical(paths[[1]], paths[[2]])
  }
})
