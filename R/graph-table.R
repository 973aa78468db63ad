# Reads a table of ties into the form of `read_graph()`. It adds `rows`, the row of each tie, and
# `outside`, the source of each nomination that was coded as absent.
read_tie_table <- function(x, vertices, config) {
  check_graph_size(0, nrow(x), config$arg, config$call)
  if (!anyNA(config$supplied$na)) check_one_header(x, config$arg, config$call)
  columns <- find_end_columns(x, config)
  if (!anyNA(config$supplied$na)) check_no_total_rows(x[[columns[1]]], config$call)
  cells <- read_end_cells(as.list(x)[columns], config)
  if (is.null(config$supplied$ends) && is.null(match_end_headers(names(x)))) {
    check_header_not_edge(x[columns], cells$ids, config)
  }
  weight <- find_weight_column(x, columns, config)
  cells$is_absent <- rep_len(has_code(cells$ids, config$supplied$absent), length(cells$ids))
  cells$ids <- mask_id_codes(cells, vertices, as.list(x)[columns], as.list(x)[weight], config)
  network_column <- find_network_column(x, config)
  if (!is.null(network_column)) cells <- split_by_network(cells, x[[network_column]], config)
  ids <- cells$ids
  ties <- cells$ties
  status <- evaluate_row_status(x, c(columns, network_column), weight, cells, config)
  graph <- c(if (is.null(status)) ties else subset_pairs(ties, status), list(
    n = length(ids), ids = ids, groups = cells$groups, directed = TRUE, both_ways = TRUE,
    weighted = "weight" %in% normalize_headers(names(x)),
    outside = ties$from[if (any(cells$is_absent)) (cells$is_absent & is.na(ids))[ties$to]],
    unobserved = do.call(cbind, subset_pairs(ties[c("from", "to")], is.na(status)))
  ))
  if (is.null(config$supplied$network)) check_no_repeats(x, columns, graph, cells$is_sheet, config)
  from_numbers <- all(vapply(x[columns], is.numeric, NA))
  if (!is.null(vertices)) {
    return(align_with_roster(graph, vertices, config, from_numbers))
  }
  sorted <- sort_ids(ids)
  if (!from_numbers) report_similar_ids(sorted)
  if (!is.null(network_column)) {
    return(sort_by_network(graph, sorted, names(x)[network_column]))
  }
  reorder_vertices(graph, match(ids, sorted), sorted, list())
}

# The `ids` in the columns `ends` and the `ties` of `stack_slots()`. `is_sheet` is TRUE if a row can
# have several targets.
read_end_cells <- function(ends, config) {
  sep <- config$supplied$sep
  header <- names(ends)
  is_sheet <- length(ends) > 2 || !is.null(sep)
  rows <- seq_along(ends[[1]])
  if (!is.null(sep)) {
    targets <- split_cells(unlist(lapply(ends[-1], clean_ids, config$arg, config$call)), sep)
    rows <- rep(rows, length(ends) - 1)[targets$rows]
    ends <- list(take_rows(ends[[1]], rows), targets$ids)
  }
  cells <- encode_id_columns(ends, config$arg, config$call)
  ties <- stack_slots(cells, rows, header[seq_along(ends)], config)
  ids <- cells$ids
  if (length(ties$from) < length(rows) * (length(ends) - 1)) {
    ids[tabulate(c(ties$from, ties$to), length(ids)) == 0] <- NA
  }
  list(ids = ids, ties = ties, is_sheet = is_sheet)
}

# The `ids` in the text `cells`, and the cell of each as `rows`. A blank cell gives one NA.
split_cells <- function(cells, sep) {
  tokens <- strsplit(as_utf8(unname(cells)), sep, fixed = TRUE)
  list(ids = as.character(unlist(tokens)), rows = rep(seq_along(tokens), lengths(tokens)))
}

