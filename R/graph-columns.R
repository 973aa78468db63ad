# Finds the columns of a table that hold the ends of its ties, by the rules in `?index_graph`.

end_headers <- list(
  c("from", "to"), c("source", "target"), c("sender", "receiver"), c("sender", "recipient"),
  c("ego", "alter"), c("nominator", "nominee"), c("follower", "followee"), c("src", "dst"),
  c("origin", "destination"), c("tail", "head"), c("node1", "node2"), c("startnode", "endnode")
)

normalize_headers <- function(cells) as_lower_case(clean_column(as.character(cells)))

# The positions of the conventional pair of headers among `cells`. NULL if there are none or two.
match_end_headers <- function(cells) {
  cells <- gsub("^x[.]+|[._ #]", "", normalize_headers(cells), useBytes = TRUE)
  for (suffix in c("", "id", "node", "nodeid")) {
    pairs <- Filter(Negate(anyNA), lapply(end_headers, \(pair) match(paste0(pair, suffix), cells)))
    if (length(pairs) > 0) {
      return(if (length(pairs) == 1) pairs[[1]])
    }
  }
}

# A first column without a header, which is empty or numbers the rows, as `write.csv()` leaves.
has_row_labels <- function(x) {
  normalize_headers(names(x)[1]) %in% c(NA, "x", "...1") &&
    (anyDuplicated(x[[1]]) == 0 || all(x[[1]] %in% c(NA, "")))
}

# The index of the source column, followed by the indices of the target columns.
find_end_columns <- function(x, config) {
  if (is.null(config$supplied$ends)) {
    return(infer_end_columns(x, config))
  }
  columns <- match_columns(x, config$supplied$ends, "ends", config$arg, config$call)
  if (length(columns) < 2 || anyDuplicated(columns) > 0) {
    abort_netsounder(
      "argument", "{.arg ends} must name two or more different columns.", config$call
    )
  }
  columns
}

# The indices of the `requested` columns, ignoring padding and letter case where that is
# unambiguous.
match_columns <- function(x, requested, selector_arg, arg, call) {
  columns <- match(requested, if (is.numeric(requested)) seq_along(x) else names(x))
  normalized <- normalize_headers(names(x))
  normalized_matches <- match(
    normalize_headers(requested), normalized, incomparables = normalized[duplicated(normalized)]
  )
  columns[is.na(columns)] <- normalized_matches[is.na(columns)]
  if (anyNA(columns)) {
    abort_netsounder(c("column", "argument"), c(
      "{.arg {selector_arg}} names {format_values(requested[is.na(columns)])},
       but {.arg {arg}} has the columns
       {format_values(names(x), 20)}.",
      i = "If it was read from a file, check the separator, and skip any lines above the header."
    ), call)
  }
  columns
}

infer_end_columns <- function(x, config) {
  named <- match_end_headers(names(x))
  # `alter2` beside `alter` is a second slot.
  if (!is.null(named) && !get_header_stems(x)[named[2]] %in% get_header_stems(x)[-named]) {
    return(named)
  }
  check_no_title(x, config$arg, config$call)
  study_pattern <- paste0("^degree$|^net(work)?.?size$", if (ncol(x) > 2) "|recruit|coupon")
  is_study <- any(grepl(study_pattern, normalize_headers(names(x)), useBytes = TRUE))
  columns <- if (!is_study) find_sheet_columns(x, config) %||% find_edge_columns(x, config)
  columns %||% abort_netsounder(c("ambiguous", "graph"), c(
    "Cannot determine the columns of ids in {.arg {config$arg}}: {format_values(names(x), 20)}.",
    i = "Name them in {.arg ends} of {.fn {config$function_name}}: first the column of sources, then
         the column of targets, or every column of nominations.",
    i = if (ncol(x) < 2) "If it was read from a file, check the separator, and skip any title.",
    i = if (is_study) "Read a study with {.fn referral_sample}, and pass a crawl itself."
  ), config$call)
}

# The names of the columns without their last number, which the slots of a sheet have in common.
get_header_stems <- function(x) {
  sub("[._ ]*[0-9]+([^0-9]*)$", "\\1", normalize_headers(names(x)), useBytes = TRUE)
}

