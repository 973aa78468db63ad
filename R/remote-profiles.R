# Profiles: the tie counts and attributes of vertices that are listed but not queried. They come
# from the lists, or from attribute batches.

# The counts that a profile must have to bound its vertex's degree.
get_count_columns <- function(graph) {
  if (is_directed_source(graph)) c("followers", "follows") else "degree"
}

is_profile_table <- function(x, graph) {
  is.data.frame(x) && ncol(x) > 1 && all(get_count_columns(graph) %in% tolower(names(x)))
}

# Returns the ids, with the other columns in the attribute `profiles`.
parse_profiles <- function(x, graph, callback_name, id, call) {
  column_names <- tolower(names(x))
  count_columns <- match(get_count_columns(graph), column_names)
  id_column <- c(
    stats::na.omit(match(c("id", "name"), column_names)), setdiff(seq_along(x), count_columns)
  )[1]
  counts <- lapply(rlang::set_names(count_columns, column_names[count_columns]), function(column) {
    counts <- if (is.numeric(x[[column]]) || nrow(x) == 0) as.double(x[[column]])
    if (is.null(counts) || !are_in_range(counts, 0, .Machine$integer.max) ||
      any(counts %% 1 != 0)) {
      abort_invalid_response(
        callback_name, id, paste("values of", column_names[column], "that are not all counts"),
        "Return a non-negative whole number for each listed vertex, or return only ids.", call
      )
    }
    counts
  })
  ids <- parse_neighbour_list(
    if (nrow(x) > 0) x[[id_column]] else character(), graph, callback_name, id, call
  )
  structure(
    ids, profiles = c(counts, as_attribute_columns(unclass(x)[-c(id_column, count_columns)]))
  )
}

# Passes the core an upper bound on each vertex's degree. A bound that is too low would give a
# negative weight, whereas one that is too high only reduces precision. For an unexpanded vertex,
# the follower count is used.
set_degree_bounds <- function(session, positions, counts, deleted = FALSE) {
  graph <- session$graph
  unexpanded <- logical(length(positions))
  degree <- counts$degree
  if (is_directed_source(graph)) {
    unexpanded <- counts$followers > session$longest & !is.na(counts$followers)
    combine_counts <- if (graph$ties == "mutual") pmin.int else `+`
    degree <- combine_counts(counts$followers, counts$follows)
    degree[unexpanded] <- counts$followers[unexpanded]
  }
  degree[is.na(degree) | degree < 0 | degree > .Machine$integer.max] <- .Machine$integer.max
  degree[deleted] <- NA
  cpp_add_remote_counts(session$core, positions, degree, unexpanded)
}

# Records the profiles of the vertices on `page`.
record_profiles <- function(session, callback_name, id, page) {
  profiles <- attr(page, "profiles")
  if (is.null(profiles)) {
    if (identical(session$profile_source, "lists")) {
      abort_invalid_response(
        callback_name, id, "only ids, although the first list had profiles",
        "Return profiles for every list, or crawl with {.code access = \"links\"}.", session$call
      )
    }
    return()
  }
  positions <- cpp_intern_remote_ids(session$core, page)
  set_degree_bounds(session, positions, profiles)
  check_attribute_types(profiles, id, session$types, session$call)
  entry <- list(positions, serialize_value(profiles))
  utils::sethash(session$profiles, utils::numhash(session$profiles) + 1L, entry)
}

# The first listed profile of each vertex at `positions`, as columns.
get_profile_columns <- function(session, positions) {
  entries <- lapply(seq_len(utils::numhash(session$profiles)), utils::gethash, h = session$profiles)
  listed <- lapply(entries, `[[`, 1)
  rows <- match(positions, unlist(listed))
  profiles <- lapply(entries, function(entry) unserialize(entry[[2]]))
  lapply(bind_attribute_columns(profiles, session$types, lengths(listed)), take_rows, rows)
}

# Detects from the first responses whether profiles come from the "lists", from "batches" of
# attributes, or not at all (NULL). The responses are stored, so the crawl does not request them
# again.
detect_profile_source <- function(session, access, budget) {
  session$detecting_profiles <- TRUE
  on.exit(session$detecting_profiles <- FALSE)
  id <- session$starts[1]
  if (is.na(id) && access$draws) id <- find_first_available_draw(session, budget / access$draw_cost)
  if (is.na(id)) {
    return(NULL)
  }
  graph <- session$graph
  page <- get_or_request_page(session, "neighbors", id)
  if (is_directed_source(graph) && identical(page, character())) {
    page <- get_or_request_page(session, "followers", id)
  }
  if (!is.null(attr(page, "profiles"))) "lists" else detect_batch_profiles(session, access, id)
}

detect_batch_profiles <- function(session, access, id) {
  graph <- session$graph
  # With `draw_cost <= draw_cost_threshold`, draws improve precision more than profiles do, so
  # attributes are then fetched only for the queried vertices.
  prefers_draws <- access$draws && access$draw_cost <= draw_cost_threshold && !access$is_explicit
  if (graph$batch >= min_profile_batch && !prefers_draws) {
    counts <- fetch_attributes(session, id)
    if (!anyNA(unlist(counts[get_count_columns(graph)]))) "batches"
  }
}
