# Returns the roster's `ids`, `attributes` and networks (`groups`), and the `column` that contained
# the ids. `vertices` is a vector of ids or a data frame.
read_roster <- function(vertices, tie_ids, config) {
  call <- config$call
  check_length(vertices, max_vertices, call = call)
  is_id_vector <- is.atomic(vertices) && is.null(dim(vertices))
  if (is_id_vector) vertices <- list2DF(list(name = vertices))
  if (!is.data.frame(vertices)) {
    abort_netsounder("graph", c(
      "{.arg vertices} must be a vector of ids, or a data frame with a column of ids."
    ), call)
  }
  if (!is_id_vector) {
    is_header <- function(cells) any(normalize_headers(cells) %in% c("id", "name"))
    if (!is_header(names(vertices))) check_no_title(vertices, "vertices", call, is_header)
    check_one_header(vertices, "vertices", call)
  }
  row_names <- list("row names" = attr(vertices, "row.names"))
  vertices <- clean_table(vertices)
  network_column <- find_network_column(vertices, config)
  if (!is.null(config$network) && is.null(network_column)) {
    abort_netsounder(c("column", "argument"), c(
      "{.arg network} names {format_values(config$network)}, which is not a column of
       {.arg vertices}. The roster must give the network of every vertex."
    ), call)
  }
  columns <- c(as.list(vertices)[setdiff(seq_along(vertices), network_column)], row_names)
  key <- find_roster_id_column(columns, subsample_column(tie_ids[!is.na(tie_ids)], 1000), call)
  ids <- clean_ids(columns[[key]], "vertices", call)
  check_no_total_rows(ids, call)
  retained <- find_filled_rows(vertices, ids)
  groups <- if (!is.null(network_column)) {
    read_network_labels(vertices[[network_column]], retained, "vertices", call)
  }
  if (length(retained) < length(ids)) {
    ids <- ids[retained]
    vertices <- slice_table(vertices, retained)
  }
  check_vertex_names(qualify_ids(ids, groups), "vertices", call, retained)
  list(
    ids = ids, groups = groups, attributes = as.list(vertices),
    column = if (!is_id_vector) names(columns)[key]
  )
}

# Trims the white space around the names and the cells of a data frame.
clean_table <- function(x) {
  header <- clean_column(names(x))
  new_table(lapply(unclass(x), clean_column), nrow(x), replace(header, is.na(header), ""))
}

# The rows that have an id or any other non-blank cell.
find_filled_rows <- function(table, ids) {
  if (!anyNA(ids)) {
    return(seq_along(ids))
  }
  blank <- which(is.na(ids))
  other_columns <- slice_table(table, blank)[!(seq_along(table) == 1 & has_row_labels(table))]
  setdiff(seq_along(ids), blank[is_blank_row(other_columns)])
}

# The index of the column that matches the most `tie_ids`. `id` and `name` take precedence. The row
# names, which are last in `columns`, are used only if no other column could be the ids.
find_roster_id_column <- function(columns, tie_ids, call) {
  named <- stats::na.omit(match(c("id", "name"), normalize_headers(names(columns))))
  row_names_index <- length(columns)
  candidates <- union(
    named, setdiff(seq_len(row_names_index - 1), (row_names_index > 2) * has_row_labels(columns))
  )
  default_column <- c(candidates, row_names_index)[1]
  ids <- if (length(named) > 0) columns[[default_column]]
  if (has_all_ids(ids, tie_ids, call)) {
    return(default_column)
  }
  proportions <- vapply(columns[candidates], compute_match_proportion, 0, tie_ids)
  if (all(proportions <= 0.5)) {
    use_row_names <- length(named) == 0 &&
      compute_match_proportion(columns[[row_names_index]], tie_ids) == 1
    return(if (use_row_names) row_names_index else default_column)
  }
  best <- candidates[proportions == max(proportions)]
  if (!best[1] %in% named && length(unique(lapply(columns[best], normalize_ids))) > 1) {
    abort_netsounder(c("ambiguous", "id"), c(
      "Several columns of {.arg vertices} contain the ids of the ties:
       {format_values(names(columns)[best])}.",
      i = "Name the correct column {.field id}, as in
           {.code transform(vertices, id = {names(columns)[best[1]]})}."
    ), call)
  }
  best[1]
}

# Integers are compared directly, since converting an entire roster to text is slow.
has_all_ids <- function(column, tie_ids, call) {
  if (is.integer(column) && !is.object(column)) {
    return(all(parse_numbers(tie_ids) %in% column[!is.na(column)]))
  }
  all(tie_ids %in% if (!is.null(column)) as_id(column, "vertices", call))
}

# A column with repeats counts only if it has most of the ids, as where ids restart in each network.
compute_match_proportion <- function(column, tie_ids) {
  if (!is_id_column(column)) {
    return(0)
  }
  key <- if (is.numeric(column)) parse_numbers else normalize_ids
  proportion <- mean(key(tie_ids) %in% stats::na.omit(key(column)))
  if (isTRUE(proportion > 0.8) || is_unique_id_column(column)) proportion else 0
}

