# The design of multiply imputed networks. Its units are the `draws`, followed by one unit of weight
# 0 for each of a model's `coefficients`. At the draws, a term's residuals are its deviations from
# its mean. At the other units they are its row of a square root of the mean within-draw covariance
# matrix. Any linear combination of terms therefore has the correct between-draw and within-draw
# variances.
build_draws_design <- function(fit, draws, coefficients, df) {
  survey <- fit$survey
  new_design(
    "design_draws", NULL, list(id = seq_len(draws + coefficients)),
    rep(c(1 / draws, 0), c(draws, coefficients)), NA_real_,
    complete_df = df, surveyed = c(length(survey$respondents), survey$n),
    fully_observed = is_census_survey(survey) && is.null(survey$missing)
  )
}

# Rubin's rules (Rubin 1987, section 3.3). With m draws, the between-draw variance B and the mean
# within-draw variance W, the total variance is T = W + (1 + 1 / m) B. With g = (1 + 1 / m) B / T,
# the degrees of freedom are 1 / (g^2 / (m - 1) + 1 / observed_df) (Barnard and Rubin 1999), where
# `observed_df` is (1 - g) v (v + 1) / (v + 3) for a model with v degrees of freedom on a complete
# network.
compute_rubin_error <- function(influence, design) {
  is_draw <- design$weights > 0
  count <- sum(is_draw)
  between <- (1 + 1 / count) * sum(influence$residual[is_draw]^2) / (count - 1)
  total <- between + sum(influence$residual[!is_draw]^2)
  error <- list(
    std.error = sqrt(total), df = Inf, skew = 0, wilson_n = count, status = status_codes[["ok"]]
  )
  if (total == 0) {
    # A statistic that is constant over the draws may still differ in the true network.
    no_variation <- list(
      std.error = NA_real_, df = NA_real_, status = status_codes[["no_variation"]]
    )
    return(if (design$fully_observed) error else replace(error, names(no_variation), no_variation))
  }
  missing_information <- between / total
  complete_df <- design$complete_df
  observed_df <- if (is.finite(complete_df)) {
    complete_df * (complete_df + 1) / (complete_df + 3) * (1 - missing_information)
  } else {
    Inf
  }
  replace(error, "df", max(1 / (missing_information^2 / (count - 1) + 1 / observed_df), 1))
}

# lintr recognises a method only in the file of its generic.
# nolint start: object_name_linter, object_length_linter.

#' @export
compute_design_errors.design_draws <- function(design, influences, call) {
  bind_pairs(lapply(influences, compute_rubin_error, design))
}

#' @export
decompose_errors.design_draws <- function(design, influences) {
  count <- sum(design$weights > 0)
  scale <- ifelse(design$weights > 0, sqrt((1 + 1 / count) / (count - 1)), 1)
  lapply(influences, function(influence) scale * influence$residual)
}

#' @export
describe_design.design_draws <- function(design) {
  list(source = "the draws", by = paste(
    "Rubin's rules, over", format_count(sum(design$weights > 0)), "completions of a survey of",
    format_count(design$surveyed[1]), "of",
    format_count_noun(design$surveyed[2], "vertex", "vertices")
  ))
}

# nolint end
