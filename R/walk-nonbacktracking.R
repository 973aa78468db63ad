#' The non-backtracking walk
#'
#' The walk of Lee, Xu and Eun (2012). It moves to a uniformly chosen neighbour other than the
#' previous vertex, and returns to the previous vertex only from a vertex of degree 1. Its estimator
#' is the mean over the visits, each weighted by the inverse of the degree. Its
#' [asymptotic_variance()] is never larger than that of [walk_rds()]. `method = "nonbacktracking"`
#' selects it with the default arguments.
#'
#' @inheritSection walk_rds Standard error
#' @inheritParams walk_rds
#' @inherit walk_rds return
#' @family walk methods
#' @references
#' Avrachenkov, K., Ribeiro, B. and Towsley, D. (2010). Improving random walk estimation accuracy
#' with uniform restarts. *Algorithms and Models for the Web-Graph*, 98-109.
#'
#' Lazarus, E., Lewis, D. J., Stock, J. H. and Watson, M. W. (2018). HAR inference: recommendations
#' for practice. *Journal of Business & Economic Statistics* 36, 541-559.
#'
#' Lee, Xu and Eun (2012). Beyond random walk and Metropolis-Hastings samplers: why you should not
#' backtrack for unbiased graph sampling. *SIGMETRICS*. \doi{10.1145/2318857.2254795}
#'
#' Müller, U. K. (2007). A theory of robust long-run variance estimation. *Journal of Econometrics*
#' 141, 1331-1352.
#' @examples
#' g <- example_graph("lesmis")
#' estimate_mean(g, ~degree, budget = 2000, unit = "steps", method = walk_nonbacktracking())
#' asymptotic_variance(g, ~degree, "nonbacktracking") / asymptotic_variance(g, ~degree, "rds")
#' @export
walk_nonbacktracking <- function(jumps = NULL) {
  new_walk("nonbacktracking", "non-backtracking walk", jumps)
}
