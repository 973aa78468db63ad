# The default model for nominations. The fitted model holds the view's out-neighbour lists as
# `sent`, the encoded covariates, the neural network's weights as `stack`, the cross-validated rows'
# `validation` and `activity`, and the `coupling` of a pair's two unobserved cells. It scores cells,
# and implements the interface in survey-model.R for pairs whose cells are both unobserved.

fit_nominations <- function(model, view, call) {
  names <- model$covariates %||% utils::head(select_default_covariates(view), max_covariates)
  encoded <- encode_covariates(names, view, call)
  # Numbers that encode a few groups, such as grades, are used as both categories and measures.
  groups <- encode_grouping_attributes(view, names(encoded$measures))
  two_valued <- names(Filter(function(codes) max(codes) < 2, groups))
  fitted_model <- list(
    sent = build_out_lists(view$reports, view$n), respondents = view$respondents, ties = view$ties,
    threads = model$threads, labels = integer(), categories = c(encoded$categories, groups),
    measures = encoded$measures[setdiff(names(encoded$measures), two_valued)]
  )
  fitted_model <- c(
    fitted_model, cpp_fit_nominations(fitted_model, build_missing_lists(view), draw_seed())
  )
  class(fitted_model) <- "netsounder_nominations"
  fitted_model$coupling <- fit_coupling(fitted_model, view)
  fitted_model
}

build_missing_lists <- function(view) build_out_lists(view$missing %||% empty_pairs, view$n)

# Assumes that nominations between non-respondents are reciprocated at the respondents' rate. With f
# and b the probabilities of a cell and of its reverse, a nomination is reciprocated with
# probability b + coupling * (min(f, b) / f - b).
fit_coupling <- function(fitted_model, view) {
  nonrespondents <- list_unsurveyed(view)
  rows <- sort(
    nonrespondents[sample.int(length(nonrespondents), min(length(nonrespondents), 1000))]
  )
  cells <- bind_pairs(
    cpp_draw_nominations(fitted_model, rows, is_searchable(fitted_model, rows), 10, draw_seed())
  )
  cells <- subset_pairs(cells, cells$to %in% nonrespondents)
  forward <- cpp_score_nominations(fitted_model, cells$from, cells$to)
  backward <- cpp_score_nominations(fitted_model, cells$to, cells$from)
  reports <- view$reports
  answerable_count <- sum(is_answered(
    view$respondents, view$missing, view$n, reports$to, reports$from
  ))
  reciprocity <- (answerable_count - (view$unreciprocated %||% view$disagreements) + 0.5) /
    (answerable_count + 1)
  coupling <- (reciprocity - mean(backward)) / mean(pmin(forward, backward) / forward - backward)
  if (is.finite(coupling)) min(max(coupling, 0), 0.99) else 0
}

get_roster_size <- function(fitted_model) length(fitted_model$sent$offsets) - 1

# Whether `rows` have few enough cells to score all of them.
is_searchable <- function(fitted_model, rows, max_cells = 4e6) {
  length(rows) * get_roster_size(fitted_model) <= max_cells
}

max_searched_cells <- 1e8

# The most probable unobserved ties among the cells of `rows` and `extra_cells`. `score_ties()`
# is as for `rank_ties()`. A tie's probability is at most the larger probability of its two cells,
# or twice that if `ties` is "either".
find_top_nominations <- function(fitted_model, rows, count, threshold, ties, score_ties,
                                 extra_cells, call) {
  is_low_threshold <- threshold > 0 && threshold < 0.5
  exhaustive <- if (is_low_threshold) {
    is_searchable(fitted_model, rows, max_searched_cells)
  } else {
    is_searchable(fitted_model, rows)
  }
  if (is_low_threshold && !exhaustive) {
    abort_netsounder("limit", c(
      "{.arg threshold} = {threshold} is below 0.5, which requires scoring every unobserved cell,
       and there are more than the limit of {format_count(max_searched_cells)}.",
      i = "List the most probable with {.fn top_edges}, or score specific pairs with {.fn predict}."
    ), call)
  }
  cells_per_tie <- if (ties == "either") 2 else 1
  requested <- min(count, max_pairs + 1)
  repeat {
    cells <- cpp_find_top_nominations(
      fitted_model, rows, exhaustive, requested, threshold / cells_per_tie
    )
    pairs <- rank_ties(
      bind_pairs(list(cells[1:2], extra_cells)), count, threshold, ties == "directed", score_ties
    )
    is_final <- isTRUE(pairs$probability[count] >= cells_per_tie * cells$probability[requested])
    if (is_final || length(cells$from) < max(requested, 1)) {
      return(pairs)
    }
    check_predicted_count(requested, call)
    requested <- min(4 * requested, max_pairs + 1)
  }
}

# As `find_top_nominations()`, for pairs within `vertices`, using only the fitted model's scores.
find_top_nominations_within <- function(fitted_model, vertices, count, threshold, call = NULL) {
  ties <- if (fitted_model$ties == "mutual") "mutual" else "either"
  score_cells <- function(from, to) {
    list(probability = cpp_score_nominations(fitted_model, from, to), unobserved = TRUE)
  }
  score_ties <- function(pairs) {
    cell_pairs <- compute_joint_probabilities(
      fitted_model, score_cells(pairs$from, pairs$to), score_cells(pairs$to, pairs$from)
    )
    list(
      probability = compute_tie_probabilities(cell_pairs, ties)$probability,
      unobserved = pairs$from %in% vertices & pairs$to %in% vertices
    )
  }
  find_top_nominations(
    fitted_model, vertices, count, threshold, ties, score_ties, empty_pairs, call
  )
}

# nolint start: object_name_linter, object_length_linter.

#' @export
find_top_pairs.netsounder_nominations <- function(fitted_model, vertices, k) {
  find_top_nominations_within(fitted_model, vertices, k, 0)
}

#' @export
find_pairs_above.netsounder_nominations <- function(fitted_model, vertices, threshold,
                                                    call = caller_env()) {
  find_top_nominations_within(fitted_model, vertices, Inf, threshold, call)
}

# Draws cells in the rows of `vertices`, in any column.
#' @export
draw_pairs.netsounder_nominations <- function(fitted_model, vertices, nsim, call) {
  cpp_draw_nominations(
    fitted_model, vertices, is_searchable(fitted_model, vertices), nsim, draw_seed()
  )
}

#' @export
describe_fitted_model.netsounder_nominations <- function(fitted_model) {
  if (length(fitted_model$validation$tied) == 0) {
    return("The survey is too small to train on, so each unobserved cell has the observed density.")
  }
  covariates <- union(names(fitted_model$categories), names(fitted_model$measures))
  paste0(
    "The model was trained on the nominations of ",
    format_count_noun(length(fitted_model$respondents), "respondent"),
    if (length(covariates) > 0) paste(", and on", format_values(covariates, Inf)),
    ". It assumes that non-respondents would nominate as similar respondents do."
  )
}

# nolint end
