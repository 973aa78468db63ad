#' The stratified crawl
#'
#' The default method, unless the crawl has uniform draws with `draw_cost <= 4` and no profiles (see
#' [crawl()]). A random walk uses one entry of each neighbour list that it queries. The stratified
#' crawl uses all entries, by dividing the vertices into three strata: the queried vertices, whose
#' values are known; the listed vertices (their unqueried neighbours), which it samples directly;
#' and the unobserved vertices, which it reaches by short tours. `method = "stratified"` selects it.
#'
#' The design and its estimator are specific to this package, and their constants were tuned by
#' simulation on public social networks. `vignette("random-walks")` proves that each round is
#' unbiased.
#'
#' @section Design:
#' The initial phase is a non-backtracking walk (Lee, Xu and Eun, 2012), which continues until
#' enough vertices are listed for tours to be short. On a very large network with a small budget,
#' the initial phase may use the entire budget. The crawl then proceeds in rounds. Each round draws
#' one listed vertex with a known probability, and starts tours from it. A tour is a
#' non-backtracking walk that ends when it leaves the unobserved stratum.
#'
#' The sampling depends on neither the variables nor the budget. Any variable can therefore be
#' estimated afterwards, and a larger budget extends the same crawl.
#'
#' Every `start` vertex is queried. The four with the longest neighbour lists start the walkers of
#' the initial phase, and `burn_in` applies only to that phase. The other starts add listed
#' vertices, and introduce no bias. If one list has more than 1,000 entries and would dominate all
#' other lists, adding its entries to the listed stratum is deferred, and tours start from its
#' vertex meanwhile.
#'
#' With `method = "stratified"`, the crawl uses only links, and a disconnected graph is an error
#' unless `access` is supplied. With `method = "auto"`, it also uses any available profiles and
#' draws. It takes three draws initially, and further draws at a rate that increases with the
#' estimated fraction of the network that it has missed.
#'
#' @section Estimator:
#' A round estimates the total of a variable with Des Raj's (1956) estimator: the sum over the
#' queried vertices, plus the drawn vertex's value divided by its selection probability. The visits
#' of the tours estimate the total over the unobserved vertices: each visit is weighted by the
#' inverse of its degree and the inverse of its tour's probability. With profiles, the sum over the
#' listed vertices is also exact.
#'
#' A round's weight is proportional to the square root of the number of queried vertices, divided by
#' the number of listed ones. These weights are calibrated (Deville and Särndal, 1992) on up to six
#' quantities of known mean, with a ridge equivalent to 20 rounds, and kept above 5% of their first
#' values. With profiles or draws, a known number of vertices `N` is one of those quantities, unless
#' the rounds' estimate `R` of it, plus its standard error, is below `0.9 * N`.
#'
#' A mean is the ratio of two composite means, each of three components. The initial phase and the
#' rounds are weighted by their queries, with those of the initial phase multiplied by
#' `0.85 * sqrt(s)`, where `s` is the unobserved fraction of the vertices, or 0.05 if that is more.
#' The mean of `k` uniform draws has the weight `v / (v + 1 / k)`, where `v = 0.05 * m^2` and `m` is
#' the estimated fraction of the vertices that the links missed. Before the first round, `m` comes
#' from capture-recapture, and is 0 if that estimates over 10 times the observed number of vertices.
#' If `N` is unknown, `m` is 0.3. Once every vertex is queried, the estimates are exact.
#'
#' @section Standard error:
#' The variances of the three components are added, with Satterthwaite's (1946) degrees of freedom.
#' * The rounds: the sum of their squared, weighted, leave-one-out residuals from the calibration.
#' * The initial phase: as for [walk_rds()], with one more batch that equals the largest. Its
#'   standard error is at least that of a jackknife over its walkers, and at least its distance from
#'   the composite estimate.
#' * The draws: that of a simple random sample, plus a squared bias of the other components, which
#'   is taken to be `0.7 * m` standard deviations.
#'
#' Without draws, a part of the network was evidently missed if `N` exceeds the upper 99% limit of
#' `R`, computed as in [estimate_size()], or if `R + se < 0.9 * N`. The missed fraction is then at
#' most `1 - (R - 2 * se) / N`. [crawl()] describes its effect on the intervals.
#'
#' The limits of a proportion also allow for a class that the crawl did not find, at least as
#' Wilson's limit for no cases does. The sample size for that limit counts each draw and each round
#' as 1, and each initial step as the inverse of its degree; rounds and steps are divided by the
#' fraction of the vertices that were not counted exactly. A class with `c < 30` observed members
#' may be a community that the links missed, so the odds of `f * (1 - c / 30)^2` are added to those
#' of the 95% limit. Here `f` is `m` plus twice the relative standard error of `R`, and at most the
#' unobserved fraction and the limit from the draws alone. Without draws, it is 0 if there is no `R`
#' or a missed part is already evident.
#'
#' The constants 20, 0.85, 0.9, both 0.05, 10, 0.3, 0.7 and 30 were tuned by simulation.
#'
#' @inherit walk_rds return
#' @family walk methods
#' @references
#' Des Raj (1956). Some estimators in sampling with varying probabilities without replacement.
#' *Journal of the American Statistical Association* 51, 269-284.
#'
#' Deville, J.-C. and Särndal, C.-E. (1992). Calibration estimators in survey sampling. *Journal of
#' the American Statistical Association* 87, 376-382.
#'
#' Lee, Xu and Eun (2012). Beyond random walk and Metropolis-Hastings samplers: why you should not
#' backtrack for unbiased graph sampling. *SIGMETRICS*. \doi{10.1145/2318857.2254795}
#'
#' Satterthwaite, F. E. (1946). An approximate distribution of estimates of variance components.
#' *Biometrics Bulletin* 2, 110-114.
#' @examples
#' set.seed(1)
#' cr <- crawl(example_graph("polblogs"), budget = 200, method = walk_stratified())
#' estimate_mean(cr, ~ degree + leaning)
#' estimate_size(cr)
#' @export
walk_stratified <- function() new_walk("stratified", "stratified crawl", NULL)

# Every start is queried, but at most this many become walkers of the initial phase.
max_initial_walkers <- 4

choose_stratified_burn_in <- function(walkers, budget) {
  choose_burn_in(min(walkers, max_initial_walkers), max(budget - walkers, 0))
}

# One state machine runs all initial walkers, since they share the set of observed vertices.
adjust_stratified_settings <- function(walk, settings, graph, budget, unit, call) {
  if (graph$components > 1 && settings$draw_cost == 0 && !isTRUE(walk$access$is_explicit)) {
    abort_netsounder("disconnected", c(
      "The graph has {format_count(graph$components)} components, but the stratified crawl cannot
       leave the components of its starts.",
      i = "Use {.code method = \"auto\"}, which uses uniform draws, or pass only the component of
           interest."
    ), call)
  }
  n_initial <- min(settings$walkers, max_initial_walkers)
  settings[c("seeds", "inner_walkers", "burn_in", "walkers")] <-
    list(settings$walkers, n_initial, n_initial * settings$burn_in, 1)
  settings
}
