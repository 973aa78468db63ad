skip_if_not_installed("RSQLite")

run_cached_crawl <- function(neighbors, cache, budget = 40, ...) {
  graph <- remote_graph(neighbors, cache = cache, ...)
  suppressMessages(crawl(graph, budget, start = "Javert"))
}

run_sql <- function(path, statement) {
  con <- DBI::dbConnect(RSQLite::SQLite(), path)
  on.exit(DBI::dbDisconnect(con))
  DBI::dbExecute(con, statement)
}

query_sql <- function(path, query) {
  con <- DBI::dbConnect(RSQLite::SQLite(), path)
  on.exit(DBI::dbDisconnect(con))
  DBI::dbGetQuery(con, query)
}

test_that("the seed is stored before the first request", {
  path <- withr::local_tempfile()
  api <- mock_api(lesmis)
  expect_error(run_seeded(run_cached_crawl(function(id) stop("down"), path, retries = 0)), "down")
  expect_identical(
    run_seeded(run_cached_crawl(api$neighbors, path), 2),
    run_seeded(run_cached_crawl(api$neighbors, NULL))
  )
})

test_that("a cache replays its crawl, and another replicate shares only the responses", {
  path <- withr::local_tempfile()
  token <- "a-secret-token"
  api <- mock_api(lesmis, function(id) if (id == "Fantine") vertex_unavailable())
  first <- run_seeded(run_cached_crawl(
    function(id) structure(api$neighbors(id), token = token), path
  ))
  expect_identical(run_cached_crawl(function(id) stop("offline"), path, retries = 0), first)
  second_replicate <- run_seeded(run_cached_crawl(api$neighbors, path, replicate = 2), 2)
  expect_false(identical(second_replicate$trace, first$trace))
  expect_identical(api$requested_ids[duplicated(api$requested_ids)], "Javert") # the probe
  expect_length(grepRaw(token, readBin(path, "raw", 1e6)), 0)
})

test_that("a list is not fetched again because its attributes failed", {
  path <- withr::local_tempfile()
  api <- mock_api(lesmis)
  fail_request_503 <- function(id) stop("503")
  expect_error(
    run_cached_crawl(api$neighbors, path, attributes = fail_request_503, retries = 0), "503"
  )
  run_cached_crawl(api$neighbors, path, attributes = function(id) list(x = 1))
  expect_length(api$requested_ids, 40)
})

test_that("a non-cache file, a newer cache or another source's cache is rejected unmodified", {
  paths <- file.path(withr::local_tempdir(), c("text", "foreign", "newer", "named", "byte"))
  cat("x", file = paths[5])
  writeLines("from,to", paths[1])
  run_sql(paths[2], "CREATE TABLE answers (x)")
  remote_graph(get_triangle_neighbours, cache = paths[3])
  run_sql(paths[3], "PRAGMA user_version = 3")
  remote_graph(get_triangle_neighbours, cache = paths[4], name = "it's {other}")
  before <- tools::md5sum(paths)
  for (path in paths) {
    expect_error(
      remote_graph(get_triangle_neighbours, cache = path), class = "netsounder_error_cache"
    )
  }
  expect_identical(tools::md5sum(dir(dirname(paths[1]), full.names = TRUE))[paths], before)
  expect_length(dir(dirname(paths[1])), 5)
})

test_that("a version 1 file is still read", {
  path <- withr::local_tempfile()
  file.copy(test_path("fixtures", "cache-v1.sqlite"), path, copy.mode = FALSE)
  fail_offline <- function(id) stop("offline")
  graph <- remote_graph(fail_offline, fail_offline, path, "triangle", retries = 0)
  cr <- suppressMessages(crawl(graph, 10, start = "a"))
  expect_identical(cr$unavailable, "c")
  expect_equal(unname(coef(estimate_mean(cr, ~ degree + age))), c(2, 35))
  expect_identical(query_sql(path, "PRAGMA user_version")[[1]], 2L)
  expect_identical(query_sql(path, "PRAGMA journal_mode")[[1]], "delete")
  expect_identical(sort(as.data.frame(graph, what = "attributes")$age), c(30, 40))
})

test_that("a version 2 file is still read", {
  path <- withr::local_tempfile()
  file.copy(test_path("fixtures", "cache-v2.sqlite"), path, copy.mode = FALSE)
  fail_offline <- function(id, cursor) stop("offline")
  graph <- remote_graph(
    fail_offline, fail_offline, path, retries = 0, followers = fail_offline, batch = 25
  )
  cr <- suppressMessages(crawl(graph, 40, unit = "requests", start = "4"))
  expect_identical(cr$requests, 40)
  ties <- unique(as.data.frame(graph)[c("from", "to")])
  expect_equal(sum(ties$to == "4"), tidy(cr)$followers[1])
})

