# The block model's `allowed` function, which must be evaluated on every pair.

max_allowed_vertices <- 20000

new_allowed_rule <- function(allowed, view, call) {
  if (is.null(allowed)) {
    return(NULL)
  }
  if (view$n > max_allowed_vertices) {
    abort_netsounder("limit", c(
      paste(
        "{.arg allowed} is evaluated on every pair, so it is limited to",
        "{format_count(max_allowed_vertices)} vertices, and there are {format_count(view$n)}."
      ),
      i = "Fit without {.arg allowed}, and filter the result of {.fn top_edges}."
    ), call)
  }
  list(allowed = allowed, n = view$n, ids = view$ids)
}

is_allowed <- function(rule, from, to, call = NULL) {
  if (is.null(rule)) {
    return(TRUE)
  }
  results <- lapply(split_batches(length(from)), function(rows) {
    call_allowed(
      rule$allowed, get_vertex_ids(rule, from[rows]), get_vertex_ids(rule, to[rows]), call
    )
  })
  as.logical(unlist(results, use.names = FALSE))
}

call_allowed <- function(allowed, from, to, call) {
  result <- allowed(from, to)
  if (!(is.logical(result) || is.numeric(result)) || length(result) != length(from)) {
    abort_netsounder("argument", c(
      "{.arg allowed} returned {describe_value(result)} for
       {format_count_noun(length(from), 'pair')}.",
      i = "{.arg allowed} takes two vectors of ids, and must return TRUE or FALSE for each pair."
    ), call)
  }
  is_invalid <- is.na(result) | (result != 0 & result != 1)
  if (any(is_invalid)) {
    abort_netsounder("argument", paste(
      "{.arg allowed} must return TRUE or FALSE, but returned",
      "{format_values(result[is_invalid][1])} for",
      "{format_values(from[is_invalid][1])} and {format_values(to[is_invalid][1])}."
    ), call)
  }
  result
}

# A group-by-vertex matrix of the number of respondents that the vertex is allowed to be tied to.
count_eligible_respondents <- function(rule, view, labels, call) {
  respondents <- view$respondents
  batches <- split_batches(view$n, pair_batch_size %/% length(respondents))
  eligible <- matrix(0L, max(labels), view$n)
  advance_progress <- new_throttled_progress("Evaluating allowed pairs", length(batches))
  for (vertices in batches) {
    advance_progress()
    from <- rep(respondents, length(vertices))
    to <- rep(vertices, each = length(respondents))
    is_eligible <- from != to
    is_eligible[is_eligible] <- evaluate_symmetric_rule(
      rule, from[is_eligible], to[is_eligible], call
    )
    eligible[, vertices] <- tabulate_cells(
      labels[from[is_eligible]], to[is_eligible] - vertices[1] + 1L, nrow(eligible),
      length(vertices)
    )
  }
  eligible
}

evaluate_symmetric_rule <- function(rule, from, to, call) {
  results <- is_allowed(rule, from, to, call)
  asymmetric <- match(TRUE, results != is_allowed(rule, to, from, call))
  if (!is.na(asymmetric)) {
    abort_netsounder("argument", paste(
      "{.arg allowed} must be symmetric, but its result depends on the order of",
      "{format_values(get_vertex_ids(rule, from[asymmetric]))} and",
      "{format_values(get_vertex_ids(rule, to[asymmetric]))}."
    ), call)
  }
  results
}

# Updates `value` by `update_value(value, from, to)` for each batch of the pairs within `vertices`.
reduce_pairs_within <- function(vertices, value, update_value) {
  batches <- build_pair_batches(vertices)
  advance_progress <- new_throttled_progress("Evaluating allowed pairs", length(batches))
  for (batch in batches) {
    advance_progress()
    pairs <- batch()
    value <- update_value(value, pairs$from, pairs$to)
  }
  value
}

find_top_allowed_pairs <- function(fitted_model, vertices, k) {
  take_top_k <- function(chunks) {
    pairs <- bind_pairs(chunks)
    subset_pairs(pairs, utils::head(order_by_probability(pairs), k))
  }
  initial_state <- list(chunks = list(), size = 0, cutoff = list(probability = -1, gap = 0))
  state <- reduce_pairs_within(vertices, initial_state, function(state, from, to) {
    probability <- score_pairs(fitted_model, from, to)
    gap <- cpp_compute_hash_gaps(from, to)
    cutoff <- state$cutoff
    rows <- which(
      probability > cutoff$probability | (probability == cutoff$probability & gap <= cutoff$gap)
    )
    chunk <- lapply(list(from = from, to = to, probability = probability, gap = gap), `[`, rows)
    chunks <- c(state$chunks, list(chunk))
    if (state$size + length(rows) < 2 * k) {
      return(list(chunks = chunks, size = state$size + length(rows), cutoff = cutoff))
    }
    best <- take_top_k(chunks)
    list(chunks = list(best), size = k, cutoff = subset_pairs(best, k))
  })
  list2DF(take_top_k(state$chunks)[c("from", "to", "probability")])
}
