# Uniform draws from a remote graph. They are stored in order, so that a crawl can be replayed.

# The id of draw number `index`, or NA if that draw was a miss.
get_or_request_draw <- function(session, index) {
  key <- sprintf("draw %.0f %.0f %s", session$graph$replicate, index, session$starts_key)
  count_request_once(session, key)
  session$store$get("crawls", key) %||%
    store_response(session, "crawls", key, request_draw(session))
}

request_draw <- function(session) {
  response <- send_request(session, "draw", NULL)[[1]]
  if (length(response) == 0 || isTRUE(is.na(response))) {
    return(NA_character_)
  }
  if (inherits(response, "igraph.vs")) response <- names(response) %||% as.integer(response)
  id <- if (is.atomic(response) && length(response) == 1) {
    normalize_remote_ids(response, "draw", session$call)
  }
  if (is.null(id) || is.na(id)) {
    abort_netsounder("answer", c(
      "{.arg draw} returned {describe_value(response)}.",
      i = "Return one id, or {.code NULL} if the draw found no vertex."
    ), session$call)
  }
  id
}

# Passes the next draw to the core. Returns FALSE once there have been 15 draws per queried vertex
# without a new vertex: the probability of having missed a given vertex is then exp(-15).
fetch_draw <- function(session) {
  id <- get_or_request_draw(session, session$draws + 1)
  session$draws <- session$draws + 1
  position <- if (is.na(id)) 0L else cpp_intern_remote_ids(session$core, id)
  cpp_add_remote_draw(session$core, position)
  session$consecutive_misses <- if (is.na(id)) session$consecutive_misses + 1 else 0
  if (session$consecutive_misses > max_consecutive_misses) abort_no_draw(session$call)
  session$draws_since_query <- session$draws_since_query + !is.na(id)
  session$draws_since_query <= 15 * (session$queries + 1)
}

max_consecutive_misses <- 1e5

abort_no_draw <- function(call) {
  abort_netsounder("start", c(
    "No draw returned an available vertex.",
    i = "Check {.arg draw}, increase {.arg budget}, or supply {.arg start}."
  ), call)
}

# The id of the first drawn vertex whose neighbour list is available.
find_first_available_draw <- function(session, max_draws) {
  for (index in seq_len(min(max_draws, max_consecutive_misses))) {
    id <- get_or_request_draw(session, index)
    if (!is.na(id) && !is.null(get_or_request_page(session, "neighbors", id))) {
      return(id)
    }
  }
  abort_no_draw(session$call)
}
