# Combines a design (design.R) and an estimand. An estimand is a function of one domain that returns
# a list of `new_row()` results. It uses only the design's table, weights, size and ties.

# The inputs common to all estimation functions: the `design`, `by` and `subset` as formulas, the
# `level`, `missing` and the `call`. `...` are the user's settings for the sample, and `.terms` the
# formulas to estimate.
new_estimation_spec <- function(x, ..., .by, .subset, .level, .terms = NULL, .means = FALSE,
                                .missing = "not_applicable", .call = caller_env()) {
  check_probability(.level, "level", .call)
  if (!is.null(.missing)) {
    .missing <- match_choice(.missing, c("nonresponse", "not_applicable"), "missing", .call)
  }
  subset <- as_subset(.subset)
  if (!is.null(subset)) check_one_sided(subset, "subset", .call)
  design <- as_design(x, ..., call = .call)
  design <- select_design(design, unlist(lapply(c(.terms, .by, subset), all.vars)))
  if (!.means && !is.null(design$means_only)) {
    abort_netsounder("design", c(
      "{design$means_only[1]} estimates only means.",
      i = "Use {.code method = \"{design$means_only[2]}\"} for other estimation functions."
    ), .call)
  }
  list(
    design = design, by = .by, subset = subset, level = .level, missing = .missing, call = .call
  )
}

# Converts `spec` to a tie design. `partial` is TRUE if a subgroup variable is partial, and
# `partial_terms` if another term is.
with_ties <- function(spec, partial = has_partial_groups(spec), partial_terms = FALSE) {
  spec$partial <- partial
  spec$design <- build_tie_design(spec$design, partial || partial_terms, spec$call)
  spec
}

has_partial_groups <- function(spec) {
  by <- spec$by
  subset <- spec$subset
  is_partial <- function(term, formula) is_partial_term(spec$design, term, environment(formula))
  groups <- if (!is.null(by)) parse_formula_terms(by, "by", spec$call)
  any(vapply(groups, is_partial, NA, by)) || (!is.null(subset) && is_partial(subset[[2]], subset))
}

# One row of an estimate.
# - `influence`: the `estimate`, with its `residual` and `in_domain`, as for
#   `compute_design_errors()`.
# - `term`: a readable label. `name`: a label in the style of `lm()`. `detail`: more label columns.
# - `units`: flags the units that count towards `n` (NULL for all), unless `n` is supplied. Among
#   them, `case_flags` flags the `cases` of a proportion.
# - `range`: the bounds of the estimate. A `binary` estimate is a proportion times the upper bound.
# - `min_n`: the minimum `n` at which a subgroup has an interval.
# - `size_power`: the estimate is proportional to the population size raised to this power.
# - `log_scale`: the estimate is a ratio, whose limits are computed on the log scale.
new_row <- function(influence, term, name = term, units = influence$in_domain, range = c(-Inf, Inf),
                    binary = FALSE, case_flags = NULL, n = NULL, cases = NA_real_,
                    min_n = if (binary) 5 else 10, size_power = 0, detail = NULL, inverse = NULL,
                    log_scale = FALSE) {
  list(
    influence = influence, term = term, name = name, units = units, range = range, binary = binary,
    case_flags = case_flags, n = n, cases = cases, min_n = min_n, size_power = size_power,
    detail = detail, inverse = inverse, log_scale = log_scale
  )
}

# `...` are flags to store in the result: `tested`, if it has p-values; `means`, if the rows are
# means; and `curve`, if they are points of a distribution function. `missing` has the counts of
# missing values, and `finalize` is applied to the result.
compute_estimates <- function(spec, title, estimand, missing = NULL, ..., finalize = identity) {
  design <- spec$design
  domains <- split_domains(spec)
  check_pooling(spec$design, domains, spec$call)
  missing <- c(missing, domains$missing)
  has_missing <- length(missing) > 0
  if (has_missing) {
    domains <- apply_missing_argument(domains, spec)
    attr(missing, "adjusted") <- if (!is.null(domains$strata)) TRUE
  }
  rows <- vector("list", domains$count)
  advance_progress <- new_throttled_progress("Estimating in subgroups", length(rows))
  for (index in seq_along(rows)) {
    advance_progress()
    rows[[index]] <- estimand(get_domain(domains, index, design))
    if (index == 1) check_cell_count(length(rows[[1]]) * domains$count, design$table, spec$call)
    if (isTRUE(design$packs_influences)) rows[[index]] <- lapply(rows[[index]], pack_row, design)
  }
  group <- rep(seq_along(rows), lengths(rows))
  rows <- unlist(rows, recursive = FALSE)
  influences <- lapply(rows, extract_row_influence, design)
  if (isTRUE(design$packs_influences)) class(influences) <- "netsounder_packed"
  fits <- fit_rows(rows, influences, design, spec$call)
  if (!is.null(domains$strata)) fits <- adjust_fits(fits, rows)
  result <- finalize(new_estimate(
    title, build_row_labels(rows, domains$labels, group), fits, influences, design, spec$level,
    missing = missing, subset = if (!is.null(spec$subset)) deparse1(spec$subset[[2]]), ...
  ))
  if (has_missing && is.null(spec$missing)) {
    check_missing_unambiguous(result, rows, estimand, domains, spec)
  }
  report_missing(missing)
  result
}

