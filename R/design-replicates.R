# lintr does not know the survey package's generic.
# nolint start: object_name_linter, object_length_linter.

#' Convert a sample to a design of the survey package
#'
#' Returns a replicate-weight design, which any function of the survey package accepts. Sampling
#' weights alone are insufficient: successive vertices of a crawl or a referral chain are
#' correlated, and intervals that ignore the correlation are far too narrow.
#'
#' The replicates depend on the design alone. Each changes the weights along one of a set of nearly
#' independent errors, by at most half of any weight, so no subgroup is empty in any replicate:
#'
#' * for a walk, its projections on `0.2 * moves^(2/3)` cosines (2 to 32), as in [walk_rds()];
#' * for other crawls, the walkers of frontier sampling, or 60 groups of the default crawl's rounds;
#' * for a referral sample, the trees, of which each site needs two. Site totals are fixed;
#' * for a survey, the respondents, in 100 groups if there are over 500. Calibration is preserved.
#'
#' The survey package's intervals mostly use the normal distribution. Each site's variance is
#' therefore multiplied by `(qt(0.975, df) / qnorm(0.975))^2`, with Bell and McCaffrey's (2002)
#' degrees of freedom, and `degf()` is the number of rows minus 1, also in a subset. A few errors
#' cannot support a joint test. Except for a survey, 100 more replicates therefore add half of the
#' variance that independent rows would have. Standard errors are conservative: typically 1.2 to 2
#' times the true ones, and more with under five trees or one dominant tree. The intervals are
#' symmetric, so they can still miss for a rare outcome. Prefer netsounder's estimation functions.
#'
#' @param design A [crawl()], a [referral_sample()] or a [vertex_survey()] with a declared design.
#' @param ... Settings for the sample, as for [estimate_mean()].
#' @return A `svyrep.design`, whose variables are `id`, the observed built-in variables, and the
#'   attributes. The weights sum to the population size if it is known. Otherwise they sum to 1:
#'   `svytable()` gives proportions, and `svytotal()` is an error until the design is calibrated.
#' @references Bell, R. M. and McCaffrey, D. F. (2002). Bias reduction in standard errors for linear
#'   regression with multi-stage samples. *Survey Methodology* 28, 169-181.
#' @examplesIf requireNamespace("survey", quietly = TRUE)
#' set.seed(1)
#' design <- survey::as.svrepdesign(crawl(example_graph("polblogs"), 300))
#' survey::svymean(~degree, design)
#' survey::svyby(~degree, ~leaning, design, survey::svymean)
#' @name replicate_weights
#' @exportS3Method survey::as.svrepdesign
as.svrepdesign.netsounder_crawl <- function(design, ...) {
  spec <- new_estimation_spec(
    design, ...,
    .by = NULL, .subset = rlang::quo(NULL), .level = 0.95, .terms = ~.
  )
  design <- spec$design
  check_exportable(design, spec$call)
  table <- design$table
  built_ins <- table[
    intersect(c("id", "degree", "indegree", "outdegree", "clustering"), names(table))
  ]
  built_ins <- built_ins[lengths(built_ins) > 0]
  data <- join_columns(
    built_ins, lapply(drop_id_attributes(table$attributes, table$id), convert_export_column)
  )
  shifts <- build_export_shifts(design, spec$call)
  # Each shift is scaled so that its largest change is half of a sampling weight.
  scales <- 2 * apply(shifts, 2, function(x) max(abs(x) / design$weights, 1e-12, na.rm = TRUE))
  size <- if (is.na(design$size)) 1 else design$size
  exported <- survey::svrepdesign(
    data = data, weights = size * design$weights, type = "other", combined.weights = TRUE,
    repweights = size * (design$weights - shifts / rep(scales, each = nrow(shifts))),
    scale = 1, rscales = scales^2, mse = TRUE
  )
  exported$degf <- max(nrow(data) - 1, 1)
  exported$size_unknown <- is.na(design$size)
  exported$call <- quote(as.svrepdesign(sample))
  structure(exported, class = c("netsounder_replicates", class(exported)))
}

