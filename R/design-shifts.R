# A units-by-replicates matrix S that depends on the design alone. For influence values r,
# crossprod(S, r) are nearly uncorrelated errors, whose sum of squares estimates the variance of
# sum(weights * r). Each column sums to 0 within each stratum.
build_replicate_shifts <- function(design, call) UseMethod("build_replicate_shifts")

# A matrix with each unit's value in the column of its `group`. Groups beyond `max_count` reuse the
# columns with pseudo-random signs, so that their cross products cancel for any order of the units.
spread_groups <- function(values, group = seq_along(values), max_count = 100) {
  signs <- ifelse(group > max_count, sign(sin(group^2)), 1)
  spread <- matrix(0, length(values), min(max(group), max_count))
  replace(spread, cbind(seq_along(values), (group - 1) %% max_count + 1), signs * values)
}

centre_shifts <- function(shifts, weights) shifts - outer(proportions(weights), colSums(shifts))

# The shifts of independent groups of `weights`. A group with the fraction h of the weight has a
# residual whose variance is too small by the factor 1 - h (Bell and McCaffrey 2002).
centre_groups <- function(groups, weights = rowSums(groups)) {
  scales <- sqrt(pmax(1 - abs(colSums(groups)) / sum(weights), .Machine$double.eps))
  centre_shifts(groups, weights) / rep(scales, each = length(weights))
}

# The projections of the steps, ordered by walker, on the lowest-frequency cosines, as in
# long_run.cpp. Their number is its maximum, for the steps that change vertex.
compute_cosine_weights <- function(crawl) {
  walkers <- crawl$settings$walkers
  retained <- which(seq_len(crawl$steps) > walkers * crawl$settings$burn_in)
  retained <- retained[order((retained - 1) %% walkers)]
  batch <- ceiling(seq_along(retained) * min(64 / length(retained), 1))
  batches <- sum_step_weights(crawl, retained, batch)
  move_count <- sum(diff(crawl$trace$vertex[retained]) != 0)
  count <- min(32, max(2, floor(0.2 * move_count^(2 / 3))))
  angles <- outer(seq_len(ncol(batches)) - 0.5, seq_len(count)) * pi / ncol(batches)
  batches %*% cos(angles) * sqrt(2 / count)
}

#' @export
build_replicate_shifts.design_census <- function(design, call) matrix(0, length(design$weights), 2)

#' @export
build_replicate_shifts.design_crawl <- function(design, call) {
  method <- get_walk_registry()[[design$walk$settings$method]]
  parts <- (method$parts %||% compute_cosine_weights)(design$walk)
  centre_shifts(parts * (design$weights > 0), design$weights)
}

# The members are independent, so they can share columns. A member has at most 92.
#' @export
build_replicate_shifts.design_pool <- function(design, call) {
  blocks <- lapply(design$members, build_replicate_shifts, call)
  shifts <- matrix(0, length(design$weights), min(sum(vapply(blocks, ncol, 0)), 100))
  offset <- 0
  for (index in seq_along(blocks)) {
    rows <- design$member_index == index
    columns <- (offset + seq_len(ncol(blocks[[index]])) - 1) %% ncol(shifts) + 1
    shifts[rows, columns] <- sum(design$weights[rows]) * blocks[[index]]
    offset <- offset + length(columns)
  }
  shifts
}

# The groups are the trees. The finite-population factor is the probability of not being sampled,
# averaged with the squared weights, which are the respondents' contributions to a variance.
#' @export
build_replicate_shifts.design_referral <- function(design, call) {
  tree <- design$sample$tree
  shifts <- spread_groups(design$weights, tree)
  for (site in design$sites) {
    if (length(unique(tree[site$rows[site$weights > 0]])) < 2) {
      abort_netsounder("design", c(
        "Replicate weights require 2 recruitment trees in each site, but a site has 1.",
        i = "Use {.fn estimate_mean} or {.fn estimate_glm}, or omit the site with {.fn subset}."
      ), call)
    }
    unsampled <- pmax(1 - 1 / (site$weights * (site$population %||% Inf)), 0, na.rm = TRUE)
    shifts[site$rows, ] <- sqrt(stats::weighted.mean(unsampled, site$weights^2)) *
      centre_groups(shifts[site$rows, , drop = FALSE], design$weights[site$rows])
  }
  shifts
}

# The transpose of `compute_response_effects()`, without the effects on nominees, so that the
# shifted weights remain calibrated. Up to 500 respondents have a column each.
#' @export
build_replicate_shifts.design_survey <- function(design, call) {
  fit <- design$response
  count <- length(design$weights)
  max_count <- if (count <= 500) count else 100
  shifts <- spread_groups(design$weights * (fit$residual_scale %||% 1), max_count = max_count)
  if (is.null(fit)) {
    return(sqrt(1 - count / design$size) * centre_groups(shifts, design$weights))
  }
  fitted <- shifts * !fit$singleton
  x <- (fit$odds * fit$balanced + fit$x) / (1 + fit$odds)
  classes <- (rowsum(fitted, fit$class) / pmax(fit$nonrespondents, 1))[fit$class, , drop = FALSE]
  shifts <- shifts - fit$odds * (classes + fit$z %*% fit$inverse %*% crossprod(x, fitted))
  unname(centre_shifts(shifts, design$weights))
}
