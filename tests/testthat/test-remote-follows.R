small_network <- simulate_follow_network(300)
celebrity_network <- simulate_follow_network(3000, celebrity_count = 2)
terms <- ~ followers + follows + label

compute_true_means <- function(network, rows = TRUE) {
  vapply(network[c("followers", "follows", "label")], function(x) mean(x[rows]), 0)
}

sources <- list(
  single = list(), deferred = list(batch = 5), measured = list(batch = 25),
  profiled = list(profiled = TRUE)
)

crawl_source <- function(service, source, budget, ..., method = "auto", start = "4") {
  graph <- do.call(service$graph, c(sources[[source]], list(...)))
  crawl(graph, budget, method, "requests", start)
}

test_that("a census of follows has the true counts, degrees and reciprocity", {
  for (source in names(sources)) {
    for (ties in c("either", "mutual")) {
      service <- mock_service(small_network, page = 5)
      cr <- run_seeded(crawl_source(service, source, 1e5, ties = ties))
      expect_equal(cr$requests, service$calls)
      degree <- with(
        small_network, if (ties == "mutual") mutuals else followers + follows - mutuals
      )
      expect_equal(
        unname(confint(estimate_mean(cr, terms))[, 1]), unname(compute_true_means(small_network))
      )
      expect_estimates(estimate_mean(cr, ~degree), mean(degree))
      expect_estimates(
        estimate_structure(cr, ~ reciprocity + edges),
        c(sum(small_network$mutuals) / sum(small_network$follows), sum(degree) / 2)
      )
    }
  }
})

test_that("every source and method spends exactly its budget, as the service counts requests", {
  for (source in names(sources)) {
    for (method in c("auto", walk_names)) {
      service <- mock_service(celebrity_network, private = "7", hidden = "8", deleted = "9")
      cr <- run_seeded(crawl_source(service, source, 500, method = method))
      expect_equal(c(cr$requests, service$calls), c(500, 500))
      queried <- tidy(cr)[seq_len(count_queried(cr)), ]
      expect_equal(queried$followers, celebrity_network$followers[as.integer(queried$id)])
      expect_identical(queried$label, celebrity_network$label[as.integer(queried$id)])
    }
  }
})

test_that("celebrities remain in the population, and their lists are not fetched", {
  cases <- list(
    c("single", "either"), c("deferred", "either"), c("measured", "either"),
    c("measured", "mutual"), c("profiled", "either")
  )
  truth <- c(
    compute_true_means(celebrity_network),
    sum(celebrity_network$mutuals[-(1:2)]) / sum(celebrity_network$follows[-(1:2)])
  )
  service <- mock_service(celebrity_network)
  for (case in cases) {
    fits <- run_seeded(replicate(16, {
      cr <- crawl_source(
        service, case[1], 600,
        ties = case[2], longest = 200, start = sample(5:99, 1)
      )
      expect_setequal(tidy(cr)$id[tidy(cr)$celebrity], c("1", "2"))
      c(coef(estimate_mean(cr, terms)), coef(estimate_structure(cr, ~reciprocity)))
    }))
    expect_within_se(rowMeans(fits), truth, apply(fits, 1, stats::sd) / 4)
  }
})

test_that("with profiles, followers of celebrities and of hidden accounts get full weight", {
  # Most ties of each odd-numbered account lead to accounts where a walk must turn back.
  n <- 3000
  ring <- cbind(1:n, c(2:n, 1))
  edges <- run_seeded(rbind(ring, cbind(1:n, sample(n)), cbind(rep(seq(7, n, 2), each = 5), 1:5)))
  edges <- unique(edges[edges[, 1] != edges[, 2], ])
  network <- list(
    edges = edges, follows = tabulate(edges[, 1]), followers = tabulate(edges[, 2]),
    label = seq_len(n) %% 2 == 1
  )
  for (hidden in list(NULL, as.character(1:5))) {
    service <- mock_service(network, hidden = hidden)
    longest <- if (is.null(hidden)) 99 else Inf
    cr <- run_seeded(crawl_source(service, "measured", 3000, longest = longest, start = 50))
    expect_near_truth(estimate_mean(cr, ~label), 0.5)
  }
})

