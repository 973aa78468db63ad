# The attributes of the vertices outside a sample, which determine the levels of a categorical term.

# A vertex table with the attributes of the whole population, or NULL if they are unknown.
get_roster_table <- function(design) UseMethod("get_roster_table")

#' @export
get_roster_table.default <- function(design) NULL

#' @export
get_roster_table.design_census <- function(design) design$table

#' @export
get_roster_table.design_survey <- function(design) {
  survey <- design$sample
  names <- setdiff(names(survey$attributes), design$partial)
  list(id = seq_len(survey$n), attributes = survey$attributes[names])
}

# A saved crawl has no source, and a remote source has no list of vertices.
#' @export
get_roster_table.design_crawl <- function(design) {
  graph <- cpp_unwrap_source(design$sample$source)$graph
  if (!is.null(graph) && !is_remote(graph)) {
    list(id = seq_len(graph$n), attributes = graph$attributes)
  }
}

#' @export
get_roster_table.design_pool <- function(design) {
  Find(Negate(is.null), lapply(design$members, get_roster_table))
}