test_that("version 1 migration keeps responses in the write-ahead log, and survives a kill", {
  skip_on_os("windows")
  skip_on_cran()
  directory <- withr::local_tempdir()
  old_path <- file.path(directory, "old")
  file.copy(test_path("fixtures", "cache-v1.sqlite"), old_path, copy.mode = FALSE)
  con <- DBI::dbConnect(RSQLite::SQLite(), old_path)
  withr::defer(DBI::dbDisconnect(con))
  DBI::dbGetQuery(con, "PRAGMA wal_autocheckpoint = 0")
  rows <- list(paste0("v", 1:20000), rep(list(serialize_value(c("a", "b"))), 20000))
  DBI::dbWithTransaction(con, {
    DBI::dbExecute(con, "INSERT INTO answers VALUES ('neighbors', ?, ?)", params = rows)
  })
  expected_rows <- DBI::dbGetQuery(con, "SELECT part, id, value FROM answers ORDER BY rowid")
  for (delay in c(0.005, 0.02, 0.04, 0.08)) {
    path <- file.path(directory, delay)
    file.copy(paste0(old_path, c("", "-wal")), paste0(path, c("", "-wal")))
    job <- parallel::mcparallel(
      remote_graph(get_triangle_neighbours, cache = path, name = "triangle")$name
    )
    Sys.sleep(delay)
    tools::pskill(job$pid, tools::SIGKILL)
    suppressWarnings(parallel::mccollect(job))
    remote_graph(get_triangle_neighbours, cache = path, name = "triangle")
    expect_identical(
      query_sql(path, "SELECT part, id, value FROM answers ORDER BY rowid"), expected_rows
    )
  }
})

test_that("between requests, the cache file alone contains every response", {
  path <- withr::local_tempfile()
  copy <- withr::local_tempfile()
  api <- mock_api(lesmis, function(id) if (length(api$requested_ids) == 30) file.copy(path, copy))
  run_seeded(run_cached_crawl(api$neighbors, path))
  lists <- as.data.frame(remote_graph(get_triangle_neighbours, cache = copy), what = "lists")
  expect_identical(lists$id, api$requested_ids[1:30])
})

test_that("a cache is rejected for another source", {
  make_random_source <- function(edges) {
    mock_api(run_seeded(igraph::sample_gnm(200, edges), edges))$neighbors
  }
  for (case in list(c(500, 1, 100), c(500, 2, 100), c(100, 1, 100), c(30, 1, 100))) {
    path <- withr::local_tempfile()
    run_test_crawl <- function(edges, budget, start) {
      suppressMessages(crawl(
        remote_graph(make_random_source(edges), cache = path), budget, start = start
      ))
    }
    first <- run_seeded(run_test_crawl(800, case[1], 1))
    expected_rows <- as.data.frame(remote_graph(get_triangle_neighbours, cache = path))
    expect_error(run_test_crawl(3000, case[3], case[2]), class = "netsounder_error_other_source")
    expect_identical(
      as.data.frame(remote_graph(get_triangle_neighbours, cache = path)), expected_rows
    )
    expect_identical(run_test_crawl(800, case[1], 1), first)
  }
})

test_that("an unreachable or slightly changed source is reported, and resuming needs no probe", {
  path <- withr::local_tempfile()
  api <- mock_api(lesmis)
  run_seeded(run_cached_crawl(api$neighbors, path, 20))
  run_cached_crawl(api$neighbors, path, 40)
  expect_length(api$requested_ids, 40)
  reopen_cache <- function(neighbors) {
    muffle_message <- function(message) invokeRestart("muffleMessage")
    graph <- remote_graph(neighbors, cache = path)
    withCallingHandlers(
      crawl(graph, 40, start = "Javert"), netsounder_message_resumed = muffle_message
    )
  }
  expect_message(reopen_cache(function(id) stop("down")), class = "netsounder_message_unchecked")
  expect_message(
    reopen_cache(function(id) api$lists[[id]][-1]), class = "netsounder_message_changed"
  )
  expect_silent(reopen_cache(api$neighbors))
})

test_that("a finished crawl costs no request when its method has changed", {
  path <- withr::local_tempfile()
  api <- mock_api(example_graph("polblogs"))
  run_test_crawl <- function(budget) {
    graph <- remote_graph(api$neighbors, cache = path)
    suppressMessages(crawl(graph, budget, start = "dailykos.com"))
  }
  first <- run_seeded(run_test_crawl(60))
  # Another seed gives another path, as another version of the method would.
  seed <- paste(serialize_value(list(seed = 1, super_size = 0)), collapse = "")
  run_sql(path, paste0("UPDATE answers SET value = x'", seed, "' WHERE id LIKE 'stratified%'"))
  expect_identical(run_test_crawl(60), first)
  for (budget in c(50, 80)) {
    expect_error(run_test_crawl(budget), "60", class = "netsounder_error_departed")
  }
  expect_identical(unique(api$requested_ids), first$vertices$id)
})

