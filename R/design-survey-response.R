# Weights for a stratified sample, or for a response model. A respondent has the sampling weight 1 +
# odds, where the odds of non-response are exp(a + z'theta), with an intercept `a` for each class of
# one categorical term. The odds are calibrated: the respondents' odds-weighted totals of x equal
# the non-respondents' totals (Deville and Sarndal 1992; Kott 2006). With classes only, this is the
# usual stratified weight.

# Returns the respondents' `odds` and `class`, with the inputs of their standard errors, or else an
# `error_message`.
fit_response <- function(survey) {
  terms <- prepare_response_terms(survey)
  if (!is.null(terms$error_message)) {
    return(terms)
  }
  base_model <- build_response_model(survey, terms)
  fit <- if (isTRUE(survey$response$named)) {
    fit_named_response(base_model, survey)
  } else {
    calibrate_odds(base_model)
  }
  fit %||% list(error_message = c(
    "Cannot compute weights: calibration on the terms of `response` has no solution.",
    i = "Use fewer or different terms, or merge their levels."
  ))
}

# The number of nominations received, k, enters as both log(1 + k) and k, since either alone fits
# the high-degree vertices or the other vertices poorly. If no weights balance both, the odds depend
# only on the logarithm, with the largest fraction of the noise correction that has a solution. The
# standard errors are then large. The default model (`assumed`) has further fallbacks, so that it
# never fails.
fit_named_response <- function(base_model, survey) {
  build_reduced_model <- function() add_named_columns(base_model, survey, both_forms = FALSE)
  calibrate_with_corrections(
    add_named_columns(base_model, survey, both_forms = TRUE), survey, 1
  ) %||%
    calibrate_with_corrections(build_reduced_model(), survey, 4:1 / 4) %||%
    if (survey$response$assumed) {
      calibrate_odds(build_reduced_model()) %||% calibrate_odds(base_model)
    }
}

# The corrections of `correct_response_model()` depend on the odds, so this fits without them and
# then refits twice with them. It returns the fit for the first of `noise_fractions` that has a
# solution.
calibrate_with_corrections <- function(model, survey, noise_fractions) {
  initial_fit <- calibrate_odds(model)
  refit_model <- function(fit, noise_fraction) {
    if (!is.null(fit)) {
      calibrate_odds(correct_response_model(model, survey, fit, noise_fraction), fit$theta)
    }
  }
  fit <- NULL
  for (noise_fraction in noise_fractions) {
    fit <- fit %||% refit_model(refit_model(initial_fit, noise_fraction), noise_fraction)
  }
  fit
}

# The model with two corrections, evaluated at the odds of `fit`. Conditional on the number of
# respondents in a class, a non-respondent has one more possible nominator in the class than a
# respondent has, and the target is reduced accordingly. `noise` is the sum of 1 - p over a
# respondent's nominators, which is (1 - p) k in the identity at `add_named_columns()`.
correct_response_model <- function(model, survey, fit, noise_fraction) {
  respondents <- survey$respondents
  classmate_excess <- model$x_increments *
    compute_classmate_proportions(survey, model$classes, fit$odds)
  model$target[model$named_columns] <- model$target[model$named_columns] -
    colSums(classmate_excess[-respondents, , drop = FALSE])
  nonresponse <- (fit$odds / (1 + fit$odds))[match_respondents(survey)[survey$reports$from]]
  # A class's odds have a fixed sum, which damps the effect of a respondent's noise on their odds.
  damping <- 1 - fit$odds / pmax(fit$nonrespondents, 1)[fit$class]
  model$noise <- noise_fraction * damping *
    cpp_sum_by_group(nonresponse, survey$reports$to, survey$n)[respondents]
  model
}

min_level_size <- 5

