#' Simulate a survey of a known network
#'
#' Samples vertices uniformly without replacement, within any `strata`, and records all their ties.
#' Pairs of two unsurveyed vertices are unobserved, and the result contains no information on them.
#' Vertex attributes are retained for all vertices unless they are `learned`, so remove any that
#' were computed from the network.
#'
#' @inheritParams index_graph
#' @param size The number of vertices to survey. With `strata`, either a total, which is allocated
#'   in proportion to the stratum sizes with at least two per stratum, or a number for each stratum,
#'   named by its level.
#' @param strata A one-sided formula of attributes, such as `~ grade`. Each combination of their
#'   values is a stratum, from which a separate simple random sample is drawn.
#' @param ties How to treat a directed `g`. With `"either"` or `"mutual"` it is made undirected, and
#'   respondents report the undirected ties. With `"directed"` they report their outgoing ties
#'   (nominations).
#' @param surveyed In place of `size`, the ids to survey, such as earlier respondents together with
#'   those from [next_respondents()]. The resulting survey is not declared uniform.
#' @param learned The names of the vertex attributes that are observed only for respondents. They
#'   are set to missing for unsurveyed vertices, and a model has no access to a held-out
#'   respondent's values. An attribute that is missing for every unsurveyed vertex is treated as
#'   learned even if it is not listed.
#' @param network The name of the vertex attribute that identifies separate networks, as for
#'   [vertex_survey()]. To sample each network separately, also use it in `strata`.
#' @return A `netsounder_survey`, whose `$surveyed` holds the surveyed ids. `as.data.frame()` and
#'   `tidy()` list the observed ties, with any `network` in a third column.
#'   [summary()][summary.netsounder_survey] estimates the number of edges, and
#'   [plot()][plot.netsounder_survey] shows the observed ties and unobserved pairs.
#' @seealso [complete_network()] to predict the unobserved ties.
#' @examples
#' set.seed(1)
#' s <- draw_survey(igraph::sample_grg(200, 0.15), size = 40)
#' s
#' head(as.data.frame(s))
#' @export
draw_survey <- function(g, size, ties = c("either", "mutual", "directed"), learned = NULL,
                        surveyed = NULL, strata = NULL, network = NULL) {
  rlang::check_required(g)
  call <- environment()
  ties <- match_choice(ties, tie_rules)
  directed <- ties == "directed"
  config <- new_reader_config("g", call, network = network)
  graph <- if (directed) read_nominations(g, config) else as_index(g, ties, config = config)
  check_learned(learned, graph)
  strata <- read_strata(strata, graph, learned, call)
  if (is.null(surveyed)) {
    rlang::check_required(size)
    respondents <- draw_respondents(graph$n, size, strata, call)
  } else {
    if (!is.null(strata)) {
      abort_netsounder("argument", "Supply {.arg strata} or {.arg surveyed}, not both.")
    }
    if (!missing(size)) {
      abort_netsounder("argument", "Supply {.arg size} or {.arg surveyed}, not both.")
    }
    respondents <- sort(match_surveyed_positions(surveyed, graph, call))
    if (length(respondents) == 0) abort_netsounder("argument", "The survey has no respondents.")
  }
  if (!cpp_are_valid_lists(graph, respondents)) abort_corrupt("graph", "neighbours", "g")
  survey <- new_survey(
    graph, respondents, list_neighbour_pairs(graph, respondents),
    is.null(surveyed) && is.null(strata),
    ties = if (directed) ties else "either", learned = learned, directed = directed, strata = strata
  )
  if (survey$disagreements > 0 && !directed) abort_corrupt("graph", "neighbours", "g")
  survey
}

tie_rules <- c("either", "mutual", "directed")

# A directed graph, with its out-neighbour lists as `offsets` and `neighbours`.
read_nominations <- function(g, config) {
  graph <- drop_absent_vertices(with_pairs(read_graph(g, NULL, config)))
  if (!graph$directed || length(graph$unobserved) > 0) {
    abort_netsounder(
      "graph", "{.code ties = \"directed\"} needs a directed {.arg g}, with no NA.", config$call
    )
  }
  c(
    graph[intersect(c("n", "ids", "attributes", "network"), names(graph))],
    build_out_lists(deduplicate_pairs(graph[c("from", "to")]), graph$n)
  )
}

# Converts directed `pairs`, sorted by `from` and then `to`, to `offsets` and `neighbours`.
build_out_lists <- function(pairs, n) {
  list(offsets = c(0L, cumsum(tabulate(pairs$from, n))), neighbours = pairs$to - 1L)
}

