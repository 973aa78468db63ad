# One query: fetches a vertex's lists and attributes, and passes the result to the C++ core.

# Returns whether the vertex is available.
fetch_vertex <- function(session, position, id) {
  fetch_count <- session$fetch_count
  lists <- query_lists(session, position, id)
  empty <- lengths(lists) == 0
  hidden <- any(empty) && is_list_hidden(session, position, lists)
  # A draw cannot distinguish a hidden list from an empty one, so a crawl by draws includes both.
  in_population <- !hidden || session$settings$method == "draws"
  available <- !is.null(lists) && in_population && query_attributes(session, id, lists)
  if (any(empty) && all(empty)) record_empty_vertex(session, position)
  session$queries <- session$queries + 1
  session$draws_since_query <- 0
  if (!available) {
    record_unavailable(session, position)
  } else if (hidden) {
    cpp_add_remote_counts(session$core, position, 1L, FALSE)
    keep_without_list(session, position)
  } else if (isTRUE(lists$unexpanded)) {
    record_unexpanded(session, position, id)
  } else {
    record_neighbour_list(session, position, lists, session$fetch_count > fetch_count)
  }
  if (session$cache_unverified && length(session$unverified_keys) >= max_unverified_responses) {
    verify_cache_source(session)
  }
  available
}

# A profile does not show whether its account is private. A crawl that includes unqueried accounts
# through their profiles must therefore also include those that it finds to be private.
record_unavailable <- function(session, position) {
  if (!session$settings$uses_profiles || !keep_without_list(session, position)) {
    session$unavailable[length(session$unavailable) + 1] <- position
    cpp_mark_remote_unavailable(session$core, position)
  }
}

# Keeps a vertex in the population without its neighbour list. Returns FALSE if it has no profile.
keep_without_list <- function(session, position) {
  retained <- cpp_mark_remote_unlisted(session$core, position)
  if (retained) session$unlisted[length(session$unlisted) + 1] <- position
  retained
}

# The vertex's `ties` and, on a directed source, its `follows` and `followers`. For an unexpanded
# vertex, only `unexpanded = TRUE`. NULL if the vertex is unavailable.
query_lists <- function(session, position, id) {
  counts <- NULL
  if (should_fetch_attributes_first(session)) {
    counts <- fetch_attributes(session, id)
    if (is.na(counts$row)) {
      return(NULL)
    }
    if (has_batch_profiles(session)) set_degree_bounds(session, position, counts)
  }
  if (!is_directed_source(session$graph)) {
    ties <- fetch_list(session, "neighbors", id)
    return(if (!is.null(ties)) list(ties = ties))
  }
  if (cpp_is_remote_unexpanded(session$core, position) ||
    isTRUE(counts$followers > session$longest)) {
    return(list(unexpanded = TRUE))
  }
  within_limit <- is_within_follower_limit(session, position, counts)
  fetch_directed_lists(session, id, if (within_limit) Inf else session$longest)
}

# Whether a count already shows that the vertex has at most `longest` followers. Starts and draws
# may be in no list yet, and so have no listed profile.
is_within_follower_limit <- function(session, position, counts) {
  has_batch_profiles(session) || isFALSE(is.na(counts$followers)) ||
    (!is.null(session$profile_source) &&
      length(cpp_find_remote_in_neighbours(session$core, position)) > 0)
}

fetch_directed_lists <- function(session, id, longest) {
  drop_self_and_duplicates <- function(ids) unique(ids[ids != id])
  followers <- fetch_list(session, "followers", id, longest)
  if (length(followers) > longest && length(unique(followers)) > longest) {
    return(list(unexpanded = TRUE))
  }
  follows <- if (!is.null(followers)) fetch_list(session, "neighbors", id)
  if (is.null(follows)) {
    return(NULL)
  }
  follows <- drop_self_and_duplicates(follows)
  followers <- drop_self_and_duplicates(followers)
  reciprocated <- follows %in% followers
  mutual <- session$graph$ties == "mutual"
  ties <- if (mutual) follows[reciprocated] else c(followers, follows[!reciprocated])
  list(ties = ties, follows = follows, followers = followers)
}

has_batch_profiles <- function(session) identical(session$profile_source, "batches")

has_unbatched_attributes <- function(graph) !is.null(graph$attributes) && graph$batch == 1

# Attributes are fetched before the lists when that costs no extra request, since a follower count
# above `longest` makes fetching the lists unnecessary.
should_fetch_attributes_first <- function(session) {
  has_batch_profiles(session) || (session$longest < Inf && has_unbatched_attributes(session$graph))
}

# Returns FALSE if the attributes show that the vertex is unavailable.
query_attributes <- function(session, id, lists) {
  graph <- session$graph
  if (is.null(graph$attributes)) {
    return(TRUE)
  }
  if (has_batch_profiles(session)) {
    fetch_listed_profiles(session, unique(c(lists$ties, if (session$longest < Inf) lists$follows)))
  } else if (graph$batch == 1 || isTRUE(lists$unexpanded)) {
    return(!is.na(fetch_attributes(session, id)$row))
  } else {
    defer_attributes(session, id)
  }
  TRUE
}

fetch_listed_profiles <- function(session, ids) {
  if (length(ids) > 0) {
    counts <- fetch_attributes(session, ids)
    set_degree_bounds(session, cpp_intern_remote_ids(session$core, ids), counts, is.na(counts$row))
  }
}

# Without a count, the number of followers is only known to exceed `longest`.
record_unexpanded <- function(session, position, id) {
  followers <- if (!is.null(session$attribute_index)) {
    lookup_attribute_entries(session, id)$followers
  }
  followers <- min(max(followers, session$longest + 1, na.rm = TRUE), .Machine$integer.max)
  cpp_mark_remote_unexpanded(session$core, position, followers)
}

record_neighbour_list <- function(session, position, lists, is_new) {
  core <- session$core
  if (!is.null(lists$follows)) {
    mutual <- lists$follows %in% lists$followers
    follow_counts <- c(length(lists$followers), length(mutual), sum(mutual))
    utils::sethash(session$follow_counts, position, follow_counts)
    if (session$graph$ties == "mutual" && session$longest < Inf) {
      cpp_add_remote_follows(core, position, cpp_intern_remote_ids(core, lists$follows[!mutual]))
    }
  }
  # A new list that agrees with cached lists shows that the cache came from this source.
  verifies_cache <- session$cache_unverified && is_new &&
    length(cpp_find_remote_in_neighbours(core, position)) > 0
  contradictions <- cpp_add_remote_list(core, position, cpp_intern_remote_ids(core, lists$ties))
  if (verifies_cache) {
    if (contradictions == 0) mark_cache_verified(session) else verify_cache_source(session)
  }
  if (contradictions >= session$next_contradiction_check) {
    # A check reads all contradictions, so the next one runs when their number has grown by 10%.
    session$next_contradiction_check <- 1.1 * contradictions
    check_contradictions(session, alpha = 1e-6)
  }
}