test_that("terms that are unknown for celebrities are errors, and the suggested subset works", {
  service <- mock_service(celebrity_network)
  expanded_rows <- -(1:2)
  degree <- with(celebrity_network, followers + follows - mutuals)
  edges <- celebrity_network$edges[
    pmin(celebrity_network$edges[, 1], celebrity_network$edges[, 2]) > 2,
  ]
  edges <- unique(t(apply(edges, 1, sort)))
  same_label_proportion <- mean(
    celebrity_network$label[edges[, 1]] == celebrity_network$label[edges[, 2]]
  )
  for (source in c("single", "measured")) {
    for (budget in c(2000, 1e5)) {
      cr <- run_seeded(crawl_source(service, source, budget, longest = 200))
      expect_error(estimate_mean(cr, ~degree), "!celebrity")
      expect_error(estimate_structure(cr, ~edges), "!celebrity")
      expect_error(estimate_structure(cr, ~ same(label)), "!celebrity")
      expect_error(estimate_mean(cr, ~clustering), "longest")
      actual <- expect_silent(estimate_mean(cr, ~degree, subset = !celebrity))
      expect_near_truth(actual, mean(degree[expanded_rows]))
      actual <- estimate_structure(cr, ~ edges + same(label), subset = !celebrity)
      expect_near_truth(actual, c(nrow(edges), same_label_proportion))
      expect_output(print(summary(cr)), "2\\s+accounts\\s+have\\s+over\\s+200")
    }
  }
  without_counts <- run_seeded(crawl(
    service$graph(measured = FALSE, longest = 200), 300, start = "4"
  ))
  expect_error(estimate_mean(without_counts, ~followers), "!celebrity")
  expect_error(crawl(service$graph(longest = 200), 99, "rds", start = "4"), "longest = Inf")
  expect_error(crawl(service$graph(longest = 200), 99, start = "1"), "200\\s+followers")
})

test_that("counts that are too high are corrected by the lists", {
  inflated <- replace(celebrity_network, "followers", list(celebrity_network$followers + 3))
  cr <- run_seeded(crawl_source(mock_service(inflated), "measured", 2500, longest = 200))
  expect_near_truth(estimate_mean(cr, ~followers), mean(celebrity_network$followers))
  expect_gt(tidy(estimate_mean(cr, ~label))$n, 2 * cr$queries)
})

test_that("deleted accounts are not counted, though they are listed", {
  deleted <- as.character(which(celebrity_network$label)[-(1:5)][c(TRUE, FALSE)])
  cr <- run_seeded(crawl_source(
    mock_service(celebrity_network, deleted = deleted), "measured", 1500
  ))
  expect_false(any(deleted %in% tidy(cr)$id))
  expect_near_truth(estimate_mean(cr, ~label), mean(celebrity_network$label[-as.integer(deleted)]))
})

test_that("a crawl that is resumed after any failed request equals the uninterrupted crawl", {
  for (source in names(sources)) {
    make_service <- function(...) mock_service(celebrity_network, hidden = as.character(5:200), ...)
    uninterrupted <- run_seeded(crawl_source(make_service(), source, 150, longest = 200))
    attempts <- 0
    service <- make_service(before = function() {
      if ((attempts <<- attempts + 1) %% 7 == 0) stop("503")
    })
    graph <- do.call(service$graph, c(sources[[source]], longest = 200, retries = 0))
    repeat {
      cr <- try(
        run_seeded(suppressMessages(crawl(graph, 150, unit = "requests", start = "4"))), TRUE
      )
      if (!inherits(attr(cr, "condition"), "netsounder_error_request")) break
    }
    expect_identical(cr, uninterrupted)
    expect_lte(service$calls, 150)
  }
})

test_that("an invalid batch, or an argument without its prerequisite, is an error", {
  responses <- list(
    function(ids) list(x = 1), function(ids) data.frame(x = seq_along(ids)),
    function(ids) data.frame(id = toupper(ids)), function(ids) data.frame(id = ids[c(1, 1)]),
    function(ids) vertex_unavailable()
  )
  for (response in responses) {
    expect_s3_class(
      try_remote_crawl(get_triangle_neighbours, response, batch = 3), "netsounder_error_answer"
    )
  }
  get_shuffled_batch <- function(ids) {
    data.frame(ID = rev(ids), letter_index = match(rev(ids), letters))
  }
  table <- tidy(try_remote_crawl(get_triangle_neighbours, get_shuffled_batch, batch = 3))
  expect_identical(table$letter_index, match(table$id, letters))
  for (settings in list(list(ties = "mutual"), list(longest = 9), list(batch = 9))) {
    expect_error(
      do.call(remote_graph, c(get_triangle_neighbours, settings)),
      class = "netsounder_error_argument"
    )
  }
  expect_error(
    estimate_structure(try_remote_crawl(get_triangle_neighbours), ~reciprocity), "followers"
  )
})

test_that("with profiles, hidden accounts are in the population of every estimate", {
  hidden <- as.character(which(celebrity_network$label)[-(1:5)][c(TRUE, FALSE, FALSE)])
  service <- mock_service(celebrity_network, hidden = hidden)
  for (budget in c(4000, 1e5)) {
    cr <- run_seeded(crawl_source(service, "measured", budget, longest = Inf))
    for (x in list(cr, drop_profiles(cr))) {
      expect_near_truth(estimate_mean(x, ~label), mean(celebrity_network$label))
    }
    expect_true(all(is.na(tidy(cr)$degree[tidy(cr)$id %in% hidden])))
  }
})

