# The weighting-class adjustment for item non-response, documented in estimate-missing.R. It applies
# to any estimand: the rows are built with adjusted weights, and their influence values are then
# converted to those for the design's own weights.

# The minimum number of recorded values from which a large stratum's variance is estimated.
min_recorded_count <- 5

# Calls `build_rows(column, domain, spec)` for each of `columns`, and concatenates the rows. A
# column's `values` are NA where it is missing.
build_column_rows <- function(columns, domain, spec, build_rows) {
  rows <- lapply(columns, function(column) {
    build_adjusted_rows(column$values, domain, spec, function(spec) {
      build_rows(column, domain, spec)
    })
  })
  unlist(rows, recursive = FALSE)
}

# The result of `build_rows(spec)`, adjusted for non-response if the `domain` has `strata`. `values`
# has an element for each unit or, if `of_ties` is TRUE, for each row of the tie table.
build_adjusted_rows <- function(values, domain, spec, build_rows, of_ties = FALSE) {
  design <- spec$design
  adjustment <- if (!is.null(domain$strata)) fit_adjustment(values, domain, design, of_ties)
  if (is.null(adjustment)) {
    return(build_rows(spec))
  }
  spec$design$weights <- adjustment$weights
  lapply(build_rows(spec), adjust_row, adjustment, design)
}

# Each unit's stratum `code`, with the strata's `labels` and sampling `fraction`. The fraction is
# Kish's effective size, sum(w)^2 / sum(w^2), divided by the stratum's population, size * sum(w).
describe_response_strata <- function(design) {
  count <- length(design$weights)
  stratum <- get_response_strata(design) %||% factor(integer(count))
  strata <- list(code = as.integer(stratum), labels = levels(stratum))
  # A vertex may have several units.
  weights <- cpp_sum_by_group(design$weights, match_unit_vertices(design), count)
  fraction <- sum_by_stratum(weights, strata) / sum_by_stratum(weights^2, strata) / design$size
  c(strata, list(fraction = replace(fraction, is.na(fraction), 0)))
}

sum_by_stratum <- function(values, strata) {
  cpp_sum_by_group(as.double(values), strata$code, length(strata$labels))
}

# One stage for each condition of the domain that has an NA, and then one for `values`. A stage has
# each unit's count of `eligible` and of `recorded` vertices, or of ties if `of_ties` is TRUE.
list_response_stages <- function(values, domain, design, of_ties) {
  ties <- design$ties
  conditions <- domain$conditions
  if (!of_ties && !is.null(ties)) conditions <- lapply(conditions, `[`, ties$row)
  count_by_unit <- function(flags) {
    if (!of_ties) {
      return(as.double(flags))
    }
    tie_weights <- ties$tie_weight * (flags[ties$from] & flags[ties$to])
    cpp_sum_by_group(tie_weights, ties$unit, length(design$weights))
  }
  eligible <- TRUE
  stages <- list()
  for (condition in c(conditions, if (anyNA(values)) list(ifelse(is.na(values), NA, TRUE)))) {
    eligible <- rep_len(eligible, length(condition))
    stage <- list(
      eligible = count_by_unit(eligible), recorded = count_by_unit(eligible & !is.na(condition))
    )
    if (any(design$weights * (stage$eligible - stage$recorded) > 0)) {
      stages <- c(stages, list(stage))
    }
    eligible <- eligible & condition %in% TRUE
  }
  stages
}

# The adjusted `weights`, which sum to 1, their sum `scale` before that normalization, the fitted
# `stages`, and the overall `response_rate`. NULL if the domain has no missing value, or no recorded
# value.
fit_adjustment <- function(values, domain, design, of_ties) {
  stages <- list_response_stages(values, domain, design, of_ties)
  has_recorded <- vapply(stages, function(stage) any(design$weights * stage$recorded > 0), NA)
  if (length(stages) == 0 || !all(has_recorded)) {
    return(NULL)
  }
  strata <- domain$strata
  weights <- design$weights
  for (i in seq_along(stages)) {
    stages[[i]] <- fit_response_stage(stages[[i]], weights, strata, design$first %||% TRUE)
    weights <- weights * stages[[i]]$factor[strata$code] * stages[[i]]$common_factor
  }
  recorded <- stages[[length(stages)]]$recorded
  list(
    weights = proportions(weights), scale = sum(weights), stages = stages, strata = strata,
    response_rate = sum(design$weights * recorded) / sum(weights * recorded), of_ties = of_ties
  )
}

