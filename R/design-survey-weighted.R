# Standard errors for a survey with the weights of `fit_response()`, whose result is
# `design$response`.

with_response <- function(design, call) {
  fit <- fit_response(design$sample)
  if (!is.null(fit$error_message)) {
    abort_netsounder("design", c("{fit$error_message[1]}", i = "{fit$error_message[2]}"), call)
  }
  # A fitted residual's variance is too small by the factor 1 - leverage. A `singleton`, the only
  # respondent in its class, has a leverage of 1 and a residual of 0.
  leverage <- fit$odds / pmax(fit$nonrespondents, 1)[fit$class] +
    fit$odds * rowSums((fit$z %*% fit$inverse) * fit$balanced)
  fit$singleton <- leverage > 0.99
  # The finite-population factor sqrt(1 - p), with p = 1 / (1 + odds), over sqrt(1 - leverage).
  fit$residual_scale <- sqrt(
    fit$odds / (1 + fit$odds) / ifelse(fit$singleton, 1, 1 - pmax(leverage, 0))
  )
  design$weights <- (1 + fit$odds) / sum(1 + fit$odds)
  design$response <- fit
  if (!isTRUE(design$sample$response$assumed)) design$absent <- find_absent_classes(design$sample)
  design
}

# Each respondent's linearised effect on a weighted mean. The sum of the squared effects estimates
# the mean's variance. An effect is sqrt((1 - p) / (1 - leverage)) w e / N, where p is the response
# probability and w = 1 / p. Because the weights are calibrated, e is the residual from the
# regression of `residual` on the calibration terms (Deville and Sarndal 1992), with z as
# instruments (Kott 2006). With strata only, the squares sum to the usual stratified variance
# (Cochran 1977, chapter 5). For a singleton, e is the residual from the overall mean.
compute_response_effects <- function(design, residual) {
  fit <- design$response
  slopes <- crossprod(fit$inverse, crossprod(fit$z, fit$odds * residual))
  centred <- residual - drop(compute_class_means(residual, fit))
  regression_residual <- centred - drop(fit$balanced %*% slopes)
  effects <- fit$odds * regression_residual + centred - drop(fit$x %*% slopes)
  if (!is.null(fit$odds_ratio)) {
    effects <- effects +
      compute_nomination_effects(design, regression_residual, slopes[fit$named_columns]) / 2
  }
  fit$residual_scale * ifelse(fit$singleton, (1 + fit$odds) * residual, effects) / design$size
}

# With `changes` in the model, a respondent also changes the weights by increasing the count k of
# each of its nominees. Returns the sum of those changes. Each is the effect of a pair of responses,
# and is also included in the nominee's effect, so the caller halves it.
compute_nomination_effects <- function(design, regression_residual, slopes) {
  fit <- design$response
  survey <- design$sample
  respondents <- survey$respondents
  changes <- drop(fit$x_increments %*% slopes)
  changes[respondents] <- fit$odds *
    ((1 - fit$odds_ratio) * regression_residual - fit$odds_ratio * changes[respondents])
  nominator <- match_respondents(survey)[survey$reports$from]
  cpp_sum_by_group(changes[survey$reports$to], nominator, length(regression_residual))
}

# As `compute_srs_error()`, from `compute_response_effects()`. With weights w, each respondent
# contributes a variance proportional to v = w (w - 1). A proportion therefore has the effective
# sample size sum(w)^2 / sum(v), and the variance estimate has effectively sum(v)^2 / sum(v^2)
# terms.
compute_calibrated_error <- function(influence, design) {
  fit <- design$response
  in_domain <- influence$in_domain %||% rep(TRUE, length(fit$odds))
  variances <- (fit$odds * (1 + fit$odds))[in_domain]
  effective_n <- max(sum(1 + fit$odds[in_domain])^2 / max(sum(variances), 1), 1)
  error <- list(std.error = NA_real_, df = NA_real_, skew = 0, wilson_n = effective_n)
  residual_df <- length(fit$odds) - length(fit$nonrespondents) - length(fit$theta)
  if (sum(in_domain) < 2 || residual_df < 1) {
    return(c(error, status = status_codes[["too_short"]]))
  }
  effects <- compute_response_effects(design, influence$residual)
  scale <- max(abs(effects))
  if (scale <= 1e-9 * max(abs(design$weights * influence$residual))) {
    return(c(error, status = status_codes[["no_variation"]]))
  }
  effects <- effects / scale
  squares <- sum(effects^2)
  n <- max(sum(variances)^2 / sum(variances^2), 2, na.rm = TRUE)
  error$std.error <- scale * sqrt(squares) / sum_domain_weights(influence, design)
  error$df <- compute_kurtosis_df(influence, effects, n, min(n - 1, residual_df))
  error$skew <- sum(sqrt(fit$odds / (1 + fit$odds)) * effects^3) / squares^1.5
  c(error, status = status_codes[["ok"]])
}

# The number of vertices that each respondent represents.
compute_sampling_weights <- function(design) design$size * design$weights

# For the respondents with the indices `units` and `partners`: the partner's sampling weight, given
# that the unit responded. Within a class of N with m respondents it is (N - 1) / (m - 1).
compute_partner_weights <- function(design, units, partners) {
  fit <- design$response
  if (is.null(fit)) {
    return(rep(max(design$size - 1, 1) / max(length(design$weights) - 1, 1), length(units)))
  }
  m <- tabulate(fit$class)
  within_class <- ifelse(
    m > 1, (1 - 1 / (m + fit$nonrespondents)) / (1 - 1 / m), 1
  )[fit$class[units]]
  (1 + fit$odds[partners]) * ifelse(fit$class[units] == fit$class[partners], within_class, 1) *
    compute_nomination_factors(design, units, partners)
}

# Conditional on a nominator having responded, the nominee's count k is biased upwards, and so its
# weight u downwards. With p the nominator's response probability, the corrected weight is p u(k) +
# (1 - p) u(k - 1).
compute_nomination_factors <- function(design, units, partners) {
  fit <- design$response
  if (all(fit$odds_ratio == 1)) {
    return(rep(1, length(units)))
  }
  survey <- design$sample
  lists <- build_out_lists(survey$reports, survey$n)
  nonresponse <- fit$odds / (1 + fit$odds)
  compute_factor <- function(nominator, nominee) {
    is_nominated <- cpp_has_edges(lists, survey$respondents[nominator], survey$respondents[nominee])
    1 + is_nominated * nonresponse[nominator] * nonresponse[nominee] * (fit$odds_ratio[nominee] - 1)
  }
  compute_factor(units, partners) * compute_factor(partners, units)
}

# Weighting cannot recover the ties of a class with no respondents. A `term` that uses the class's
# attribute is therefore an error if the subgroup contains members of the class.
check_absent_classes <- function(term, domain, spec) {
  for (class in spec$design$absent) {
    if (class$attribute %in% all.vars(term) && any(domain$ends[class$members] %||% TRUE)) {
      abort_netsounder("design", c(
        "Cannot estimate the ties of vertices whose {.field {class$attribute}} is
         {format_values(class$level)}: that level has 0 respondents.",
        i = "Exclude those vertices with {.arg subset}."
      ), spec$call)
    }
  }
}
