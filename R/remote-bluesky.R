#' Public Bluesky accounts, as a network to crawl
#'
#' A predefined [remote_graph()] for the follow network of Bluesky. It needs no login, and makes no
#' request until it is crawled. It was checked against Bluesky's lexicons, documentation and source
#' code, and against a mock built from them, but not against the live service.
#'
#' @section Accounts:
#' An account's id is its decentralized identifier (DID), such as `"did:plc:..."`, which never
#' changes. The `start` of a crawl can also be a handle, with or without the `@`. Resolving each
#' `start` costs one request.
#'
#' Deleted, deactivated and taken-down accounts are unavailable. All other accounts have these
#' attributes, in addition to the variables of every directed crawl:
#'
#' | Attribute | Meaning |
#' |---|---|
#' | `handle` | The handle at the time of the request |
#' | `posts` | The number of posts |
#' | `created` | The date on which the account was created |
#' | `followers_count`, `follows_count` | Bluesky's counts, which can exceed the list lengths |
#'
#' @section Requests:
#' A request fetches up to 100 follows or followers of one account, or up to 25 profiles. When
#' Bluesky rejects a request because of its rate limit, the crawl waits for the time that the
#' response specifies. A response without the expected list is an error, and is never cached as an
#' empty list.
#'
#' @param ties `"either"` ties two accounts if at least one follows the other. `"mutual"` ties them
#'   only if each follows the other.
#' @param host The URL of an AppView, the Bluesky service that serves profiles and lists.
#' @param cache `NULL`, or the path of a SQLite file that stores the responses, so that a crawl can
#'   be resumed in another session. See [remote_graph()].
#' @param ... `retries`, `backoff`, `tolerance`, `replicate` or `draw`, passed to [remote_graph()].
#' @param longest The lists of an account with more than `longest` followers are not fetched, and
#'   its variable `celebrity` is `TRUE`. Crawl methods other than the default require
#'   `longest = Inf`.
#' @param batch The number of profiles per request, at most 25.
#' @param rate The maximum number of requests per second. Bluesky publishes no limit for the public
#'   AppView; the default is half of its limit for the servers that host accounts.
#' @param name A name for the source, or `NULL` to derive one from `host`. Opening a cache that was
#'   created under another name is an error.
#' @return A `netsounder_remote`, for [crawl()].
#' @seealso `vignette("web-apis")`, which also has recipes for Mastodon and GitHub.
#' @examplesIf rlang::is_installed(c("httr2", "jsonlite", "webfakes"))
#' # A local mock of Bluesky. Omit `host` and `rate` to use the real service.
#' mock <- new.env()
#' files <- dir(system.file("follower-api", package = "netsounder"), "^mock", full.names = TRUE)
#' for (file in files) sys.source(file, mock)
#' set.seed(1)
#' server <- webfakes::new_app_process(mock$bluesky_api(mock$simulate_follows(1000)))
#'
#' bluesky <- bluesky_graph(host = server$url(), rate = Inf)
#' cr <- crawl(bluesky, budget = 150, unit = "requests", start = "user1.test")
#' estimate_mean(cr, ~ followers + posts)
#' server$stop()
#' @export
bluesky_graph <- function(ties = c("either", "mutual"), host = "https://public.api.bsky.app",
                          cache = NULL, ..., longest = 1000, batch = 25, rate = 5, name = NULL) {
  check_no_dots(..., allowed = c("retries", "backoff", "tolerance", "replicate", "draw"))
  rlang::check_installed(c("httr2", "jsonlite"), "to reach Bluesky.", version = c("1.1.0", NA))
  host <- normalize_bluesky_host(host)
  check_count(batch)
  if (batch > 25) {
    abort_netsounder(
      "argument", "{.arg batch} must be at most 25, Bluesky's limit, not {describe_value(batch)}."
    )
  }
  graph <- remote_graph(
    neighbors = function(id, cursor) fetch_bluesky_page(host, "getFollows", "follows", id, cursor),
    followers = function(id, cursor) {
      fetch_bluesky_page(host, "getFollowers", "followers", id, cursor)
    },
    attributes = function(ids) fetch_bluesky_profiles(host, ids),
    cache = cache, name = name %||% paste("Bluesky at", host), rate = rate, ties = ties,
    batch = batch, longest = longest, ...
  )
  graph$resolve <- function(id) resolve_bluesky_did(host, id)
  graph
}

# `host` becomes part of the source name in the cache, so it must not contain a password. For the
# same reason, the error does not print it.
normalize_bluesky_host <- function(host, call = caller_env()) {
  url_pattern <- "^(https?://)?[^/?#@[:space:]]+(/[^/?#[:space:]]+)*/?$"
  if (!rlang::is_string(host) || !grepl(url_pattern, host) || grepl("^https?:/?$", host)) {
    abort_netsounder("argument", c(
      "{.arg host} must be one URL, without credentials or a query string.",
      i = "The default is {.val https://public.api.bsky.app}."
    ), call)
  }
  sub("/$", "", if (grepl("^https?://", host)) host else paste0("https://", host))
}

