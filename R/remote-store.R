# Storage of a crawl's responses: in its remote graph, or in a cache. The key of a response is its
# `part`, `id` and `page`. The values of `part` are:
# - "neighbors", "followers": a page of ids, with any `cursor` and `profiles` as attributes;
# - "attributes": a vertex's named list of values;
# - "batches": the requested `ids`, their `rows` and the `columns`, keyed by the first id;
# - "crawls": the seed for a method and start, each draw, and an entry for each finished crawl;
# - "paths": a finished crawl object. These are large, so they are read from the cache on demand.
# The value FALSE denotes an unavailable vertex.

new_response_tables <- function() {
  parts <- c("neighbors", "followers", "attributes", "batches", "crawls")
  lapply(rlang::set_names(parts), function(part) utils::hashtab())
}

# Responses are serialized in memory too: millions of live strings would slow garbage collection.
serialize_value <- function(value) serialize(value, NULL, version = 2)

make_page_key <- function(id, page) if (page == 1L) id else list(id, page)

load_responses <- function(file, responses) {
  rows <- file$read_rows(names(responses))
  advance_progress <- new_throttled_progress("Opening the cache", length(rows$id))
  for (i in seq_along(rows$id)) {
    advance_progress()
    utils::sethash(
      responses[[rows$part[i]]], make_page_key(rows$id[i], rows$page[i]), rows$value[[i]]
    )
  }
}

# A store is a list of functions:
# - `get()` returns a response, or NULL if there is none.
# - `put()` stores a response and returns it, or the response that another process stored first.
# - `for_each()` calls a function with the id and value of each response in a `part`.
# - `delete()` removes responses, each identified by a list of its `part`, `id` and `page`.
open_store <- function(graph, call) {
  file <- if (!is.null(graph$cache)) open_cache(graph$cache, graph$name, call)
  responses <- if (is.null(file)) graph$responses else new_response_tables()
  if (!is.null(file)) {
    on.exit(file$close())
    load_responses(file, responses)
    on.exit()
  }
  # Query the locale once, not for each response.
  to_utf8 <- if (l10n_info()[["UTF-8"]]) enc2utf8 else as_utf8
  decode <- file$decode %||% unserialize
  list(
    file = file, responses = responses,
    get = function(part, id, page = 1L) {
      bytes <- utils::gethash(responses[[part]], make_page_key(to_utf8(id), page))
      if (!is.null(bytes)) decode(bytes)
    },
    put = function(part, id, value, page = 1L) {
      id <- to_utf8(id)
      bytes <- serialize_value(value)
      existing <- if (!is.null(file)) file$write(part, id, page, bytes)
      utils::sethash(
        responses[[part]], make_page_key(id, page), if (is.null(existing)) bytes else existing
      )
      if (is.null(existing)) value else decode(existing)
    },
    for_each = function(part, visit) {
      utils::maphash(responses[[part]], function(id, x) visit(id, decode(x)))
    },
    delete = function(keys) {
      for (key in keys) {
        key[[2]] <- to_utf8(key[[2]])
        if (!is.null(file)) file$delete(key)
        utils::remhash(responses[[key[[1]]]], make_page_key(key[[2]], key[[3]]))
      }
    },
    close = function() if (!is.null(file)) file$close()
  )
}
