# The target statistics of a tilted draw. They are drawn from the sampling distribution of the
# survey's design-based estimates.

# The factor on the targets' standard errors. A survey's intervals for statistics of pairs are
# slightly too narrow, and without it the draws' ranges would be too. Tuned on the networks of
# bench/completion.R and bench/nominations.R.
target_inflation <- 1.1

# A function that draws the `targets`, in the order of `NetworkStatistics::Statistic`, with their
# standard `errors`. If the survey cannot estimate the number of edges, it instead draws `level`, a
# factor on all tie probabilities.
new_target_sampler <- function(fit, labels) {
  factors <- compute_missing_factors(fit)
  advance_progress <- new_throttled_progress("Estimating targets", length(factors))
  # Each distribution is conditional on one imputation of the missing cells. Using several
  # propagates the imputation variance.
  distributions <- lapply(seq_along(factors), function(i) {
    advance_progress()
    estimate_target_distribution(fit, labels, factors[i])
  })
  target_count <- 4 + length(labels)
  lacks_edge_target <- function(distribution) {
    is.null(distribution) || is.na(distribution$estimate[1])
  }
  error <- if (any(vapply(distributions, lacks_edge_target, NA))) estimate_level_error(fit) else 0
  function() {
    index <- if (length(distributions) > 1) sample.int(length(distributions), 1) else 1
    distribution <- distributions[[index]]
    level <- if (lacks_edge_target(distribution)) exp(stats::rnorm(1, -error^2 / 2, error)) else 1
    if (is_census_survey(fit$survey)) level <- level * factors[index]
    drawn <- list(targets = rep(NaN, target_count), errors = numeric(target_count), level = level)
    if (!is.null(distribution)) {
      # With one standard normal for each respondent, the targets have the correlations of their
      # influence values. Each is a split normal, with its own scale on either side.
      z <- target_inflation *
        c(crossprod(distribution$influences, stats::rnorm(nrow(distribution$influences))))
      drawn$targets <- pmax(
        distribution$estimate + z * ifelse(z < 0, distribution$lower_sd, distribution$upper_sd),
        distribution$lower
      )
      drawn$errors <- (distribution$lower_sd + distribution$upper_sd) / 2
    }
    drawn
  }
}

# `count` equally likely factors on the probabilities of single missing cells. There are two
# estimates of the number of ties in those cells: the model's, which was trained on entire rows; and
# one from the tie rate in the rest of each row, which is unbiased if cells are missing completely
# at random. With r the log of their ratio, the log factor is normal with mean r / 2. Its variance
# is (r / 2)^2, which puts both estimates within one standard deviation, plus the Poisson variance
# of the log of the observed tie count.
compute_missing_factors <- function(fit, count = 12) {
  survey <- fit$survey
  cells <- survey$missing
  if (is.null(cells)) {
    return(1)
  }
  sent <- tabulate(survey$reports$from, survey$n)
  rates <- sent / pmax(survey$n - 1 - tabulate(cells$from, survey$n), 1)
  modelled <- sum(predict_cells(fit, cells$from, cells$to)$probability)
  log_ratio <- log((sum(rates[cells$from]) + 1) / (modelled + 1))
  error <- sqrt(log_ratio^2 / 4 + 2 / (sum(sent) + 2))
  exp(stats::qnorm(stats::ppoints(count), log_ratio / 2, error))
}

# The sampling distribution of the statistics: each one's `estimate`, its standard deviations below
# and above the estimate (`lower_sd`, `upper_sd`), and its `influences` as a column of unit length.
# NULL if the survey cannot estimate them.
estimate_target_distribution <- function(fit, labels, factor = 1) {
  survey <- impute_missing_cells(fit, factor)
  if (is.null(survey) || is_nominations(survey) != is_nomination_fit(fit)) {
    return(NULL)
  }
  has_absent_class <- length(fit$fitted_model$absent) > 0
  if (has_absent_class) survey[c("uniform", "strata", "response")] <- list(FALSE, NULL, NULL)
  survey <- with_default_design(survey)
  keys <- paste0(".label", seq_along(labels), recycle0 = TRUE)
  survey$attributes[keys] <- lapply(
    labels, function(codes) as.factor(replace(codes, codes < 0, NA))
  )
  terms <- c(
    "edges", "transitivity", if (is_nomination_fit(fit)) "reciprocity",
    sprintf("assortativity(%s)", keys)
  )
  result <- tryCatch(
    suppressMessages(estimate_structure(
      survey, stats::reformulate(terms),
      level = 0.9, missing = "not_applicable"
    )),
    netsounder_error_design = function(cause) NULL
  )
  if (is.null(result)) {
    return(NULL)
  }
  limits <- compute_estimate_limits(result)
  rows <- Map(
    new_target_row, result$fits$estimate, limits$conf.low, limits$conf.high, result$influences,
    result$fits$lower
  )
  rows <- append(
    rows, list(estimate_dispersion_target(survey, result$design, is_nomination_fit(fit))), 1
  )
  if (!is_nomination_fit(fit)) rows <- append(rows, list(NULL), 3)
  # If a class has no respondent, only transitivity and reciprocity are assumed to generalise to it.
  if (has_absent_class) rows[-(3:4)] <- list(NULL)
  bind_target_rows(rows, result$design)
}

