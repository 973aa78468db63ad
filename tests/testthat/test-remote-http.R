# Tests of the three services of vignette("web-apis"), against their mocks.
skip_without_http()
mock <- load_service_mocks()

for (name in names(services)) {
  service <- services[[name]]

  test_that(paste("a census of", name, "fetches every page and gives the true means"), {
    # Everyone follows the last account, whose followers fill more than a page.
    network <- run_seeded(mock$simulate_follows(110))
    ids <- network$accounts$id
    network$follows <- unique(rbind(network$follows, data.frame(from = ids[-110], to = ids[110])))
    host <- local_mock_server(mock[[service$api]](network))
    census <- crawl_service(service, mock, host, 1000)
    truth <- nrow(network$follows) / 110
    means <- coef(estimate_mean(census, ~ followers + follows + followers_count + follows_count))
    expect_equal(unname(means), rep(truth, 4))
    expect_equal(fetch_server_counts(host)$requests, census$requests)
  })

  test_that(paste("on", name, "means omit removed accounts; profiles include hidden ones"), {
    network <- run_seeded(mock$simulate_follows(40, trouble = 0.05))
    census <- crawl_service(service, mock, local_mock_server(mock[[service$api]](network)), 1000)
    states <- c("public", if (name != "Mastodon") "remote", if (name != "GitHub") "hidden")
    in_population <- network$accounts$state %in% states
    truth <- sum(network$follows$to %in% network$accounts$id[in_population]) / sum(in_population)
    expect_equal(unname(coef(estimate_mean(census, ~followers_count))), truth)
  })

  test_that(paste("kills and rate limits on", name, "cost a request each and change no result"), {
    skip_on_cran()
    for (package in c("callr", "RSQLite")) skip_if_not_installed(package)
    network <- run_seeded(mock$simulate_follows(600, trouble = 0.04, celebrities = 1))
    run <- run_seeded(run_disrupted_crawl(
      service, network, 120, 2, limit = 70, wait = 0.2, longest = 200
    ))
    expect_identical(extract_crawl_results(run$resumed), extract_crawl_results(run$baseline))
    expect_gt(count_unlisted(run$baseline), 0)
    expect_equal(c(run$kills, run$rejections > 0), c(2, TRUE))
    expect_lte(run$baseline_requests, 120)
    expect_lte(run$requests, run$baseline_requests + run$kills + run$rejections)
    expect_lte(run$early, run$kills) # only a restarted process is unaware of the delay
  })
}

# The outcome of the recipe's `neighbors` callback for each of `responses`. Each call must make one
# request.
classify_recipe_outcomes <- function(graph, responses) {
  recipes <- load_service_mocks()
  recipes$rate_limited <- function(seconds) rlang::abort(paste("wait", seconds), "test_rate_limit")
  recipes$remote_graph <- function(neighbors, ...) neighbors
  host <- local_mock_server(new_scripted_api(responses))
  outcomes <- vapply(names(responses), function(case) {
    classify_outcome(recipes[[graph]](paste0(host, "/", case))("1", NULL))
  }, "")
  testthat::expect_equal(fetch_server_counts(host)$requests, length(responses))
  outcomes
}

test_that("GitHub's rate limits cause a wait, and only a 404 is an unavailable account", {
  exhausted_headers <- list("x-ratelimit-remaining" = "0", "x-ratelimit-reset" = "1000003000")
  remaining_headers <- list("x-ratelimit-remaining" = "9", "x-ratelimit-reset" = "1000003000")
  secondary <- '{"message": "You have exceeded a secondary rate limit."}'
  outcomes <- classify_recipe_outcomes("github_graph", list(
    primary403 = c(list(403, "{}"), exhausted_headers),
    primary429 = c(list(429, "{}"), exhausted_headers),
    timed = c(list(403, secondary, "retry-after" = "7"), remaining_headers),
    untimed = c(list(403, secondary), remaining_headers),
    forbidden = c(list(403, '{"message": "Forbidden"}'), remaining_headers),
    token = list(401, "{}"), last = c(list(200, "[]"), exhausted_headers),
    missing = c(list(404, "{}"), exhausted_headers), object = list(200, "{}"),
    nameless = list(200, '[{"id": 1}]'),
    link = list(200, "[]", Link = '<http://127.0.0.1/users?after=x>; rel="next"')
  ))
  expect_equal(outcomes, c(
    primary403 = "wait 3000", primary429 = "wait 3000", timed = "wait 7", untimed = "wait 60",
    forbidden = "retried", token = "retried", last = "returned", missing = "unavailable",
    object = "retried", nameless = "retried", link = "retried"
  ))
})

test_that("Mastodon's limit lasts until its reset, and a malformed 200 is not an empty list", {
  outcomes <- classify_recipe_outcomes("mastodon_graph", list(
    limit = list(429, "{}", "X-RateLimit-Reset" = "2001-09-09T02:01:40.500000Z"),
    bare = list(429, "{}"), hidden = list(200, "[]"), missing = list(404, "{}"),
    gone = list(410, "{}"), token = list(401, "{}"), object = list(200, "{}"),
    nameless = list(200, '[{"id": "1"}]'), page = list(200, "<html>")
  ))
  expect_equal(outcomes, c(
    limit = "wait 900.5", bare = "wait NA", hidden = "returned", missing = "unavailable",
    gone = "unavailable", token = "retried", object = "retried", nameless = "retried",
    page = "retried"
  ))
})

test_that("another spelling of a GitHub login does not become a second account", {
  host <- local_mock_server(mock$github_api(run_seeded(mock$simulate_follows(20))))
  github <- mock$github_graph(host, rate = Inf, retries = 0)
  expect_error(crawl(github, 50, unit = "requests", start = "USER1"), "but got user1")
})