test_that("a corrupt file or a full disk is an error that names the file", {
  path <- withr::local_tempfile()
  api <- mock_api(example_graph("polblogs"))
  run_test_crawl <- function(path) {
    suppressMessages(crawl(remote_graph(api$neighbors, cache = path), 99, start = "dailykos.com"))
  }
  expect_cache_error <- function(path) {
    error <- expect_error(run_test_crawl(path), class = "netsounder_error_cache")
    expect_match(gsub("\\s", "", conditionMessage(error)), basename(path), fixed = TRUE)
    error
  }
  complete <- run_seeded(run_test_crawl(path))
  truncated_path <- withr::local_tempfile()
  writeBin(readBin(path, "raw", 20000), truncated_path)
  expect_cache_error(truncated_path)
  run_sql(path, "UPDATE answers SET value = x'00' WHERE id = 'dailykos.com'")
  expect_cache_error(path)
  full_disk_path <- withr::local_tempfile()
  remote_graph(get_triangle_neighbours, cache = full_disk_path)
  run_sql(full_disk_path, "CREATE TRIGGER full BEFORE INSERT ON answers
                     WHEN (SELECT COUNT(*) FROM answers) > 50
                     BEGIN SELECT RAISE(FAIL, 'database or disk is full'); END")
  expect_identical(run_seeded(expect_cache_error(full_disk_path))$crawl$queries, 50L)
  run_sql(full_disk_path, "DROP TRIGGER full")
  run_sql(full_disk_path, "CREATE TRIGGER full BEFORE INSERT ON answers WHEN NEW.part = 'paths'
                     BEGIN SELECT RAISE(FAIL, 'database or disk is full'); END")
  expect_identical(run_test_crawl(full_disk_path), complete)
  run_sql(full_disk_path, "DROP TRIGGER full")
  expect_identical(run_test_crawl(full_disk_path), complete)
})

test_that("as.data.frame() returns the cached ties and attributes", {
  service <- mock_service(simulate_follow_network(300), page = 7, private = "9")
  graph <- service$graph(cache = withr::local_tempfile(), batch = 25, longest = Inf)
  start_time <- Sys.time() - 1
  run_seeded(crawl(graph, 1e4, unit = "requests", start = "4"))
  ties <- as.data.frame(graph)
  edges <- service$network$edges
  expect_setequal(paste(ties$from, ties$to), paste(edges[, 1], edges[, 2]))
  expect_true(all(ties$time > start_time & ties$time <= Sys.time()))
  attributes <- as.data.frame(graph, what = "attributes")
  expect_identical(attributes$label[order(as.integer(attributes$id))], service$network$label)
  lists <- as.data.frame(graph, what = "lists")
  expect_identical(lists$id[lists$status != "whole"], "9")
  followers <- lists[lists$list == "followers" & lists$status == "whole", ]
  expect_equal(followers$length, service$network$followers[as.integer(followers$id)])
  expect_error(as.data.frame(service$graph()), "cache")
})

test_that("of two responses for one vertex, the first to be committed is used", {
  path <- withr::local_tempfile()
  graph <- remote_graph(get_triangle_neighbours, cache = path)
  stores <- list(open_store(graph, NULL), open_store(graph, NULL))
  expect_identical(stores[[1]]$put("neighbors", "a", "b"), "b")
  expect_identical(stores[[2]]$put("neighbors", "a", "c"), "b")
  expect_identical(stores[[2]]$put("neighbors", "b", "a"), "a")
  for (store in stores) store$close()
})

test_that("a crawl killed at 20 random times equals the uninterrupted crawl", {
  skip_on_os("windows")
  skip_on_cran()
  path <- withr::local_tempfile()
  log <- withr::local_tempfile()
  file.create(log)
  g <- run_seeded(igraph::sample_pa(5000, m = 3, directed = FALSE))
  lists <- mock_api(g)$lists
  get_logged_list <- function(id) {
    cat(paste0(id, "\n"), file = log, append = TRUE)
    Sys.sleep(0.001)
    lists[[id]]
  }
  run_test_crawl <- function(graph) suppressMessages(crawl(graph, 600, start = "1"))
  uninterrupted <- run_seeded(run_test_crawl(remote_graph(function(id) lists[[id]])))
  delays <- run_seeded(stats::runif(20, 0, 0.01))
  loadNamespace("RSQLite")
  for (kill in 1:20) {
    size <- file.size(log)
    job <- parallel::mcparallel(run_seeded(
      run_test_crawl(remote_graph(get_logged_list, cache = path)), kill
    ))
    while (file.size(log) == size && length(readLines(log)) < 600) Sys.sleep(0.002)
    Sys.sleep(delays[kill])
    tools::pskill(job$pid, tools::SIGKILL)
    suppressWarnings(parallel::mccollect(job))
  }
  expect_identical(run_test_crawl(remote_graph(get_logged_list, cache = path)), uninterrupted)
  expect_lte(length(readLines(log)), 600 + 20 + 1) # 1 for the last run's probe
})

test_that("two processes can share a new file", {
  skip_on_os("windows")
  skip_on_cran()
  path <- withr::local_tempfile()
  api <- mock_api(lesmis)
  jobs <- lapply(1:2, function(i) parallel::mcparallel(run_cached_crawl(api$neighbors, path, 70)))
  crawls <- parallel::mccollect(jobs)
  replayed <- run_cached_crawl(function(id) stop("offline"), path, 70, retries = 0)
  for (cr in crawls) expect_identical(cr, replayed)
})
