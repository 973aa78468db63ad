# Reads an adjacency matrix, including one stored in a data frame, into the form of `read_graph()`.
# `absent` holds the vertices that are not in the network.
read_adjacency <- function(x, config) {
  is_question <- isTRUE(attr(x, "question"))
  if (!is_question) check_square(x, config)
  n <- nrow(x)
  names <- match_matrix_names(x, config)
  if (!anyNA(config$supplied$na)) check_no_total_rows(names$ids, config$call)
  cells <- extract_matrix_cells(x, config)
  if (is_question) cells <- subset_pairs(cells, !is.na(cells$x))
  cells$j <- names$rows[cells$j]
  codes <- c(config$supplied$na, config$supplied$absent, NA)
  cells <- subset_pairs(cells, cells$i != cells$j | !(cells$x %in% codes | is.character(cells$x)))
  # A single cell such as "." makes the entire matrix character.
  if (is.character(cells$x)) {
    cells$x <- utils::type.convert(cells$x, as.is = TRUE, na.strings = c("NA", config$supplied$na))
  }
  status <- replace(evaluate_cell_status(cells$x, config), is.na(cells$x), NA)
  tied <- subset_pairs(cells, status)
  weighted <- is.null(config$supplied$tie) && is.numeric(tied$x) && any(tied$x != 1)
  if (any(tied$x != 1)) check_cell_codes(cells, status & cells$i != cells$j, n, config)
  absent_cells <- subset_pairs(cells, cells$x %in% stats::na.omit(config$supplied$absent))
  list(
    n = n, ids = names$ids, attributes = list(), from = tied$i, to = tied$j,
    directed = TRUE, both_ways = TRUE, weighted = weighted,
    unobserved = do.call(cbind, subset_pairs(cells[c("i", "j")], is.na(status))),
    absent = which(pmax(tabulate(absent_cells$i, n), tabulate(absent_cells$j, n)) == max(n - 1, 1))
  )
}

check_square <- function(x, config) {
  text <- is.character(x) && all(is.na(parse_numbers(x))) && is.null(config$supplied$tie)
  if (nrow(x) != ncol(x) || is.list(x) || text) {
    abort_netsounder("graph", c(
      "{.arg {config$arg}} must be a square matrix of numbers to be an adjacency matrix.",
      i = "If its rows are edges, pass {.code as.data.frame({config$arg})}."
    ), config$call)
  }
  check_graph_size(nrow(x), 0, config$arg, config$call)
}

evaluate_cell_status <- function(values, config) {
  config$supplied$tie <- config$supplied$tie %||% (~ value != 0)
  evaluate_tie_status(list(value = values), length(values), "value", config)
}

# The cells as triplets `i`, `j`, `x`. Zeros are omitted unless they may be ties or codes.
extract_matrix_cells <- function(x, config) {
  include_zeros <- !isFALSE(evaluate_cell_status(0, config)) || 0 %in% config$supplied$absent
  if (!is.matrix(x) && !include_zeros) {
    general <- methods::as(methods::as(x, "dMatrix"), "generalMatrix")
    return(Matrix::mat2triplet(Matrix::drop0(general)))
  }
  x <- as.matrix(x)
  if (is.character(x)) x[] <- clean_column(c(x))
  indices <- if (include_zeros) seq_along(x) else find_nonzero_cells(x)
  ends <- arrayInd(indices, dim(x))
  list(i = as.integer(ends[, 1]), j = as.integer(ends[, 2]), x = x[indices])
}

find_nonzero_cells <- function(cells) {
  if (typeof(cells) %in% c("double", "integer", "logical")) {
    return(cpp_find_nonzero_cells(cells))
  }
  which(cells != 0 | is.na(cells))
}

# Raises an error for values that look like codes for no answer or an absent person, not weights.
check_cell_codes <- function(cells, is_tie, n, config) {
  if (is.numeric(cells$x)) check_value_codes(cells$x, is_tie, "value", config)
  cells <- subset_pairs(cells, is_tie)
  values <- unique(cells$x)
  if (!is.null(config$supplied$tie) || anyNA(config$supplied$na) || length(values) < 2) {
    return(invisible())
  }
  numbers <- parse_numbers(values)
  if (all(is.na(numbers))) {
    abort_netsounder(c("ambiguous", "graph"), c(
      "The cells of {.arg {config$arg}} hold several answers: {format_values(values)}.",
      i = "Supply {.arg tie}, a formula that is TRUE where the cell's {.field value} is a tie."
    ), config$call)
  }
  # The largest value is also a code if it fills a row.
  max_value <- values[which.max(numbers)]
  is_row_filled <- n > 3 && max(tabulate(cells$i[cells$x == max_value], n)) == n - 1
  codes <- if (anyNA(numbers)) values[is.na(numbers)] else max_value[is_row_filled]
  if (length(codes) > 0) abort_suspected_codes(codes, config, "value")
}

# The vertex `ids`, and the `rows` that correspond to the columns. `read.table()` names columns V1,
# V2 and so on, and `read.csv()` rewrites a header with `make.names()`.
match_matrix_names <- function(x, config) {
  ids <- rownames(x)
  header <- colnames(x)
  if (is_default_header(header) && !setequal(header, ids)) header <- NULL
  if (is.null(ids) || is.null(header)) {
    return(list(ids = ids %||% strip_header_prefix(header), rows = seq_len(nrow(x))))
  }
  rows <- match_header_rows(header, ids, config$call)
  if (is.null(rows)) {
    abort_netsounder("graph", c(
      "The rows and columns of {.arg {config$arg}} name different vertices.",
      i = "An adjacency matrix has each vertex once as a row and once as a column."
    ), config$call)
  }
  list(ids = ids, rows = rows)
}

