# The tree bootstrap (Baraff, McCormick and Raftery 2016). Resampling a few uneven trees understates
# the variance between them, so an estimate keeps its linearised interval if that is the wider.

# Replaces the standard errors in `fits` by bootstrap standard errors, and adds `resamples`: the
# replicates' `error` and `weight`, for each estimate that uses percentile limits.
compute_bootstrap_errors <- function(fits, influences, design, call) {
  means <- stack_influences(influences)
  if (design$replicates * nrow(means$values) > max_cells) {
    abort_netsounder("limit", c(
      "{.arg replicates} is {format_count(design$replicates)}, so the bootstrap would exceed the
       limit of {format_count(max_cells)} values.",
      i = "Use fewer {.arg replicates}, terms or subgroups."
    ), call)
  }
  totals <- resample_totals(design, means$values)
  fits$resamples <- vector("list", length(influences))
  for (i in which(fits$std.error > 0)) {
    weight <- totals[means$denominator[i] + 1, ]
    resamples <- list(error = totals[means$numerator[i] + 1, ] / weight, weight = weight)
    resamples <- subset_pairs(resamples, weight > 0)
    width <- diff(find_percentile(resamples, c(0.025, 0.975)))
    if (!isTRUE(width > 2 * stats::qt(0.975, fits$df[i]) * fits$std.error[i])) next
    fits$resamples[[i]] <- resamples
    fits$std.error[i] <- stats::sd(resamples$error)
    fits$df[i] <- Inf
    fits$skew[i] <- 0
  }
  fits
}

# A matrix with one column per replicate: the total weight, then the weighted total of each row of
# `values`. Sites are resampled independently, and each retains its fraction of the population.
resample_totals <- function(design, values) {
  sites <- design$sites
  totals <- 0
  for (i in seq_along(sites)) {
    site <- sites[[i]]
    site_totals <- matrix(ncol = design$replicates, cpp_run_tree_bootstrap(
      site$parent, site$weights, values[, site$rows, drop = FALSE], design$replicates,
      if (i == 1) design$seed else design$seed + i
    ))
    if (length(sites) > 1) {
      site_totals <- site_totals *
        rep(site$stratum_weight / pmax(site_totals[1, ], 1e-300), each = nrow(site_totals))
    }
    totals <- totals + site_totals
  }
  totals
}
