#' Estimate the number of vertices
#'
#' Estimates the number of vertices of a network from the crawl alone: a known `population` is
#' ignored. If the crawl has too few recaptures or rounds (see below), the estimate is `NA`.
#'
#' **A crawl by draws** uses capture-recapture. The queried and listed vertices are the marked ones,
#' and a uniform draw of a marked vertex is a recapture. The estimator is Schnabel's (1938), with
#' Chapman's (1952) correction. Its variance is estimated from the differences between the observed
#' and expected recaptures in each round. It requires at least five recaptures.
#'
#' **A stratified crawl** uses its rounds, each of which gives an unbiased estimate of the number of
#' vertices reachable by links. The estimator is the calibrated mean of the rounds, and its variance
#' is estimated from the variation between them, as in [walk_stratified()]. This estimator is
#' specific to this package. It requires at least 30 rounds.
#'
#' The distribution of the estimate is skewed, so the upper limit is a log-normal limit for the
#' number of unobserved vertices, as in Chao (1987). The lower limit is that of a t interval. The
#' estimate and the lower limit are at least the number of observed (queried or listed) vertices.
#'
#' Links cannot rule out an unreached community behind a bottleneck, so `conf.high` is `Inf` for a
#' stratified crawl, unless it queried every listed vertex. `part.high` is the upper limit for the
#' part of the network that the crawl reached, which is the entire network if a random walk on it
#' mixes quickly. `part.high` is `NA` if no round encountered a vertex that had not been listed
#' before.
#'
#' @param x A [crawl()] by the default method, or by [walk_stratified()]. For a referral study, see
#'   [estimate_size.netsounder_referral()].
#' @param ... Must be empty.
#' @param level The confidence level.
#' @return A `netsounder_size`: a data frame of one row, with `term`, `estimate`, `std.error`,
#'   `conf.low`, `conf.high`, `seen` (the vertices queried or listed) and `part.high`. [coef()],
#'   [vcov()], [confint()] and [plot()] work on it.
#' @references
#' Chao, A. (1987). Estimating the population size for capture-recapture data with unequal
#' catchability. *Biometrics* 43, 783-791.
#'
#' Chapman, D. G. (1952). Inverse, multiple and sequential sample censuses. *Biometrics* 8, 286-306.
#'
#' Schnabel, Z. E. (1938). The estimation of the total fish population of a lake. *American
#' Mathematical Monthly* 45, 348-352.
#' @examples
#' set.seed(1)
#' estimate_size(crawl(example_graph("polblogs"), budget = 200))
#' @export
estimate_size <- function(x, ...) UseMethod("estimate_size")

#' @rdname estimate_size
#' @export
estimate_size.default <- function(x, level = 0.95, ...) {
  check_no_dots(...)
  check_result(x, "netsounder_crawl", "crawl")
  x <- check_crawl(x)
  check_probability(level)
  if (!x$census && !has_rounds(x)) {
    abort_netsounder("method", c(
      "Cannot estimate the number of vertices from a crawl by {x$title}.",
      i = "Crawl with {.code method = \"auto\"}."
    ))
  }
  # The estimate uses only the crawl's data, so any known population size is removed.
  without_population <- replace(x, "settings", list(replace(x$settings, "population", 0)))
  fits <- if (x$census) {
    new_exact_fits(count_crawl_vertices(x))
  } else {
    replay_crawl(without_population, build_size_variable(x), x$steps)
  }
  # Links alone give no upper limit for the size of the entire network.
  is_unbounded <- !x$census && !is_exhausted(x) &&
    !isTRUE(get_walk_registry()[[x$settings$method]]$needs_draws)
  n_observed <- count_observed(x)
  estimate <- max(fits$estimate, n_observed)
  limits <- compute_size_limits(estimate, fits$std.error, fits$df, n_observed, level)
  result <- list(
    term = "vertices", estimate = estimate, std.error = fits$std.error,
    conf.low = limits[1], conf.high = if (is_unbounded) Inf else limits[2], seen = n_observed,
    part.high = limits[2]
  )
  structure(
    list2DF(result),
    class = c("netsounder_size", "data.frame"), level = level, df = fits$df,
    notes = format_remote_notes(x)
  )
}

# The number of rounds that a size estimate requires, as in stratified_estimator.cpp.
min_size_rounds <- 30