# `conf_low` and `conf_high` are the 90% confidence limits of `estimate`.
new_target_row <- function(estimate, conf_low, conf_high, influence, lower) {
  half_widths <- c(estimate - conf_low, conf_high - estimate) / stats::qnorm(0.95)
  list(estimate = estimate, half_widths = half_widths, residual = influence$residual, lower = lower)
}

bind_target_rows <- function(rows, design) {
  weights <- design$weights
  compute_effects <- function(residual) {
    if (is.null(design$response)) residual else compute_response_effects(design, residual)
  }
  empty_row <- list(estimate = NaN, half_widths = c(0, 0), residual = 0 * weights, lower = 0)
  is_usable <- function(row) !is.null(row) && !anyNA(row$half_widths) && any(row$residual != 0)
  rows <- lapply(rows, function(row) if (is_usable(row)) row else empty_row)
  collect_values <- function(get_value, size = 1) vapply(rows, get_value, numeric(size))
  normalise_vector <- function(x) x / max(sqrt(sum(x^2)), .Machine$double.xmin)
  list(
    estimate = collect_values(function(row) row$estimate),
    lower = collect_values(function(row) row$lower),
    lower_sd = collect_values(function(row) row$half_widths[1]),
    upper_sd = collect_values(function(row) row$half_widths[2]),
    influences = matrix(
      collect_values(
        function(row) normalise_vector(compute_effects(row$residual)), length(weights)
      ),
      length(weights)
    )
  )
}

# The target for the dispersion of the degrees, mean(d^2) / mean(d)^2. For undirected ties,
# d^2 = d (d - 1) + d, and d (d - 1) counts the ordered pairs of a vertex's neighbours. That term is
# estimated from pairs of respondents (`paired`), and d from single respondents (`single`). With
# nominations d = k + g, for k received and g sent. Then d^2 also has the term 2 k g, which needs a
# pair of respondents, and g^2, which needs one. The residuals are those of the delta method, in
# which a sum over pairs counts twice.
estimate_dispersion_target <- function(survey, design, nominations) {
  weights <- design$weights
  reports <- survey$reports
  respondent_index <- match_respondents(survey)
  from <- respondent_index[reports$from]
  sum_by_respondent <- function(values) cpp_sum_by_group(values, from, length(weights))
  received <- (survey$n - 1) / (1 - sum(weights^2)) *
    cpp_sum_by_group(weights[from], reports$to, survey$n)
  sent <- tabulate(from, length(weights))
  paired <- sum_by_respondent(received[reports$to]) -
    sent * weights * (survey$n - 1) / (1 - sum(weights^2))
  single <- sent
  if (nominations) {
    weighted_sent <- tabulate(reports$from, survey$n) *
      replace(weights[respondent_index], is.na(respondent_index), 0)
    paired <- paired + sent * received[survey$respondents] +
      survey$n * sum_by_respondent(weighted_sent[reports$to])
    single <- sent + sent^2
  }
  mean_square <- sum(weights * (paired + single))
  mean_sent <- sum(weights * sent)
  estimate <- mean_square / (mean_sent * (1 + nominations))^2
  if (is.finite(estimate)) {
    residual <- (2 * paired + single) / mean_square - 2 * sent / mean_sent
    influence <- list(residual = estimate * (residual - sum(weights * residual)))
    fits <- c(list(estimate = estimate), compute_design_errors(design, list(influence), NULL))
    limits <- compute_confidence_limits(fits, list(lower = 1, upper = Inf, binary = FALSE), 0.9)
    new_target_row(estimate, limits$conf.low, limits$conf.high, influence, 1)
  }
}

# The survey with its missing cells imputed, at `factor` times their probabilities. NULL if only
# those cells are unobserved.
impute_missing_cells <- function(fit, factor) {
  survey <- fit$survey
  cells <- survey$missing
  if (is.null(cells) || is_census_survey(survey)) {
    return(if (is.null(cells)) survey)
  }
  nominations <- is_nomination_fit(fit)
  is_respondent <- function(vertices) vertices %in% survey$respondents
  if (!nominations) cells <- subset_pairs(cells, cells$from < cells$to | !is_respondent(cells$to))
  probabilities <- pmin(factor * predict_cells(fit, cells$from, cells$to)$probability, 1)
  drawn <- draw_from_table(c(cells, list(probability = probabilities)))
  if (!nominations) {
    drawn <- bind_pairs(list(drawn, subset_pairs(rev(drawn), is_respondent(drawn$to))))
  }
  imputed <- new_survey(
    survey, survey$respondents, deduplicate_pairs(bind_pairs(list(survey$reports, drawn))), FALSE,
    survey$ties, survey$cut_off, survey$learned, survey$directed, survey$limit
  )
  fields <- c("reports", "missing", "complete", "disagreements", "unreciprocated", "observed")
  replace(survey, fields, imputed[fields])
}