new_estimate <- function(title, labels, fits, influences, design, level, ...) {
  result <- list(
    format = object_format, title = title, labels = labels, fits = fits, influences = influences,
    design = design, level = level, ...
  )
  class(result) <- "netsounder_estimate"
  result
}

# With an estimated size N, an estimate t that is proportional to N^p has the standard error of the
# total of (residual + p t) / N.
extract_row_influence <- function(row, design) {
  influence <- row$influence
  if (is.na(influence$estimate)) influence$residual <- 0 * design$weights
  if (row$size_power != 0 && isTRUE(design$size_estimated) && !is.na(influence$estimate)) {
    residual <- influence$residual / sum_domain_weights(influence, design) +
      row$size_power * influence$estimate
    influence <- list(residual = residual, total = TRUE)
  }
  influence$estimate <- NULL
  influence
}

fit_rows <- function(rows, influences, design, call) {
  numbers <- vapply(rows, summarise_row, numeric(11), design)
  fits <- c(
    list(estimate = numbers[1, ]), compute_design_errors(design, influences, call),
    list(
      n = numbers[2, ], cases = numbers[3, ], lower = numbers[4, ], upper = numbers[5, ],
      binary = numbers[6, ] == 1
    )
  )
  if (is.null(fits$shift)) {
    fits$estimate[numbers[7, ] == 0] <- NA
  } else {
    fits$estimate <- fits$estimate + fits$shift
    fits$shift <- NULL
  }
  fits$wilson_n <- pmin.int(fits$wilson_n, numbers[11, ])
  small <- numbers[8, ] == 1 & !fits$std.error %in% 0
  fits <- withhold_unbounded(clear_std_errors(fits, is.na(fits$estimate) | small))
  if (any(numbers[9, ] == 1)) fits$inverse <- lapply(rows, `[[`, "inverse")
  if (any(numbers[10, ] == 1)) fits$log_scale <- numbers[10, ] == 1
  fits
}

summarise_row <- function(row, design) {
  count_units <- function(units) {
    if (!is.null(design$first)) units <- (units %||% TRUE) & design$first
    sum(units %||% length(design$weights))
  }
  n <- row$n %||% count_units(row$units)
  cases <- if (is.null(row$case_flags)) row$cases else count_units(row$case_flags)
  small <- n < row$min_n && (!is.null(row$n) || n < count_units(NULL))
  c(
    row$influence$estimate, n, cases, row$range, row$binary,
    sum_domain_weights(row$influence, design), small, !is.null(row$inverse), row$log_scale,
    # The number of distinct observations, which limits `wilson_n`. A total's are all the units.
    row$n %||% count_units(row$influence$in_domain)
  )
}

clear_std_errors <- function(fits, rows, status = "too_short") {
  if (any(rows)) {
    for (name in c("std.error", "df", "wilson_n")) fits[[name]][rows] <- NA
    fits$status[rows] <- status_codes[[status]]
    if (!is.null(fits$resamples)) fits$resamples[rows] <- list(NULL)
  }
  fits
}

# The `term`, any `detail` and the variables of `by`, as columns; and each row's `name` and `group`.
build_row_labels <- function(rows, groups, group) {
  detail <- lapply(rows, `[[`, "detail")
  list(
    term = vapply(rows, `[[`, "", "term"), name = vapply(rows, `[[`, "", "name"),
    detail = if (!is.null(detail[[1]])) bind_pairs(detail),
    by = lapply(groups, `[`, group), group = group
  )
}
