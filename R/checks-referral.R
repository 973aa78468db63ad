# Validation of a referral sample's fields. See checks-objects.R.

check_referral <- function(x, arg = caller_arg(x), call = caller_env()) {
  force(arg)
  x <- migrate_object(x, "referral", arg, call)
  size <- if (is.list(x)) length(x$id)
  check_fields(
    id = is.character(x$id) && size > 0 && !anyNA(x$id),
    parent = are_recruiters(x$parent, size),
    wave = are_waves(x$wave, x$parent),
    tree = are_trees(x$tree, x$parent),
    degree = are_reported_degrees(x$degree, size),
    data = is_table(x$data, row_count = size),
    table_rows = is_count(x$table_rows, size, .Machine$integer.max),
    row = are_positions(x$row, x$table_rows, size) && anyDuplicated(x$row) == 0,
    columns = are_column_names(x$columns),
    revisits = rlang::is_bool(x$revisits),
    site = is.null(x$site) || is_complete_factor(x$site, size) && !is.unsorted(x$site) &&
      all(x$site == x$site[x$parent], na.rm = TRUE),
    time = is.null(x$time) || is.numeric(unclass(x$time)) && length(x$time) == size,
    population = is.null(x$population) ||
      are_in_range(x$population, 1, Inf, max(nlevels(x$site), 1)),
    audit = is_audit(x$audit),
    degree_rule = is_character_or_null(x$degree_rule),
    added_seeds = is_count(x$added_seeds),
    .kind = "referral", .arg = arg, .call = call
  )
  invisible(x)
}

are_recruiters <- function(parent, size) {
  is.integer(parent) && length(parent) == size &&
    all(parent >= 1 & parent < seq_len(size), na.rm = TRUE)
}

are_waves <- function(wave, parent) {
  are_finite(wave, 0, length(parent)) && all(wave == replace(wave[parent] + 1, is.na(parent), 0))
}

are_trees <- function(tree, parent) {
  are_finite(tree, 1, length(parent)) && all(tree == cumsum(is.na(parent))) &&
    all(tree == tree[parent], na.rm = TRUE)
}

are_reported_degrees <- function(degree, size) {
  length(degree) == size && are_finite(degree[!is.na(degree)]) && all(degree > 0, na.rm = TRUE)
}

are_column_names <- function(columns) {
  is.list(columns) && all(vapply(columns, is_character_or_null, NA)) &&
    rlang::is_string(columns$degree %||% "")
}

is_audit <- function(audit) {
  is_table(audit, names(empty_audit)) && is.numeric(audit$row) &&
    all(vapply(audit[setdiff(names(empty_audit), "row")], is.character, NA))
}
