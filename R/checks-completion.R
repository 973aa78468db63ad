# Validation of completion models and their fitted models. See checks-objects.R.

check_model <- function(x, arg = caller_arg(x), call = caller_env()) {
  check_fields(
    label = rlang::is_string(x$label),
    `list of settings` = switch(class(x)[1],
      netsounder_model_block = is_constructed_by(x, model_block, "label"),
      netsounder_model_candidates = is_candidates_model(x),
      netsounder_model_custom = is_constructed_by(x, model_custom, "label"),
      netsounder_model_distance = is_constructed_by(x, model_distance, "label"),
      netsounder_model_ensemble = is_constructed_by(x, model_ensemble, "label")
    ),
    .kind = "model", .arg = arg, .call = call
  )
}

# Each graph's neighbour lists are validated when its ties are read.
is_candidates_model <- function(x) {
  graph_count <- length(x$graphs)
  for (graph in x$graphs) check_index(graph, "graphs", NULL)
  all(
    is.list(x$graphs), graph_count > 0, are_in_range(x$log_prior, -Inf, 0, graph_count),
    any(x$log_prior > -Inf), is_number(x$delta), x$delta > 0, x$delta < 1, is.atomic(x$names),
    length(x$names) == graph_count
  )
}

check_completion <- function(x, arg = caller_arg(x), call = caller_env()) {
  force(arg)
  x <- migrate_object(x, "completion", arg, call)
  check_fields(
    survey = inherits(x$survey, "netsounder_survey"),
    .kind = "completion", .arg = arg, .call = call
  )
  survey <- x$survey
  check_survey(survey, paste0(arg, "$survey"), call)
  check_fields(
    label = rlang::is_string(x$label),
    seed = is_count(x$seed %||% 0),
    fitting = is_position_set(x$fitting, survey$n),
    held_out = is_position_set(x$held_out, survey$n) &&
      identical(sort(c(x$fitting, x$held_out)), unname(survey$respondents)),
    fitted_model = switch(class(x$fitted_model)[1],
      netsounder_block = ,
      netsounder_minimax = is_fitted_block(x$fitted_model, survey$n, x$fitting),
      netsounder_distance = is_fitted_distance(x$fitted_model, survey$n),
      netsounder_ensemble = is_fitted_ensemble(x$fitted_model, survey$n, x$fitting),
      netsounder_nominations = is_fitted_nominations(x$fitted_model, survey$n, x$fitting),
      netsounder_listed = is_fitted_pair_table(x$fitted_model, survey$n)
    ),
    .kind = "completion", .arg = arg, .call = call
  )
  invisible(x)
}

# A sum of probabilities may exceed 1 by rounding error.
is_probability_matrix <- function(x, row_count, column_count) {
  is.double(x) && identical(dim(x), c(row_count, column_count)) && are_in_range(x, 0, 1 + 1e-6)
}

is_fitted_block <- function(x, n, fitting) {
  group_count <- length(x$sizes)
  type_count <- ncol(x$memberships)
  rule <- x$rule
  all(
    inherits(x, "netsounder_block"), are_positions(x$sizes, n), sum(x$sizes) == length(fitting),
    is_probability_matrix(x$memberships, group_count, type_count),
    abs(colSums(x$memberships) - 1) < 1e-6, is_probability_matrix(x$rates, group_count, type_count),
    is_probability_matrix(x$blocks, group_count, group_count),
    # `rates` is `blocks %*% memberships`. Comparing column sums checks that in linear time.
    abs(colSums(x$rates) - colSums(x$blocks) %*% x$memberships) < 1e-6,
    are_positions(x$types, type_count, n), is_character_or_null(x$empty_levels),
    is_count(x$forbidden), is_count(x$min_eligible), are_finite(x$min_pairs, 0, 1),
    is.null(rule) || is.function(rule$allowed) && are_ids(rule$ids, n)
  )
}

is_fitted_distance <- function(x, n) {
  all(
    is.double(x$points), is.matrix(x$points), nrow(x$points) > 0, ncol(x$points) == n,
    are_in_range(x$points, -max_coordinate, max_coordinate),
    are_in_range(x$squared, -Inf, Inf, 1), are_finite(x$mistakes, 0, 1)
  )
}

is_fitted_pair_table <- function(x, n) {
  pairs <- x$pairs
  all(
    is_count(x[["n"]], n, n), is_table(pairs, c("from", "to", "probability")),
    are_positions(pairs$from, n), are_positions(pairs$to, n), all(pairs$from < pairs$to),
    are_in_range(pairs$probability, 0, 1), !is.unsorted(-pairs$probability),
    is_character_or_null(x$description),
    is.null(x$log_prior) || are_in_range(x$log_prior, -Inf, 0, 1)
  )
}

# The fields common to the default model's fits for undirected ties and for nominations.
has_ensemble_fields <- function(x, n, fitting) {
  validation <- x$validation[c("source", "tied", "weight", validation_scores)]
  is_absent_class <- function(class) {
    is_position_set(class$members, n) && are_finite(class$power, 1, 1) &&
      are_in_range(class$outside, 0, 1, 1)
  }
  all(
    identical(x$respondents, fitting), is_count(x$threads, 1, 256),
    is.list(x$categories), is.list(x$measures), length(validation) == 6,
    vapply(validation, are_finite, NA, min = 0, size = length(validation$tied)),
    are_in_range(validation$tied, 0, 1), are_in_range(validation$probability, 0, 1),
    all(validation$weight > 0), length(validation$tied) == 0 || any(validation$tied > 0),
    vapply(x$absent, is_absent_class, NA)
  )
}

is_fitted_ensemble <- function(x, n, fitting) {
  has_valid_fields <- all(
    has_ensemble_fields(x, n, fitting), has_neighbour_lists(x$observed, n),
    is_count(x$fitted$zero_indegree_vertex, -1, n), is_character_or_null(x$label_source)
  )
  has_valid_fields && cpp_is_valid_graph(x$observed) && cpp_is_valid_ensemble(x)
}

# The length of the weight vector `stack` is checked in C++.
is_fitted_nominations <- function(x, n, fitting) {
  are_category_codes <- function(codes) is.integer(codes) && are_in_range(codes, -1, n, n)
  is_measure <- function(values) {
    is.double(values) && length(values) == n && !any(is.infinite(values))
  }
  activity <- x$activity
  has_valid_fields <- all(
    has_ensemble_fields(x, n, fitting), has_neighbour_lists(x$sent, n),
    !is.unsorted(x$sent$offsets), is_choice(x$ties, tie_rules), identical(x$labels, integer()),
    vapply(x$categories, are_category_codes, NA), vapply(x$measures, is_measure, NA),
    is.double(x$stack), are_in_range(x$stack, -1e6, 1e6), are_in_range(x$coupling, 0, 1, 1),
    are_finite(activity$expected, 0), are_finite(activity$sent, 0, length(activity$expected))
  )
  has_valid_fields &&
    are_cells_of(list_neighbour_pairs(x$sent, seq_len(n)), list(n = n, respondents = fitting))
}
