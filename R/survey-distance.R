# The distance model, which implements the interface in survey-model.R. The fitted model holds
# `points`, with a column for each vertex; the `squared` distance threshold, negative if no edges
# are predicted; and `mistakes`, the number of observed pairs that it misclassifies.

#' Predict ties between vertices that are close
#'
#' The model of Hanneke and Xing (2009, section 3.2): two vertices are tied when their Euclidean
#' distance is at most a threshold. The fitted threshold is the smallest one that minimises the
#' number of misclassified observed pairs, which is 0 if any threshold agrees with the survey. The
#' predicted probabilities are 0 or 1. [top_edges()] ranks pairs by `distance`, and pairs at equal
#' distance in a fixed pseudo-random order.
#'
#' On `n` vertices, the thresholds define at most `1 + choose(n, 2)` graphs, and [certify()] gives
#' each of them the same prior. The certificate is therefore valid only if the coordinates were
#' chosen independently of the survey data.
#'
#' Pairs at the same distance are either all tied or all untied. Distances are compared in floating
#' point with no tolerance, so use integer coordinates for a regular grid. The search uses a k-d
#' tree, which takes about linear time in a few dimensions, and is slower above about ten.
#'
#' @param coords The names of numeric vertex attributes, or a numeric matrix, data frame or vector
#'   with a row for each vertex. Row names are matched with the ids. Without them, the rows are in
#'   the order of the vertices.
#' @return A model for [complete_network()].
#' @references Hanneke, S. and Xing, E. P. (2009). Network completion and survey sampling.
#'   *Proceedings of the 12th International Conference on Artificial Intelligence and Statistics*,
#'   JMLR W&CP 5.
#' @examples
#' set.seed(1)
#' g <- igraph::sample_grg(500, 0.1, coords = TRUE)
#' complete_network(draw_survey(g, 100), model_distance(c("x", "y")))
#' @export
model_distance <- function(coords) {
  rlang::check_required(coords)
  is_attribute_names <- is.character(coords) && is.null(dim(coords)) && length(coords) > 0
  if (!is_attribute_names) coords <- as_coordinate_matrix(coords, environment())
  new_model("netsounder_model_distance", "distance threshold", coords = coords)
}

as_coordinate_matrix <- function(coords, call) {
  check_length(coords, max_vertices, call = call)
  numbered <- is.data.frame(coords) && is.integer(attr(coords, "row.names"))
  if (inherits(coords, "integer64")) coords <- convert_values(coords)
  if (is.data.frame(coords)) {
    coords[] <- Map(convert_values, coords, names(coords), MoreArgs = list(call = call))
    numeric <- vapply(coords, is.numeric, NA)
    if (!all(numeric)) {
      abort_netsounder("argument", c(
        "{.arg coords} has columns that are not numbers: {format_values(names(coords)[!numeric])}.",
        i = "Keep only the coordinate columns. Ids can be supplied as row names."
      ), call)
    }
    coords <- as.matrix(coords)
  }
  if (!is.numeric(coords) || length(coords) == 0 || length(dim(coords)) > 2) {
    abort_netsounder("argument", paste(
      "{.arg coords} must be attribute names, or a numeric matrix or data frame,",
      "not {describe_value(coords)}."
    ), call)
  }
  coords <- as.matrix(coords)
  if (numbered) attr(coords, "numbered") <- TRUE
  coords
}

get_attribute_coordinates <- function(names, view, call) {
  check_attributes(names, view, "coords", call)
  as_coordinate_matrix(list2DF(view$attributes[names]), call)
}

align_coordinates <- function(coords, view, call) {
  if (nrow(coords) != view$n) {
    abort_netsounder("argument", paste(
      "{.arg coords} needs a row for each of the {format_count(view$n)} vertices,",
      "but has {format_count(nrow(coords))}."
    ), call)
  }
  if (is.null(rownames(coords))) {
    return(coords)
  }
  ids <- get_vertex_ids(view)
  rows <- find_ids(ids, rownames(coords), call)
  if (anyNA(rows)) {
    abort_netsounder("id", c(
      "{.arg coords} has row names, but none for the vertices {format_values(ids[is.na(rows)])}.",
      i = "Name the rows by id, or remove the names to take the rows in order."
    ), call)
  }
  # Sorting a data frame permutes its default row names, so integer row names may not be ids.
  may_be_row_numbers <- !is.null(view$ids) || isTRUE(attr(coords, "numbered"))
  if (may_be_row_numbers && is.unsorted(rows) && all(rownames(coords) %in% seq_len(view$n))) {
    abort_netsounder("id", c(
      "The row names of {.arg coords} could be ids, or row numbers left over from sorting.",
      i = "Put the rows in the order of the vertices, and remove their names."
    ), call)
  }
  coords[rows, , drop = FALSE]
}

# Squares of larger numbers could overflow.
max_coordinate <- 1e140

build_point_matrix <- function(coords, view, call) {
  read_coordinates <- if (is.character(coords)) get_attribute_coordinates else align_coordinates
  points <- t(unname(read_coordinates(coords, view, call)))
  storage.mode(points) <- "double"
  unusable <- which(colSums(is.na(points) | abs(points) > max_coordinate) > 0)
  if (length(unusable) > 0) {
    abort_netsounder("argument", c(
      "{.arg coords} is missing or too large for the vertices
       {format_values(get_vertex_ids(view, unusable))}.",
      i = "Every vertex needs coordinates, each at most {max_coordinate} in absolute value."
    ), call)
  }
  points
}

# lintr recognises a method only in the file of its generic.
# nolint start: object_name_linter, object_length_linter.

#' @export
fit_model.netsounder_model_distance <- function(model, view, call) {
  points <- build_point_matrix(model$coords, view, call)
  threshold <- cpp_fit_threshold(points, view$observed, view$respondents)
  structure(c(list(points = points), threshold), class = "netsounder_distance")
}

#' @export
score_pairs.netsounder_distance <- function(fitted_model, from, to) {
  as.numeric(cpp_compute_squared_distances(fitted_model$points, from, to) <= fitted_model$squared)
}

#' @export
find_top_pairs.netsounder_distance <- function(fitted_model, vertices, k) {
  pairs <- cpp_find_closest_pairs(fitted_model$points, vertices, k)
  allow_interrupt()
  list2DF(list(
    from = pairs$from, to = pairs$to,
    probability = as.numeric(pairs$squared <= fitted_model$squared), distance = sqrt(pairs$squared)
  ))
}

#' @export
count_pairs.netsounder_distance <- function(fitted_model, vertices, threshold, limit = Inf) {
  cpp_count_close_pairs(fitted_model$points, vertices, fitted_model$squared, limit)
}

#' @export
get_graph_log_prior.netsounder_distance <- function(fitted_model) {
  -log1p(count_all_pairs(ncol(fitted_model$points)))
}

#' @export
describe_fitted_model.netsounder_distance <- function(fitted_model) {
  rule <- if (fitted_model$squared < 0) {
    "No distance threshold fits better than predicting no ties"
  } else {
    paste("The model ties vertices within distance", format(sqrt(fitted_model$squared), digits = 4))
  }
  paste0(
    rule, ", which misclassifies ", format_count_noun(fitted_model$mistakes, "observed pair"), "."
  )
}

# nolint end