# A note on the part of the network that the links reached. NULL if that part may be the entire
# population.
format_reach_note <- function(design) {
  crawl <- design$sample
  if (identical(design$scope, "reached") && !has_rounds(crawl)) {
    return("The estimates apply only to the part of the network that the crawl reached.")
  }
  if (!has_rounds(crawl) || !uses_links_only(crawl)) {
    return(NULL)
  }
  size <- estimate_size(crawl)
  count <- paste(
    if (is.na(size$estimate)) "at least" else "about",
    format_count_noun(round(max(size$estimate, size$seen, na.rm = TRUE)), "vertex", "vertices")
  )
  if (crawl$settings$population == 0) {
    paste0(
      "The part of the network that the crawl reached has ", count, ". The estimates apply to it.",
      if (is.na(crawl$vertices$n)) " If the network's size is known, give it as `population`."
    )
  } else if (replay_crawl(crawl, build_size_variable(crawl), crawl$steps)$unreached > 0) {
    paste0(
      "The part of the network that the crawl reached has ", count, ", out of ",
      format_count(crawl$settings$population), ". Uniform draws, or `start` vertices in other",
      " parts of the network, would reach more of them."
    )
  }
}

# A variable whose total is the number of vertices. In the C++ core, a negative denominator selects
# a total instead of a mean.
build_size_variable <- function(crawl) {
  list(values = matrix(1, 1, count_crawl_vertices(crawl)), numerator = 1L, denominator = -1L)
}

# With U the estimated number of unobserved vertices and t the critical value, the upper limit is
# `n_observed` + U exp(t sqrt(log(1 + se^2 / U^2))) (Chao 1987). In this formula U is at least se,
# so that the interval does not collapse as U approaches 0. A log-normal lower limit would exclude U
# = 0, which may be the true value, so the lower limit is `n_observed` + U - t se.
compute_size_limits <- function(estimate, std_error, df, n_observed, level) {
  if (is.na(std_error)) {
    return(c(n_observed, NA_real_))
  }
  if (std_error == 0) {
    return(c(estimate, estimate))
  }
  unobserved <- estimate - n_observed
  critical <- stats::qt((1 + level) / 2, df)
  centre <- max(unobserved, std_error)
  upper <- centre * exp(critical * sqrt(log1p((std_error / centre)^2)))
  n_observed + c(floor(max(0, unobserved - critical * std_error)), ceiling(upper))
}

#' @export
print.netsounder_size <- function(x, ...) {
  if (nrow(x) != 1 || is.null(attr(x, "level"))) {
    print(as.data.frame(x))
    return(invisible(x))
  }
  observed_text <- paste("The crawl observed", format_count_noun(x$seen, "vertex", "vertices"))
  write_text(if (is.na(x$estimate)) {
    paste0(
      observed_text, ", but has too little data to estimate the total number. Increase `budget`."
    )
  } else if (is.na(x$std.error)) {
    paste0(observed_text, ". Its rounds found no others, but unqueried vertices may lead to more.")
  } else if (x$std.error == 0 && x$estimate == x$seen) {
    paste0(observed_text, ", and no others are reachable.")
  } else {
    is_unbounded <- is.infinite(x$conf.high)
    paste0(
      "About ", format_count(x$estimate), " vertices",
      if (is_unbounded) " in the part that was reached", " (",
      format_number(100 * attr(x, "level")), "% interval ", format_count(x$conf.low), " to ",
      format_count(x$part.high %||% x$conf.high), "). ", observed_text, ".",
      if (is_unbounded) " Links cannot rule out more vertices behind a bottleneck."
    )
  })
  if (!is.null(attr(x, "notes"))) write_text(attr(x, "notes"))
  invisible(x)
}

#' @export
as.data.frame.netsounder_size <- function(x, ...) list2DF(unclass(x)[names(x)])

#' @export
tidy.netsounder_size <- function(x, ...) {
  table <- as.data.frame(x)
  level <- get_tidy_level(...)
  if (!is.null(level)) table[c("conf.low", "conf.high")] <- as.list(confint(x, level = level))
  table
}

#' @export
summary.netsounder_size <- function(object, ...) as.data.frame(object)

#' @export
coef.netsounder_size <- function(object, ...) c(vertices = object$estimate)

#' @export
vcov.netsounder_size <- function(object, ...) {
  matrix(object$std.error^2, dimnames = list("vertices", "vertices"))
}

#' @export
confint.netsounder_size <- function(object, parm, level = attr(object, "level"), ...) {
  check_probability(level)
  limits <- compute_size_limits(
    object$estimate, object$std.error, attr(object, "df"), object$seen, level
  )
  if (is.infinite(object$conf.high)) limits[2] <- Inf
  matrix(limits, 1, dimnames = list("vertices", format_tail_names(level)))
}
