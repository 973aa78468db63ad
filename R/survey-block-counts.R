# The block model's inputs: the respondents' groups, and the counts of ties between groups.

max_groups <- 1000

check_labels <- function(group, call) {
  if (!is.atomic(group) || length(group) == 0 || length(dim(group)) > 1) {
    abort_netsounder("argument", paste(
      "{.arg group} must be the name of a vertex attribute or a vector of labels,",
      "not {describe_value(group)}."
    ), call)
  }
}

get_attribute_labels <- function(name, view, call) {
  check_attributes(name, view, "group", call)
  check_labels(view$attributes[[name]], call)
  take_rows(view$attributes[[name]], view$respondents)
}

get_respondent_labels <- function(group, view, call) {
  if (!is.null(names(group))) {
    positions <- match_ids(view, names(group), "group", call)
    repeated <- intersect(positions[duplicated(positions)], view$respondents)
    if (length(repeated) > 0) {
      abort_netsounder(
        "id",
        "{.arg group} has several labels for {format_values(get_vertex_ids(view, repeated))}.", call
      )
    }
    return(take_rows(group, match(view$respondents, positions)))
  }
  if (rlang::is_string(group)) {
    return(get_attribute_labels(group, view, call))
  }
  if (length(group) != view$n) {
    abort_netsounder("argument", c(
      "{.arg group} has {format_count_noun(length(group), 'label')} for
       {format_count(view$n)} vertices.",
      i = "Supply one label per vertex, with NA for unsurveyed vertices, or name the labels by id."
    ), call)
  }
  take_rows(group, view$respondents)
}

# The groups' `names` by decreasing size, each respondent's `index` in `names`, and the factor's
# `empty_levels`, which have no respondent.
encode_respondent_groups <- function(group, view, call) {
  supplied <- convert_values(get_respondent_labels(group, view, call), categories = TRUE)
  labels <- as.character(supplied)
  blank <- view$respondents[is.na(supplied) | is.na(labels) | !nzchar(trimws(labels))]
  if (length(blank) > 0) {
    abort_netsounder("argument", c(
      "{.arg group} has no label for respondents {format_values(get_vertex_ids(view, blank))}.",
      i = "Every respondent needs a label. Respondents of unknown group can share a separate label."
    ), call)
  }
  names <- unique(labels)
  check_group_count(length(names), length(labels), call)
  names <- names[order(-tabulate(match(labels, names)), names, method = "radix")]
  list(
    names = names, index = match(labels, names),
    empty_levels = setdiff(levels(supplied), c(names, ""))
  )
}

check_group_count <- function(group_count, respondent_count, call) {
  hint <- c(i = "Use categories with several respondents each, not ids or measurements.")
  if (respondent_count == 0) {
    abort_netsounder("argument", "A block model needs at least one respondent.", call)
  }
  if (group_count == respondent_count && group_count > 1) {
    abort_netsounder("argument", c(
      "{.arg group} has a distinct label for each of the {format_count(respondent_count)}
       respondents.",
      hint
    ), call)
  }
  if (group_count > max_groups) {
    abort_netsounder("limit", c(
      "{.arg group} has {format_count(group_count)} groups; the limit is
       {format_count(max_groups)}.",
      hint
    ), call)
  }
}

# The fields of `BlockSurvey` in block_assign.h, totals over all observed pairs, and the smallest
# sample sizes behind a vertex's tie rate (`min_eligible`) and a block's (`min_pairs`).
compute_block_counts <- function(view, groups, rule, call) {
  group_count <- length(groups$names)
  labels <- integer(view$n)
  labels[view$respondents] <- groups$index
  sizes <- tabulate(groups$index, group_count)
  ties <- list_neighbour_pairs(view$observed, view$respondents)
  observed <- view$observed
  if (is.null(rule)) {
    eligible <- integer()
    pairs <- outer(sizes, sizes) - diag(sizes, group_count)
    nonrespondent_pairs <- sum(sizes) * as.numeric(view$n - sum(sizes))
    min_eligible <- min(sizes)
  } else {
    ties <- subset_pairs(ties, is_allowed(rule, ties$from, ties$to, call))
    observed <- index_pairs(ties, view$n)
    eligible <- count_eligible_respondents(rule, view, labels, call)
    pairs <- unname(rowsum(t(eligible[, view$respondents, drop = FALSE]) + 0, groups$index))
    nonrespondent_pairs <- sum(eligible[, labels == 0])
    min_eligible <- min(eligible[, labels == 0], sizes)
  }
  to_respondent <- labels[ties$to] > 0
  tied <- tabulate_cells(
    labels[ties$from[to_respondent]], labels[ties$to[to_respondent]], group_count, group_count
  )
  # Up to here, each within-group pair has been counted from both ends.
  dedup_factor <- 1 - diag(0.5, group_count)
  list(
    observed = observed, labels = labels, sizes = sizes, eligible = eligible,
    tied = tied * dedup_factor, untied = (pairs - tied) * dedup_factor,
    all_tied = count_edges(observed), all_pairs = sum(pairs) / 2 + nonrespondent_pairs,
    forbidden = count_edges(view$observed) - count_edges(observed),
    min_eligible = min_eligible, min_pairs = min(pairs * dedup_factor)
  )
}

tabulate_cells <- function(row, column, row_count, column_count) {
  matrix(tabulate(row + row_count * (column - 1L), row_count * column_count), row_count)
}