is_default_header <- function(header) identical(header, paste0("V", seq_along(header)))

strip_header_prefix <- function(header) {
  if (length(header) > 0 && all(grepl("^X[0-9]+$", header))) sub("X", "", header) else header
}

# The row of each column, or NULL unless `header` names each row exactly once.
match_header_rows <- function(header, ids, call) {
  if (identical(header, ids)) {
    return(seq_along(ids))
  }
  rows <- match(header, make.names(ids, unique = TRUE))
  if (anyNA(rows)) rows <- find_ids(strip_header_prefix(header), as.character(ids), call)
  if (!anyNA(rows) && anyDuplicated(rows) == 0) rows
}

# The adjacency matrix stored in the data frame `x`, or NULL.
extract_adjacency <- function(x, config) {
  is_small <- ncol(x) > 2 && nrow(x) <= 10 * ncol(x) && all(vapply(x, is_atomic_column, NA))
  if (!is_small || !is.null(config$supplied$ends) || !is.null(match_end_headers(names(x)))) {
    return(NULL)
  }
  rows <- which(!is_blank_row(x) | nrow(x) == ncol(x))
  extract_roster_question(x, rows, config) %||% extract_square_block(x, rows, config)
}

# The `rows` and as many trailing columns, after up to two label columns, if they form a matrix.
extract_square_block <- function(x, rows, config) {
  labels <- ncol(x) - length(rows)
  ids <- if (labels %in% 1:2) x[[labels]][rows] else if (.row_names_info(x) > 0) rownames(x)[rows]
  if (any(length(rows) < 2, !labels %in% c(0, if (is_unique_id_column(ids)) 1:2))) {
    return(NULL)
  }
  cells <- bind_cells(.subset(x, labels + seq_along(rows)), rows)
  rownames(cells) <- if (!is.null(ids)) clean_ids(ids, config$arg, config$call)
  is_named <- !is.null(match_header_rows(colnames(cells), rownames(cells), config$call))
  # A few rows of an edge list or of a nomination sheet may also be square.
  is_matrix <- any(is_named, has_tie_cells(cells, config)) || all(labels == 0, is.numeric(cells)) &&
    is.null(c(find_sheet_columns(x, config), find_edge_columns(x, config)))
  if (all(is_default_header(names(x)), !is_named)) colnames(cells) <- NULL
  if (is_matrix) cells
}

# Whether square `cells` cannot be ids: they are binary, the diagonal is empty, or `tie` says so.
has_tie_cells <- function(cells, config) {
  blanks <- c(0, NA, config$supplied$na, config$supplied$absent)
  filled <- setdiff(cells[find_nonzero_cells(cells)], blanks)
  "value" %in% setdiff(all.vars(config$supplied$tie), colnames(cells)) ||
    (nrow(cells) > 2 && (length(filled) < 2 || all(diag(cells) %in% blanks)))
}

# The columns named by a common prefix and each id of another column, as a matrix. NULL unless `x`
# has exactly one such set. A blank is no tie, except in a plain matrix: numbers without a prefix.
extract_roster_question <- function(x, rows, config) {
  is_wide <- length(rows) > 1 && ncol(x) > length(rows)
  id_columns <- if (is_wide) which(vapply(slice_table(x, rows), is_unique_id_column, NA))
  questions <- unlist(recursive = FALSE, lapply(id_columns, function(id_column) {
    ids <- take_rows(x[[id_column]], rows)
    sets <- find_prefixed_columns(replace(names(x), id_column, NA), ids)
    Map(function(columns, prefix) {
      cells <- bind_cells(.subset(x, columns), rows)
      dimnames(cells) <- rep(list(clean_ids(ids, config$arg, config$call)), 2)
      has_words <- is.character(cells) && all(is.na(parse_numbers(cells)))
      attr(cells, "question") <- has_words || !prefix %in% c("", "x")
      if (has_words || has_tie_cells(cells, config)) cells
    }, sets, names(sets))
  }))
  if (sum(lengths(questions) > 0) == 1) questions[[which.max(lengths(questions))]]
}

# For each prefix whose columns are exactly those of the `ids`, the indices of those columns.
find_prefixed_columns <- function(header, ids) {
  make_keys <- function(text) gsub("[ -/:-@[-`{-~]", ".", normalize_headers(text), useBytes = TRUE)
  header <- make_keys(header)
  keys <- make_keys(if (is.numeric(ids)) normalize_ids(ids) else ids)
  matches <- header[which(endsWith(header, keys[1]))]
  prefixes <- substr(matches, 1, nchar(matches) - nchar(keys[1]))
  Filter(length, Map(function(prefix) {
    columns <- match(paste0(prefix, keys), header)
    is_complete <- !nzchar(prefix) || setequal(columns, which(startsWith(header, prefix)))
    if (is_complete && !anyNA(columns) && anyDuplicated(columns) == 0) columns
  }, prefixes))
}

# Binds the `rows` of the `columns` into a matrix. Unclassed numbers need no cleaning.
bind_cells <- function(columns, rows) {
  unclean <- vapply(columns, is.object, NA) | vapply(columns, is.character, NA)
  columns[unclean] <- lapply(columns[unclean], function(x) as.vector(clean_cells(x)))
  cells <- do.call(cbind, unname(columns))
  colnames(cells) <- names(columns)
  if (length(rows) < nrow(cells)) cells[rows, ] else cells
}
