blog_lists <- mock_api(example_graph("polblogs"))$lists
start_id <- "dailykos.com"

make_paged_callback <- function(size, before = function(id, cursor) NULL) {
  function(id, cursor) {
    before(id, cursor)
    ids <- blog_lists[[id]]
    offset <- max(0, cursor)
    rows <- offset + seq_len(min(size, length(ids) - offset))
    list_page(ids[rows], if (offset + size < length(ids)) offset + size)
  }
}

test_that("a paginated source gives the unpaginated crawl, at one request per page", {
  unpaged <- run_seeded(crawl(remote_graph(function(id) blog_lists[[id]]), 100, start = start_id))
  for (size in c(1, 7, 1000)) {
    paged <- run_seeded(crawl(remote_graph(make_paged_callback(size)), 100, start = start_id))
    expect_identical(tidy(paged), tidy(unpaged))
    expect_equal(paged$requests, sum(ceiling(tidy(unpaged)$degree / size)))
  }
})

test_that("a cursor keeps its default, and a callback that paginates internally still works", {
  get_unpaged_list <- function(id, cursor = "first") if (cursor == "first") blog_lists[[id]]
  expect_equal(run_seeded(crawl(remote_graph(get_unpaged_list), 30, start = start_id))$requests, 30)
  error <- try_remote_crawl(function(id) list_page("b", "next"))
  expect_match(conditionMessage(error), "argument\\s+`cursor`")
  expect_error(list_page("a", c(1, 2)), "cursor")
  for (end in list(NULL, NA, "", character())) expect_null(list_page("a", end)$cursor)
})

test_that("a budget in requests is spent exactly, and a larger one resumes within a list", {
  calls <- 0
  graph <- remote_graph(make_paged_callback(10, function(id, cursor) calls <<- calls + 1))
  cr <- run_seeded(crawl(graph, 100, unit = "requests", start = start_id))
  for (budget in c(101, 102, 400)) {
    cr <- crawl(cr, budget)
    expect_equal(c(calls, cr$requests), c(budget, budget))
  }
  single_run <- run_seeded(crawl(
    remote_graph(make_paged_callback(10)), 400, unit = "requests", start = start_id
  ))
  expect_identical(cr, single_run)
  expect_output(print(cr), "400\\s+requests")
  expect_s3_class(ggplot2::ggplot_build(plot(estimate_mean(cr, ~degree)))$plot, "ggplot")
  expect_error(
    crawl(graph, 5, unit = "requests", start = start_id), class = "netsounder_error_budget"
  )
})

test_that("a repeated or endless cursor is an error, and its pages are discarded", {
  faults <- list(
    "repeats" = function(cursor) list_page(c("b", "c"), "same"),
    "repeats" = function(cursor) list_page(paste0("x", stats::runif(1)), (max(0, cursor) + 1) %% 3),
    "no new id" = function(cursor) list_page(character(), max(0, cursor) + 1),
    "no new id" = function(cursor) list_page("b", max(0, cursor) + 1)
  )
  for (i in seq_along(faults)) {
    is_fixed <- FALSE
    graph <- remote_graph(function(id, cursor) {
      if (is_fixed) get_triangle_neighbours(id) else faults[[i]](cursor)
    })
    expect_error(crawl(graph, 9, start = "a"), names(faults)[i], class = "netsounder_error_cursor")
    is_fixed <- TRUE
    expect_equal(tidy(suppressMessages(crawl(graph, 9, start = "a")))$degree, c(2, 2, 2))
  }
})

test_that("a failure inside a list loses no page", {
  requested_pages <- character()
  is_failing <- TRUE
  graph <- remote_graph(retries = 0, make_paged_callback(10, function(id, cursor) {
    if (is_failing && identical(cursor, 200)) stop("503")
    requested_pages <<- c(requested_pages, paste(id, cursor))
  }))
  expect_error(run_seeded(crawl(graph, 20, start = start_id)), "503")
  is_failing <- FALSE
  expect_equal(
    suppressMessages(crawl(graph, 20, start = start_id))$requests, length(requested_pages)
  )
  expect_identical(anyDuplicated(requested_pages), 0L)
})

test_that("a rate limit causes a wait, and counts as neither a failure nor a request", {
  calls <- 0
  limited <- make_paged_callback(50, function(id, cursor) {
    calls <<- calls + 1
    if (calls %in% 3:8) rate_limited(0.02)
  })
  graph <- remote_graph(limited, retries = 0)
  start_time <- Sys.time()
  messages <- capture_messages(
    cr <- run_seeded(crawl(graph, 40, unit = "requests", start = start_id))
  )
  expect_gte(as.numeric(Sys.time() - start_time, units = "secs"), 0.12)
  expect_length(grep("Rate limit", messages), 6)
  expect_equal(calls, 46)
  baseline <- run_seeded(crawl(
    remote_graph(make_paged_callback(50)), 40, unit = "requests", start = start_id
  ))
  expect_identical(cr, baseline)
})

test_that("rate_limited() accepts the delay formats that services use", {
  parse_delay <- function(x) tryCatch(rate_limited(x), error = function(e) e$seconds)
  delays <- list("900", as.difftime(15, units = "mins"), Sys.time() + 900, NULL, NA, -3)
  expect_equal(vapply(delays, parse_delay, 0), c(900, 900, 900, 60, 60, 0), tolerance = 0.01)
  for (invalid_delay in list(1.8e9, "soon", 1:2)) {
    expect_error(rate_limited(invalid_delay), class = "netsounder_error_argument")
  }
})

