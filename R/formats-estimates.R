# Migration of saved estimates. See formats.R.

# A 0.1.0 estimate keeps its saved figures and labels. Its influence values are recomputed.
migrate_estimate <- function(x) {
  design <- if (is.null(x$crawl)) {
    as_design(x$sample, x$design$method, x$design$population, call = NULL)
  } else {
    as_design(x$crawl, call = NULL)
  }
  means <- x$means
  count <- length(means$numerator)
  weighting <- rep(NA, count)
  for (i in seq_along(x$weightings)) weighting[x$weightings[[i]]$means] <- i
  rows <- lapply(seq_len(count), function(i) {
    values <- means$values[means$numerator[i], ]
    member <- if (means$denominator[i] > 0) means$values[means$denominator[i], ] > 0
    classes <- if (!is.na(weighting[i])) x$weightings[[weighting[i]]]$classes
    column <- list(
      values = values, term_values = factor(replace(classes, classes < 0, NA)),
      term = names(x$weightings)[weighting[i]], binary = means$binary[i],
      label = means$labels$term[i], name = means$labels$term[i],
      range = if (means$binary[i]) 0:1 else c(means[["least"]][i], means[["most"]][i])
    )
    build_mean_row(column, list(member = member), list(design = design))
  })
  influences <- lapply(rows, extract_row_influence, design)
  fits <- fit_rows(rows, influences, design, NULL)
  saved <- c("estimate", "std.error", "df", "status")
  fits[c(saved, "wilson_n", "skew")] <- c(x$fits[c(saved, "reach")], list(numeric(count)))
  fits[c("unreached", "unobserved_n", "bias")] <- NULL
  if (!is.null(x$replicates)) {
    design[c("replicates", "seed")] <- list(x$replicates, 1)
    fits$resamples <- Map(function(drawn, estimate) {
      if (!is.null(drawn)) list(error = drawn$estimate - estimate, weight = drawn$weight)
    }, x$resamples, fits$estimate)
  }
  labels <- build_row_labels(rows, list(), 1)
  labels$by <- means$labels[-1]
  groups <- format_subgroup_names(labels) %||% character(count)
  labels$group <- match(groups, unique(groups))
  new_estimate(
    "Means", labels, fits, influences, design, x$level,
    missing = means$missing, means = TRUE
  )
}

# An estimate stores no limits, and 0.2.0 built them by other rules. So that published figures can
# be reproduced, this stores the limits at the estimate's level, and its p-values, as `released`.
keep_released_limits <- function(x) {
  fits <- x$fits
  fits$status[fits$status == 6L] <- status_codes[["too_short"]] # 6 was for a single tree
  fits$unreached <- (fits$unreached %||% 0) * fits$binary
  # `side` is -1 for the lower limit and 1 for the upper, and may have a value for each row.
  adjust_side <- function(side) {
    adjusted <- apply_released_skew(fits, side, x$level)
    sides <- lapply(rep_len(side, length(fits$proportions)), `*`, c(-1, 1))
    adjusted$proportions <- Map(
      apply_released_skew, fits$proportions, sides, rep(x$level, length(sides))
    )
    list(fits = adjusted)
  }
  limits <- list(
    conf.low = compute_estimate_limits(adjust_side(-1), x$level)$conf.low,
    conf.high = compute_estimate_limits(adjust_side(1), x$level)$conf.high
  )
  p_values <- compute_p_values(adjust_side(-sign(fits$estimate - isTRUE(fits$logged[1])))$fits)
  x$released <- list(level = x$level, limits = limits, p.value = p_values)
  has_error <- which(fits$std.error > 0)
  fits$wilson_n[has_error] <- fits$unobserved_n[has_error] %||% NA
  replace(x, "fits", list(fits))
}

# `fits` without skew, whose standard errors give the half-widths of 0.2.0 on `side`. It multiplied
# them by exp(0.74 skew), with a proportion's skew net of that of a simple random sample, and a
# crawl's proportion had a minimum standard error that depended on `unobserved_n`.
apply_released_skew <- function(fits, side, level) {
  if (is.null(fits)) {
    return(NULL)
  }
  p <- ifelse(fits$binary, fits$estimate / fits$upper, NA)
  variance <- pmax(p * (1 - p), 0)
  srs_skew <- pmax(side * (1 - 2 * p) * fits$std.error / (fits$upper * variance), 0, na.rm = TRUE)
  error <- fits$std.error * exp(0.74 * pmax(side * fits$skew - srs_skew, 0, na.rm = TRUE))
  size <- fits$unobserved_n %||% NA
  min_error <- fits$upper * sqrt(variance / size / (1 + (variance * size / 2)^2)) *
    stats::qnorm((1 + level) / 2) / stats::qt((1 + level) / 2, fits$df)
  rows <- which(side * (0.5 - p) > 0 & error > 0 & min_error > error & is.finite(min_error))
  fits$std.error <- replace(error, rows, min_error[rows])
  fits$wilson_n[which(error > 0 & variance > 0)] <- NA
  fits$skew[] <- 0
  fits
}