# Vertices are positions on the roster in every field except `surveyed`, which holds ids.
# - `respondents`: the surveyed vertices, in increasing order.
# - `reports`: distinct pairs `from` a respondent `to` a vertex that it reported, sorted by `from`
#   and then `to`.
# - `missing`: NULL, or the unanswered cells of the respondents' rows, in the same form.
# - `observed`: the ties after `disagreements` are resolved by `ties`, as `offsets` and
#   `neighbours`. They are undirected. For `ties = "directed"` they follow the rule "either".
# - `directed`: whether `reports` holds each respondent's separate report, as opposed to undirected
#   ties listed from both ends.
# - `unreciprocated`: the number of reports whose reverse cell was answered with no tie. Each is one
#   of the `disagreements`, unless the other end's list was truncated.
# - `uniform`: whether the respondents are a uniform sample.
# - `strata`, `response`: any other design, as in survey-read-design.R.
# - `cut_off`: the respondents whose lists reached `limit`, and may be truncated.
# - `complete`: whether no list was truncated and no cell is missing.
# - `learned`: the names of the attributes observed only for respondents, blank for other vertices.
# - `network`: absent, or the separate networks, as in `with_network()`.
new_survey <- function(roster, respondents, reports, uniform,
                       ties = "either", cut_off = integer(), learned = NULL, directed = FALSE,
                       limit = Inf, missing = NULL, strata = NULL, response = NULL) {
  if (length(missing$from) == 0) missing <- NULL
  unreciprocated <- flag_disputed_reports(reports, respondents, integer(), roster$n, missing)
  disputed <- unreciprocated & (tabulate(cut_off, roster$n) == 0)[reports$to]
  resolved <- if (ties == "mutual") subset_pairs(reports, !disputed) else reports
  attributes <- roster$attributes
  learned <- find_learned_attributes(attributes, learned, respondents, roster$n)
  for (name in learned) attributes[[name]] <- mask_values_outside(attributes[[name]], respondents)
  survey <- structure(
    list(
      format = object_format,
      n = roster$n, ids = roster$ids, attributes = attributes, learned = learned,
      surveyed = get_vertex_ids(roster, respondents), respondents = respondents,
      reports = reports, observed = index_pairs(resolved, roster$n), missing = missing,
      uniform = uniform, complete = length(cut_off) == 0 && is.null(missing), cut_off = cut_off,
      limit = limit, ties = ties, directed = directed, disagreements = sum(disputed),
      unreciprocated = sum(unreciprocated), strata = strata, response = response
    ),
    class = "netsounder_survey"
  )
  survey$network <- roster[["network"]]
  if (is.null(missing) || is_nominations(survey)) survey else with_answered_cells(survey)
}

# Whether a report determines only the reporter's cell. Otherwise either end's report determines the
# pair.
is_nominations <- function(survey) {
  isTRUE(survey$directed) &&
    (survey$ties == "directed" || (survey$unreciprocated %||% survey$disagreements) > 0)
}

# For undirected ties, a cell is missing only if its reverse cell is also unanswered.
with_answered_cells <- function(survey) {
  missing <- survey$missing
  is_unanswered <- !is_answered(survey$respondents, missing, survey$n, missing$to, missing$from)
  survey["missing"] <- list(if (any(is_unanswered)) subset_pairs(missing, is_unanswered))
  survey$reports <- list_neighbour_pairs(survey$observed, survey$respondents)
  replace(survey, "complete", length(survey$cut_off) == 0 && !any(is_unanswered))
}

# Whether each vertex `from` is a respondent whose cell for `to` is not missing.
is_answered <- function(respondents, missing, n, from, to) {
  answered <- (tabulate(respondents, n) > 0)[from]
  if (is.null(missing)) {
    answered
  } else {
    answered & !cpp_has_edges(build_out_lists(missing, n), from, to)
  }
}

# Which reports the other end contradicts. A truncated list contradicts no report.
flag_disputed_reports <- function(reports, respondents, cut_off, n, missing = NULL) {
  answerable <- is_answered(setdiff(respondents, cut_off), missing, n, reports$to, reports$from)
  answerable_rows <- which(answerable)
  reciprocated <- cpp_has_edges(
    build_out_lists(reports, n), reports$to[answerable_rows], reports$from[answerable_rows]
  )
  replace(answerable, answerable_rows, !reciprocated)
}

