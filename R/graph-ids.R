# Converts ids from every source to text, and cleans and matches them.

# Ids as text, with surrounding white space removed, and NA where blank.
clean_ids <- function(ids, arg = caller_arg(ids), call = caller_env()) {
  ids <- as_id(ids, arg, call)
  irregular <- cpp_find_irregular_ids(ids, visible_ascii)
  if (length(irregular) == 0) {
    return(ids)
  }
  if (!all(validEnc(ids[irregular]))) {
    abort_netsounder("id", c(
      "{.arg {arg}} has ids that are not valid text: {format_values(ids[!validEnc(ids)])}.",
      i = "Specify the file's encoding when reading it, as in {.code fileEncoding = \"latin1\"}."
    ), call)
  }
  cleaned <- clean_column(ids[irregular])
  texts <- as_utf8(cleaned)
  replace(ids, irregular, cleaned[match(texts, texts)])
}

as_id <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (is.object(x)) x <- if (inherits(x, "integer64")) format_integer64(x) else strip_labels(x)
  if (any(is.character(x), is.integer(x), is.factor(x), is_empty_column(x))) {
    return(as.character(x))
  }
  if (!is.numeric(x)) {
    abort_netsounder(
      "id", "{.arg {arg}} must hold ids, as text or numbers, not {describe_value(x)}.", call
    )
  }
  if (any(abs(x) > 2^53, na.rm = TRUE)) {
    abort_netsounder("id", c(
      "{.arg {arg}} has numbers above 2^53, which have lost precision:
       {format_values(x[abs(x) > 2^53])}.",
      i = "Read the ids as text, for example with {.code colClasses = \"character\"}."
    ), call)
  }
  format_numeric_ids(x)
}

is_empty_column <- function(x) is.logical(x) && all(is.na(x))

format_numeric_ids <- function(x) {
  if (all(abs(x) <= .Machine$integer.max & x == floor(x), na.rm = TRUE)) {
    return(as.character(as.integer(x)))
  }
  id <- replace(sprintf("%.0f", x + 0), is.na(x), NA) # adding zero turns -0 into 0
  # 15 digits if they round-trip, and otherwise 17, so that distinct numbers have distinct ids.
  indices <- which(x != floor(x))
  format_digits <- function(digits) {
    formatC(x[indices], width = 1, digits, format = "fg", decimal.mark = ".")
  }
  replace(
    id, indices,
    ifelse(as.numeric(format_digits(15)) == x[indices], format_digits(15), format_digits(17))
  )
}

visible_ascii <- intToUtf8(33:126)

# White space as UTF-8 bytes, since a locale's character class can split a multibyte character.
space_regex <- r"((?:[\x09-\x0d ]|\xc2\xa0|\xe2\x80[\x80-\x8b\xaf]|\xe3\x80\x80|\xef\xbb\xbf)+)"

# Trims white space around each cell, and replaces a blank cell by NA.
clean_column <- function(x) {
  if (is.factor(x)) levels(x) <- clean_column(levels(x))
  irregular <- if (is.character(x)) cpp_find_irregular_ids(x, visible_ascii)
  if (length(irregular) > 0) {
    text <- unclass(x)[irregular]
    text[Encoding(text) == "latin1"] <- enc2utf8(text[Encoding(text) == "latin1"])
    trimmed <- gsub(
      paste0("^", space_regex, "|", space_regex, "$"), "", text,
      perl = TRUE, useBytes = TRUE
    )
    Encoding(trimmed) <- Encoding(text)
    x[irregular] <- replace(trimmed, !nzchar(trimmed), NA)
  }
  x
}

# For comparing text. The C locale leaves UTF-8 undeclared, and `enc2utf8()` would then rewrite it.
as_utf8 <- function(x) {
  if (!l10n_info()[["UTF-8"]] && length(x) > 0) {
    Encoding(x) <- ifelse(Encoding(x) == "unknown" & validUTF8(x), "UTF-8", Encoding(x))
  }
  enc2utf8(x)
}

