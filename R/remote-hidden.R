# Empty neighbour lists. An empty list is hidden if other accounts list its vertex. A run of empty
# lists may be an unreported rate limit or outage, which only a request for a list known to be
# non-empty can detect.

is_list_hidden <- function(session, position, lists) {
  fetched_lists <- lists[if (is.null(lists$follows)) "ties" else c("follows", "followers")]
  if (all(lengths(fetched_lists) > 0)) {
    return(FALSE)
  }
  in_neighbours <- cpp_find_remote_in_neighbours(session$core, position)
  !all(cpp_get_remote_ids(session$core, in_neighbours) %in% lists$ties)
}

# `pages` holds the keys of the empty pages since the last non-empty page, and `has_new_page` is
# TRUE if this session fetched any of them. `run_length` counts the vertices with only empty lists
# since that page, and `vertices` holds all such vertices of the crawl. `control` identifies the
# latest non-empty list.
new_empty_list_state <- function() {
  rlang::env(
    emptyenv(), pages = list(), has_new_page = FALSE, run_length = 0, vertices = NULL,
    control = NULL
  )
}

record_page <- function(state, callback_name, id, page_number, size, is_new) {
  if (size == 0) {
    state$pages <- c(state$pages, list(list(callback_name, id, page_number)))
    state$has_new_page <- state$has_new_page || is_new
    return()
  }
  if (length(state$pages) > 0) {
    rlang::env_bind(state, pages = list(), has_new_page = FALSE, run_length = 0)
  }
  if (page_number == 1L) state$control <- c(callback_name, id)
}

# A run of k empty lists is checked once p^k < 0.001. p is the proportion of empty lists before the
# run, smoothed with 11 pseudo-observations, one of them empty, so that it is never 0.
record_empty_vertex <- function(session, position) {
  state <- session$empty_lists
  state$run_length <- state$run_length + 1
  total <- length(state$vertices) + 1
  state$vertices[total] <- position
  empty_proportion <- (total - state$run_length + 1) / (session$queries - state$run_length + 11)
  if (state$run_length >= 3 && empty_proportion^state$run_length < 1e-3 &&
    !is.null(state$control)) {
    check_empty_run(session)
  }
}

# Requests the `control` list again. If it is now empty too, the service is failing, and the run's
# pages are deleted from the store. A cached run is also charged the request, so that a replay
# follows the original path.
check_empty_run <- function(session) {
  state <- session$empty_lists
  on.exit(state$run_length <- 0)
  is_valid <- !state$has_new_page
  on.exit(if (!is_valid) session$store$delete(state$pages), add = TRUE)
  count_request(session)
  if (is_valid) {
    return()
  }
  callback_name <- state$control[1]
  id <- state$control[2]
  response <- send_request(session, callback_name, id)
  page <- if (!is.null(response)) {
    parse_page(response[[1]], session$graph, callback_name, id, session$call)
  }
  is_valid <- length(page) > 0
  if (!is_valid) {
    abort_netsounder("empty", c(
      "The source returned empty lists for
       {format_count_noun(state$run_length, 'vertex', 'vertices')} in a row, and then for
       {format_values(id)}, which has ties.",
      i = "This suggests a rate limit or an outage, so these responses were not stored. Repeat the
           call later.",
      i = "Never return an empty list for a rejected request: call {.fn rate_limited}, or raise an
           error."
    ), session$call)
  }
  rlang::env_bind(state, pages = list(), has_new_page = FALSE)
}

# If a crawl runs out of vertices during a run of empty lists, the run may be the cause.
check_final_empty_run <- function(session) {
  state <- session$empty_lists
  if (state$run_length > 0 && !is.null(state$control) && session$requests < session$max_requests) {
    check_empty_run(session)
  }
}
