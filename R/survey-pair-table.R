# A fitted model that is a single table of pairs, computed in full at fit time. Every other pair has
# probability 0. See survey-model.R for the interface.

# A pair's key must be exactly representable as a double.
max_listed_vertices <- 9e7

encode_pair_key <- function(from, to) pmin(from, to) * max_listed_vertices + pmax(from, to)

# `pairs` holds each pair once, in either order.
new_fitted_pair_table <- function(pairs, view, description, log_prior = NULL, call = caller_env()) {
  if (view$n > max_listed_vertices) {
    abort_netsounder("limit", paste(
      "{.arg model} supports at most {format_count(max_listed_vertices)} vertices,",
      "and the survey has {format_count(view$n)}."
    ), call)
  }
  pairs <- list(
    from = pmin(pairs$from, pairs$to), to = pmax(pairs$from, pairs$to),
    probability = pairs$probability
  )
  pairs <- list2DF(subset_pairs(pairs, order_by_probability(pairs)))
  structure(
    list(pairs = pairs, n = view$n, description = description, log_prior = log_prior),
    class = "netsounder_listed"
  )
}

find_rows_within <- function(fitted_model, vertices) {
  inside <- tabulate(vertices, fitted_model$n) > 0
  which(inside[fitted_model$pairs$from] & inside[fitted_model$pairs$to])
}

# lintr recognises a method only in the file of its generic.
# nolint start: object_name_linter, object_length_linter.

#' @export
score_pairs.netsounder_listed <- function(fitted_model, from, to) {
  row <- match(
    encode_pair_key(from, to), encode_pair_key(fitted_model$pairs$from, fitted_model$pairs$to)
  )
  replace(fitted_model$pairs$probability[row], is.na(row), 0)
}

#' @export
find_top_pairs.netsounder_listed <- function(fitted_model, vertices, k) {
  list2DF(subset_pairs(
    fitted_model$pairs, utils::head(find_rows_within(fitted_model, vertices), k)
  ))
}

#' @export
count_pairs.netsounder_listed <- function(fitted_model, vertices, threshold, limit = Inf) {
  sum(fitted_model$pairs$probability[find_rows_within(fitted_model, vertices)] >= threshold)
}

#' @export
get_graph_log_prior.netsounder_listed <- function(fitted_model) fitted_model$log_prior

#' @export
describe_fitted_model.netsounder_listed <- function(fitted_model) fitted_model$description

# nolint end
