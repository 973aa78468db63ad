#' Draw completed networks
#'
#' Each network has the observed edges, and a random draw of the unobserved edges. With the default
#' model the draws are multiple imputations: they include the uncertainty of the fit and the
#' dependence between ties, so their variation represents the uncertainty about the true network.
#' [estimate_with()] pools any statistic or model over them.
#'
#' @section How the default model draws:
#' The procedure is original to this package. Each draw has three steps.
#'
#' 1. Target statistics are drawn jointly from the estimated sampling distribution of
#'    [estimate_structure()], with its standard errors multiplied by 1.1. They are the number of
#'    edges, transitivity, the dispersion of the degrees, assortativity by up to six categorical
#'    attributes that are known for the whole roster and, for nominations, reciprocity.
#' 2. Each vertex's popularity is multiplied by a gamma variable, whose relative variance decreases
#'    with the number of nominations that the vertex received. For nominations, each
#'    non-respondent's out-degree is also imputed, up to `limit`, by predictive mean matching
#'    (Little 1988).
#' 3. The unobserved pairs are drawn by Metropolis-Hastings from a tapered exponential random graph
#'    model (Fellows and Handcock 2017). Its offsets are the fitted log odds, and it is centred on
#'    the targets.
#'
#' To estimate the targets, a survey with no declared design is weighted as with
#' `response = ~ named`. Single missing cells are first imputed twelve times, at tie rates that span
#' both the model's prediction and the observed rate in the rest of their rows.
#'
#' @section Validity of the draws:
#' Interval coverage has been checked by simulation for the target statistics. Other statistics,
#' such as distances, are accurate only to the extent that the targets and the model determine them.
#' If a level of a categorical attribute has no respondent, and sampling variation cannot explain
#' that, the only targets are transitivity and reciprocity. There are no targets if the only missing
#' data are single cells of the adjacency matrix (item non-response), or if lists of undirected ties
#' were truncated at `limit`. The draws then vary in their total number of ties, and may have too
#' few triangles.
#'
#' With any other model the pairs are drawn independently, and the draws' ranges are not confidence
#' intervals.
#'
#' @param object A result of [complete_network()].
#' @param nsim The number of networks to draw, up to 100,000. Together they may have at most 100
#'   million edges and vertices.
#' @param seed If not `NULL`, passed to [set.seed()].
#' @param ... Must be empty.
#' @return A list of `nsim` igraphs, with the vertices' attributes and the edge attribute
#'   `observed`.
#' @references Fellows, I. E. and Handcock, M. S. (2017). Removing phase transitions from Gibbs
#'   measures. *Proceedings of Machine Learning Research* 54, 289-297.
#'
#'   Little, R. J. A. (1988). Missing-data adjustments in large surveys. *Journal of Business and
#'   Economic Statistics* 6, 287-296.
#' @examples
#' set.seed(1)
#' fit <- complete_network(draw_survey(example_graph("polblogs"), 250))
#' draws <- simulate(fit, nsim = 19)
#' range(sapply(draws, igraph::edge_density))   # A 90% range, from 19 draws.
#' @importFrom stats simulate
#' @export
simulate.netsounder_completion <- function(object, nsim = 1, seed = NULL, ...) {
  check_no_dots(...)
  object <- check_completion(object)
  check_count(nsim, max = 1e5)
  survey <- object$survey
  check_drawn_count(
    nsim * (count_edges(survey$observed) + survey$n + estimate_unobserved_ties(survey) / 2)
  )
  if (!is.null(seed)) set.seed(seed)
  map_draws(object, nsim, identity, environment())
}

max_drawn_edges <- 1e8

check_drawn_count <- function(count, call = caller_env()) {
  if (count > max_drawn_edges) {
    abort_netsounder("limit", c(
      "The draws would exceed the limit of {format_count(max_drawn_edges)} edges and vertices.",
      i = "Use a smaller {.arg nsim}."
    ), call)
  }
}
