# Convergence diagnostics for an estimate `x` from a crawl.

build_crawl_diagnostics <- function(design, x, halves, p_starts = NA) {
  crawl <- design$sample
  columns <- c(list(ess = compute_effective_size(x)), halves, list(p_starts = p_starts))
  columns <- lapply(columns, function(column) {
    rep_len(replace(as.double(column), is.nan(column), NA), length(x$influences))
  })
  fraction_queried <- crawl$queries / crawl$vertices$n
  fraction_observed <- (count_observed(crawl) %||% NA) / crawl$vertices$n
  list(
    diagnostics = list2DF(c(
      rename_label_columns(get_label_columns(x$labels), names(columns)), columns
    )),
    share_queried = fraction_queried, share_seen = fraction_observed,
    text = if (!is.na(fraction_queried)) {
      paste0(
        "The crawl queried ", format_percent(fraction_queried), " of the vertices",
        if (!is.na(fraction_observed)) {
          paste(", and observed (queried or listed)", format_percent(fraction_observed))
        },
        "."
      )
    }
  )
}

# If the two halves are independent and identically distributed, the difference between the
# first-half estimate and the final estimate has the variance of the final estimate. In a crawl in
# rounds the first half is less precise than the second, and the variance of the difference is the
# first-half variance minus the final variance.
compare_halves <- function(x) {
  crawl <- x$design$walk
  initial_phase <- if (has_rounds(crawl)) extract_initial_phase(crawl) else crawl
  burn_in_steps <- min(
    initial_phase$steps, initial_phase$settings$burn_in * initial_phase$settings$walkers
  )
  first_half <- compute_earlier_fits(x, (burn_in_steps + crawl$steps) %/% 2)
  std_error <- x$fits$std.error
  df <- x$fits$df
  if (has_rounds(crawl)) {
    std_error <- std_error * sqrt(pmax(1, (first_half$std.error / std_error)^2 - 1))
    df <- pmin(df, first_half$df)
  }
  t_statistic <- abs(first_half$estimate - x$fits$estimate) / std_error
  # Value iteration updates the estimate only when a tour ends. If no tour ends in the second half,
  # there is nothing to compare.
  if (isTRUE(get_walk_registry()[[crawl$settings$method]]$value_iteration)) {
    t_statistic[t_statistic == 0] <- NA
  }
  list(first_half = first_half$estimate, p_halves = 2 * stats::pt(-t_statistic, df))
}

# An analysis of variance of the walkers' estimates, with the error variance taken from their
# standard errors.
compare_starts <- function(x) {
  crawl <- x$design$walk
  if (has_rounds(crawl)) crawl <- extract_initial_phase(crawl)
  walkers <- crawl$settings$walkers
  if (walkers == 1 || crawl$steps < walkers || length(crawl$trace$events$step) > 0) {
    return(NA_real_)
  }
  fits <- lapply(seq_len(min(walkers, 100)), function(walker) {
    walker_steps <- seq(walker, crawl$steps, by = walkers)
    crawl$trace[c("vertex", "weight")] <- lapply(
      crawl$trace[c("vertex", "weight")], `[`, walker_steps
    )
    crawl$settings$walkers <- 1
    replay_influences(x$design, x$influences, length(walker_steps), crawl)
  })
  bind_field <- function(name) do.call(cbind, lapply(fits, `[[`, name))
  # A walker that observed only one value has a variance of 0.
  is_constant <- bind_field("status") == status_codes[["no_variation"]]
  variances <- replace(bind_field("std.error")^2, is_constant, 0)
  df <- rowSums(variances)^2 / rowSums(variances^2 / replace(bind_field("df"), is_constant, 1))
  f_statistic <- apply(bind_field("estimate"), 1, stats::var) / rowMeans(variances)
  stats::pf(f_statistic, length(fits) - 1, df, lower.tail = FALSE)
}
