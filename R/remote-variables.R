# Builds a remote crawl's table of `vertices`: the queried vertices, followed by those known only
# from their profiles. Also returns:
# - `unprofiled`: the variables that the profiles lack, or in which they contradict the lists;
# - `isolated`: the rows of queried vertices whose neighbour lists are unknown, and so recorded as
#   empty, with any `reported_degrees` from their profiles;
# - `expanded_only`: the terms that can be estimated only with `subset = !celebrity`.
build_remote_vertices <- function(session, trace, lists) {
  core <- session$core
  positions <- c(trace$queried, trace$profiled)
  queried <- seq_along(trace$queried)
  ids <- cpp_get_remote_ids(core, positions)
  batched <- has_batch_profiles(session)
  profile_values <- if (batched) {
    get_attribute_columns(session, ids)
  } else {
    get_profile_columns(session, positions)
  }
  queried_values <- if (!batched) get_attribute_columns(session, ids[queried])
  attributes <- merge_attribute_columns(queried_values, profile_values, queried, length(ids))
  degree <- cpp_get_remote_degrees(core, trace$queried)
  has_ties <- trace$queried %in% session$unlisted | ids[queried] %in% lists
  hides_ties <- has_hidden_ties(session, trace$queried, queried_values %||% profile_values)
  isolated <- which(degree == 0 & (has_ties | hides_ties))
  reported <- profile_values$degree %||% rep(0, length(ids))
  counts_match <- !is.null(profile_values$degree) && !anyNA(reported[-queried]) &&
    all(reported[queried] == replace(degree, isolated, NA), na.rm = TRUE)
  result <- list(
    vertices = list(
      n = NA_integer_, id = ids, attributes = attributes,
      degree = c(
        degree, if (counts_match) as.double(reported[-queried]) else rep(1, length(ids))[-queried]
      )
    ),
    unprofiled = c(
      setdiff(names(queried_values), names(profile_values)), if (!counts_match) "degree"
    ),
    isolated = isolated,
    reported_degrees = if (counts_match && !is_directed_source(session$graph)) reported[isolated]
  )
  if (is_directed_source(session$graph)) {
    result <- add_follow_counts(result, session, positions, queried)
  }
  if (!session$settings$uses_profiles) result$unprofiled <- NULL
  result
}

# Whether the vertices at `positions` returned only empty lists although their `attributes` report
# ties. For a drawn vertex, this may be the only evidence that its lists are hidden.
has_hidden_ties <- function(session, positions, attributes) {
  counts <- Filter(is.numeric, attributes[get_count_columns(session$graph)])
  reports_ties <- Reduce(
    `|`, lapply(counts, function(count) count[seq_along(positions)] > 0), FALSE
  )
  positions %in% session$empty_lists$vertices & reports_ties %in% TRUE
}

# For the `queried` rows, non-missing `queried_values` take precedence over `profile_values`.
merge_attribute_columns <- function(queried_values, profile_values, queried, row_count) {
  columns <- lapply(queried_values, take_rows, c(queried, rep(NA, row_count - length(queried))))
  for (key in setdiff(names(profile_values), "degree")) {
    column <- profile_values[[key]]
    observed <- which(!is.na(columns[[key]]))
    if (length(observed) > 0) column[observed] <- columns[[key]][observed]
    columns[[key]] <- column
  }
  columns
}

# A queried account's `followers`, `follows` and `mutuals` are counted from its lists. The source's
# counts are used for the remaining accounts: always for unexpanded vertices, and for the others
# only if no count contradicts a list.
add_follow_counts <- function(result, session, positions, queried) {
  attributes <- result$vertices$attributes
  follow_counts <- vapply(positions[queried], function(position) {
    utils::gethash(session$follow_counts, position, rep(NA_integer_, 3))
  }, c(followers = 0L, follows = 0L, mutuals = 0L))
  unexpanded <- vapply(positions, cpp_is_remote_unexpanded, NA, crawl = session$core)
  follow_counts[, result$isolated] <- NA
  expanded_rows <- which(!is.na(follow_counts[1, ]))
  unprofiled <- c(result$unprofiled, "degree", "reciprocity")
  expanded_only <- c("degree", "edges", "density")
  for (name in rownames(follow_counts)) {
    counts <- attributes[[name]]
    if (!is.numeric(counts) || name == "mutuals") counts <- rep(NA_real_, length(positions))
    if (anyNA(counts[-queried]) ||
      !isTRUE(all(counts[expanded_rows] == follow_counts[name, expanded_rows]))) {
      unprofiled <- c(unprofiled, name)
    }
    if (anyNA(counts[unexpanded])) expanded_only <- c(expanded_only, name)
    attributes[[name]] <- replace(counts, expanded_rows, follow_counts[name, expanded_rows])
  }
  if (session$longest < Inf) attributes$celebrity <- unexpanded
  result$vertices$attributes <- attributes
  list(
    vertices = result$vertices, unprofiled = unique(unprofiled),
    isolated = union(result$isolated, which(unexpanded[queried])),
    expanded_only = if (any(unexpanded)) unique(expanded_only)
  )
}
