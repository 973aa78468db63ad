#' Estimate a regression
#'
#' Estimates the coefficients that [glm()] would give on the whole population, by solving the
#' weighted score equations (Binder, 1983). The model need not be correctly specified.
#'
#' Standard errors come from Binder's sandwich estimator. A vertex's influence value is its score
#' times the inverse of the weighted information matrix, divided by the square root of one minus its
#' leverage, as in HC2 (MacKinnon and White, 1985). The variance of the influence values, and the
#' interval, are computed as in [estimate_mean()]. The p-value is two-sided, and agrees with the
#' interval.
#'
#' @section Absent levels:
#' A coefficient is `NA` if it is infinite, as when a category has no cases, or if it is not
#' identified. For example, if the sample or a subgroup lacks a factor's first level, the intercept
#' and all of that factor's coefficients are `NA`. Use [relevel()] to choose another reference.
#'
#' The levels of a categorical predictor are those that occur, within `subset`, in the survey's
#' roster or in the crawled graph. A referral sample, a remote crawl and a saved crawl have no such
#' list. For them, a factor keeps its declared levels, except the sampled ones that `subset`
#' excludes by a condition on that variable. A character variable has only its sampled values, so
#' declare its levels, as in `factor(party, c("left", "centre", "right"))`.
#'
#' @section Few observations:
#' The sandwich estimator is unreliable for a coefficient that depends on few vertices. Each
#' categorical or two-valued predictor, and each interaction of them, divides the sample into cells,
#' and the whole sample is also a cell. A cell is sparse if it has fewer than 10 vertices. For a
#' binomial model it needs 10 cases and 10 non-cases, and for a Poisson model 10 positive counts. A
#' linear model of a two-valued response is treated as binomial.
#'
#' A coefficient has no interval or p-value if it is not identified without the sparse cells. The
#' same applies if it is determined by a single vertex, or if the sample has fewer vertices than 10
#' plus the number of coefficients. Merge rare levels to obtain an interval.
#'
#' @param formula A two-sided formula, as for [glm()], over the variables that [estimate_mean()]
#'   accepts. A term's value at a vertex must not depend on the other vertices, so use
#'   `poly(x, 2, raw = TRUE)`, and supply both `knots` and `Boundary.knots` for a spline.
#' @param family A family, its function or its name, as for [glm()].
#' @inheritParams estimate_mean
#' @return An estimate as from [estimate_mean()], on the scale of the link, with the column
#'   `p.value`. `tidy(fit, exponentiate = TRUE)` gives odds ratios or rate ratios.
#' @references
#' Binder, D. A. (1983). On the variances of asymptotically normal estimators from complex surveys.
#' *International Statistical Review* 51, 279-292.
#'
#' MacKinnon, J. G. and White, H. (1985). Some heteroskedasticity-consistent covariance matrix
#' estimators with improved finite sample properties. *Journal of Econometrics* 29, 305-325.
#' @family estimation functions
#' @examples
#' set.seed(1)
#' cr <- crawl(example_graph("polblogs"), 400)
#' estimate_glm(cr, clustering ~ log(degree) + leaning)
#' tidy(estimate_glm(cr, I(degree > 10) ~ leaning, binomial), exponentiate = TRUE)
#' @export
estimate_glm <- function(x, formula, family = stats::gaussian, by = NULL, level = 0.95, ...,
                         subset = NULL, missing = NULL) {
  family <- as_family(family, caller_env())
  spec <- new_estimation_spec(
    x, ...,
    .by = by, .subset = rlang::enquo(subset), .level = level, .terms = formula, .missing = missing
  )
  frame <- build_regression_frame(formula, family, spec)
  used <- stats::complete.cases(frame) & (split_domains(spec)$index %||% 1) > 0
  model <- build_regression_model(with_population_levels(frame, used, spec), used, spec$call)
  estimand <- function(domain) {
    build_adjusted_rows(ifelse(used, 0, NA), domain, spec, function(spec) {
      build_regression_rows(model, family, used & (domain$member %||% TRUE), spec)
    })
  }
  title <- sprintf("Regression of %s (%s, %s link)", names(frame)[1], family$family, family$link)
  compute_estimates(spec, title, estimand, count_missing(frame, is_in_subset(spec)), tested = TRUE)
}

