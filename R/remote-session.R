# The state of one remote crawl. Every request is counted, sent and stored through these functions.

new_session <- function(graph, budget, request, store, call) {
  session <- rlang::env(
    emptyenv(),
    # `$` on a classed list attempts S3 dispatch, which would be much of the time per request.
    graph = unclass(graph), source = list(graph = graph, request = request),
    request = request, store = store, unit = request$unit, call = call,
    # Amounts spent, including responses that were already stored.
    queries = 0, draws = 0, requests = 0,
    max_requests = if (request$unit == "requests") budget else Inf,
    # Requests made while detecting profiles, before the walk, are not charged a second time.
    detecting_profiles = FALSE, charged_keys = character(),
    fetch_count = 0, consecutive_misses = 0, draws_since_query = 0, next_contradiction_check = 1,
    page_size = 0,
    # The queries covered by an earlier crawl on this path. A new request within them means that the
    # path has diverged.
    cached_queries = 0,
    # Where the profiles come from: "lists", "batches" or NULL.
    profile_source = NULL, longest = Inf,
    types = new.env(parent = emptyenv()), profiles = utils::hashtab(),
    follow_counts = utils::hashtab(), unavailable = integer(), unlisted = integer(),
    pending_ids = character(), empty_lists = new_empty_list_state(),
    cache_unverified = should_verify_cache(graph, store), unverified_keys = list()
  )
  if (!is.null(graph$attributes)) init_attribute_index(session)
  session
}

# Counts one request against the budget. Stored responses count too, so a resumed crawl ends exactly
# as an uninterrupted one does.
count_request <- function(session) {
  if (session$requests >= session$max_requests) {
    abort_netsounder(c("spent", "budget"), c(
      "A {.arg budget} of {format_count_noun(session$requests, 'request')} is too small to query
       the first vertex.",
      i = "Increase {.arg budget}, or choose a {.arg start} with shorter neighbour lists."
    ), session$call)
  }
  session$requests <- session$requests + 1
  if (cli::`__cli_update_due`) update_crawl_progress(session)
}

# The progress bar is removed when `frame` exits.
start_crawl_progress <- function(unit, budget, frame = parent.frame()) {
  bar_format <- "{cli::pb_bar} {cli::pb_current}/{cli::pb_total}"
  cli::cli_progress_bar(
    total = if (unit == "steps") NA else min(budget, .Machine$integer.max),
    format = switch(unit,
      steps = "Crawling {cli::pb_spin} {cli::pb_current} queries | {cli::pb_status}",
      queries = paste("Crawling", bar_format, "queries | {cli::pb_status} | ETA {cli::pb_eta}"),
      requests = paste("Crawling", bar_format, "requests | ETA {cli::pb_eta}")
    ),
    auto_terminate = FALSE, .envir = frame
  )
}

# One query can take thousands of requests, so the request count is always shown. Until the bar
# appears this runs for every request, and `format_count_noun()` would be too slow.
update_crawl_progress <- function(session) {
  cli::cli_progress_update(
    set = if (session$unit == "requests") session$requests else session$queries,
    status = sprintf("%.0f requests", session$requests), id = session$progress_bar
  )
}

# As `count_request()`, but charges only once for a response that both profile detection and the
# walk may use.
count_request_once <- function(session, key) {
  if (length(session$charged_keys) > 0 && key %in% session$charged_keys) {
    if (!session$detecting_profiles) session$charged_keys <- setdiff(session$charged_keys, key)
    return()
  }
  count_request(session)
  if (session$detecting_profiles) session$charged_keys <- c(session$charged_keys, key)
}

# Requests a response that is not in the store. Returns the result of `call_with_retries()`.
send_request <- function(session, callback_name, id, cursor = NULL) {
  if (session$queries < session$cached_queries) abort_path_diverged(session)
  response <- call_with_retries(session$graph, callback_name, id, session$call, cursor)
  session$fetch_count <- session$fetch_count + 1
  response
}

# Stores a validated new response, and returns the value that the store then holds.
store_response <- function(session, part, id, value, page = 1L) {
  if (session$cache_unverified) {
    session$unverified_keys <- c(session$unverified_keys, list(list(part, id, page)))
  }
  session$store$put(part, id, value, page)
}
