# Converts a design whose sample contains every vertex. A census has no sampling error, and its
# formula terms may depend on all of its vertices. A census of only part of the population has the
# fraction `unreached`.
as_census <- function(design) {
  design$table$census <- TRUE
  design[c("size", "size_estimated")] <- list(length(design$weights), FALSE)
  class(design) <- c("design_census", class(design))
  design
}

# A sample's neighbour lists. The sampled vertices have the first indices, out of `count` vertices.
get_sample_lists <- function(x, call) UseMethod("get_sample_lists")

# The ties among the first `count` vertices of `lists`, once in each direction.
list_ties_among <- function(lists, count) {
  ties <- list_neighbour_pairs(lists, seq_len(count))
  subset_pairs(ties, ties$to <= count)
}

# lintr recognises a method only in the file of its generic.
# nolint start: object_name_linter, object_length_linter.

#' @export
compute_design_errors.design_census <- function(design, influences, call) {
  apply_unreached(new_exact_fits(numeric(length(influences)))[-1], design, influences)
}

#' @export
decompose_errors.design_census <- function(design, influences) rep(list(0), length(influences))

#' @export
build_tie_design.design_census <- function(design, needs_partial, call) {
  check_unweightable_terms(design, "ties")
  lists <- get_sample_lists(design$sample, call)
  rows <- seq_along(design$weights)
  ties <- list_ties_among(lists, length(rows))
  ties <- subset_pairs(ties, !ties$to %in% design$sample$isolated)
  if ("clustering" %in% design$tie_terms) {
    ties$common_neighbours <- cpp_count_common_neighbours(
      lists, ties$from, ties$to, rep(TRUE, lists$count)
    )
  }
  design$ties <- c(ties, list(
    table = design$table, row = rows, unit = ties$from, tie_weight = 1, order = 1, lists = lists
  ))
  design
}

#' @export
count_wedges.design_census <- function(design, member, call) {
  ties <- design$ties
  member <- member %||% rep(TRUE, length(design$weights))
  in_subgroup <- member[ties$from] & member[ties$to]
  is_third_vertex <- c(member, logical(ties$lists$count - length(member)))
  degree <- sum_over_ties(design, in_subgroup)
  closed <- in_subgroup *
    cpp_count_common_neighbours(ties$lists, ties$from, ties$to, is_third_vertex)
  list(closed = sum_over_ties(design, closed), total = degree * (degree - 1), order = 1)
}

#' @export
describe_design.design_census <- function(design) {
  text <- NextMethod()
  replace(text, c("notes", "exact"), list(text$census_notes, is.null(design$unreached)))
}

#' @export
list_design_plots.design_census <- function(design) {
  lapply(NextMethod(), function(plot) plot_final_estimates)
}

#' @export
compute_diagnostics.design_census <- function(design, x) {
  if (!is.null(design$walk)) {
    build_crawl_diagnostics(design, x, list(first_half = NA, p_halves = NA))
  }
}

# nolint end
