#' Diagnostics for an estimate
#'
#' `summary()` of an estimate adds diagnostics of the sample. `summary()` of a crawl gives the
#' diagnostics for its mean degree. A diagnostic that cannot be computed is `NA`. No diagnostic can
#' detect a community that the sample never reached.
#'
#' @param object The result of [estimate_mean()] or another estimation function.
#' @param ... Not used.
#' @return A list with `table`, the estimates. For a referral sample it also has `waves`, the number
#'   of waves in the longest chain, and the proportions of the total weight that belong to the seeds
#'   (`seed_weight`), the largest tree (`largest_tree`) and the respondent with the largest weight
#'   (`largest_weight`). Its `influence` identifies, for each estimate, the respondent whose removal
#'   would change the estimate most.
#'
#'   For a crawl it has `share_queried`, the proportion of the vertices that were queried;
#'   `share_seen`, the proportion that the default crawl queried or listed; and `diagnostics`, with
#'   a row for each estimate and the columns:
#'   * `ess`: the size of a uniform sample with the same standard error.
#'   * `first_half`: the estimate from the first half of the crawl.
#'   * `p_halves`: the p-value for equal means in the two halves. A small value suggests that the
#'     estimate still depends on the start vertex.
#'   * `p_starts`: the p-value for equal means among the crawl's `walkers` (the first 100). A small
#'     value suggests that they remained in different parts of the network. In a stratified crawl it
#'     compares only the walks of the initial phase, whose differences later rounds can correct.
#'     Frontier sampling has no such test, since its standard error already measures the differences
#'     between walkers.
#' @examples
#' set.seed(1)
#' cr <- crawl(example_graph("polblogs"), budget = 600, method = "rds", walkers = 4)
#' fit <- estimate_mean(cr, ~ degree + leaning)
#' summary(fit)
#' @export
summary.netsounder_estimate <- function(object, ...) {
  x <- check_estimate(object)
  result <- c(list(estimate = x, table = build_estimate_table(x)), compute_diagnostics(x$design, x))
  structure(result, class = "netsounder_estimate_summary")
}

#' @export
print.netsounder_estimate_summary <- function(x, digits = NULL, ...) {
  estimate <- check_estimate(x$estimate)
  omitted <- if (length(x$tables) > 0) "ess"
  print_estimates(estimate, x$table[!names(x$table) %in% omitted], digits)
  for (title in names(x$tables)) {
    write_text("", title, "")
    print_fits(x$tables[[title]], estimate$fits, digits)
  }
  if (!is.null(x$text)) write_text("", x$text)
  invisible(x)
}