# Replaces a graph's vertices by the roster's. A vertex that is not on the roster is an error,
# unless `drop_unlisted` allows for its ends.
align_with_roster <- function(graph, vertices, config, from_numbers = is.null(graph$ids)) {
  ids <- as_id(get_vertex_ids(graph))
  roster <- read_roster(vertices, ids, config)
  positions <- if (is.null(graph$groups)) {
    find_ids(ids, roster$ids, config$call, from_numbers)
  } else {
    find_network_ids(ids, graph$groups, roster, config$call, from_numbers)
  }
  if (!is.null(roster$groups) && is.null(graph$groups) && anyDuplicated(roster$ids) > 0) {
    abort_netsounder(c("column", "id"), c(
      "The ids of {.arg vertices} restart in each {.field {config$network}}, so {.arg {config$arg}}
       needs that column too."
    ), config$call)
  }
  unlisted <- is.na(positions) & !is.na(ids) & !seq_along(ids) %in% graph$absent
  if (any(unlisted)) {
    check_one_id_per_cell(ids[unlisted], roster$ids, config)
    # The other end of each tie that is dropped.
    dropped <- which(unlisted[graph$from] | unlisted[graph$to])
    graph$unlisted <- ifelse(unlisted[graph$to[dropped]], graph$from[dropped], graph$to[dropped])
    end <- ifelse(tabulate(graph$from, length(ids)) > 0, "from", "to")
    has_match <- !all(is.na(positions))
    unlisted <- unlisted & !(has_match & end %in% config$drop_unlisted)
    if (any(unlisted)) abort_unlisted(unlisted, has_match, graph, roster, config)
  }
  graph["network"] <- NULL
  reorder_vertices(graph, positions, roster$ids, roster$attributes)
}

abort_unlisted <- function(unlisted, has_match, graph, roster, config) {
  ids <- unique(as_id(get_vertex_ids(graph, which(unlisted))))
  rows <- unique(graph$rows[unlisted[graph$from] | unlisted[graph$to]])
  numbers <- parse_numbers(ids)
  is_code <- ids %in% missing_words | (numbers <= 0 | numbers %in% long_codes) %in% TRUE
  nearest <- find_nearest_ids(utils::head(ids[!is_code & is.na(numbers)], 5), roster$ids)
  can_drop <- has_match && !any(nearest$is_close) &&
    (config$function_name == "index_graph" || !any(unlisted[graph$from]))
  codes <- utils::type.convert(ids[is_code], as.is = TRUE, na.strings = character())
  abort_ambiguous_input(config, c(
    "{.arg {config$arg}} has ids that are not in {.arg vertices}:
     {format_values(unique(qualify_ids(get_vertex_ids(graph), graph$groups)[unlisted]))}.",
    i = if (length(rows) > 0) "See {format_rows(rows)}.",
    i = if (!has_match) {
      "No id matches. If {.arg vertices} was read from a file, check the separator, and skip any
       title lines."
    } else if (length(nearest$ids) > 0) {
      "Correct any misspelling. The nearest on the roster: {format_values(nearest$ids)}."
    } else {
      "Correct the ids, or add them to the roster."
    },
    i = if (is.null(graph$ids)) {
      "{.arg {config$arg}} has no vertex names, so its ids are positions. Add vertex names."
    },
    i = if (!is.null(roster$column)) {
      "The ids of {.arg vertices} were taken from {format_values(roster$column)}."
    }
  ), c(
    if (all(is_code) && length(rows) > 0) {
      list("If they mean no answer" = list(na = c(config$supplied$na, codes)))
    },
    if (can_drop) list("If they are people outside the roster" = list(unlisted = "drop"))
  ), kind = "id")
}

# For each of `ids`, the nearest of the first 100,000 `known_ids` by edit distance, and whether it
# `is_close`: within one edit for every four characters.
find_nearest_ids <- function(ids, known_ids) {
  known_ids <- utils::head(known_ids, 1e5)
  distances <- utils::adist(as_utf8(ids), as_utf8(known_ids), ignore.case = TRUE)
  nearest <- max.col(-distances, "first")
  list(
    ids = known_ids[nearest],
    is_close = distances[cbind(seq_along(ids), nearest)] <= nchar(as_utf8(ids)) / 4
  )
}

# Moves the vertices to `new_positions` among the new `ids`. Pairs with a vertex whose new position
# is NA are dropped.
reorder_vertices <- function(graph, new_positions, ids, attributes) {
  graph[c("n", "ids", "attributes")] <- list(length(ids), ids, attributes)
  position_fields <- c("from", "to", "unobserved", "absent", "unlisted", "outside")
  for (name in intersect(position_fields, names(graph))) {
    allow_interrupt()
    graph[[name]] <- new_positions[graph[[name]]]
  }
  if (anyNA(new_positions)) {
    pair_fields <- intersect(c("from", "to", "rows"), names(graph))
    graph[pair_fields] <- subset_pairs(graph[pair_fields], !is.na(graph$from) & !is.na(graph$to))
  }
  ends <- matrix(as.integer(graph$unobserved), ncol = 2)
  graph$unobserved <- ends[which(ends[, 1] != ends[, 2]), , drop = FALSE]
  graph
}

# Removes the `absent` vertices. The remaining vertices keep their ids, even ids that were
# positions.
drop_absent_vertices <- function(graph) {
  if (length(graph$absent) == 0) {
    return(graph)
  }
  retained <- setdiff(seq_len(graph$n), graph$absent)
  ids <- as_id(get_vertex_ids(graph, retained))
  if (!is.null(graph$network)) graph$network[-1] <- subset_pairs(graph$network[-1], retained)
  reorder_vertices(
    graph, match(seq_len(graph$n), retained), ids, lapply(graph$attributes, take_rows, retained)
  )
}
