# Paginated neighbour lists.

#' @param ids The ids on one page, in any form that `neighbors` may return.
#' @param cursor The value that the callback needs to fetch the next page: one string or number.
#'   `NULL`, `NA` or `""` ends the list. Cursors are cached, so they must not contain credentials.
#' @rdname remote_graph
#' @export
list_page <- function(ids, cursor = NULL) {
  if (length(cursor) == 0 || isTRUE(is.na(cursor)) || identical(cursor, "")) cursor <- NULL
  if (!is.null(cursor) && !is_number(cursor) && !rlang::is_string(cursor)) {
    abort_netsounder(
      "argument", "{.arg cursor} must be one string or number, not {describe_value(cursor)}."
    )
  }
  page <- list(ids = ids, cursor = unname(cursor))
  class(page) <- "netsounder_page"
  page
}

has_cursor <- function(page) !is.null(attr(page, "cursor"))

has_cursor_argument <- function(callback) "cursor" %in% names(formals(args(callback)))

# A service may filter every id out of a page, but not indefinitely.
max_idle_pages <- 50L
max_pages <- 200000L

# The ids that the callback `callback_name` lists for a vertex, or NULL if the vertex is
# unavailable. Pagination stops once there are more than `longest` distinct ids.
fetch_list <- function(session, callback_name, id, longest = Inf) {
  page <- load_page(session, callback_name, id, 1L, NULL)
  if (has_cursor(page)) {
    fetch_later_pages(session, callback_name, id, page, longest)
  } else {
    as.vector(page)
  }
}

fetch_later_pages <- function(session, callback_name, id, page, longest) {
  update_page_size(session, length(page))
  pages <- list()
  cursors <- utils::hashtab()
  distinct_ids <- cpp_new_attribute_index()
  id_count <- idle_pages <- 0L
  while (!is.null(page)) {
    page_number <- length(pages) + 1L
    pages[[page_number]] <- page
    new_id_count <- cpp_count_distinct_ids(distinct_ids, page)
    idle_pages <- if (new_id_count > id_count) 0L else idle_pages + 1L
    id_count <- new_id_count
    cursor <- attr(page, "cursor")
    if (is.null(cursor) || id_count > longest) {
      return(unlist(pages))
    }
    is_repeated <- utils::gethash(cursors, cursor, FALSE)
    if (is_repeated || idle_pages == max_idle_pages || page_number == max_pages) {
      abort_endless_list(
        session, callback_name, id, page_number, if (is_repeated) cursor, idle_pages
      )
    }
    utils::sethash(cursors, cursor, TRUE)
    page <- load_page(session, callback_name, id, page_number + 1L, cursor)
  }
  NULL
}

# The pages are deleted; otherwise a corrected callback would replay the same stored cursors.
abort_endless_list <- function(session, callback_name, id, page_count, repeated_cursor,
                               idle_pages) {
  session$store$delete(lapply(rev(seq_len(page_count)), function(page) {
    list(callback_name, id, page)
  }))
  abort_netsounder("cursor", c(
    "For vertex {format_values(id)}, the pages returned by {.arg {callback_name}} do not end.",
    x = if (!is.null(repeated_cursor)) {
      "Page {format_count(page_count)} repeats the cursor {format_values(repeated_cursor)}."
    } else if (idle_pages == max_idle_pages) {
      "The last {idle_pages} pages have no new id."
    } else {
      "The list has reached the limit of {format_count(page_count)} pages."
    },
    i = "Pass {.arg cursor} to the service, and call {.fn list_page} without a cursor on the last
         page."
  ), session$call)
}

load_page <- function(session, callback_name, id, page_number, cursor) {
  fetch_count <- session$fetch_count
  page <- get_or_request_page(session, callback_name, id, page_number, cursor)
  if (is.null(page)) {
    return(NULL)
  }
  record_page(
    session$empty_lists, callback_name, id, page_number, length(page),
    session$fetch_count > fetch_count
  )
  if (length(page) > 0) record_profiles(session, callback_name, id, page)
  page
}

# The stored page, or else a newly requested one. NULL if the vertex is unavailable.
get_or_request_page <- function(session, callback_name, id, page_number = 1L, cursor = NULL) {
  count_request_once(session, paste(callback_name, page_number, id))
  page <- session$store$get(callback_name, id, page_number)
  if (is.null(page)) {
    response <- send_request(session, callback_name, id, cursor)
    if (!is.null(response)) {
      page <- parse_page(response[[1]], session$graph, callback_name, id, session$call)
    }
    page <- store_response(session, callback_name, id, page %||% FALSE, page_number)
  }
  if (is.character(page)) page
}

parse_page <- function(x, graph, callback_name, id, call) {
  if (!inherits(x, "netsounder_page")) {
    return(parse_neighbour_list(x, graph, callback_name, id, call))
  }
  if (!is.null(x$cursor) && !has_cursor_argument(graph[[callback_name]])) {
    abort_invalid_response(
      callback_name, id, "a cursor", "Add the argument {.arg cursor} to the function.", call
    )
  }
  page <- parse_neighbour_list(x$ids, graph, callback_name, id, call)
  attr(page, "cursor") <- x$cursor
  page
}

# Passes the core the cost of one list entry, as a fraction of the requests of a minimal query. The
# cost depends on the page size, which is known only once a full page has been fetched.
update_page_size <- function(session, size) {
  if (session$unit != "requests" || size < session$page_size) {
    return()
  }
  session$page_size <- size
  graph <- session$graph
  profile_cost <- if (identical(session$profile_source, "batches")) 1 / graph$batch else 0
  page_cost <- if (size > 0) 1 / size else 0
  cpp_set_remote_entry_cost(session$core, (page_cost + profile_cost) / count_min_requests(graph))
}

# The number of requests for a vertex whose lists each fit on one page.
count_min_requests <- function(graph) {
  1 + is_directed_source(graph) + has_unbatched_attributes(graph)
}