test_that("only a subset that excludes every celebrity makes their unknown terms estimable", {
  service <- mock_service(celebrity_network)
  crawls <- run_seeded(lapply(4:5, function(start) {
    crawl_source(service, "measured", 600, longest = 200, start = start)
  }))
  for (x in list(crawls[[1]], do.call(c, crawls))) {
    expect_error(estimate_mean(x, ~ degree + celebrity), "!celebrity")
    expect_error(estimate_mean(x, ~degree, subset = celebrity | label), "!celebrity")
    expect_error(estimate_structure(x, ~ mixing(celebrity)), "!celebrity")
    expect_error(estimate_structure(x, ~ same(label), by = ~celebrity), "!celebrity")
    expect_silent(estimate_mean(x, ~degree, by = ~ I(degree > 9), subset = !celebrity & label))
    expect_identical(tidy(estimate_mean(x, ~label, subset = celebrity))$n, 2)
  }
  mutual <- run_seeded(crawl_source(service, "measured", 600, longest = 200, ties = "mutual"))
  expect_error(c(crawls[[2]], mutual), "ties", class = "netsounder_error_pool")
  complete <- run_seeded(crawl_source(service, "measured", 600, longest = Inf))
  expect_error(c(crawls[[2]], complete), "longest", class = "netsounder_error_pool")
  skip_if_not_installed("survey")
  exported <- survey::as.svrepdesign(mutual)$variables
  expect_identical(is.na(exported$followers), exported$celebrity)
})

test_that("the budget is respected when the first start is a celebrity or private", {
  for (source in names(sources)) {
    for (first in c("1", "7")) {
      service <- mock_service(celebrity_network, private = "7")
      cr <- run_seeded(crawl_source(service, source, 100, longest = 200, start = c(first, "4")))
      expect_equal(c(cr$requests, service$calls), c(100, 100))
      expect_gt(cr$queries, 10)
    }
  }
})

test_that("drawn accounts that hide their lists are included, and not as isolated vertices", {
  hidden <- as.character(which(celebrity_network$label)[-(1:2)])
  service <- mock_service(celebrity_network, hidden = hidden)
  for (batch in list(NULL, 25)) {
    graph <- service$graph(batch = batch, draw = function() sample(3000, 1), longest = 200)
    cr <- withr::with_seed(99, crawl(graph, 900, population = 3000))
    expect_setequal(tidy(cr)$id[is.na(tidy(cr)$degree)], intersect(tidy(cr)$id, c(1:2, hidden)))
    expect_near_truth(
      estimate_mean(cr, ~ follows + label), compute_true_means(celebrity_network)[-1]
    )
  }
})

test_that("edges and density describe the accounts whose lists are visible", {
  hidden <- seq(10, 300, 5)
  g <- igraph::simplify(igraph::graph_from_edgelist(small_network$edges, directed = FALSE))
  visible_graph <- igraph::delete_vertices(g, hidden)
  truth <- c(
    igraph::ecount(visible_graph), igraph::edge_density(visible_graph),
    igraph::transitivity(visible_graph)
  )
  terms <- ~ edges + density + transitivity
  service <- mock_service(small_network, hidden = hidden)
  unavailable <- run_seeded(crawl_source(service, "deferred", 1e4))
  expect_estimates(estimate_structure(unavailable, ~ edges + density), truth[1:2])
  profiled_crawl <- run_seeded(crawl_source(service, "measured", 1e4))
  expect_error(estimate_structure(profiled_crawl, ~density), "is.na")
  expect_error(estimate_structure(profiled_crawl, ~transitivity), "is.na")
  expect_estimates(estimate_structure(profiled_crawl, terms, subset = !is.na(degree)), truth)
  lists <- lapply(igraph::as_adj_list(g), as.integer)
  profiled <- remote_graph(function(id) {
    ids <- if (!id %in% hidden) lists[[as.integer(id)]]
    data.frame(id = as.character(ids), degree = lengths(lists)[ids])
  })
  reported_degree_crawl <- run_seeded(crawl(profiled, 150, start = 4))
  expect_near_truth(estimate_structure(reported_degree_crawl, ~edges), igraph::ecount(g))
  expect_error(estimate_structure(reported_degree_crawl, ~ edges + transitivity), "is.na")
  expect_near_truth(
    estimate_structure(reported_degree_crawl, ~edges, subset = !is.na(degree)), truth[1]
  )
})
