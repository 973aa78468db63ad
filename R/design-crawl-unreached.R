# The part of a network of known size that a crawl missed. A stratified crawl estimates it from its
# rounds, in C++. A walk estimates it here, from its neighbour lists.

crawl_scopes <- c("population", "reached")

# A crawl with uniform draws or jumps can reach every vertex.
uses_links_only <- function(crawl) crawl$settings$draw_cost == 0 && crawl$settings$jumps == 0

can_miss_vertices <- function(crawl) {
  uses_links_only(crawl) && crawl$queries != crawl$settings$population
}

# The `unreached` fraction of a crawl whose rounds, if it has any, are too few to estimate the size.
bound_crawl_unreached <- function(crawl) {
  if (crawl$settings$population == 0 || !uses_links_only(crawl) || is.null(crawl$lists) ||
    length(get_events(crawl, "draw")$step) >= min_size_rounds) {
    return(0)
  }
  steps <- if (has_rounds(crawl)) find_initial_steps(crawl)$steps else seq_len(crawl$steps)
  walker <- if (crawl$settings$method == "frontier") {
    crawl$trace$events$from[steps]
  } else {
    (seq_along(steps) - 1) %% max(crawl$settings$walkers, crawl$settings$inner_walkers)
  }
  bound_walk_unreached(crawl, steps[order(walker)])
}

# Capture-recapture, with `steps` ordered by walker and split into `n_blocks` consecutive blocks.
# The marked vertices of a block are those listed in the blocks that are not adjacent to it. If the
# walk mixes over R vertices, of which M are marked, the weighted proportion of a block's steps that
# visit a marked vertex estimates M / R. A part was evidently missed if the lower 95% limit of that
# proportion exceeds M / N, its value for the population size N. The result is then the upper limit
# of 1 - R / N, and otherwise 0.
bound_walk_unreached <- function(crawl, steps, n_blocks = 20) {
  if (length(steps) < n_blocks) {
    return(0)
  }
  # Thinning bounds the time and memory for a very long walk.
  steps <- steps[seq(1, length(steps), by = ceiling(length(steps) / 1e6))]
  vertex <- crawl$trace$vertex[steps] + 1L
  block <- ceiling(seq_along(steps) * n_blocks / length(steps))
  lists <- get_sample_lists(crawl, NULL)
  first <- find_listing_blocks(lists, vertex, block, Inf)
  last <- find_listing_blocks(lists, rev(vertex), rev(block), -Inf)
  is_marked <- function(v, block) first[v] < block - 1 | last[v] > block + 1
  n_marked <- vapply(seq_len(n_blocks), function(block) sum(is_marked(TRUE, block)), 0)
  degree <- crawl$vertices$degree[vertex]
  weights <- crawl$trace$weight[steps] / if (crawl$settings$degree_target) pmax(degree, 1) else 1
  expected <- stats::weighted.mean(n_marked[block], weights) / crawl$settings$population
  limits <- compute_step_proportion_limits(crawl, is_marked(vertex, block), weights, degree)
  if (isTRUE(limits$conf.low > expected)) 1 - expected / limits$conf.high else 0
}

# For each vertex of `lists`, the `block` of the first element of `vertex` that lists it, or
# `default`.
find_listing_blocks <- function(lists, vertex, block, default) {
  is_first_visit <- !duplicated(vertex)
  listed <- list_neighbour_pairs(lists, vertex[is_first_visit])
  blocks <- block[match(listed$from, vertex)]
  replace(rep(default, lists$count), rev(listed$to), rev(blocks))
}

# The 95% limits for the weighted proportion of steps with `flags`, as for `walk_rds()`. The lower
# limit is at most that of the t interval, since Wilson's is far above 0 for even one case.
compute_step_proportion_limits <- function(crawl, flags, weights, degree) {
  walk <- list(
    trace = list(
      vertex = seq_along(flags) - 1L, weight = weights, events = subset_pairs(crawl$trace$events, 0)
    ),
    vertices = list(degree = degree),
    settings = replace(crawl$settings, c("method", "walkers", "burn_in"), list("rds", 1, 0))
  )
  means <- stack_influences(list(list(residual = as.double(flags))))
  fits <- replay_crawl(walk, means, length(flags))
  limits <- compute_confidence_limits(fits, list(lower = 0, upper = 1, binary = TRUE), 0.95)
  t_limit <- fits$estimate - stats::qt(0.975, fits$df) * fits$std.error
  replace(limits, "conf.low", min(limits$conf.low, t_limit, na.rm = !is.na(limits$conf.low)))
}

# Converts the fraction m of the population that was missed to that of each row's domain. If the
# domain is the fraction d of the reached part, that is at most m / (m + (1 - m) d).
apply_unreached <- function(fits, design, influences) {
  fits$unreached <- pmax(fits$unreached %||% numeric(length(influences)), design$unreached %||% 0)
  rows <- which(fits$unreached > 0)
  unreached <- fits$unreached[rows]
  domain <- vapply(influences[rows], sum_domain_weights, 0, design)
  fits$unreached[rows] <- unreached / (unreached + (1 - unreached) * domain)
  withhold_tie_statistics(fits, design, influences)
}

# The unreached vertices may have any fraction of the ties.
withhold_tie_statistics <- function(fits, design, influences) {
  clear_std_errors(fits, fits$unreached > 0 & is_tie_statistic(design, influences), "undercoverage")
}

is_tie_statistic <- function(design, influences) {
  !is.null(design$ties) & !vapply(influences, function(x) isTRUE(x$indicator), NA)
}
