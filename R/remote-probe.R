# Verifies that a cache's responses came from the current source. A resumed crawl verifies this at
# no cost when a new list agrees with the cached lists that contain its vertex. Otherwise a cached
# list is requested again.

# The maximum number of new responses that are stored before the cache is verified.
max_unverified_responses <- 200

should_verify_cache <- function(graph, store) {
  !is.null(store$file) && !graph$state$trusted && utils::numhash(store$responses$neighbors) > 0
}

mark_cache_verified <- function(session) {
  session$cache_unverified <- FALSE
  session$graph$state$trusted <- TRUE
}

# Networks change, so the cache is rejected only if every probed list (up to three) has a Jaccard
# index below 0.5.
verify_cache_source <- function(session) {
  if (!session$cache_unverified) {
    return()
  }
  session$cache_unverified <- FALSE
  differing_ids <- character()
  for (id in select_probe_ids(session)) {
    overlap <- measure_list_overlap(session, id)
    if (is.na(overlap)) break
    if (overlap >= 0.5) {
      if (overlap < 1 || length(differing_ids) > 0) {
        report_changed_list(session, c(differing_ids, id)[1])
      }
      return(mark_cache_verified(session))
    }
    differing_ids <- c(differing_ids, id)
  }
  if (length(differing_ids) > 0) {
    session$store$delete(session$unverified_keys)
    abort_netsounder(c("other_source", "cache"), c(
      "The cache {format_values(session$graph$cache)} holds the responses of another source.",
      x = "The cached lists of {format_values(differing_ids)} differ from those that
           {.arg neighbors} returns now.",
      i = "Use a separate {.arg cache} for each network, and for each version of a network."
    ), session$call)
  }
  inform_netsounder(
    "unchecked",
    "The source did not respond, so the cache {format_values(session$graph$cache)} is used without
     checking that it matches the source."
  )
}

report_changed_list <- function(session, id) {
  inform_netsounder("changed", c(
    "The neighbour list of {format_values(id)} has changed since it was cached. The cached
     lists are used.",
    i = "To crawl the current network, use a new {.arg cache}."
  ))
}

# The vertices to request again: a start, which any valid source must contain, and then the vertices
# with the longest lists cached before this crawl. Single-page lists come first, since the first
# page of a longer list changes whenever the account gains ties.
select_probe_ids <- function(session) {
  store <- session$store
  ids <- character()
  sizes <- numeric()
  utils::maphash(store$responses$neighbors, function(key, bytes) {
    if (is.character(key)) {
      ids[length(ids) + 1] <<- key
      sizes[length(sizes) + 1] <<- length(bytes)
    }
  })
  ids <- ids[order(-sizes, ids, method = "radix")]
  ids <- c(utils::head(session$starts, 1), utils::head(ids, 1000))
  ids <- setdiff(ids, vapply(session$unverified_keys, `[[`, "", 2))
  pages <- lapply(ids, store$get, part = "neighbors")
  is_usable <- vapply(pages, function(page) is.character(page) && length(page) > 0, NA)
  is_paginated <- vapply(pages, has_cursor, NA) & !ids %in% session$starts
  utils::head(c(ids[is_usable & !is_paginated], ids[is_usable & is_paginated]), 3)
}

# The Jaccard index of the cached and current lists, or NA if the source fails or returns no ids.
measure_list_overlap <- function(session, id) {
  graph <- session$graph
  response <- try_callback(graph, "neighbors", id)
  if (inherits(response, "error")) {
    is_unknown_id <- !is.null(
      find_condition(response, "unavailable") %||% find_condition(response, "id")
    )
    return(if (is_unknown_id) 0 else NA)
  }
  current <- as.vector(parse_page(response[[1]], graph, "neighbors", id, session$call))
  cached <- as.vector(session$store$get("neighbors", id))
  if (length(current) == 0) {
    NA
  } else {
    length(intersect(current, cached)) / length(union(current, cached))
  }
}