as_family <- function(family, env, call = caller_env()) {
  if (rlang::is_string(family)) family <- get0(family, env, mode = "function")
  if (is.function(family)) family <- tryCatch(family(), error = function(cause) NULL)
  if (!inherits(family, "family")) {
    abort_netsounder("argument", "{.arg family} must be a family, such as {.code binomial}.", call)
  }
  family
}

build_regression_frame <- function(formula, family, spec) {
  call <- spec$call
  if (!rlang::is_formula(formula, lhs = TRUE) || "." %in% all.vars(formula)) {
    abort_netsounder("formula", c(
      "{.arg formula} must have a response and explicit terms, as {.code y ~ x} does."
    ), call)
  }
  terms <- tryCatch(stats::terms(formula), error = function(cause) {
    abort_netsounder("formula", c(
      "Cannot parse {.arg formula}: {conditionMessage(cause)}",
      i = "Put arithmetic inside {.fn I}."
    ), call)
  })
  table <- c(spec$design$table, matrices = TRUE)
  variables <- as.list(attr(terms, "variables"))[-1]
  names(variables) <- vapply(variables, function(x) deparse1(x, backtick = is.call(x)), "")
  values <- lapply(variables, evaluate_term, table, environment(formula), call)
  values <- Map(clean_term, values, names(values), MoreArgs = list(table = table, call = call))
  binary <- family$family %in% c("binomial", "quasibinomial")
  if (is.factor(values[[1]]) && (!binary || nlevels(droplevels(values[[1]])) > 2)) {
    abort_netsounder("formula", c(
      "The response {.code {names(values)[1]}} has the categories
       {format_values(levels(values[[1]]))}.",
      i = "Select one category with a comparison inside {.fn I}, and use {.code family = binomial}."
    ), call)
  }
  structure(new_table(values, length(table$id)), terms = terms)
}

# The design matrix `x`, the response `y` and any `offset`, for the `used` rows, and their `cells`.
build_regression_model <- function(frame, used, call) {
  terms <- attr(frame, "terms")
  if (!all(used)) frame <- slice_table(frame, which(used))
  attr(frame, "terms") <- terms
  x <- tryCatch(stats::model.matrix(terms, frame), error = function(cause) {
    abort_netsounder("formula", "Cannot build the model: {conditionMessage(cause)}", call)
  })
  rownames(x) <- NULL
  if (ncol(x) == 0) abort_netsounder("formula", "The model has no coefficients.", call)
  # Centring prevents loss of precision in columns with a large mean. `back_transform` restores the
  # intercept.
  back_transform <- diag(ncol(x))
  if (attr(terms, "intercept") == 1 && nrow(x) > 0) {
    back_transform[1, -1] <- -colMeans(x)[-1]
    x <- x + rep(c(0, back_transform[1, -1]), each = nrow(x))
  }
  list(
    x = x, y = frame[[1]], offset = stats::model.offset(frame), rows = which(used),
    back_transform = back_transform, cells = list_model_cells(frame)
  )
}

build_regression_rows <- function(model, family, in_domain, spec) {
  weights <- spec$design$weights
  fitted <- which(in_domain[model$rows] & weights[model$rows] > 0)
  rows <- model$rows[fitted]
  fit <- if (length(rows) > 0) fit_regression(model, fitted, weights[rows], family, spec$call)
  is_sparse <- if (!is.null(fit)) {
    fit$single_unit | find_sparse_coefficients(model, fitted, fit$y, family, spec$design$first)
  }
  domain_weight <- sum(weights[rows])
  n <- sum(in_domain & (spec$design$first %||% TRUE))
  lapply(seq_len(ncol(model$x)), function(j) {
    influence <- list(estimate = fit$coefficients[j] %||% NA_real_)
    if (!all(in_domain)) influence$in_domain <- in_domain
    if (!is.na(influence$estimate)) {
      unit_influence <- fit$influence[, j] * domain_weight / weights[rows] - sum(fit$influence[, j])
      influence$residual <- replace(0 * weights, rows, unit_influence)
    }
    min_n <- if (isTRUE(is_sparse[j])) Inf else 10 + ncol(model$x)
    new_row(influence, colnames(model$x)[j], n = n, min_n = min_n)
  })
}