# The strata, and the terms of the response model. A level of a term is merged into the largest
# level if it has fewer than `min_level_size` members, or if its lack of respondents is consistent
# with random variation.
prepare_response_terms <- function(survey) {
  terms <- as.list(survey$response$terms)
  strata <- if (!is.null(survey$strata)) {
    rlang::set_names(list(survey$strata$values), survey$strata$label)
  }
  is_empty <- function(values) tabulate(values[survey$respondents], nlevels(values)) == 0
  classes <- Filter(is.factor, terms)
  absent <- c(lapply(strata, function(x) which(is_empty(x))), find_absent_levels(classes, survey))
  index <- which(lengths(absent) > 0)[1]
  if (!is.na(index)) {
    levels <- format_values(levels(c(strata, classes)[[index]])[absent[[index]]])
    return(list(error_message = c(
      paste0(
        "Cannot compute weights: there are 0 respondents where ", names(absent)[index], " is ",
        levels, "."
      ),
      i = "Remove those vertices from the roster, or merge their level with a similar one."
    )))
  }
  terms[names(classes)] <- lapply(classes, function(values) {
    sizes <- tabulate(values, nlevels(values)) * !is_empty(values)
    droplevels(replace(values, sizes[values] < min_level_size, levels(values)[which.max(sizes)]))
  })
  values <- unname(c(strata, terms))
  list(values = values, error_message = describe_oversized_model(values, survey$n))
}

# One calibration step takes O(n p^2) time and O(n p) memory, for p coefficients.
max_response_columns <- 200
max_response_cells <- 5e7

describe_oversized_model <- function(values, n) {
  levels <- vapply(values, nlevels, 0)
  # The factor with the most levels needs no columns, and a numeric term needs one.
  columns <- sum(abs(levels - 1)) - max(levels - 1, 0)
  max_columns <- min(max_response_columns, max_response_cells %/% n)
  if (columns > max_columns) {
    c(
      paste0(
        "`response` has ", format_count(columns), " coefficients, which exceeds the limit of ",
        format_count(max_columns), " for this roster."
      ),
      i = "Use fewer terms, or merge their levels."
    )
  }
}

# The term with the most levels defines `class`, and needs no columns. The other terms form the
# respondents' calibration variables `x` and instruments `z`, and `target` is the non-respondents'
# total of x. `free` is FALSE, and the odds are 0, in a level whose members all responded.
build_response_model <- function(survey, terms) {
  respondents <- survey$respondents
  values <- c(list(factor(integer(survey$n))), terms$values)
  class_term <- which.max(vapply(values, nlevels, 0))
  class <- as.integer(values[[class_term]])
  free <- lapply(Filter(is.factor, values), function(x) {
    (tabulate(x[-respondents], nlevels(x)) > 0)[x[respondents]]
  })
  x <- do.call(
    cbind, c(list(matrix(0, survey$n, 0)), lapply(values[-class_term], encode_response_columns))
  )
  list(
    classes = class, class = class[respondents],
    nonrespondents = tabulate(class[-respondents], max(class)), free = Reduce(`&`, free),
    x = x[respondents, , drop = FALSE], z = x[respondents, , drop = FALSE],
    target = colSums(x[-respondents, , drop = FALSE])
  )
}

encode_response_columns <- function(values) {
  if (is.factor(values)) {
    return(outer(as.integer(values), seq_len(nlevels(values))[-1], `==`))
  }
  scores <- c(scale(values))
  cbind(replace(scores, is.na(scores), 0), if (anyNA(values)) is.na(values))
}

# Adds the columns for the term `nominations`. Their x is a function of k, the number of respondents
# who nominated a vertex. It is observed for every vertex, and is independent of that vertex's
# response.
#
# Response is assumed to depend on d, the vertex's in-degree over the whole roster. With undirected
# lists, d is observed for respondents, and z is a function of d. With nominations it is not, so z
# uses k, and balancing k would remove only part of the bias. But if k is binomial(d, p), then for
# any odds o
#   E[p d o(k)] = E[k o(k) - (1 - p) k (o(k) - o(k - 1))].
# Balancing the right side therefore balances d, and to first order any function of d. This
# correction is specific to this package. `z_increments` is z(k) - z(k - 1), and `x_increments` is
# x(k) - x(k - 1) for every vertex.
add_named_columns <- function(model, survey, both_forms) {
  respondents <- survey$respondents
  nominations <- count_nominations_received(survey)
  has_degrees <- survey$complete && !is_nominations(survey)
  scale <- 1 / max(mean(nominations), 1)
  compute_x <- function(k) cbind(k * scale, if (both_forms) log1p(k))
  compute_z <- function(k) cbind(if (both_forms) k * scale, log1p(k))
  x <- compute_x(nominations)
  z <- compute_z(
    if (has_degrees) cpp_get_degrees(survey$observed, respondents) else nominations[respondents]
  )
  decremented <- pmax(nominations - 1, 0)
  model$x_increments <- x - compute_x(decremented)
  model$respondent_increments <- model$x_increments[respondents, , drop = FALSE]
  model$z_increments <- if (has_degrees) 0 * z else z - compute_z(decremented[respondents])
  model$named_columns <- ncol(model$x) + seq_len(ncol(x))
  model$x <- cbind(model$x, x[respondents, , drop = FALSE])
  model$z <- cbind(model$z, z)
  model$target <- c(model$target, colSums(x[-respondents, , drop = FALSE]))
  model
}

