#' Read a survey of vertices
#'
#' In a vertex survey each respondent lists all their ties, to anyone on a known roster. A pair with
#' a respondent at either end is therefore observed, and a pair of unsurveyed vertices is
#' unobserved.
#'
#' # Reports, or undirected ties
#' With `directed = TRUE`, each row is a report, `from` a respondent `to` a person they named. A tie
#' between two respondents should then appear twice. If any such tie appears only once, the reports
#' are treated as *nominations*: directed ties, each of which is an observation of the nominator's
#' row of the adjacency matrix only. A non-respondent's entire row is then unobserved, and their
#' column is observed. The target network consists of the nominations that the whole roster would
#' make, subject to any `limit`. With `directed = FALSE`, each row is a tie in the lists of both its
#' ends, so no disagreement can be detected. An undirected graph is always read with
#' `directed = FALSE`.
#'
#' With `directed = NULL`, the value is inferred. The rows are reports if every tie is listed with a
#' respondent first, and some are listed in both directions. They are undirected ties if none is
#' listed in both directions, and ties to unsurveyed vertices occur in either order. In any other
#' case where the two interpretations differ, it is an error.
#'
#' # Matrices with `NA`
#' Unsurveyed vertices have rows of `NA`, or `NA` in the block of pairs among themselves. The
#' diagonal is ignored. Any other `NA` is a single missing cell (item non-response), which is also
#' unobserved, and is assumed to be missing at random. Missing edges in a `network` are read in the
#' same way.
#'
#' # Sampling design
#' Unless the survey is a census, estimates need one of three declared designs.
#'
#' * `uniform = TRUE`: a simple random sample of the roster.
#' * `strata = ~ grade`: a simple random sample within each stratum. Every stratum needs a
#'   respondent. The variance of a stratum with a single respondent is computed about the overall
#'   mean.
#' * `response = ~ grade + sex + named`: people responded independently, with log odds that are
#'   linear in these terms. The data cannot verify that response depends on nothing else. `response`
#'   can be combined with `strata`. `~ 1` gives everyone the same response probability.
#'
#' In `response`, text, factors and integer-valued variables with at most 12 distinct values are
#' categorical, and a blank is a level. A level with fewer than 5 members, or with no respondent
#' where sampling variation can explain that, is merged with the largest level. The number of
#' strata, or of levels in the term that has the most, is unlimited. The other terms may have at
#' most 200 coefficients, and that number times the roster size may be at most 50 million.
#'
#' # Weights and standard errors
#' A respondent's weight is the inverse of their response probability. With `uniform` or `strata`,
#' that is the stratum size divided by its number of respondents, and the variance estimator is the
#' standard one for sampling without replacement (Cochran 1977).
#'
#' With `response`, the logistic model is fitted by calibration, so that the weighted respondents
#' match the roster's totals of its terms (Deville and Särndal 1992; Kott 2006). The variance is by
#' linearisation. It uses the residuals from a regression on those terms, and so accounts for the
#' estimation of the weights.
#'
#' The term `named` is the number of nominations that a person would receive from the whole roster.
#' It enters both as a count and as a logarithm. Only the respondents' nominations are observed, and
#' the fit corrects for the resulting measurement error. The correction is original to this package.
#'
#' # Checks of the design
#' `uniform` or `strata` is an error if respondents receive significantly more or fewer nominations
#' than non-respondents, or if response is significantly associated with an attribute. A correctly
#' declared design is rejected with probability at most 0.001. If a class (a level of a categorical
#' attribute) has no respondent, and sampling variation cannot explain that, the class is listed
#' when the survey is printed. Estimation is then an error if that class is a level of `strata` or
#' `response`, and so are tie statistics that use its attribute.
#'
#' # What can be certified
#' [certify()] needs `uniform`, `strata`, or a `response` with only categorical terms, and no
#' missing cell. Lists of undirected ties must not be truncated at `limit`; lists of nominations may
#' be. A model can use the roster's order, its attributes and their patterns of missing values, so
#' none of these may depend on the survey, except for the `learned` attributes. In a uniform sample,
#' an attribute that has one value for all unsurveyed vertices and for no respondent is treated as
#' learned, because it reveals who was surveyed. So is an attribute whose blanks are far more
#' unbalanced between respondents and non-respondents than sampling variation explains.
#'
#' @param edges The observed ties, in any form that [index_graph()] reads. In a table, unused slots
#'   may be blank.
#' @param surveyed The respondents' ids, including those who reported no ties, or a logical value
#'   for each vertex on the roster. It can be omitted if `NA` marks the unobserved pairs. If ids
#'   restart in each `network`, supply a data frame of two columns, the network and the id.
#' @param vertices The roster: the ids of all vertices, surveyed or not, or a data frame of them and
#'   their attributes, as for [index_graph()]. It is required if `edges` is a table, unless the
#'   table also lists the unobserved pairs. For other forms it replaces the graph's vertices and
#'   attributes.
#' @param uniform `TRUE` declares that the respondents are a simple random sample of the roster.
#'   The subset of such a sample that chose to respond is usually not a simple random sample.
#' @param strata A one-sided formula of attributes, such as `~ grade`. It declares a simple random
#'   sample within each combination of their values.
#' @param response A one-sided formula of the predictors of the response probability: attributes
#'   that are known for the whole roster, and the built-in `named`. See below.
#' @param ties The network to derive from nominations: `"directed"` for the nominations themselves,
#'   `"either"` for a tie where at least one person nominates the other, or `"mutual"` for a tie
#'   where both do.
#' @param directed Whether the ties are respondents' reports. See below.
#' @param limit The maximum number of names that a respondent could give. A list that reaches
#'   `limit` may be truncated: it makes the survey incomplete, and a name that it omits does not
#'   count as a disagreement.
#' @param unlisted `"drop"` drops names that are not on the roster, and counts them in `$unlisted`.
#'   They still count towards `limit`. With `directed = FALSE`, they may be at either end of a tie.
#' @param network The name of the column that identifies separate networks, such as villages, as
#'   for [index_graph()]. Pairs in different networks do not count as unobserved. With several
#'   networks, density must be estimated `by` network, and [complete_network()] is an error.
#' @inheritParams draw_survey
#' @inheritParams index_graph
#' @inherit draw_survey return seealso
#' @references Cochran, W. G. (1977). *Sampling Techniques*, 3rd edition. Wiley.
#'
#'   Deville, J.-C. and Särndal, C.-E. (1992). Calibration estimators in survey sampling.
#'   *Journal of the American Statistical Association* 87, 376-382.
#'
#'   Kott, P. S. (2006). Using calibration weighting to adjust for nonresponse and coverage errors.
#'   *Survey Methodology* 32, 133-142.
#' @examples
#' roster <- data.frame(id = c("ana", "ben", "cy", "dee", "eli", "fay"), year = c(1, 1, 2, 2, 3, 3))
#' reports <- data.frame(from = c("ana", "ana", "ben", "ben"), to = c("ben", "dee", "ana", "eli"))
#' s <- vertex_survey(reports, c("ana", "ben", "cy"), roster, uniform = TRUE)
#' summary(s)
#'
#' # Self-selected respondents, weighted by the number of nominations received.
#' set.seed(1)
#' g <- example_graph("polblogs")
#' answered <- sample(igraph::V(g)$name, 800, prob = sqrt(igraph::degree(g)))
#' ties <- igraph::as_data_frame(g)
#' ties <- ties[ties$from %in% answered | ties$to %in% answered, ]
#' summary(vertex_survey(ties, answered, igraph::V(g)$name, directed = FALSE, response = ~named))
#'
#' adjacency <- rbind(c(0, 1, 1, 0), c(1, 0, 0, 1), NA, NA)
#' vertex_survey(adjacency)
#' @export
vertex_survey <- function(edges, surveyed = NULL, vertices = NULL, uniform = FALSE,
                          ties = c("either", "mutual", "directed"), directed = NULL, limit = Inf,
                          learned = NULL, ends = NULL, tie = NULL, na = NULL, absent = NULL,
                          unlisted = c("error", "drop"), strata = NULL, response = NULL,
                          network = NULL, sep = NULL) {
  rlang::check_required(edges)
  check_uniform(uniform, strata, response)
  ties <- match_choice(ties, tie_rules)
  directed <- resolve_directed(ties, directed)
  if (!identical(limit, Inf)) check_count(limit)
  call <- environment()
  # A report from outside the roster is an error, but an undirected tie has no reporter.
  drop <- match_choice(unlisted, c("error", "drop")) == "drop"
  reading <- new_reader_config(
    "edges", call, ends, tie, na, absent, network, sep, "vertex_survey",
    drop_unlisted = c("to", "from")[drop & c(TRUE, isFALSE(directed))]
  )
  full_graph <- with_pairs(read_graph(edges, vertices, reading))
  graph <- drop_absent_vertices(full_graph)
  check_learned(learned, graph)
  if (is.null(vertices) && !is.null(graph$rows) && length(graph$unobserved) == 0) {
    abort_netsounder("argument", c(
      "A data frame of edges needs {.arg vertices}, the roster.",
      i = "The edges omit vertices with no observed tie, which are also part of the population."
    ))
  }
  if (!is.null(surveyed)) {
    present <- setdiff(seq_len(full_graph$n), full_graph$absent)
    surveyed <- which(present %in% match_surveyed_positions(surveyed, full_graph, call))
  }
  respondents <- read_respondents(surveyed, graph, directed, call)
  learned <- find_learned_attributes(graph$attributes, learned, respondents, graph$n)
  strata <- read_strata(strata, graph, learned, call)
  response <- read_response(response, graph, learned, call)
  if (any(uniform, !is.null(strata), !is.null(response))) {
    learned <- c(learned, find_response_indicators(graph$attributes, respondents))
  }
  lists <- read_reports(graph, respondents, directed, call)
  survey <- new_survey(
    graph, respondents, lists$reports, uniform, ties,
    cut_off = respondents[lists$lengths >= limit], learned = learned, directed = lists$directed,
    limit = limit, missing = list_unanswered_cells(graph, respondents, directed), strata = strata,
    response = response
  )
  check_declared_design(survey, call)
  report_full_response(survey)
  survey$unlisted <- length(full_graph$unlisted)
  if (survey$unlisted > 0) inform_netsounder("unlisted", "{describe_unlisted(survey)}")
  if (is_nominations(survey) && ties != "directed") {
    inform_netsounder("disagreements", "{describe_disagreements(survey)}")
  }
  survey
}

