# Attributes that are observed only for respondents. A fit must not have access to a held-out
# respondent's values, nor to whether they are missing.

check_learned <- function(learned, roster, call = caller_env()) {
  if (!is.null(learned) && !is.character(learned)) {
    abort_netsounder(
      "argument", "{.arg learned} must be attribute names, not {describe_value(learned)}.", call
    )
  }
  check_attributes(learned, roster, "learned", call)
}

find_learned_attributes <- function(attributes, declared, respondents, n) {
  nonrespondents <- which(tabulate(respondents, n) == 0)
  is_respondent_only <- function(values) {
    length(nonrespondents) > 0 && are_all_blank(take_rows(values, nonrespondents[1])) &&
      are_all_blank(take_rows(values, nonrespondents))
  }
  names <- as.character(names(attributes))
  names[names %in% declared | vapply(attributes, is_respondent_only, NA, USE.NAMES = FALSE)]
}

# Attributes that reveal response status: a flag, a code such as "unknown" for all non-respondents,
# or blanks that are more unbalanced between the two groups than uniform sampling explains.
find_response_indicators <- function(attributes, respondents) {
  is_indicator <- function(values) {
    unsurveyed_values <- if (is.atomic(values) && is.null(dim(values))) values[-respondents]
    length(unsurveyed_values) > 1 && length(unique(unsurveyed_values)) == 1 &&
      !unsurveyed_values[1] %in% values[respondents]
  }
  names(Filter(
    function(values) is_indicator(values) || has_unbalanced_blanks(values, respondents), attributes
  ))
}

has_unbalanced_blanks <- function(values, respondents) {
  blank <- is_blank_row(values)
  blank_count <- sum(blank[respondents])
  compute_tail <- function(q, ...) {
    stats::phyper(q, sum(blank), sum(!blank), length(respondents), ...)
  }
  min(compute_tail(blank_count), compute_tail(blank_count - 1, lower.tail = FALSE)) < 1e-9
}

is_blank_row <- function(values) {
  if (is.data.frame(values)) {
    blank <- rep(TRUE, nrow(values))
    for (column in values) if (any(blank)) blank <- blank & is_blank_row(column)
    return(blank)
  }
  rowSums(!matrix(is_blank_cell(values), NROW(values))) == 0
}

are_all_blank <- function(values) all(is_blank_cell(values))

# `read.csv()` reads an empty cell of text as "".
is_blank_cell <- function(values) {
  if (inherits(values, "POSIXlt")) values <- as.POSIXct(values)
  values <- strip_labels(values)
  if (is.list(values)) {
    return(vapply(values, are_all_blank, NA))
  }
  is_textual <- is.character(values) || is.factor(values)
  is.na(values) | (if (is_textual) !grepl("\\S", values, useBytes = TRUE) else FALSE)
}

# Sets the values outside the rows `retained` to NA. Unused factor levels, and the order of an
# unordered factor's levels, could leak the masked values, so they are reset.
mask_values_outside <- function(values, retained) {
  values <- take_rows(values, retained[match(seq_len(NROW(values)), retained)])
  if (!is.factor(values)) {
    return(values)
  }
  levels <- levels(droplevels(values))
  factor(values, if (is.ordered(values)) levels else sort_ids(levels))
}