fetch_bluesky_page <- function(host, method, field, id, cursor) {
  query <- c(actor = id, limit = "100", cursor = cursor)
  body <- request_bluesky(host, paste0("app.bsky.graph.", method), query) %||% vertex_unavailable()
  # Bluesky filters accounts after pagination, so only the cursor identifies the last page.
  cursor <- body[["cursor"]]
  list_page(extract_bluesky_dids(body, field), if (!identical(cursor, "")) cursor)
}

fetch_bluesky_profiles <- function(host, ids) {
  query <- stats::setNames(ids, rep("actors", length(ids)))
  body <- request_bluesky(host, "app.bsky.actor.getProfiles", query)
  dids <- extract_bluesky_dids(body, "profiles")
  extract_column <- function(name, missing) {
    vapply(body[["profiles"]], function(profile) profile[[name]] %||% missing, missing)
  }
  followers <- extract_column("followersCount", NA_real_)
  follows <- extract_column("followsCount", NA_real_)
  list2DF(list(
    id = dids, handle = extract_column("handle", NA_character_),
    posts = extract_column("postsCount", NA_real_),
    created = as.Date(extract_column("createdAt", NA_character_), "%Y-%m-%d"),
    followers = followers, follows = follows, followers_count = followers, follows_count = follows
  ))
}

resolve_bluesky_did <- function(host, id) {
  # Handles are case-insensitive; DIDs are case-sensitive.
  actor <- if (startsWith(id, "did:")) id else tolower(sub("^@", "", id))
  if (!grepl("^(did:[a-z]+:[[:alnum:]._:%-]+|[a-z0-9-]+([.][a-z0-9-]+)+)$", actor)) {
    abort_netsounder("start", c(
      "{.arg start} must be a Bluesky handle or DID, not {format_values(id)}.",
      i = "A handle includes its domain, as in {.val name.bsky.social}."
    ), call = NULL)
  }
  profile <- request_bluesky(host, "app.bsky.actor.getProfile", c(actor = actor))
  if (is.null(profile)) {
    abort_netsounder("start", c(
      "{.arg start} is {format_values(id)}, and Bluesky has no such public account.",
      i = "It may be misspelt, deleted, deactivated or taken down."
    ), call = NULL)
  }
  if (!rlang::is_string(profile[["did"]])) stop("Bluesky's profile has no `did`.", call. = FALSE)
  profile[["did"]]
}

extract_bluesky_dids <- function(body, field) {
  accounts <- body[[field]]
  has_did <- function(account) is.list(account) && rlang::is_string(account[["did"]])
  if (!is.list(accounts) || !is.null(names(accounts)) || !all(vapply(accounts, has_did, NA))) {
    stop("Bluesky's response has no list of accounts in `", field, "`.", call. = FALSE)
  }
  vapply(accounts, `[[`, "", "did")
}

# Returns the response body, or NULL if the account is unavailable. Possibly transient failures are
# raised as base R errors, which the crawl retries.
request_bluesky <- function(host, method, query) {
  url <- httr2::url_modify(paste0(host, "/xrpc/", method), query = as.list(query))
  response <- send_http_request(url)
  status <- httr2::resp_status(response)
  if (status == 429) rate_limited(compute_bluesky_delay(response))
  body <- tryCatch(httr2::resp_body_json(response), error = function(e) NULL)
  if (!is.list(body)) body <- list()
  if (status == 200) {
    return(body)
  }
  reason <- paste(unlist(body[c("error", "message")]), collapse = ": ")
  if (status != 400) stop("Bluesky returned HTTP ", status, ". ", reason, call. = FALSE)
  # An invalid cursor or limit is also an InvalidRequest. Only the message distinguishes it from an
  # unavailable account.
  pattern <- "^(Account(Takedown|Deactivated)(:|$)|InvalidRequest: (Actor|Profile) not found)"
  if (!grepl(pattern, reason)) {
    abort_netsounder("request", c(
      "Bluesky rejected the request {format_values(url)}.",
      x = if (nzchar(reason)) "The server's error was {format_values(reason)}.",
      i = "Check that {.arg host} is a Bluesky AppView."
    ), call = NULL)
  }
  NULL
}

# Sends exactly one HTTP request, and returns the response for any status. The crawl counts requests
# and handles retries.
send_http_request <- function(url) {
  httr2::request(url) |>
    httr2::req_user_agent(paste0("netsounder/", getNamespaceVersion("netsounder"), " (R)")) |>
    httr2::req_timeout(60) |>
    httr2::req_options(followlocation = FALSE) |>
    httr2::req_error(is_error = function(response) FALSE) |>
    httr2::req_perform()
}

# Seconds until the rate limit resets, or NA if the response does not specify it.
compute_bluesky_delay <- function(response) {
  retry_after <- suppressWarnings(httr2::resp_retry_after(response))
  if (isTRUE(retry_after >= 0)) {
    return(retry_after)
  }
  reset <- suppressWarnings(as.numeric(httr2::resp_header(response, "RateLimit-Reset") %||% NA))
  # Use the server's clock, in case the local clock is wrong.
  now <- if (httr2::resp_header_exists(response, "Date")) httr2::resp_date(response) else NA
  # `reset` is Unix time in seconds, rounded down.
  delay <- reset + 1 - as.numeric(if (is.na(now)) Sys.time() else now)
  if (isTRUE(delay > 0)) delay else NA
}
