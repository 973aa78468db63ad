# Converts the column types that R users hold to base types, for every kind of sample.

# Converts `x` to numbers, logicals, text or a factor. A date becomes days since 1970, a time
# becomes seconds since 1970, and a duration keeps its unit. With `categories = TRUE`, times are not
# converted and a partly labelled variable is accepted.
convert_values <- function(x, name, call, categories = FALSE) {
  if (is.null(attributes(x))) {
    return(x)
  }
  x <- prepare_values(x)
  if (is_labelled(x)) {
    codes <- find_labelled_codes(x)
    if (length(codes) == 0) {
      return(strip_labels(x))
    }
    if (!categories && !is_fully_labelled(x)) abort_labelled(codes, name, call)
    return(as_labelled_factor(x))
  }
  if (categories || is.null(get_time_unit(x))) x else as.numeric(x)
}

get_time_unit <- function(x) {
  if (inherits(x, "difftime")) {
    return(units(x))
  }
  class_units <- c(Date = "days since 1970", POSIXt = "seconds since 1970")
  class_units[c("Period", "Duration")] <- "secs"
  Find(Negate(is.na), unname(class_units[class(x)]))
}

# The values that a formula is evaluated on: no 64-bit integers, and NA for declared-missing values.
prepare_values <- function(x) {
  if (inherits(x, "integer64")) {
    text <- format_integer64(x)
    numbers <- as.numeric(text)
    # Values that differ only beyond double precision are ids.
    return(if (identical(duplicated(numbers), duplicated(text))) numbers else text)
  }
  if (is_labelled(x)) `attributes<-`(strip_labels(x), attributes(x)) else x
}

format_integer64 <- function(x) {
  rlang::check_installed("bit64", "to read 64-bit integers.")
  as.character(bit64::as.integer64(x))
}

is_labelled <- function(x) {
  inherits(x, "haven_labelled") || (!is.factor(x) && !is.null(names(attr(x, "labels", TRUE))))
}

# The values under haven's labels, with NA for those declared missing.
strip_labels <- function(x) {
  if (!is_labelled(x)) {
    return(x)
  }
  codes <- as.vector(unclass(x))
  replace(codes, is_declared_missing(codes, x), NA)
}

is_declared_missing <- function(codes, x) {
  range <- attr(x, "na_range", TRUE) %||% c(NA, NA)
  codes %in% attr(x, "na_values", TRUE) | (codes >= range[1] & codes <= range[2]) %in% TRUE
}

# The labelled codes that occur in `x`, named by their labels.
find_labelled_codes <- function(x) {
  labels <- attr(x, "labels", TRUE)
  labels[!is.na(labels) & labels %in% strip_labels(x)]
}

is_fully_labelled <- function(x) all(strip_labels(x) %in% c(find_labelled_codes(x), NA, NaN))

as_labelled_factor <- function(x) {
  labels <- attr(x, "labels", TRUE)
  labels <- labels[!is_declared_missing(labels, x)]
  codes <- sort(unique(c(unname(labels), strip_labels(x))))
  label_indices <- match(codes, labels)
  factor(strip_labels(x), codes, ifelse(is.na(label_indices), codes, names(labels)[label_indices]))
}

abort_labelled <- function(codes, name, call) {
  abort_codes("labelled", "{.field {name}} mixes unlabelled numbers with labelled codes:
    {format_values(paste(codes, names(codes)))}.", codes, name, call)
}

abort_codes <- function(kind, problem, codes, name, call) {
  x <- as.name(name)
  remedies <- list(excluded = bquote(replace(.(x), .(x) %in% .(unname(codes)), NA)))
  remedies$retained <- bquote(as.vector(.(x)))
  abort_netsounder(kind, c(
    problem,
    i = "To treat the codes as missing, use {.code {deparse1(remedies$excluded)}}.",
    i = "To treat the codes as ordinary numbers, use {.code {deparse1(remedies$retained)}}."
  ), call)
}

# Text that is not a number becomes NA.
parse_numbers <- function(cells) {
  if (!is_text(cells)) {
    return(as.double(prepare_values(strip_labels(cells))))
  }
  cells <- as.character(cells)
  suppressWarnings(as.double(replace(cells, !validEnc(cells), NA)))
}

# Subsets a column, which may be a matrix. `[` would drop a class whose package is not loaded.
take_rows <- function(values, rows) {
  if (length(dim(values)) == 2) {
    return(values[rows, , drop = FALSE])
  }
  if (inherits(values, "integer64")) rlang::check_installed("bit64", "to read 64-bit integers.")
  if (!is_labelled(values)) {
    return(values[rows])
  }
  `attributes<-`(unclass(values)[rows], attributes(values)[names(attributes(values)) != "names"])
}

# A systematic subsample of at most `max_count` elements of `x`.
subsample_column <- function(x, max_count = 3e4) {
  take_rows(x, seq(1, by = max(1, length(x) %/% max_count), length.out = min(length(x), max_count)))
}

is_text <- function(x) is.character(x) || is.factor(x)
