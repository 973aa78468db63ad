# Builds the crawl from the current state. If `budget` is NULL, the amount spent so far is used.
build_remote_crawl <- function(session, budget = NULL) {
  core <- session$core
  trace <- cpp_get_remote_trace(core)
  queries <- length(trace$query_steps)
  lists <- cpp_get_remote_ids(core, cpp_get_remote_lists(core, trace$queried))
  vertex_data <- build_remote_vertices(session, trace, lists)
  population <- session$settings$population
  if (population > 0 && population < length(trace$queried)) {
    abort_netsounder(
      "argument",
      "{.arg population} is {format_count(population)}, but the crawl queried
       {format_count(length(trace$queried))} vertices.",
      session$call
    )
  }
  spent <- c(
    queries = ceiling(trace$spent), steps = length(trace$vertex), requests = session$requests
  )
  # Draws can reach vertices that are in no fetched list.
  is_exhaustive <- session$settings$draw_cost == 0 || isTRUE(session$draws_exhausted) ||
    queries == population
  census <- session$unit != "steps" && queries == cpp_count_remote_observed(core) && is_exhaustive
  new_crawl(
    c(session$source, mget(c("walk", "settings"), session)), budget %||% spent[[session$unit]],
    session$unit, census, trace, vertex_data$vertices, lists, queries, session$call,
    remote = TRUE, requests = session$requests, contradictions = tabulate_contradictions(core),
    unavailable = cpp_get_remote_ids(core, sort(session$unavailable)),
    unprofiled = vertex_data$unprofiled, isolated = vertex_data$isolated,
    reported_degrees = vertex_data$reported_degrees, expanded_only = vertex_data$expanded_only,
    ties = if (is_directed_source(session$graph)) session$graph$ties, longest = session$longest
  )
}

build_partial_crawl <- function(session) {
  crawl <- tryCatch(build_remote_crawl(session), netsounder_error_argument = function(cause) NULL)
  if (isTRUE(crawl$steps > 0)) crawl
}

format_resume_hint <- function(session, crawl) {
  paste0(
    "The responses to ", format_count_noun(crawl$queries, "query", "queries"), " are stored",
    if (is.null(session$graph$cache)) " in the remote graph" else " in the cache",
    ". Repeat the call to resume. The condition's `crawl` field holds the partial crawl."
  )
}

# Rethrows an error with the partial crawl attached, unless the error shows that the lists are
# invalid.
rethrow_with_crawl <- function(condition, session) {
  if (inherits(condition, "netsounder_error_contradiction")) verify_cache_source(session)
  invalid_list_classes <- paste0(
    "netsounder_error_", c("contradiction", "empty", "other_source", "departed")
  )
  if (!inherits(condition, invalid_list_classes)) condition$crawl <- build_partial_crawl(session)
  if (inherits(condition, "netsounder_error_request") && !is.null(condition$crawl)) {
    condition$body <- c(condition$body, i = format_resume_hint(session, condition$crawl))
  }
  if (inherits(condition, "rlang_error")) rlang::cnd_signal(condition) else stop(condition)
}

# Signals the interrupt to callers' handlers with the partial crawl attached. If no handler exits,
# the interrupt proceeds as usual.
signal_interrupt_with_crawl <- function(condition, session) {
  condition$crawl <- build_partial_crawl(session)
  signalCondition(condition)
  if (!is.null(condition$crawl)) {
    inform_netsounder("interrupted", "{format_resume_hint(session, condition$crawl)}")
  }
}