# The data available to a model: the survey restricted to the `fitting` respondents.
build_survey_view <- function(survey, fitting = survey$respondents) {
  if (length(fitting) == length(survey$respondents)) {
    return(survey)
  }
  select_fitting_rows <- function(cells) {
    subset_pairs(cells, (tabulate(fitting, survey$n) > 0)[cells$from])
  }
  new_survey(
    survey, sort(fitting), select_fitting_rows(survey$reports), survey$uniform,
    survey$ties, survey$cut_off[survey$cut_off %in% fitting], survey$learned,
    isTRUE(survey$directed), survey$limit %||% Inf, select_fitting_rows(survey$missing),
    survey$strata, survey$response
  )
}

list_undirected_ties <- function(survey) list2DF(cpp_list_ties(survey$observed))

# The observed ties under the rule `survey$ties`.
list_observed_ties <- function(survey) {
  if (!is_nominations(survey) || survey$ties == "either") {
    return(list_undirected_ties(survey))
  }
  reports <- survey$reports
  if (survey$ties == "mutual") {
    reciprocated <- cpp_has_edges(build_out_lists(reports, survey$n), reports$to, reports$from)
    reports <- subset_pairs(reports, reciprocated & reports$from < reports$to)
  }
  list2DF(reports)
}

list_unsurveyed <- function(survey) which(tabulate(survey$respondents, survey$n) == 0)

count_unobserved_pairs <- function(survey) {
  if (is.null(survey$network)) {
    return(count_all_pairs(survey$n - length(survey$respondents)))
  }
  sum(count_all_pairs(tabulate(survey$network$values[-survey$respondents])))
}

describe_survey_counts <- function(survey) {
  unsurveyed_count <- survey$n - length(survey$respondents)
  missing_cells <- survey$missing
  paste0(
    format_count(length(survey$respondents)), " of ",
    format_count_noun(survey$n, "vertex", "vertices"), " surveyed: ", if (is_nominations(survey)) {
      paste0(
        format_count_noun(length(survey$reports$from), "nomination"), " observed, ",
        format_count_noun(unsurveyed_count, "row"),
        if (!is.null(missing_cells)) {
          paste(" and", format_count_noun(length(missing_cells$from), "cell"))
        }
      )
    } else {
      pairs <- count_unobserved_pairs(survey) +
        length(unique(encode_pair_key(missing_cells$from, missing_cells$to)))
      paste0(
        format_count_noun(count_edges(survey$observed), "tie"), " observed, ",
        format_count_noun(pairs, "pair")
      )
    }, " unobserved."
  )
}

describe_disagreements <- function(survey) {
  paste0(
    "Respondents disagree on ",
    format_count_noun(survey$unreciprocated %||% survey$disagreements, "tie"),
    ", so their reports are treated as nominations. A tie is a nomination in ",
    c(
      either = "either direction", mutual = "both directions", directed = "one direction"
    )[[survey$ties]],
    " (ties = \"", survey$ties, "\")."
  )
}

describe_unlisted <- function(survey) {
  paste("Dropped", format_count_noun(survey$unlisted, "name"), "not on the roster.")
}

describe_survey <- function(survey) {
  names <- names(survey$attributes)
  labels <- paste0(names, ifelse(names %in% survey$learned, " (respondents only)", ""))
  c(
    paste("Vertex survey.", describe_survey_counts(survey)),
    describe_networks(survey$network),
    if (!has_design(survey) && !is_census_survey(survey)) "The sample is not declared uniform.",
    if (is_weighted(survey)) paste0("The sample is ", describe_declared_design(survey), "."),
    describe_absent_classes(find_absent_classes(survey)),
    if (length(survey$cut_off) > 0) {
      paste(
        format_count_noun(length(survey$cut_off), "list"), "reached `limit`, and may be truncated."
      )
    },
    if (is_nominations(survey) && survey$ties != "directed") describe_disagreements(survey),
    if (isTRUE(survey$unlisted > 0)) describe_unlisted(survey),
    if (length(names) > 0) paste("Attributes:", toString(labels))
  )
}

#' @export
print.netsounder_survey <- function(x, ...) {
  x <- check_survey(x)
  write_text(describe_survey(x))
  invisible(x)
}

#' @export
as.data.frame.netsounder_survey <- function(x, ...) {
  x <- check_survey(x)
  ties <- list_observed_ties(x)
  network <- x$network
  if (is.null(network)) {
    return(with_ids(ties, x))
  }
  ties[[network$name]] <- network$values[ties$from]
  with_ids(ties, network)
}

#' @export
tidy.netsounder_survey <- function(x, ...) as.data.frame(x)
