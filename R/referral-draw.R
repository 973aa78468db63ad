#' Simulate a coupon study on a graph
#'
#' Simulates a respondent-driven design on a known network, to evaluate it before fieldwork.
#' Respondents recruit in order of enrolment. Each gives coupons to neighbours drawn uniformly from
#' those who have not yet enrolled, and reports their true degree.
#'
#' If every recruitment chain ends before the sample reaches `size`, one more seed is drawn, as in
#' fieldwork. Printing the sample shows how many seeds were added. Isolated vertices are never
#' sampled, and the sample's `population` is the number of vertices that have a neighbour.
#'
#' To draw many samples, convert the graph once with [index_graph()].
#'
#' @inheritParams index_graph
#' @param size The number of respondents, including seeds. It must not exceed the number of vertices
#'   that have a neighbour.
#' @param seeds The number of initial seeds.
#' @param coupons The number of coupons issued to each respondent.
#' @param redemption The probability that a coupon given to a neighbour is redeemed.
#' @param seed_choice How seeds are drawn: with probability proportional to `"degree"`, or with
#'   `"uniform"` probability.
#' @param start The vertex ids of the initial seeds, as an alternative to drawing `seeds` at random.
#' @return A sample as from [referral_sample()]. Its table has a row per respondent in order of
#'   enrolment, with the columns `id`, `recruiter` and `degree` and the vertex attributes. An
#'   attribute that has one of those three names but different values gets the suffix `.1`.
#' @examples
#' set.seed(1)
#' study <- draw_referrals(example_graph("polblogs"), size = 150, seeds = 5, redemption = 0.8)
#' study
#' head(as.data.frame(study))
#'
#' # Political blogs link mostly to blogs of the same leaning. Compute the root mean squared error
#' # of the estimated proportion of liberal blogs, with 3, 10 and 30 seeds.
#' g <- example_graph("polblogs")
#' truth <- mean(igraph::V(g)$leaning == "liberal")
#' graph <- index_graph(g)
#' sapply(c(3, 10, 30), function(seeds) {
#'   estimates <- replicate(50, {
#'     coef(estimate_mean(draw_referrals(graph, 300, seeds), ~ I(leaning == "liberal")))
#'   })
#'   sqrt(mean((estimates - truth)^2))
#' })
#' @export
draw_referrals <- function(g, size, seeds = 10, coupons = 2, redemption = 1,
                           seed_choice = c("degree", "uniform"), start = NULL,
                           ties = c("either", "mutual")) {
  graph <- as_index(g, ties)
  check_count(size, max = graph$n)
  if (!is.null(start)) {
    start <- resolve_start_seeds(graph, start, size, if (!missing(seeds)) seeds)
    seeds <- length(start)
  }
  check_count(seeds, max = size)
  check_count(coupons)
  if (!is_number(redemption) || redemption <= 0 || redemption > 1) {
    abort_netsounder(
      "argument",
      "{.arg redemption} must be above 0 and at most 1, not {describe_value(redemption)}."
    )
  }
  design <- list(
    size = size, seeds = seeds, start = as.integer(start), coupons = coupons,
    redemption = redemption,
    seeds_by_degree = match_choice(seed_choice, c("degree", "uniform")) == "degree"
  )
  study <- cpp_draw_referrals(graph, design, draw_seed())
  if (length(study$respondents) < size) {
    abort_netsounder("argument", c(
      "{.arg size} is {format_count(size)}, but only {format_count(length(study$respondents))}
       vertices have a neighbour."
    ))
  }
  parent <- study$recruiters
  data <- build_study_table(graph, study$respondents, parent)
  sample <- new_referral(data$id, parent, data$degree, data)
  population <- as.double(sum(cpp_get_degrees(graph, seq_len(graph$n)) > 0))
  replace(sample, c("added_seeds", "population"), list(sum(is.na(parent)) - seeds, population))
}

resolve_start_seeds <- function(graph, start, size, seeds, call = caller_env()) {
  if (!is.null(seeds)) {
    abort_netsounder("argument", "Supply {.arg seeds} or {.arg start}, not both.", call)
  }
  if (length(start) == 0 || length(start) > size) {
    abort_netsounder("argument", c(
      "{.arg start} must contain from 1 to {format_count(size)} ids, not
       {format_count(length(start))}."
    ), call)
  }
  positions <- find_vertex_positions(graph, start, call = call)
  unusable <- duplicated(positions) | cpp_get_degrees(graph, positions) == 0
  if (any(unusable)) {
    abort_netsounder("id", c(
      "{.arg start} has vertices that are repeated or have no neighbour:
       {format_values(get_vertex_ids(graph, positions[unusable]))}."
    ), call)
  }
  positions
}

build_study_table <- function(graph, positions, parent) {
  ids <- get_vertex_ids(graph, positions)
  design_columns <- list(
    id = ids, recruiter = ids[parent], degree = cpp_get_degrees(graph, positions)
  )
  join_columns(design_columns, lapply(graph$attributes, take_rows, positions))
}
