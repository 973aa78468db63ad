# Labels are ids and coupons. They are stored as text, except that a column of values in the integer
# range remains integer: formatting numbers as text takes longer than all other steps of reading a
# table.

read_label_column <- function(table, name, call) {
  cells <- strip_labels(.subset2(table$data, name))
  if (is.numeric(cells) && !is.object(cells)) {
    integers <- suppressWarnings(as.integer(cells))
    if (is.integer(cells) || identical(as.double(integers), cells)) {
      return(integers)
    }
  }
  clean_ids(cells, name, call)
}

# Indices of the labels that match `pattern`, ignoring case. For integer labels, the indices at
# which `integers` is TRUE.
find_labels <- function(labels, pattern, integers = FALSE) {
  if (is.integer(labels)) {
    return(which(integers))
  }
  grep(paste0("^(?i:", pattern, ")$"), labels, perl = TRUE, useBytes = TRUE)
}

find_seed_codes <- function(labels) {
  find_labels(labels, "(0+|-1)([.]0*)?|seed|na", labels %in% c(0L, -1L))
}

# As `find_ids()`, but with case-insensitive matching too.
match_labels <- function(labels, reference, call) {
  # Usually only seed codes are unmatched, and they can match only other seed codes.
  codes <- find_seed_codes(labels)
  reference_codes <- find_seed_codes(reference)
  match_keys <- function(x, table) {
    find_ids(x, table, call, make_keys = function(x) as_lower_case(normalize_ids(x)))
  }
  positions <- match_keys(replace(labels, codes, NA), reference)
  replace(positions, codes, reference_codes[match_keys(labels[codes], reference[reference_codes])])
}

# An ordering that is independent of the locale and of the labels' type, with 9 before 10.
order_labels <- function(labels, ...) {
  if (is.integer(labels) && min(labels) >= 0) {
    return(order(labels, ..., method = "radix"))
  }
  labels <- as_utf8(as.character(labels))
  order(nchar(labels, "bytes"), labels, ..., method = "radix")
}