resolve_directed <- function(ties, directed, call = caller_env()) {
  if (!is.null(directed)) check_flag(directed, call = call)
  if (ties == "directed" && isFALSE(directed)) {
    abort_netsounder(
      "argument", "{.code ties = \"directed\"} conflicts with {.code directed = FALSE}.", call
    )
  }
  if (ties == "directed") TRUE else directed
}

# The respondents' positions, in increasing order.
read_respondents <- function(surveyed, graph, directed, call) {
  missing <- list_missing_cells(graph, directed)
  respondents <- if (!is.null(surveyed)) {
    surveyed
  } else if (length(missing$from) > 0) {
    infer_respondents(missing, graph$n)
  } else {
    abort_netsounder("argument", c(
      "{.arg surveyed} must give the ids of the respondents.",
      i = "They cannot be inferred from the ties, because a respondent may have reported none.",
      i = "For a census, supply all ids."
    ), call)
  }
  if (length(respondents) == 0) abort_netsounder("argument", "The survey has no respondents.", call)
  if (length(missing$from) > 0) check_missing_pattern(missing, respondents, graph, call)
  respondents
}

match_surveyed_positions <- function(surveyed, graph, call) {
  check_length(surveyed, max_vertices, call = call)
  if (is.logical(surveyed)) {
    if (length(surveyed) != graph$n || anyNA(surveyed)) {
      abort_netsounder("argument", paste(
        "A logical {.arg surveyed} needs TRUE or FALSE for each of the",
        "{format_count(graph$n)} vertices."
      ), call)
    }
    return(which(unname(surveyed)))
  }
  if (!is.null(graph$network)) surveyed <- qualify_surveyed_ids(surveyed, graph, call)
  positions <- find_vertex_positions(graph, surveyed, "surveyed", call)
  repeated <- unique(positions[duplicated(positions)])
  if (length(repeated) > 0) {
    abort_netsounder("id", c(
      "{.arg surveyed} repeats {format_values(get_vertex_ids(graph, repeated))}.",
      i = "List each respondent once, including those who reported no ties."
    ), call)
  }
  positions
}