test_that("an empty list from a listed account is treated as hidden", {
  hidden <- run_seeded(sample(setdiff(names(blog_lists), start_id), 60))
  get_empty_if_hidden <- function(id) if (id %in% hidden) character() else blog_lists[[id]]
  get_unavailable_if_hidden <- function(id) {
    if (id %in% hidden) vertex_unavailable() else blog_lists[[id]]
  }
  for (method in walk_names) {
    results <- lapply(c(get_empty_if_hidden, get_unavailable_if_hidden), function(f) {
      run_seeded(crawl(remote_graph(f), 300, method, start = start_id))[c("trace", "unavailable")]
    })
    expect_identical(results[[1]], results[[2]])
  }
  # A hidden account that is drawn appears isolated until another account lists it.
  draw <- function() sample(names(blog_lists), 1)
  for (cost in c(1, 5)) {
    cr <- run_seeded(crawl(remote_graph(get_empty_if_hidden, draw = draw), 900, draw_cost = cost))
    expect_identical(nrow(cr$contradictions), 0L)
    expect_true(all(tidy(cr)$id[is.na(tidy(cr)$degree)] %in% hidden))
    expect_lt(sum(tidy(cr)$degree %in% 0), 10)
  }
})

test_that("a run of empty lists stops the crawl, and is not stored", {
  uninterrupted <- run_seeded(crawl(remote_graph(make_paged_callback(50)), 150, start = start_id))
  for (from in c(9, 40, 100)) {
    calls <- 0
    is_failing <- TRUE
    get_valid_page <- make_paged_callback(50)
    graph <- remote_graph(function(id, cursor) {
      calls <<- calls + 1
      if (is_failing && calls >= from) character() else get_valid_page(id, cursor)
    })
    expect_error(run_seeded(crawl(graph, 150, start = start_id)), class = "netsounder_error_empty")
    expect_lt(calls, from + 6)
    is_failing <- FALSE
    expect_identical(suppressMessages(crawl(graph, 150, start = start_id)), uninterrupted)
  }
  calls <- 0
  get_first_list_only <- function(id) {
    if ((calls <<- calls + 1) > 1) character() else get_triangle_neighbours(id)
  }
  expect_s3_class(try_remote_crawl(get_first_list_only), "netsounder_error_empty")
})

test_that("a simulated budget in requests gives the MSE of a remote crawl", {
  g <- example_graph("polblogs")
  get_profiles <- function(ids) list2DF(list(id = ids, degree = lengths(mget(ids, blog_lists))))
  truth <- mean(igraph::degree(g))
  for (method in c("auto", "rds")) {
    simulated <- run_seeded(compare_estimators(
      g, ~degree, method, 250, 1000, "requests",
      start = start_id, page = 20, batch = 25
    ))
    errors <- run_seeded(replicate(40, {
      graph <- remote_graph(make_paged_callback(20), get_profiles, batch = 25)
      cr <- crawl(graph, 250, method, "requests", start_id, population = 1222)
      (coef(estimate_mean(cr, ~degree)) - truth)^2
    }))
    expect_within_se(mean(errors), simulated$mse, simulated$mse_se * sqrt(1 + 1000 / 40))
  }
  # Without pages or attributes, a request is a query.
  results <- lapply(c("requests", "queries"), function(unit) {
    run_seeded(compare_estimators(
      g, ~degree, walk_names, c(99, 1222), 20, unit, access = "links"
    ))$mse
  })
  expect_equal(results[[1]], results[[2]])
  expect_error(compare_estimators(g, ~degree, budgets = 99, page = 20), "requests")
})

test_that("a plan in requests accounts for pagination", {
  pilot <- run_seeded(crawl(
    remote_graph(make_paged_callback(10)), 900, "rds", "requests", start_id
  ))
  plans <- rbind(plan_budget(pilot, ~degree, 1), plan_budget(pilot, ~degree, 1, unit = "queries"))
  expect_identical(plans$unit, c("requests", "queries"))
  expect_equal(plans$budget[1], ceiling(plans$budget[2] * 900 / pilot$queries))
  g <- example_graph("polblogs")
  plan <- run_seeded(plan_budget(g, ~degree, 5, "rds", "requests", page = 10, batch = 1))
  comparison <- run_seeded(
    compare_estimators(g, ~degree, "rds", plan$budget, 400, "requests", page = 10, batch = 1)
  )
  expect_within_se(comparison$mse, (5 / 1.96)^2, sqrt(2) * comparison$mse_se)
})

test_that("the progress bar updates while one long list is fetched", {
  skip_on_cran()
  withr::local_options(cli.progress_show_after = 0, cli.progress_handlers_only = "cli")
  withr::local_options(cli.dynamic = FALSE)
  get_slow_page <- function(id, cursor = 1) {
    if (id != "hub") {
      return("hub")
    }
    # Outside a terminal, cli's timer ticks only every three seconds.
    Sys.sleep(0.7)
    list_page(paste0("v", cursor), if (cursor < 6) cursor + 1)
  }
  messages <- capture_messages(crawl(remote_graph(get_slow_page), 1, "rds", start = "hub"))
  expect_match(messages, "0/1 queries \\| [2-6] requests", all = FALSE)
})
