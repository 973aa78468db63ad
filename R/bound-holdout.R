# A holdout test evaluates a prediction on respondents that were not used to fit it. Theorem labels
# refer to vignette("survey-proofs").
#
# - `in_population` flags the test's population: the `n` vertices that are not `fitting`
#   respondents. Conditional on the fitting respondents, the prediction within the population is
#   fixed.
# - `test_set` has the other respondents, and `in_test_set` flags them. Within each `stratum` they
#   are a simple random sample of the population, whose strata have `stratum_sizes`.
# - If `nominations` is TRUE, the test concerns the cells in the population's rows, and otherwise
#   the pairs within the population. `ties` are the ties among these cells or pairs that the test
#   set reported.
# - `seed` determines the random orders in which the test set is processed.
new_holdout_test <- function(survey, fitting, nominations = FALSE, seed = 0) {
  in_population <- tabulate(fitting, survey$n) == 0
  test_set <- survey$respondents[in_population[survey$respondents]]
  ties <- if (nominations) survey$reports else list_undirected_ties(survey)
  stratum <- compute_response_strata(survey)
  list(
    n = sum(in_population), in_population = in_population, test_set = test_set,
    in_test_set = tabulate(test_set, survey$n) > 0,
    ties = subset_pairs(ties, in_population[ties$from] & (nominations | in_population[ties$to])),
    observed = if (nominations) build_out_lists(survey$reports, survey$n) else survey$observed,
    nominations = nominations, stratum = stratum,
    stratum_sizes = tabulate(stratum[in_population], max(stratum)), seed = seed
  )
}

# `count` random orders of the test set. Each is distributed as a prefix of a uniform permutation of
# the population. With strata, an order may therefore omit part of the test set.
draw_test_orders <- function(holdout, count) {
  lapply(seq_len(count), function(stream) {
    strata <- holdout$stratum[holdout$test_set]
    holdout$test_set[cpp_draw_uniform_order(strata, holdout$stratum_sizes, holdout$seed, stream)]
  })
}

is_stratified <- function(holdout) length(holdout$stratum_sizes) > 1

# Compares `pairs`, the predicted edges in the population, with the test set's reports. Flags each
# pair that `is_unobserved`, and each observed pair that `is_real`. `mistakes` is a table of the
# observed false edges and missed ties. Undirected pairs must have `from < to`.
find_observed_mistakes <- function(holdout, pairs) {
  is_unobserved <- !holdout$in_test_set[pairs$from] &
    (holdout$nominations | !holdout$in_test_set[pairs$to])
  is_real <- replace(
    !is_unobserved, !is_unobserved,
    cpp_has_edges(holdout$observed, pairs$from[!is_unobserved], pairs$to[!is_unobserved])
  )
  pairs <- pairs[c("from", "to")]
  real_edge_index <- build_out_lists(
    deduplicate_pairs(subset_pairs(pairs, is_real)), length(holdout$in_population)
  )
  missed <- subset_pairs(
    holdout$ties, !cpp_has_edges(real_edge_index, holdout$ties$from, holdout$ties$to)
  )
  list(
    is_unobserved = is_unobserved, is_real = is_real,
    mistakes = bind_pairs(list(subset_pairs(pairs, !is_unobserved & !is_real), missed))
  )
}

# Each vertex's load: its total weight from `pairs`, when each pair gives `from_weights` to `from`
# and `1 - from_weights` to `to`. The loads sum to the number of pairs.
compute_vertex_loads <- function(holdout, pairs,
                                 from_weights = if (holdout$nominations) 1 else 0.5) {
  from_weights <- rep_len(from_weights, length(pairs$from))
  cpp_sum_by_group(
    c(from_weights, 1 - from_weights), c(pairs$from, pairs$to), length(holdout$in_population)
  )
}

# A lower confidence bound on R = sum(real_loads), which fails with probability at most
# exp(log_delta). Every vertex's load c is known, but its real load r, in [0, c], is known only in
# the test set. A total R = mu sum(c) is rejected when the product of the factors 1 + stake (r - mu
# c) over the test set reaches 1 / delta (Theorem D, and Theorem E with strata).
bound_real_load <- function(holdout, loads, real_loads, log_delta) {
  if (is_stratified(holdout)) {
    cpp_bound_real_load_stratified(loads, real_loads, holdout$stratum, holdout$test_set, log_delta)
  } else {
    cpp_bound_real_load_sequential(loads, real_loads, draw_test_orders(holdout, 1)[[1]], log_delta)
  }
}

# An upper confidence bound on the number of edges of a fixed graph that have no endpoint in the
# test set, from the `observed` edges, which have one. The graph is that of the mistakes or of all
# the ties. Large totals are tested by betting (Theorem F), and small totals from the test set's
# degrees (Theorems B and C). The choice of test for a total does not depend on the data, so each
# test has level delta. With strata only the betting test applies.
bound_unobserved_edges <- function(holdout, observed, log_delta) {
  observed_count <- length(observed$from)
  m <- length(holdout$test_set)
  if (m == holdout$n) {
    return(0)
  }
  # In a uniform sample each order's final capital has mean 1, so Markov's inequality bounds their
  # average. With strata, where an order ends depends on the stratum of the next vertex. That is not
  # a stopping time, and the final capital may have a mean above 1. Ville's inequality still bounds
  # one capital at all times, so one order is used.
  orders <- draw_test_orders(holdout, if (is_stratified(holdout)) 1 else averaged_order_count)
  # For each vertex of an order, the number of its edges that have no earlier endpoint.
  new_edge_counts <- lapply(orders, function(order) {
    order_index <- replace(rep(m + 1L, length(holdout$in_population)), order, seq_along(order))
    tabulate(pmin.int(order_index[observed$from], order_index[observed$to]), length(order))
  })
  total <- cpp_bound_edge_count(holdout$n, new_edge_counts, m, observed_count, log_delta)
  crossover <- compute_betting_crossover(holdout$n, m, log_delta)
  if (!is_stratified(holdout) && total <= crossover) {
    degrees <- tabulate(
      c(observed$from, observed$to), length(holdout$in_population)
    )[holdout$test_set]
    total <- min(
      cpp_compute_degree_bound(holdout$n, degrees, observed_count, log_delta), floor(crossover)
    )
  }
  min(total - observed_count, count_all_pairs(holdout$n - m))
}

# Tuning constant. More orders make the bound less dependent on the seed, but take longer.
averaged_order_count <- 4

# The total above which the betting test is used: n log(1 / delta) (1 - f) / f, where f = m / n. The
# sample can miss all of about log(1 / delta) / f hubs, with up to n edges each. The betting test
# must allow for these hubs, so it is the tighter test only for totals of that order. The constant
# factor, 1, was tuned by simulation, and affects only the tightness of the bound.
compute_betting_crossover <- function(n, m, log_delta) -log_delta * n^2 / m * (1 - m / n)

# An upper confidence bound on the number of nominations in the rows outside the test set. Each row
# has a capacity of `limit`, and nominations = capacity - unused capacity. So a lower bound on the
# unused capacity, from `bound_real_load()`, gives an upper bound on the nominations.
bound_unobserved_nominations <- function(holdout, limit, log_delta) {
  capacities <- holdout$in_population * min(limit, length(holdout$in_population) - 1)
  unused_capacities <- capacities - compute_vertex_loads(holdout, holdout$ties)
  sum(capacities) - bound_real_load(holdout, capacities, unused_capacities, log_delta) -
    length(holdout$ties$from)
}
