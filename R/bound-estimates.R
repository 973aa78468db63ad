# Point estimates and approximate intervals for the quantities that a certificate bounds.

# The stratified estimate of the sum of `values` over the population of `holdout`, from its test
# set, and the standard error. With N vertices in a stratum, m of them in the test set, the estimate
# is sum(N mean) and its variance is sum(N (N - m) s^2 / m) (Cochran 1977, chapter 5). NA if a
# stratum has too few vertices in the test set.
estimate_holdout_total <- function(holdout, values) {
  stratum <- holdout$stratum[holdout$test_set]
  sum_by_stratum <- function(x) cpp_sum_by_group(x, stratum, length(holdout$stratum_sizes))
  counts <- tabulate(stratum, length(holdout$stratum_sizes))
  sizes <- as.double(holdout$stratum_sizes)
  means <- sum_by_stratum(values[holdout$test_set]) / counts
  sample_variances <- sum_by_stratum((values[holdout$test_set] - means[stratum])^2) / (counts - 1)
  variances <- ifelse(counts == sizes, 0, sizes * (sizes - counts) * sample_variances / counts)
  totals <- c(sum((sizes * means)[sizes > 0]), sqrt(sum(variances)))
  replace(totals, is.nan(totals), NA)
}

# The estimate and standard error of a graph's number of unobserved edges: the estimated total of
# degree / 2, minus the `observed` edges.
estimate_unobserved_edges <- function(holdout, observed) {
  total <- estimate_holdout_total(holdout, compute_vertex_loads(holdout, observed))
  # Equal degrees would give a standard error of 0. The floor is that of one more observed edge.
  sampling_fraction <- length(holdout$test_set) / holdout$n
  c(
    total[1] - length(observed$from), max(total[2], sqrt(1 - sampling_fraction) / sampling_fraction)
  )
}

# The ratio estimate of the number of real unobserved edges in the list, and its linearised standard
# error: sum(loads) times the real proportion of the test set's load, minus the observed real edges.
estimate_real_edges <- function(holdout, loads, real_loads, observed) {
  ratio <- estimate_holdout_total(holdout, real_loads)[1] /
    estimate_holdout_total(holdout, loads)[1]
  std_error <- estimate_holdout_total(holdout, real_loads - ratio * loads)[2]
  # With no observed false edge the standard error would be 0. The floor is that of one such edge.
  min_std_error <- sum(loads) / sum(loads[holdout$test_set]) *
    sqrt(1 - length(holdout$test_set) / holdout$n)
  c(ratio * sum(loads) - sum(observed$is_real), max(std_error, min_std_error))
}

# `real`, `edges` and `mistakes` are each an estimate and its standard error. The errors of `real`
# and `edges` are assumed to be independent.
build_certificate_estimates <- function(real, edges, mistakes, predicted, level, df) {
  recall <- real[1] / edges[1]
  rows <- rbind(
    precision = real / predicted,
    recall = c(recall, sqrt(real[2]^2 + (recall * edges[2])^2) / edges[1]),
    gain = 2 * real - c(predicted, 0), mistakes = mistakes, edges = edges
  )
  rows[!is.finite(rows) | c(FALSE, edges[1] <= 0, FALSE, FALSE, FALSE) %in% TRUE] <- NA
  clamp_to_range <- function(x) {
    unname(pmin(pmax(x, c(0, 0, -predicted, 0, 0)), c(1, 1, predicted, Inf, Inf)))
  }
  margin <- stats::qt((1 + level) / 2, max(df, 1)) * rows[, 2]
  data.frame(
    term = rownames(rows), estimate = clamp_to_range(rows[, 1]),
    conf.low = clamp_to_range(rows[, 1] - margin), conf.high = clamp_to_range(rows[, 1] + margin)
  )
}