# The columns that are not row labels, left by a trailing separator, or named by `network`.
find_data_columns <- function(x, config) {
  is_empty <- is_blank_header(names(x)) & vapply(x, is_empty_column, NA)
  is_data <- !is_empty & !seq_along(x) %in% find_network_column(x, config)
  setdiff(which(is_data), if (ncol(x) > 2 && has_row_labels(x)) 1)
}

# The id column and the slots of a nomination sheet, or NULL unless exactly one reading exists.
find_sheet_columns <- function(x, config) {
  columns <- intersect(find_data_columns(x, config), which(vapply(x, is_atomic_column, NA)))
  groups <- split(columns, get_header_stems(x)[columns])
  groups <- groups[lengths(groups) > 1 & lengths(groups) < length(columns)]
  rows <- seq_len(min(nrow(x), 1e4))
  ids <- if (length(groups) > 0) lapply(x, \(column) normalize_ids(take_rows(column, rows)))
  sheets <- Filter(length, lapply(groups, function(slots) {
    nominees <- do.call(cbind, ids[slots])
    others <- setdiff(columns, slots)
    shared <- vapply(ids[others], \(id) sum(unique(id[!is.na(id)]) %in% nominees), 0)
    is_unique <- vapply(ids[others], anyDuplicated, 0, incomparables = NA) == 0
    # Ids may repeat in separate networks, but an attribute such as a grade matches few nominees.
    source <- others[shared > 0 & (is_unique | shared == max(shared))]
    # Two columns without a blank, beside ids that are seldom nominated, may be numbered edges.
    is_edge_list <- length(slots) == 2 && !anyNA(nominees) && max(shared) <= length(rows) / 2
    is_sheet <- length(source) == 1 && (!is_edge_list || !is_unique[others == source]) &&
      !all(nominees %in% c(0, 1, NA))
    if (is_sheet && !has_repeats_in_rows(nominees, ids[[source]])) c(source, slots)
  }))
  if (length(sheets) == 1) sheets[[1]]
}

# Whether over 10% of the rows of `cells` have one of the `ids` twice, as answers and weights do.
has_repeats_in_rows <- function(cells, ids) {
  known <- array(match(cells, ids, incomparables = NA), dim(cells))
  mean(apply(known, 1, anyDuplicated, incomparables = NA) > 0) > 0.1
}

# Two columns, alone or followed by a weight or by the columns that `tie` uses. Otherwise NULL.
find_edge_columns <- function(x, config) {
  columns <- find_data_columns(x, config)
  others <- setdiff(columns[-(1:2)], which(names(x) %in% all.vars(config$supplied$tie)))
  is_edge_list <- length(others) == 0 || is_weight_header(names(x)[columns[3]]) ||
    (length(others) == 1 && is_weight_column(x[c(columns[1:2], others)]))
  if (length(columns) > 1 && is_edge_list && !is_weight_header(names(x)[columns[2]])) columns[1:2]
}

# Whether the last of three columns is numeric, and is neither a second nominee nor, after a time or
# a row number, the second end.
is_weight_column <- function(x) {
  has_slots <- identical(duplicated(get_header_stems(x), fromLast = TRUE), c(FALSE, TRUE, FALSE))
  cells <- lapply(x, \(column) parse_numbers(utils::head(column, 1e4)))
  ids <- stats::quantile(unlist(cells[1:2]), 0:1, na.rm = TRUE)
  values <- setdiff(cells[[3]], NA)
  could_be_ids <- all(values == floor(values)) && length(values) > length(unique(cells[[2]])) / 4 &&
    isTRUE(mean(values >= ids[1] & values <= ids[2]) >= 0.5) &&
    !has_repeats_in_rows(do.call(cbind, cells), cells[[1]])
  has_edge_sources <- mean(duplicated(cells[[1]]) & cells[[1]] %in% cells[[2]]) >= 0.4
  is.numeric(x[[3]]) && !has_slots && (!could_be_ids || has_edge_sources)
}