#' @rdname replicate_weights
#' @exportS3Method survey::as.svrepdesign
as.svrepdesign.netsounder_referral <- as.svrepdesign.netsounder_crawl

#' @rdname replicate_weights
#' @exportS3Method survey::as.svrepdesign
as.svrepdesign.netsounder_pool <- as.svrepdesign.netsounder_crawl

#' @rdname replicate_weights
#' @exportS3Method survey::as.svrepdesign
as.svrepdesign.netsounder_survey <- as.svrepdesign.netsounder_crawl

# `rscales` accounts for the degrees of freedom, so a subset must not replace them by its rank.
#' @export
`[.netsounder_replicates` <- function(x, ...) {
  rows <- structure(x, class = setdiff(class(x), "netsounder_replicates"))[...]
  rows$degf <- x$degf
  structure(rows, class = class(x))
}

# The survey package's tests call `svytotal()` for statistics that do not depend on the weights'
# scale. `svyby()`, which returns the totals, calls it as `FUN`.
#' @exportS3Method survey::svytotal
svytotal.netsounder_replicates <- function(x, design, ...) {
  is_internal <- identical(topenv(parent.frame()), asNamespace("survey")) &&
    rlang::is_call(sys.call(-1), "svytotal")
  if (design$size_unknown && sum(design$pweights) < 1 + 1e-8 && !is_internal) {
    abort_netsounder("design", c(
      "A total requires the population size, but {.arg design} has none.",
      i = "Supply it as {.arg population} to {.fn as.svrepdesign}."
    ))
  }
  NextMethod()
}

# nolint end

# A numeric column that has a labelled code becomes a factor, so that it cannot be averaged.
convert_export_column <- function(x) convert_values(x, categories = TRUE)

# A replicate design can neither keep unpoolable strata apart nor allow for an unreached part.
check_exportable <- function(design, call) {
  if (length(unique(design$unpoolable$code)) > 1) {
    abort_netsounder("design", c(
      design$unpoolable$reason, i = "Export each one with `subset()`{design$unpoolable$remedy}."
    ), call)
  }
  if (identical(design$scope, "population")) {
    fits <- compute_design_errors(design, list(list(residual = 0 * design$weights)), call)
    if (fits$unreached > 0) {
      abort_netsounder("design", c(
        "The crawl did not reach a part of the population, which weights cannot represent.",
        i = "Export the reached part with {.code scope = \"reached\"}."
      ), call)
    }
  }
}

# With M = S'S for a site's shifts S, the degrees of freedom are tr(M)^2 / tr(M^2) (Bell and
# McCaffrey 2002). The rank of SS' may be below the dimension of a joint test, so half of its
# diagonal is added. The factor is tuned: with a third, Wald tests of 7 terms rejected up to 18%.
build_export_shifts <- function(design, call) {
  shifts <- build_replicate_shifts(design, call)
  if (!inherits(design, "design_census") && sum(abs(shifts)) < 1e-7) {
    abort_netsounder("design", "The sample is too small: replicates require 2 groups.", call)
  }
  strata <- lapply(design$sites %||% list(list(rows = TRUE)), `[[`, "rows")
  for (rows in strata) {
    products <- crossprod(shifts[rows, , drop = FALSE])
    df <- max(sum(diag(products))^2 / sum(products^2), 1, na.rm = TRUE)
    shifts[rows, ] <- shifts[rows, ] * stats::qt(0.975, df) / stats::qnorm(0.975)
  }
  if (inherits(design, c("design_survey", "design_census"))) {
    return(shifts)
  }
  diagonal <- spread_groups(sqrt(rowSums(shifts^2) / 2))
  for (rows in strata) {
    diagonal[rows, ] <- centre_shifts(diagonal[rows, , drop = FALSE], design$weights[rows])
  }
  cbind(shifts, diagonal)
}
