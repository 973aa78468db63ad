test_that("a 0.2.0 cache resumes its crawl without a request", {
  skip_if_not_installed("RSQLite")
  path <- withr::local_tempfile()
  file.copy(test_path("fixtures", "cache-0.2.0.sqlite"), path, copy.mode = FALSE)
  release <- readRDS(test_path("fixtures", "objects-0.2.0.rds"))
  expected <- release$tables$remote
  fail_offline <- function(id) stop("offline")
  graph <- remote_graph(fail_offline, fail_offline, path, "lesmis", retries = 0)
  actual <- suppressMessages(crawl(graph, release$objects$remote$budget, start = expected$id[1]))
  expect_equal(as.data.frame(actual), expected)
})

# The cache belongs to the crawl `remote` in objects-0.1.0.rds. netsounder 0.1.0 wrote both files.
test_that("a 0.1.0 cache opens without loss, and supports a crawl without the source", {
  skip_if_not_installed("RSQLite")
  path <- withr::local_tempfile()
  file.copy(test_path("fixtures", "cache-0.1.0.sqlite"), path, copy.mode = FALSE)
  read_cached_rows <- function() {
    con <- DBI::dbConnect(RSQLite::SQLite(), path)
    on.exit(DBI::dbDisconnect(con))
    DBI::dbGetQuery(con, "SELECT part, id, value FROM answers ORDER BY rowid")
  }
  before <- read_cached_rows()
  fail_offline <- function(id) stop("offline")
  graph <- remote_graph(fail_offline, fail_offline, path, "lesmis", retries = 0)
  expect_identical(nrow(before), 100L)
  expect_identical(read_cached_rows(), before)

  saved <- readRDS(test_path("fixtures", "objects-0.1.0.rds"))$tables$remote
  lists <- as.data.frame(graph, what = "lists")
  expect_setequal(lists$id[lists$status == "whole"], saved$id)
  expect_equal(lists$length[match(saved$id, lists$id)], saved$degree)
  attributes <- as.data.frame(graph, what = "attributes")
  expect_identical(attributes$side[match(saved$id, attributes$id)], saved$side)
  expect_identical(suppressMessages(crawl(graph, 1, "rds", start = "Valjean"))$queries, 1L)
})

test_that("id lookup works in a 0.1.0 index, which contains an id table", {
  index <- readRDS(test_path("fixtures", "objects-0.1.0.rds"))$objects$index
  expect_type(index$id_table, "integer")
  expect_identical(tidy(run_seeded(crawl(index, 5, "rds", start = "Javert")))$id[1], "Javert")
})