# Converts only A to Z, so that the result does not depend on the locale.
as_lower_case <- function(x) gsub("([A-Z]+)", "\\L\\1", x, perl = TRUE, useBytes = TRUE)

# Keys that are invariant to parsing an id as a number: "007", "7.0" and 7 have the same key.
normalize_ids <- function(ids) {
  text <- if (is.numeric(ids) && !is.object(ids)) {
    format_numeric_ids(ids)
  } else {
    as.character(strip_labels(ids))
  }
  normalize_numeric_ids(as_utf8(clean_column(text)), "0\\d+|")
}

# Keys that also ignore letter case, Unicode variants and final punctuation.
normalize_spelling <- function(text) {
  keys <- normalize_ids(replace(text, !validEnc(text), NA))
  sub("[.,;]+$", "", utf8::utf8_normalize(keys, map_case = TRUE, map_compat = TRUE))
}

# Rewrites "1e+05", "100000.0" and ids that match `extra_pattern` as `as_id()` formats that number.
normalize_numeric_ids <- function(ids, extra_pattern = "") {
  pattern <- paste0("^(", extra_pattern, "\\d+[.]0*|[1-9]([.]\\d+)?[eE][+]\\d+)$")
  indices <- if (is.character(ids)) grep(pattern, ids, perl = TRUE, useBytes = TRUE)
  indices <- indices[as.numeric(ids[indices]) < 2^53]
  if (length(indices) > 0) ids[indices] <- format_numeric_ids(as.numeric(ids[indices]))
  ids
}

# Positions of `ids` in `known_ids`: by exact match, and otherwise by `make_keys`. With
# `from_numbers`, the ids were parsed as numbers and have lost their leading zeros, so 7 is
# ambiguous if `known_ids` has both "7" and "007".
find_ids <- function(ids, known_ids, call, from_numbers = is.numeric(ids),
                     make_keys = normalize_ids) {
  if (is.integer(known_ids)) {
    return(match(if (is.integer(ids)) ids else parse_numbers(ids), known_ids, incomparables = NA))
  }
  positions <- match(ids, known_ids, incomparables = NA)
  has_leading_zeros <- from_numbers &&
    any(startsWith(known_ids, "0") & known_ids != "0", na.rm = TRUE)
  unresolved <- which((is.na(positions) | has_leading_zeros) & !is.na(ids))
  if (length(unresolved) > 0) {
    keys <- make_keys(known_ids)
    query_keys <- make_keys(ids[unresolved])
    ambiguous_keys <- intersect(query_keys, keys[duplicated(keys) & !duplicated(known_ids)])
    if (length(ambiguous_keys) > 0) {
      abort_netsounder("id", c(
        "The id {format_values(unique(ids[unresolved][query_keys %in% ambiguous_keys]))}
         is ambiguous: it could be any of {format_values(known_ids[keys %in% ambiguous_keys])}.",
        i = "Read ids as text, with {.code colClasses = \"character\"}, in a consistent format."
      ), call)
    }
    positions[unresolved] <- match(query_keys, keys, incomparables = NA)
  }
  positions
}

# Sorts the distinct `ids` independently of row order and locale. All-digit ids sort numerically.
sort_ids <- function(ids) {
  ids <- unique(ids)
  allow_interrupt()
  ids <- ids[order(as_utf8(ids), method = "radix", na.last = NA)]
  allow_interrupt()
  if (length(cpp_find_irregular_ids(ids, "0123456789")) == 0) ids[order(nchar(ids))] else ids
}

is_id_column <- function(x) {
  numbers <- if (is.numeric(x)) parse_numbers(subsample_column(x))
  is.null(dim(x)) && (is_text(x) || (is.numeric(x) && all(numbers == floor(numbers), na.rm = TRUE)))
}

is_unique_id_column <- function(x) {
  is_id_column(x) && anyDuplicated(clean_column(x), incomparables = NA) == 0
}