# Adds each stratum's adjustment `factor` and the `inflation` of its deviations (a and c in the
# help); a `common_factor` for the weight of the strata that have no recorded value; whether the
# estimate is `undefined`; and any `problem` that precludes an interval.
fit_response_stage <- function(stage, weights, strata, first) {
  totals <- lapply(stage, function(counts) sum_by_stratum(weights * counts, strata))
  sizes <- lapply(stage, function(counts) sum_by_stratum(weights * counts * first > 0, strata))
  is_empty <- totals$recorded == 0
  factor <- ifelse(is_empty, 1, totals$eligible / totals$recorded)
  is_large <- (totals$eligible - totals$recorded) / sum(totals$eligible) >
    max_missing_shift / sqrt(sum(sizes$recorded))
  is_census <- strata$fraction > 1 - 1e-9
  # With a sampling fraction f and a response rate 1 / a, the finite-population correction is
  # 1 - f / a, where the design applies 1 - f.
  fraction <- replace(strata$fraction, is_census, 0)
  bessel <- lapply(sizes, function(size) pmax(size, 2) / (pmax(size, 2) - 1))
  c(stage, list(
    factor = factor, common_factor = sum(totals$eligible) / sum(totals$eligible[!is_empty]),
    inflation = sqrt((1 - fraction / factor) / (1 - fraction) * bessel$recorded / bessel$eligible),
    undefined = any(is_large & is_empty),
    problem = describe_response_problem(
      strata$labels, is_large & sizes$recorded < min_recorded_count, is_census & factor > 1
    )
  ))
}

describe_response_problem <- function(labels, is_sparse, is_census) {
  if (any(is_sparse) && length(labels) > 1) {
    paste0(
      "Some estimates or intervals are NA: fewer than ", min_recorded_count, " values are recorded",
      " in the site or stratum ", format_values(labels[is_sparse]), ". Exclude it with `subset`."
    )
  } else if (any(is_sparse)) {
    paste("Some intervals are NA: fewer than", min_recorded_count, "values are recorded.")
  } else if (any(is_census)) {
    paste(
      "Some intervals are NA: the variance due to non-response is not estimated in a census of the",
      "population or of a stratum."
    )
  }
}

is_total_row <- function(row) row$size_power == 1

# Converts a `row` that was built with `adjustment$weights` to a row for the weights of `design`.
adjust_row <- function(row, adjustment, design) {
  influence <- row$influence
  if (is.na(influence$estimate)) {
    return(row)
  }
  if (is_total_row(row)) {
    values <- compute_pseudo_values(influence$residual + influence$estimate, adjustment, design)
    influence$estimate <- influence$estimate * adjustment$scale
    influence$residual <- zap_rounding(values - sum(design$weights * values), values)
    row$response_rate <- adjustment$response_rate
  } else {
    # The effective sample size is that of the recorded values, with the adjusted weights.
    influence$class_weighted <- list(
      residual = influence$residual, in_domain = influence$in_domain, weights = adjustment$weights
    )
    values <- influence$residual / (adjustment$scale * sum_domain_weights(influence, adjustment))
    values <- compute_pseudo_values(values, adjustment, design)
    if (!is.null(influence$in_domain)) influence$in_domain <- influence$in_domain | values != 0
    influence$residual <- values * sum_domain_weights(influence, design)
  }
  if (any(vapply(adjustment$stages, `[[`, NA, "undefined"))) influence$estimate <- NA_real_
  row$influence <- influence
  row$response_problem <- unlist(lapply(adjustment$stages, `[[`, "problem"))
  row
}

# Removes the standard errors that the adjustment of `rows` cannot support, and reports the reasons.
# Cases can be found only among the recorded values, which limits `wilson_n`. For a total it is the
# size of the whole sample, and so is multiplied by the response rate.
adjust_fits <- function(fits, rows) {
  rates <- vapply(rows, function(row) row$response_rate %||% 1, 0)
  max_sizes <- ifelse(vapply(rows, is_total_row, NA), Inf, fits$n)
  fits$wilson_n <- pmin(rates * fits$wilson_n, max_sizes)
  problems <- lapply(rows, `[[`, "response_problem")
  for (problem in unique(unlist(problems))) inform_netsounder("missing", "{problem}")
  clear_std_errors(fits, lengths(problems) > 0)
}

# Values z for which sum(w z) equals the adjusted sum of `values`, and has its linearised error. In
# one stratum and stage, the adjusted sum is sum(w u) sum(w e) / sum(w r), where e and r flag the
# eligible and recorded units. Its derivative in w is m e + a (u - m r), with m = sum(w u) / sum(w
# r) and a = sum(w e) / sum(w r). The chain rule applies the stages in reverse order.
compute_pseudo_values <- function(values, adjustment, design) {
  strata <- adjustment$strata
  for (stage in rev(adjustment$stages)) {
    means <- sum_by_stratum(design$weights * values, strata) /
      sum_by_stratum(design$weights * stage$recorded, strata)
    # The influence values of a tie statistic are not sums over each unit's ties, so its factors are
    # treated as fixed.
    means[!is.finite(means) | adjustment$of_ties] <- 0
    means <- zap_rounding(means, values)[strata$code]
    deviations <- zap_rounding(values - means * stage$recorded, values)
    multiplier <- stage$factor * if (adjustment$of_ties) 1 else stage$inflation
    values <- stage$common_factor * (means * stage$eligible + multiplier[strata$code] * deviations)
  }
  values
}

# Designs detect constant values by residuals of exactly 0.
zap_rounding <- function(values, reference) {
  replace(values, abs(values) <= 1e-10 * max(abs(reference)), 0)
}
