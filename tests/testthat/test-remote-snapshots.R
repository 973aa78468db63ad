blogs <- mock_api(example_graph("polblogs"))$lists
get_blog_list <- function(id) blogs[[id]]
service <- mock_service(
  simulate_follow_network(400, celebrity_count = 1), hidden = 21:30, deleted = 31:40
)

test_that("a source prints its capabilities", {
  expect_printed(remote_graph(get_triangle_neighbours))
  expect_printed(remote_graph(
    get_triangle_neighbours, function(id) list(), name = "forum", draw = function() "a"
  ))
  expect_printed(service$graph(ties = "mutual", rate = 5))
})

test_that("a database and Bluesky print as sources", {
  for (package in c("RSQLite", "httr2", "jsonlite")) skip_if_not_installed(package)
  con <- DBI::dbConnect(RSQLite::SQLite(), ":memory:")
  withr::defer(DBI::dbDisconnect(con))
  DBI::dbWriteTable(con, "ties", lesmis_edges)
  expect_printed(db_graph(con, "ties"))
  expect_error_snapshot(db_graph(con, "ties", ends = c("from", "friend")))
  expect_printed(bluesky_graph(host = "localhost"))
})

test_that("a remote crawl prints its cost and its population", {
  get_public_list <- function(id) {
    if (startsWith(id, "a")) vertex_unavailable() else get_blog_list(id)
  }
  expect_printed(crawl(remote_graph(get_public_list), 100, start = "dailykos.com"))
  expect_printed(crawl(remote_graph(get_blog_list), 100, "rds", start = "dailykos.com"))
  expect_printed(crawl(remote_graph(get_triangle_neighbours), 10, start = "a"))
  ids <- polblogs_vertices$name
  expect_printed(crawl(remote_graph(get_blog_list, draw = function() sample(ids, 1)), 100))
})

test_that("a directed crawl prints its ties and its celebrities", {
  graph <- service$graph(batch = 25, longest = 100)
  cr <- run_seeded(crawl(graph, 300, unit = "requests", start = "5"))
  expect_printed(cr)
  expect_printed(estimate_mean(cr, ~ followers + label))
  expect_error_snapshot(estimate_mean(cr, ~degree))
})

test_that("a crawl that cannot start reports the cause", {
  api <- remote_graph(get_triangle_neighbours)
  expect_error_snapshot(crawl(api, 10))
  expect_error_snapshot(index_graph(api))
  expect_error_snapshot(crawl(remote_graph(function(id) vertex_unavailable()), 10, start = "a"))
  expect_error_snapshot(remote_graph(get_triangle_neighbours, longest = 100))
  expect_error_snapshot(remote_graph(get_triangle_neighbours, function(ids) NULL, batch = 1e5))
  expect_error_snapshot(rate_limited(1.8e9))
})

test_that("a failed callback or an invalid response gives an error with a remedy", {
  crawl_with_callbacks <- function(...) {
    crawl(remote_graph(..., retries = 0), 100, start = "dailykos.com")
  }
  expect_error_snapshot(crawl_with_callbacks(function(id) stop("HTTP 503")))
  expect_error_snapshot(crawl_with_callbacks(function(id) NULL))
  expect_error_snapshot(crawl_with_callbacks(function(id, cursor) list_page("a", "next")))
  get_first_page <- function(id) utils::head(get_blog_list(id), 25)
  expect_error_snapshot(crawl_with_callbacks(get_first_page))
  get_age <- function(id) list(age = if (id == "dailykos.com") 3 else "new")
  expect_error_snapshot(crawl_with_callbacks(get_blog_list, get_age))
})