# The name of an edge list's column of weights: one with such a header, or else a numeric column
# that follows the ends and is not an index such as a wave.
find_weight_column <- function(x, columns, config) {
  others <- if (length(columns) == 2) setdiff(find_data_columns(x, config), columns)
  following <- Filter(
    \(i) i == max(columns) + 1 && is.numeric(x[[i]]) && !is_index_header(names(x)[i]), others
  )
  utils::head(names(x)[c(others[is_weight_header(names(x)[others])], following)], 1)
}

# The cleaned `ids` in a list of columns, and each column's `indices` into them.
encode_id_columns <- function(columns, arg, call) {
  if (any(vapply(columns, NCOL, 0) != 1)) {
    abort_netsounder(
      "id", "{.arg {arg}} must have one id in each cell, not a matrix or a table.", call
    )
  }
  columns <- lapply(columns, function(x) {
    if (is_empty_column(x)) x <- as.integer(x)
    if (is.numeric(x) && !is.object(x)) x else as_id(x, arg, call)
  })
  text <- vapply(columns, is.character, NA)
  if (any(text) && !all(text)) {
    # A column that was parsed as numbers has lost the leading zeros that the text columns retain.
    text_ids <- unique(clean_ids(unique(unlist(columns[text], use.names = FALSE)), arg, call))
    columns[!text] <- lapply(columns[!text], function(x) {
      numbers <- unique(x)
      ids <- as_id(numbers, arg, call)
      matches <- find_ids(ids, text_ids, call, from_numbers = TRUE)
      ifelse(is.na(matches), ids, text_ids[matches])[match(x, numbers)]
    })
  } else if (any(vapply(columns, is.double, NA))) {
    columns <- lapply(columns, as.double)
  }
  cells <- cpp_encode_columns(columns)
  list(ids = clean_ids(cells$values, arg, call), indices = cells$indices)
}

# One pair per target cell: `from` and `to` as indices of the ids, and its `rows`. Empty rows are
# omitted, and so are repeated header rows, as in concatenated files.
stack_slots <- function(cells, rows, header, config) {
  slots <- cells$indices[-1]
  ties <- list(from = cells$indices[[1]], to = slots[[1]], rows = rows)
  if (length(slots) > 1) {
    ties <- c(lapply(ties[-2], rep, length(slots)), list(to = unlist(slots)))
  }
  header <- clean_column(header)
  if (header[1] %in% cells$ids) {
    matches_header <- Map(function(index, name) (cells$ids %in% name)[index], cells$indices, header)
    is_header <- Reduce(`&`, matches_header)
    header_cell_count <- sum(vapply(
      cells$indices, function(index) sum((cells$ids %in% header)[index]), 0
    ))
    if (header_cell_count == sum(is_header) * length(header)) {
      ties <- subset_pairs(ties, rep(!is_header, length(slots)))
    }
  }
  if (!anyNA(cells$ids)) {
    return(ties)
  }
  blank <- lapply(ties[c("from", "to")], function(index) is.na(cells$ids)[index])
  incomplete_rows <- unique(ties$rows[blank$from & !blank$to])
  problem <- "{.arg {config$arg}} has edges with one end missing,
              in rows {format_values(incomplete_rows)}."
  if (length(incomplete_rows) > 0) abort_netsounder("graph", problem, config$call)
  incomplete_rows <- ties$rows[blank$to & !blank$from]
  allows_blanks <- length(slots) > 1 || config$function_name == "vertex_survey" ||
    length(unlist(config$supplied[c("ends", "na", "sep")])) > 0
  if (length(incomplete_rows) > 0 && !allows_blanks) {
    abort_ambiguous_input(
      config, problem, list("If a blank means no nomination" = list(ends = header))
    )
  }
  subset_pairs(ties, !blank$from)
}

