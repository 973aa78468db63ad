max_respondents <- 1e8

# The user's table without its empty rows: `data`, the names of its `columns` by role, and each
# respondent's `id` (a label) and original `row`.
build_respondent_table <- function(data, columns, revisits, call) {
  if (!is.data.frame(data)) {
    abort_netsounder("argument", c(
      "{.arg data} must be a data frame, not {describe_value(data)}.",
      i = if (is.character(data)) "Read a file first, with {.fn read.csv} or {.fn read_rdsat}."
    ), call)
  }
  check_length(data, max_respondents, call = call)
  if (inherits(data, "rds.data.frame")) columns <- add_rds_columns(data, columns)
  columns <- columns[!vapply(columns, is.null, NA)]
  check_roles(names(columns), names(data), revisits, call)
  custom_seed_code <- has_custom_seed_code(data, columns)
  data <- clean_table(data)
  columns <- find_columns(data, columns, call)
  row <- find_filled_rows(data, .subset2(data, columns$id))
  if (length(row) == 0) abort_netsounder("argument", "{.arg data} has no respondents.", call)
  if (length(row) < nrow(data)) data <- slice_table(data, row)
  table <- list(
    data = data, columns = columns, row = row, revisits = revisits,
    custom_seed_code = custom_seed_code
  )
  table$id <- read_label_column(table, columns$id, call)
  table$site <- read_sites(table, call)
  table
}

new_table <- function(columns, rows, names = base::names(columns)) {
  attributes(columns) <- list(names = names, class = "data.frame", row.names = .set_row_names(rows))
  columns
}

# Faster than `[`, because it does not process row names.
slice_table <- function(data, rows) new_table(lapply(unclass(data), take_rows, rows), length(rows))

add_rds_columns <- function(data, columns) {
  attribute_names <- c(
    id = "id", recruiter = "recruiter.id", degree = "network.size.variable", time = "time"
  )
  if (!is.null(columns$coupon)) {
    attribute_names <- attribute_names[names(attribute_names) != "recruiter"]
  }
  for (role in names(attribute_names)) {
    columns[[role]] <- columns[[role]] %||% attr(data, attribute_names[[role]], exact = TRUE)
  }
  columns
}

# The RDS package accepts any single value that is not a respondent's id as the seed code.
has_custom_seed_code <- function(data, columns) {
  inherits(data, "rds.data.frame") && identical(columns$recruiter, attr(data, "recruiter.id"))
}

get_rds_population <- function(data, table) {
  size <- attr(data, "population.size.mid", exact = TRUE)
  if (inherits(data, "rds.data.frame") && is_number(size) && size >= length(table$id)) size
}

check_roles <- function(supplied, available, revisits, call) {
  for (role in c("id", "degree")[!c("id", "degree") %in% supplied]) {
    abort_netsounder("argument", c(
      "{.arg {role}} is missing. Supply the name of its column, in quotes.",
      i = "{.arg data} has the columns {format_values(available, 10)}."
    ), call)
  }
  link_roles <- supplied[!supplied %in% c("id", "degree", "site", "round", "time")]
  if (revisits) {
    if (any(c("coupon", "issued") %in% link_roles)) {
      abort_netsounder("argument", c(
        "{.arg coupon} and {.arg issued} cannot be used with {.code revisits = TRUE}."
      ), call)
    }
  } else if (!identical(link_roles, "recruiter") && !setequal(link_roles, c("coupon", "issued"))) {
    abort_netsounder("argument", c(
      "Supply either {.arg recruiter}, or both {.arg coupon} and {.arg issued}.",
      i = "For the steps of a walk, with or without {.arg step} and {.arg chain}, use
           {.code revisits = TRUE}."
    ), call)
  }
}

find_columns <- function(data, columns, call) {
  for (role in names(columns)) columns[[role]] <- find_column(data, columns[[role]], role, call)
  column_names <- unlist(columns, use.names = FALSE)
  if (anyDuplicated(column_names) > 0) {
    abort_netsounder("argument", c(
      "The column {format_values(column_names[duplicated(column_names)])} is used in two roles."
    ), call)
  }
  columns
}

find_column <- function(data, name, role, call) {
  if (!is.character(name) || length(name) == 0 || (length(name) > 1 && role != "issued")) {
    abort_netsounder("argument", c(
      "{.arg {role}} must name a column in quotes, not {describe_value(name)}."
    ), call)
  }
  if (!all(name %in% names(data))) {
    name <- names(data)[match_columns(data, name, role, "data", call)]
  }
  matches <- unclass(data)[names(data) %in% name]
  if (anyDuplicated(names(matches)) > 0 || !all(vapply(matches, is_atomic_column, NA))) {
    abort_netsounder("column", c(
      "{.arg {role}} must name exactly one column, with one value per row: {format_values(name)}."
    ), call)
  }
  name
}

is_atomic_column <- function(x) is.atomic(x) && is.null(dim(x))

check_respondent_ids <- function(table, revisits, call) {
  if (anyNA(table$id)) {
    abort_netsounder("id", c(
      "The column {.field {table$columns$id}} is blank in
       {format_rows(table$row[is.na(table$id)])}.",
      i = "Give each respondent an id, and remove rows of totals or notes."
    ), call)
  }
  header <- if (is.character(table$id)) which(table$id == table$columns$id)
  header <- header[.subset2(table$data, table$columns$degree)[header] %in% table$columns$degree]
  if (length(header) > 0) {
    abort_netsounder("column", c(
      "The header is repeated in {format_rows(table$row[header])}.",
      i = "Remove that row from the file and read it again, so that numeric columns are parsed as
           numbers."
    ), call)
  }
  if (!revisits) check_no_totals(table$id, table$row, call)
  repeated <- if (!revisits && anyDuplicated(table$id) > 0) unique(table$id[duplicated(table$id)])
  if (length(repeated) > 0) {
    abort_netsounder("repeated_id", c(
      "Repeated ids in {format_rows(table$row[table$id %in% repeated], 10)}:
       {format_values(repeated)}.",
      i = "Keep one row for each respondent. If ids are unique only within sites, supply
           {.arg site}. If the rows are repeated visits of a walk, use {.code revisits = TRUE}."
    ), call)
  }
}
