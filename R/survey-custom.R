#' Complete a network with a user-defined model
#'
#' Wraps any predictor of ties, so that it can be used with [top_edges()] and, given a `holdout`,
#' with [certify()].
#'
#' [complete_network()] computes all predictions once, in batches of about a million pairs. With
#' `candidates = NULL`, `predict` is evaluated on every pair of vertices that were not used for
#' fitting. With or without `candidates`, the limit is 50 million pairs, which is the number of
#' pairs of 10,000 vertices.
#'
#' A certificate is valid only if the functions use no survey data other than the argument of `fit`.
#'
#' @param fit A function of one argument: a survey that holds only the reports of the respondents
#'   used for fitting. `as.data.frame()` lists the survey's ties, `$surveyed` its respondents, and
#'   `$attributes` the known vertex attributes. `fit` may return any object.
#' @param predict A function of the result of `fit` and a data frame of ids, `from` and `to`. It
#'   returns a number from 0 to 1 for each row. [top_edges()] and `certify(k = )` use only the order
#'   of these numbers, so an unbounded score `s >= 0` can be returned as `s / (1 + s)`.
#' @param candidates Optionally, a function of the result of `fit` that returns two columns of ids:
#'   the only pairs that can be tied. All other pairs get probability 0.
#' @return A model for [complete_network()]. [top_edges()] omits pairs of probability 0.
#' @family completion models
#' @examples
#' # Scores a pair by its number of surveyed common neighbours.
#' shared_friends <- model_custom(
#'   fit = function(survey) {
#'     ties <- as.data.frame(survey)
#'     ends <- data.frame(friend = c(ties$from, ties$to), id = c(ties$to, ties$from))
#'     ends <- ends[ends$friend %in% survey$surveyed, ]
#'     merge(ends, ends, by = "friend")[c("id.x", "id.y")]
#'   },
#'   candidates = function(paths) paths,
#'   predict = function(paths, pairs) {
#'     shared <- table(paste(paths$id.x, paths$id.y))[paste(pairs$from, pairs$to)]
#'     shared / (1 + shared)
#'   }
#' )
#' set.seed(1)
#' fit <- complete_network(draw_survey(example_graph("lesmis"), 25), shared_friends)
#' top_edges(fit, 5)
#' @export
model_custom <- function(fit, predict, candidates = NULL) {
  rlang::check_required(fit)
  rlang::check_required(predict)
  functions <- list(fit = fit, predict = predict, candidates = candidates %||% identity)
  for (name in names(functions)) {
    if (!is.function(functions[[name]])) {
      abort_netsounder(
        "argument", "{.arg {name}} must be a function, not {describe_value(functions[[name]])}."
      )
    }
  }
  new_model("netsounder_model_custom", "custom model",
    fit = fit, predict = predict, candidates = candidates
  )
}

max_custom_pairs <- 5e7

check_custom_pair_count <- function(count, call) {
  if (count > max_custom_pairs) {
    abort_netsounder("limit", c(
      "{.arg predict} would be evaluated on {format_count(count)} pairs, above the limit of
       {format_count(max_custom_pairs)}.",
      i = "Restrict the pairs with {.arg candidates}."
    ), call)
  }
}

build_candidate_batches <- function(candidates, view, call) {
  check_custom_pair_count(NROW(candidates), call)
  ends <- match_pair_positions(candidates, view, call, arg = "candidates()")
  unobserved <- which(is.na(lookup_observed_cells(view, ends$from, ends$to)))
  pairs <- cpp_list_ties(index_pairs(subset_pairs(ends, unobserved), view$n))
  lapply(split_batches(length(pairs$from)), function(rows) function() subset_pairs(pairs, rows))
}

call_predict <- function(model, state, pairs, view, call) {
  id_pairs <- list2DF(with_ids(pairs, view))
  scores <- if (nrow(id_pairs) > 0) model$predict(state, id_pairs) else numeric()
  if (!(is.numeric(scores) || is.logical(scores)) || length(scores) != nrow(id_pairs)) {
    abort_netsounder("model", paste(
      "{.arg predict} must return a number for each of the {format_count(nrow(id_pairs))} pairs,",
      "not {describe_value(scores)}."
    ), call)
  }
  first_invalid <- which(is.na(scores) | scores < 0 | scores > 1)[1]
  if (!is.na(first_invalid)) {
    abort_netsounder("model", c(
      "{.arg predict} must return numbers from 0 to 1, but returned {scores[[first_invalid]]}
       for the pair {format_values(c(id_pairs$from[first_invalid], id_pairs$to[first_invalid]))}.",
      i = "Return an unbounded score {.code s >= 0} as {.code s / (1 + s)}."
    ), call)
  }
  lapply(c(pairs, list(probability = as.numeric(scores))), `[`, which(scores > 0))
}

# nolint start: object_name_linter, object_length_linter.

#' @export
fit_model.netsounder_model_custom <- function(model, view, call) {
  if (is.null(model$candidates)) check_custom_pair_count(count_unobserved_pairs(view), call)
  state <- model$fit(view)
  batches <- if (is.null(model$candidates)) {
    build_pair_batches(list_unsurveyed(view))
  } else {
    build_candidate_batches(model$candidates(state), view, call)
  }
  advance_progress <- new_throttled_progress("Predicting", length(batches))
  predictions <- lapply(unname(batches), function(batch) {
    advance_progress()
    call_predict(model, state, batch(), view, call)
  })
  pairs <- list(from = integer(), to = integer(), probability = numeric())
  pairs <- bind_pairs(c(list(pairs), predictions))
  description <- paste0(
    "The model gives a positive tie probability to ", format_count_noun(length(pairs$from), "pair"),
    "."
  )
  new_fitted_pair_table(pairs, view, description, call = call)
}

# nolint end