# Replaces the codes among the ids by NA. Codes also refer to the columns that `tie` uses, and to
# `weights` that contain one. An id that equals a code then remains an id if it is the source of
# some row, or is at most the number of ids.
mask_id_codes <- function(cells, vertices, ends, weights, config) {
  supplied <- config$supplied
  ids <- cells$ids
  ties <- cells$ties
  is_source <- tabulate(ties$from, length(ids)) > 0
  codes <- stats::na.omit(c(supplied$na, supplied$absent))
  coded <- which(has_code(ids, codes))
  if (!is.null(supplied$tie) || (length(coded) > 0 && any(unlist(weights) %in% codes))) {
    coded <- coded[!is_source[coded] & !has_code(ids[coded], seq_along(ids))]
  }
  ids[coded] <- NA
  if (is.null(vertices) && !anyNA(supplied$na)) {
    if (!all(vapply(ends, is.numeric, NA))) check_one_id_per_cell(ids[!is_source], ids, config)
    has_repeated_zero <- function() anyDuplicated(ties$from[ties$to %in% which(ids == "0")]) > 0
    labels <- unlist(lapply(Filter(is_labelled, ends), attr, "labels", TRUE), use.names = FALSE)
    check_id_codes(ids, is_source, length(ends) > 2 || has_repeated_zero(), labels, config)
  }
  ids
}

has_code <- function(ids, codes) {
  if (length(codes) == 0) FALSE else normalize_ids(ids) %in% normalize_ids(codes[!is.na(codes)])
}

# Whether each pair is a tie, or NULL if all are. statnet marks unobserved pairs in a column `na`.
# `id_columns` are the ends and the network.
evaluate_row_status <- function(x, id_columns, weight, cells, config) {
  ties <- cells$ties
  flagged <- is.logical(x[["na"]])
  status <- evaluate_edge_status(x, nrow(x), weight, config)
  other_columns <- as.list(x)[
    -c(id_columns, if (has_row_labels(x)) 1, if (flagged) match("na", names(x)))
  ]
  if (is.null(config$supplied$tie) && !cells$is_sheet && length(other_columns) > 0) {
    if (length(ties$rows) < nrow(x)) other_columns <- lapply(other_columns, take_rows, ties$rows)
    check_rows_are_ties(other_columns, has_all_pairs(cells), config)
  }
  if (flagged) status <- replace(status %||% rep(TRUE, nrow(x)), which(x[["na"]]), NA)
  status[ties$rows]
}

# Whether the table lists, within each network, each pair once or each source with everyone else.
has_all_pairs <- function(cells) {
  ties <- cells$ties
  network <- as.integer(cells$groups %||% rep(1L, length(cells$ids)))
  sizes <- tabulate(network[!is.na(cells$ids)], max(network, 1))
  source_counts <- tabulate(network[tabulate(ties$from, length(network)) > 0], length(sizes))
  pair_counts <- c(sum(count_all_pairs(sizes)), sum((sizes - 1) * source_counts))
  max(sizes) > 3 && length(ties$from) >= min(pair_counts) &&
    sum(ties$from != ties$to) %in% pair_counts
}

# Without a roster to check against, a mistyped id would silently become a new vertex.
report_similar_ids <- function(ids) {
  is_mostly_numeric <- mean(is.na(parse_numbers(subsample_column(ids, 1000)))) < 0.5
  non_numeric <- if (isTRUE(is_mostly_numeric)) cpp_find_irregular_ids(ids, "0123456789.-")
  if (length(non_numeric) > 0) {
    inform_netsounder("lookalikes", c(
      "Most ids are numbers, but these non-numeric ids also became vertices:
       {format_values(ids[non_numeric])}."
    ))
  }
  irregular <- cpp_find_irregular_ids(ids, paste0(c(letters, 0:9, "_", "-"), collapse = ""))
  irregular <- union(irregular, which(startsWith(ids, "0")))
  normalized <- replace(ids, irregular, normalize_spelling(ids[irregular]))
  is_similar <- if (length(irregular) > 0) normalized %in% normalized[duplicated(normalized)]
  if (any(is_similar)) {
    inform_netsounder("lookalikes", c(
      "These similar ids were treated as different vertices:
       {format_values(ids[is_similar][order(normalized[is_similar])])}.",
      i = "If they denote the same vertex, spell them identically."
    ))
  }
}