# Solves sum(odds x) = target for theta, by Newton's method with step halving. Returns NULL if there
# is no solution.
calibrate_odds <- function(model, theta = numeric(ncol(model$x))) {
  fit <- evaluate_response_model(model, theta)
  for (iteration in 1:60) {
    if (!is.finite(fit$distance)) break
    if (fit$distance <= 1e-10 * sum(model$nonrespondents)) {
      return(fit)
    }
    step <- drop(fit$inverse %*% fit$imbalance)
    step <- step / max(1, abs(step))
    for (halvings in 0:12) {
      allow_interrupt()
      candidate <- evaluate_response_model(model, fit$theta - step / 2^halvings)
      if (isTRUE(candidate$distance < fit$distance)) break
    }
    if (!isTRUE(candidate$distance < fit$distance)) break
    fit <- candidate
  }
  NULL
}

# `x`, `z` and `balanced`, which is x corrected for noise, are centred within classes. `inverse` is
# the inverse of the Jacobian of `imbalance`, and `odds_ratio` is o(k - 1) / o(k).
evaluate_response_model <- function(model, theta) {
  linear <- drop(model$z %*% theta)
  fit <- list(
    class = model$class, nonrespondents = model$nonrespondents, theta = theta,
    named_columns = model$named_columns, x_increments = model$x_increments
  )
  odds <- exp(linear - max(linear)) * model$free
  sums <- cpp_sum_by_group(odds, fit$class, length(fit$nonrespondents))
  fit$odds <- odds * ifelse(fit$nonrespondents > 0, fit$nonrespondents / sums, 0)[fit$class]
  columns <- model$named_columns
  balanced <- model$x
  if (!is.null(columns)) {
    fit$odds_ratio <- exp(-drop(model$z_increments %*% theta[columns]))
    noise <- (model$noise %||% 0) * model$respondent_increments
    balanced[, columns] <- balanced[, columns] + noise * (fit$odds_ratio - 1)
  }
  fit$imbalance <- colSums(fit$odds * balanced) - model$target
  fit$distance <- if (all(is.finite(c(fit$odds, fit$odds_ratio)))) {
    sqrt(sum(fit$imbalance^2))
  } else {
    Inf
  }
  if (!is.finite(fit$distance)) {
    return(fit)
  }
  centre <- compute_class_means(balanced, fit)
  fit[c("x", "balanced", "z")] <- list(
    model$x - centre, balanced - centre, model$z - compute_class_means(model$z, fit)
  )
  jacobian <- crossprod(fit$odds * fit$balanced, fit$z)
  if (!is.null(columns)) {
    correction <- crossprod(fit$odds * fit$odds_ratio * noise, model$z_increments)
    jacobian[columns, columns] <- jacobian[columns, columns] - correction
  }
  c(fit, list(inverse = compute_pseudo_inverse(jacobian, 1e-12 * sum(fit$nonrespondents))))
}

# For each respondent, the means of the columns of `values` in its class, weighted by the odds.
compute_class_means <- function(values, fit) {
  (rowsum(fit$odds * values, fit$class) / pmax(fit$nonrespondents, 1))[fit$class, , drop = FALSE]
}

# The Jacobian is singular if terms are collinear or constant.
compute_pseudo_inverse <- function(x, tolerance) {
  if (length(x) == 0) {
    return(x)
  }
  decomposition <- svd(x)
  decomposition$v %*%
    (ifelse(decomposition$d > tolerance, 1 / decomposition$d, 0) * t(decomposition$u))
}
