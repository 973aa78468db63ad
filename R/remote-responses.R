# Validation and normalization of the neighbour lists that callbacks return.

abort_invalid_response <- function(callback_name, id, problem, remedy, call) {
  abort_netsounder("answer", c(
    "For {if (length(id) == 1) 'vertex' else 'vertices'} {format_values(id)},
     {.arg {callback_name}} returned {problem}.",
    i = remedy
  ), call)
}

# Converts a neighbour list, or one page of it, to character ids. The C++ core drops duplicates and
# the vertex's own id.
parse_neighbour_list <- function(x, graph, callback_name, id, call) {
  if (are_ascii_ids(x)) {
    return(x)
  }
  if (is_profile_table(x, graph)) {
    return(parse_profiles(x, graph, callback_name, id, call))
  }
  if (!is.character(x)) x <- convert_list_to_ids(x, graph, callback_name, id, call)
  is_valid_text <- all(validEnc(x))
  if (is_valid_text) x <- normalize_remote_ids(x)
  if (!is_valid_text || anyNA(x)) {
    abort_invalid_response(
      callback_name, id,
      if (is_valid_text) "a missing or empty id" else "ids that are not valid text",
      "Return only ids. Raise an error for a failed request, or call {.fn vertex_unavailable}.",
      call
    )
  }
  x
}

# Fast path: most services return printable ASCII, which needs no cleaning.
are_ascii_ids <- function(x) {
  is.character(x) && is.null(attributes(x)) && !anyNA(x) &&
    length(cpp_find_irregular_ids(x, visible_ascii)) == 0
}

# The C++ core compares ids bytewise, so they are converted to UTF-8. Text that the locale cannot
# convert is left unchanged.
normalize_remote_ids <- function(ids, arg = "neighbors", call = NULL) {
  ids <- clean_ids(ids, arg, call)
  locale <- l10n_info()
  if (locale[["MBCS"]] || locale[["Latin-1"]]) {
    return(enc2utf8(ids))
  }
  has_encoding <- Encoding(ids) != "unknown"
  replace(ids, has_encoding, enc2utf8(ids[has_encoding]))
}

convert_list_to_ids <- function(x, graph, callback_name, id, call) {
  if (is.data.frame(x) && ncol(x) == 1) x <- x[[1]]
  if (inherits(x, "igraph.vs")) x <- names(x) %||% as.integer(x)
  if (is_json_array(x)) {
    return(vapply(x, convert_list_to_ids, "", graph, callback_name, id, call))
  }
  if (is.null(x) || !is.atomic(x)) {
    abort_invalid_response(
      callback_name, id,
      if (is.data.frame(x)) paste("a data frame of", ncol(x), "columns") else describe_value(x),
      paste(
        "Return a vector of ids, {.code character()} for none, or a data frame with the columns",
        paste0(format_and_list(paste0("{.field ", c("id", get_count_columns(graph)), "}")), "."),
        "Raise an error for a failed request, or call {.fn vertex_unavailable}."
      ),
      call
    )
  }
  withCallingHandlers(as_id(x, callback_name, call), netsounder_error_id = function(cause) {
    problem <- if (is.numeric(x)) {
      "numbers above 2^53, which have lost digits"
    } else {
      describe_value(x)
    }
    abort_invalid_response(callback_name, id, problem, "Return the ids as text.", call)
  })
}

# JSON parsers return an array as an unnamed list. A named list may be the body of an error
# response.
is_json_array <- function(x) {
  is.list(x) && is.null(names(x)) && all(lengths(x) == 1) && all(vapply(x, is.atomic, NA))
}
