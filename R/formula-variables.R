# Resolves the names in a formula to values on the vertices of a vertex table.

list_variables <- function(table) {
  built_in <- c("degree", "indegree", "outdegree", "clustering")
  union(built_in[lengths(table[built_in]) > 0], names(table$attributes))
}

# The values of an attribute or a built-in variable, or NULL if `name` is neither.
get_vertex_variable <- function(name, table, call) {
  attribute <- table$attributes[[name]]
  namesakes <- table$attributes[names(table$attributes) %in% name]
  if (length(namesakes) > 1 && length(unique(namesakes)) > 1) {
    abort_netsounder(
      "formula", "Several different columns are named {.field {name}}. Rename all but one.", call
    )
  }
  if (!name %in% c("degree", "clustering", names(table$unavailable_terms))) {
    return(attribute)
  }
  if (is.null(table[[name]])) {
    return(attribute %||% abort_netsounder("design", table$unavailable_terms[[name]], call))
  }
  is_consistent <- is.null(attribute) ||
    (is.numeric(attribute) && isTRUE(all(abs(parse_numbers(attribute) - table[[name]]) < 1e-8)))
  if (!is_consistent) {
    abort_netsounder("formula", c(
      "{.field {name}} is both a vertex attribute and a built-in variable, and their values
       differ.",
      i = "Rename or remove the attribute."
    ), call)
  }
  table[[name]]
}

# The vector `name` in `env`, aligned with the table's vertices, or NULL if it does not have a value
# per vertex. It is matched by its names if it has any, and otherwise by position. A matrix or data
# frame is never subset.
align_external_variable <- function(name, table, env, call) {
  value <- get0(name, env)
  if (!is.atomic(value) || length(dim(value)) > 1) {
    return(NULL)
  }
  has_graph_length <- isTRUE(length(value) == table$n)
  if (is.null(names(value))) {
    return(if (has_graph_length) take_rows(value, table$position))
  }
  indices <- find_ids(as_id(table$id), names(value), call)
  if (has_graph_length || !all(is.na(indices))) {
    align_named_variable(value, name, indices, table, call)
  }
}

align_named_variable <- function(value, name, indices, table, call) {
  ids <- as_id(table$id)
  # The vertices of a remote crawl are not known in advance, so there unmatched vertices get NA.
  unmatched <- (is.na(indices) & !is.na(table$n)) | ids %in% names(value)[duplicated(names(value))]
  if (any(unmatched)) {
    abort_netsounder("id", c(
      "{.field {name}} is matched to vertex ids by its names, but has no value or several values for
       {format_values(unique(ids[unmatched]))}.",
      x = if (anyNA(indices) && length(ids) == length(value)) {
        "These names match no vertex: {format_values(names(value)[-indices[!is.na(indices)]])}."
      },
      i = "Name each value by its vertex's id, with NA where it is missing. If the values are in
           the order of the vertices, remove the names with {.fn unname}."
    ), call)
  }
  take_rows(value, indices)
}