# The graph's ids for `surveyed`, which may be a data frame of the network and the id.
qualify_surveyed_ids <- function(surveyed, graph, call) {
  network <- graph$network
  column <- if (is.data.frame(surveyed) && ncol(surveyed) == 2) match(network$name, names(surveyed))
  if (!isTRUE(column > 0)) {
    is_ambiguous <- anyDuplicated(network$ids) > 0 && any(surveyed %in% network$ids)
    if (is.data.frame(surveyed) || is_ambiguous) {
      abort_netsounder("id", c(
        "{.arg surveyed} must identify both the network and the id of each respondent.",
        i = "Supply a data frame with two columns, {.field {network$name}} and the id."
      ), call)
    }
    return(surveyed)
  }
  ids <- clean_ids(surveyed[[3 - column]], "surveyed", call)
  groups <- read_network_labels(surveyed[[column]], seq_along(ids), "surveyed", call)
  roster <- list(ids = as_id(network$ids), groups = network$values)
  positions <- find_network_ids(ids, groups, roster, call)
  ifelse(is.na(positions), qualify_ids(ids, groups), get_vertex_ids(graph, positions))
}

# A response model has no effect in a census. The likely cause is that the input has blank rows for
# non-respondents.
report_full_response <- function(survey) {
  if (!is.null(survey$response) && is_census_survey(survey)) {
    empty_list_count <- survey$n - length(unique(survey$reports$from))
    inform_netsounder("full_response", c(
      "Everyone on the roster is in {.arg surveyed}, so {.arg response} has no effect.",
      i = if (empty_list_count > 0) {
        "{format_count_noun(empty_list_count, 'respondent')} reported no ties. Remove any
         non-respondents from {.arg surveyed}."
      }
    ))
  }
}