# Returns the `coefficients`, each row's `influence` on them, the numeric response `y`, and
# `single_unit`: whether each coefficient depends on a row of leverage 1.
fit_regression <- function(model, rows, weights, family, call) {
  x <- model$x[rows, , drop = FALSE]
  # The likelihood is not meaningful with sampling weights.
  family$aic <- function(...) NA
  # glm.fit() warns of non-integer weights, which are expected. Its other warnings are handled
  # below.
  fit <- tryCatch(
    suppressWarnings(stats::glm.fit(
      x, take_rows(model$y, rows), weights / mean(weights),
      offset = model$offset[rows], family = family
    )),
    error = function(cause) {
      abort_netsounder("formula", "Cannot fit the model: {conditionMessage(cause)}", call)
    }
  )
  estimable <- which(!is.na(fit$coefficients))
  x <- x[, estimable, drop = FALSE]
  slope <- family$mu.eta(fit$linear.predictors)
  scale <- fit$prior.weights * slope / family$variance(fit$fitted.values)
  root <- qr.R(qr(x * sqrt(scale * slope), tol = 0))
  back_transform <- model$back_transform[, estimable, drop = FALSE]
  sensitivity <- if (length(estimable) > 0) x %*% chol2inv(root) else x
  leverage <- rowSums(sensitivity * x) * scale * slope
  errors <- fit$y - fit$fitted.values
  if (max(abs(errors)) <= 1e-14 * max(abs(fit$y))) errors <- 0 * errors
  sensitivity <- sensitivity %*% t(back_transform)
  influence <- sensitivity * (scale * errors)
  coefficients <- c(back_transform %*% fit$coefficients[estimable])
  column_scale <- sqrt(colMeans(model$x^2))
  diverges <- abs(colSums(influence)) * column_scale >
    choose_step_tolerance(family, fit$linear.predictors)
  undetermined <- find_undetermined(model, rows, estimable, column_scale)
  coefficients[!fit$converged | diverges | undetermined] <- NA
  high_leverage <- sensitivity[leverage > 0.999, , drop = FALSE]
  list(
    coefficients = coefficients, influence = influence / sqrt(pmax(1 - leverage, 1e-3)),
    y = fit$y, single_unit = colSums(high_leverage^2) > 1e-12 * colSums(sensitivity^2)
  )
}

# The Newton step above which a coefficient is treated as infinite. If the likelihood has no
# maximum, one more step still changes the linear predictor by about 1, or by about its own
# magnitude if the link is a power and so has the response's units.
choose_step_tolerance <- function(family, predictors) {
  if (family$link == "identity") {
    return(if (grepl("binomial|poisson", family$family)) 0.01 else Inf)
  }
  power <- grepl("inverse|sqrt|mu\\^", family$link)
  0.01 * if (power) stats::median(abs(predictors)) else 1
}

# Flags the coefficients that can change without changing the fit to `rows`. glm.fit() fixes those
# outside `estimable` at 0, which changes the meaning of the others, for example their baseline
# level.
find_undetermined <- function(model, rows, estimable, column_scale) {
  aliased <- !seq_along(column_scale) %in% estimable
  if (!any(aliased) || all(aliased)) {
    return(aliased)
  }
  x <- model$x[rows, , drop = FALSE]
  null <- diag(ncol(x))[, aliased, drop = FALSE]
  null[estimable, ] <- -qr.coef(
    qr(x[, estimable, drop = FALSE], tol = 0), x[, aliased, drop = FALSE]
  )
  displacement <- abs(model$back_transform %*% null) * column_scale
  aliased |
    rowSums(displacement > 1e-7 * rep(colSums(abs(null) * column_scale), each = ncol(x))) > 0
}
