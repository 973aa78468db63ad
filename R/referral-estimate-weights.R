# The weights of RDS-II, successive sampling, RDS-I and HCG.

max_classes <- c(rds1 = 100, hcg = 12)

invert_degrees <- function(site) replace(1 / site$degree, is.na(site$degree), 0)

# RDS-II weights, or successive-sampling weights if `site$population` is known. Respondents without
# a degree get weight 0. The population is reduced by their fraction of the sample, and the other
# weights are normalised to sum to 1.
compute_degree_weights <- function(site) {
  weights <- invert_degrees(site)
  if (is.null(site$population)) {
    return(weights / sum(weights))
  }
  has_degree <- weights > 0
  fraction <- sum(has_degree) / length(has_degree)
  weights[has_degree] <- cpp_compute_successive_weights(
    site$degree[has_degree], site$population * fraction
  )
  weights / sum(weights)
}

# A mean by RDS-I or HCG. The weights depend on the term, so the result stores them and the ordinary
# residuals as `class_weighted`. Both methods compute their standard error from RDS-I's influence
# values (see src/core/referral/class_chain.cpp), which are divided by the design's weights to serve
# as its residuals. Every respondent has an influence value, because respondents outside the domain
# also affect the weights.
estimate_class_mean <- function(design, column, in_domain, call) {
  fit <- get_cached_class_weights(design, column, call)
  mean <- compute_weighted_mean(column$values, in_domain, fit$weights)
  mean$class_weighted <- c(mean[-1], list(term = column$term, weights = fit$weights))
  if (any(mean$residual != 0)) {
    terms <- fit$rds1 * mean$residual / sum(fit$rds1[in_domain %||% TRUE])
    error_terms <- collect_by_site(design, function(site) {
      site_terms <- terms[site$rows]
      evaluate_site_chain(
        site, fit$classes, site_terms - fit$rds1[site$rows] * sum(site_terms) / site$stratum_weight
      )
    })
    mean$residual <- ifelse(design$weights > 0, error_terms / design$weights, 0)
    mean$in_domain <- NULL
  }
  mean
}

# All levels and subgroups of a term have the same weights, and HCG's are slow to fit. The weights
# are therefore cached in `call`, the frame of the estimation function, until that function returns.
get_cached_class_weights <- function(design, column, call) {
  frame <- if (is.environment(call)) call else environment()
  key <- paste("class weights for", column$term)
  inputs <- list(design, column$term_values)
  if (!identical(frame[[key]]$inputs, inputs)) {
    frame[[key]] <- c(compute_class_weights(design, column, call), list(inputs = inputs))
  }
  frame[[key]]
}

# A term's `classes`, its `weights` under `design$method`, and its RDS-I weights, `rds1`.
compute_class_weights <- function(design, column, call) {
  classes <- encode_term_classes(column$term_values, column$term, design$method, call)
  rds1 <- collect_by_site(design, function(site) {
    weights <- evaluate_site_chain(site, classes)
    if (length(weights) == 0) abort_reducible(design$method, column$term, call)
    site$stratum_weight * weights / sum(weights)
  })
  weights <- rds1
  if (design$method == "hcg") {
    report_progress <- new_throttled_progress("Fitting HCG")
    weights <- collect_by_site(design, function(site) {
      site$stratum_weight * compute_hcg_weights(
        site, classes[site$rows], design$order[site$rows], report_progress, call
      )
    })
  }
  list(classes = classes, weights = weights, rds1 = rds1)
}

# A site's RDS-I weights or, if `terms` is supplied, the influence values of their sum. Empty if
# RDS-I is undefined.
evaluate_site_chain <- function(site, classes, terms = numeric()) {
  site_classes <- classes[site$rows]
  site_classes <- as_core_indices(match(site_classes, unique(site_classes[!is.na(site_classes)])))
  cpp_evaluate_class_chain(site$parent, site_classes, invert_degrees(site), terms)
}

class_methods <- c(rds1 = "RDS-I", hcg = "HCG")

abort_reducible <- function(method, term, call) {
  abort_netsounder("reducible", c(
    "{class_methods[[method]]} is undefined for {.code {term}}: recruitment does not lead from each
     of its classes to every other, or a class has no respondent with a positive degree.",
    i = 'Merge rare classes, or use {.code method = "{get_fallback_method(method)}"}.'
  ), call)
}

get_fallback_method <- function(method) if (method == "hcg") "ss" else "rds2"

encode_term_classes <- function(values, name, method, call) {
  if (is.numeric(values) && !all(values %in% c(0, 1, NA, NaN))) {
    abort_netsounder("formula", c(
      "{class_methods[[method]]} requires a categorical term, but {.code {name}} is numeric.",
      i = 'Write {.code factor({name})}, or use {.code method = "{get_fallback_method(method)}"}.'
    ), call)
  }
  observed_values <- unique(values[!is.na(values)])
  if (length(observed_values) > max_classes[[method]]) {
    abort_netsounder("limit", c(
      "{.code {name}} has {format_count(length(observed_values))} classes, but the limit for
       {class_methods[[method]]} is {max_classes[[method]]}.",
      i = 'Merge classes, or use {.code method = "{get_fallback_method(method)}"}.'
    ), call)
  }
  match(values, observed_values)
}
