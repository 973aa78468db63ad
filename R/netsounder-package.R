#' @section Where to start:
#' 1. Obtain a sample with [crawl()], [referral_sample()] or [vertex_survey()].
#' 2. Estimate population quantities with [estimate_mean()], [estimate_total()], [estimate_ratio()],
#'    [estimate_quantile()], [estimate_distribution()], [estimate_glm()] or [estimate_structure()].
#'    Each accepts every kind of sample, and its help page names and cites its method.
#' 3. From a survey, predict the unobserved ties with [complete_network()], and bound the number of
#'    prediction errors with [certify()].
#' @examples
#' set.seed(1)
#' g <- example_graph("lesmis")
#'
#' # The mean degree of all 77 characters, estimated from a crawl that queries 30.
#' estimate_mean(crawl(g, budget = 30), ~degree)
#'
#' # The most probable unobserved ties, after 30 characters have reported their ties.
#' top_edges(complete_network(draw_survey(g, 30)), 5)
#' @keywords internal
#' @useDynLib netsounder, .registration = TRUE
#' @importFrom Rcpp evalCpp
#' @importFrom rlang %||% .data caller_arg caller_env
"_PACKAGE"

#' @examples
#' set.seed(1)
#' g <- example_graph("lesmis")
#' tidy(estimate_mean(g, ~degree, budget = 30))
#' as.igraph(complete_network(draw_survey(g, 30)))
#' @importFrom generics tidy
#' @export
generics::tidy
