# Loads the mocks and recipes of vignette("web-apis"). bench/services.R also sources this file.
load_service_mocks <- function() {
  env <- new.env(parent = globalenv())
  directory <- system.file("follower-api", package = "netsounder")
  for (file in dir(directory, full.names = TRUE)) sys.source(file, env)
  env
}

# For each service: its mock, its source constructor, and its first account.
services <- list(
  Bluesky = list(api = "bluesky_api", graph = "bluesky_graph", start = "user1.test"),
  Mastodon = list(api = "mastodon_api", graph = "mastodon_graph", start = "109000000000000001"),
  GitHub = list(api = "github_api", graph = "github_graph", start = "user1")
)

skip_without_http <- function() {
  for (package in c("httr2", "jsonlite", "webfakes")) testthat::skip_if_not_installed(package)
}

# The URL of `app`, which runs until the calling function returns.
local_mock_server <- function(app, env = parent.frame()) {
  sub("/$", "", webfakes::local_app_process(app, .local_envir = env)$url())
}

fetch_server_counts <- function(host) {
  httr2::resp_body_json(httr2::req_perform(httr2::request(paste0(host, "/requests"))))
}

# Self-contained, so that it can run in another process.
crawl_service <- function(service, mock, host, budget, ...) {
  library(netsounder)
  graph <- get(service$graph, mock)(host = host, rate = Inf, backoff = 0, ...)
  withr::with_seed(1, netsounder::crawl(graph, budget, unit = "requests", start = service$start))
}

# Crawls `network` twice: a baseline without faults, and then under a rate limit in a process that
# is killed `kills` times. Each kill follows a random number of requests and a random delay.
run_disrupted_crawl <- function(service, network, budget, kills, limit, wait, ...) {
  mock <- load_service_mocks()
  baseline_host <- local_mock_server(mock[[service$api]](network))
  baseline <- crawl_service(service, mock, baseline_host, budget, ...)

  host <- local_mock_server(mock[[service$api]](network, limit, wait))
  arguments <- list(service, mock, host, budget, cache = withr::local_tempfile(), ...)
  killed <- 0
  for (kill_threshold in sort(sample(floor(0.8 * baseline$requests), kills))) {
    kill_threshold <- max(kill_threshold, fetch_server_counts(host)$requests + 1)
    process <- callr::r_bg(crawl_service, arguments, stdout = NULL, stderr = NULL)
    while (process$is_alive() && fetch_server_counts(host)$requests < kill_threshold) {
      Sys.sleep(0.01)
    }
    Sys.sleep(stats::runif(1, 0, 0.02))
    if (process$kill()) killed <- killed + 1 else process$get_result() # rethrows its error
  }
  resumed <- suppressMessages(do.call(crawl_service, arguments))
  c(
    list(baseline = baseline, resumed = resumed, kills = killed),
    list(baseline_requests = fetch_server_counts(baseline_host)$requests), fetch_server_counts(host)
  )
}

# The user-visible results of a crawl.
extract_crawl_results <- function(x) {
  list(
    accounts = as.data.frame(x), unavailable = x$unavailable, requests = x$requests,
    estimates = as.data.frame(netsounder::estimate_mean(x, ~ followers_count + follows_count))
  )
}

# Serves each of `responses` for any request whose path starts with its name. A response is a list
# of a status, a body and any headers. The server's clock is years behind.
new_scripted_api <- function(responses) {
  force(responses)
  requests <- 0
  app <- webfakes::new_app()
  app$get("/requests", function(req, res) {
    res$send_json(list(requests = requests), auto_unbox = TRUE)
  })
  app$use(function(req, res) {
    requests <<- requests + 1
    response <- responses[[strsplit(req$path, "/")[[1]][2]]]
    res$set_header("Date", "Sun, 09 Sep 2001 01:46:40 GMT") # Unix time 1e9
    for (name in names(response)[-(1:2)]) res$set_header(name, response[[name]])
    res$set_status(response[[1]])$set_type("application/json")$send(response[[2]])
  })
  app
}
environment(new_scripted_api) <- globalenv() # so that the tests are not copied to the server

# The outcome of a callback: "returned", "unavailable", "fatal", "retried", or a rate-limit message.
classify_outcome <- function(code) {
  tryCatch(
    {
      force(code)
      "returned"
    },
    test_rate_limit = conditionMessage,
    netsounder_error_unavailable = function(e) "unavailable",
    netsounder_error = function(e) "fatal",
    error = function(e) "retried"
  )
}

# The number of queried accounts that were unavailable or hid their lists.
count_unlisted <- function(x) {
  length(x$unavailable) + length(x$isolated) - sum(x$vertices$attributes$celebrity[x$isolated])
}
