skip_without_http()
mock <- load_service_mocks()
network <- run_seeded(mock$simulate_follows(200, trouble = 0.02))
host <- local_mock_server(mock$bluesky_api(network), environment())
find_id_in_state <- function(state) network$accounts$id[match(state, network$accounts$state)]

crawl_from <- function(start, ...) {
  run_seeded(crawl(
    bluesky_graph(host = host, rate = Inf, ...), 25, unit = "requests", start = start
  ))
}

test_that("a DID and any spelling of its handle resolve to the same start", {
  by_did <- as.data.frame(crawl_from("did:plc:0001"))
  expect_identical(as.data.frame(crawl_from("@User1.test")), by_did)
  expect_true(all(by_did$id %in% network$accounts$id))
})

test_that("an invalid start is named in the error, without interpolation", {
  for (start in c("nobody.test", find_id_in_state(c("deleted", "suspended", "deactivated")))) {
    expect_error(crawl_from(start), "no such public account", class = "netsounder_error")
  }
  expect_error(crawl_from("user1"), "includes its domain", class = "netsounder_error")
  expect_error(crawl_from("{stop()}&a.b"), "{stop()}&a.b", fixed = TRUE, class = "netsounder_error")
})

test_that("profiles are fetched in a batch, without the unavailable accounts", {
  unavailable_ids <- find_id_in_state(c("deleted", "suspended", "deactivated"))
  profiles <- fetch_bluesky_profiles(host, c(unavailable_ids, "did:plc:0001"))
  expect_equal(
    as.list(profiles[c("id", "handle", "posts", "created", "followers_count")]),
    list(
      id = "did:plc:0001", handle = "user1.test", posts = network$accounts$posts[1],
      created = as.Date("2024-02-06"), followers_count = sum(network$follows$to == "did:plc:0001")
    )
  )
  expect_equal(fetch_bluesky_profiles(host, unavailable_ids), profiles[0, ])
})

test_that("ids and cursors are escaped in the query string", {
  request_follows <- function(id, cursor) {
    classify_outcome(fetch_bluesky_page(host, "getFollows", "follows", id, cursor))
  }
  expect_equal(request_follows("did:plc:0001&x=1", NULL), "unavailable")
  expect_equal(request_follows("did%3Aplc%3A0001", NULL), "fatal")
  expect_equal(request_follows("did:plc:0001", "1&x={1}"), "fatal")
})

test_that("only a removed account is unavailable, and each call makes one request", {
  make_error_response <- function(name, message) {
    list(400, sprintf('{"error": "%s", "message": "%s"}', name, message))
  }
  responses <- list(
    missing = make_error_response("InvalidRequest", "Actor not found: did:plc:1"),
    takedown = make_error_response("AccountTakedown", "Account has been suspended"),
    deactivated = make_error_response("AccountDeactivated", "Account is deactivated"),
    cursor = make_error_response("InvalidRequest", "Malformed cursor {x}"),
    limit = make_error_response("InvalidRequest", ""), empty = list(200, '{"follows": []}'),
    absent = list(200, '{"followsCount": 0}'), object = list(200, '{"follows": {}}'),
    nameless = list(200, '{"follows": [{"handle": "a.b"}]}'), page = list(200, "<html>"),
    blocked = list(403, "<html>"), unknown = list(404, "{}"), down = list(503, "{}"),
    moved = list(302, "{}", Location = "/empty")
  )
  scripted <- local_mock_server(new_scripted_api(responses))
  outcomes <- vapply(names(responses), function(case) {
    classify_outcome(fetch_bluesky_page(
      paste0(scripted, "/", case), "getFollows", "follows", "did:plc:1", NULL
    ))
  }, "")
  expected <- rep(c("unavailable", "fatal", "returned", "retried"), c(3, 2, 1, 8))
  expect_equal(outcomes, stats::setNames(expected, names(responses)))
  expect_equal(fetch_server_counts(scripted)$requests, length(responses))
})

test_that("the rate-limit delay comes from the response headers and the server's clock", {
  compute_delay <- function(...) {
    compute_bluesky_delay(httr2::response(
      429, headers = c("Date: Sun, 09 Sep 2001 01:46:40 GMT", ...)
    ))
  }
  expect_equal(compute_delay("RateLimit-Reset: 1000000299"), 300)
  expect_equal(compute_delay("RateLimit-Reset: 1000000299", "Retry-After: 12"), 12)
  expect_equal(
    c(compute_delay(), compute_delay("RateLimit-Reset: soon"), compute_delay("RateLimit-Reset: 5")),
    rep(NA, 3)
  )
})

test_that("arguments are validated, and a cache is specific to its host", {
  expect_equal(normalize_bluesky_host("appview.test/"), "https://appview.test")
  for (invalid_host in list(
    NA, "", "https://", "https://me:secret@appview.test", "appview.test?key=1"
  )) {
    expect_error(bluesky_graph(host = invalid_host), "one URL", class = "netsounder_error_argument")
  }
  expect_error(bluesky_graph(host = host, batch = 26), "at most 25")
  expect_error(bluesky_graph(host = host, token = "x"), "Unknown argument")
  expect_error(bluesky_graph("both", host), "ties")

  skip_if_not_installed("RSQLite")
  cache <- withr::local_tempfile()
  crawl_from("user1.test", cache = cache)
  expect_error(bluesky_graph(host = paste0(host, "/b"), cache = cache), class = "netsounder_error")
})
