#' Read a cache as a data frame
#'
#' Returns the contents of the `cache` of a [remote_graph()], from every crawl that has used it, as
#' a data frame. No request is made. The tables are the source's raw responses, and are not
#' representative of the network: to estimate, pass a crawl to an estimation function such as
#' [estimate_mean()].
#'
#' @param x A [remote_graph()] with a `cache`.
#' @param row.names,optional Ignored.
#' @param ... Must be empty.
#' @param what `"ties"`, `"attributes"` or `"lists"`.
#' @return A data frame. Its column `time` is the time of the response, and is `NA` for responses
#'   cached by netsounder 0.1.0.
#'   * `"ties"` has a row for each entry of each list: `from`, `to`, and the `list` that contained
#'     it, `"neighbors"` or `"followers"`. On a directed source, `from` follows `to`.
#'   * `"attributes"` has a row for each vertex with attributes: its `id`, and the attributes first
#'     returned for it or, if there are none, its first profile in a list.
#'   * `"lists"` has a row for each requested list: its `id`, `list`, `pages` and `length`, and its
#'     `status`, which is `"whole"`, `"partial"` or `"unavailable"`.
#' @examplesIf requireNamespace("RSQLite", quietly = TRUE)
#' g <- example_graph("lesmis")
#' api <- remote_graph(function(id) names(igraph::neighbors(g, id)), cache = tempfile())
#' cr <- crawl(api, budget = 10, start = "Javert")
#' head(as.data.frame(api))
#' as.data.frame(api, what = "lists")
#' @export
# nolint start: object_name_linter. The generic names the arguments.
as.data.frame.netsounder_remote <- function(x, row.names = NULL, optional = FALSE, ...,
                                            what = c("ties", "attributes", "lists")) {
  # nolint end
  check_no_dots(...)
  what <- match_choice(what, c("ties", "attributes", "lists"))
  if (is.null(x$cache)) {
    abort_netsounder("argument", c(
      "This remote graph has no {.arg cache} to read.",
      i = "{.fn as.igraph} returns the ties that a crawl observed."
    ))
  }
  file <- open_cache(x$cache, x$name, rlang::current_env())
  on.exit(file$close())
  read_responses <- function(parts) {
    rows <- file$read_rows(parts)
    advance_progress <- new_throttled_progress("Reading the cache", length(rows$value))
    values <- lapply(seq_along(rows$value), function(i) {
      advance_progress()
      file$decode(rows$value[[i]])
    })
    replace(rows, c("value", "time"), list(values, as.double(rows$time)))
  }
  pages <- read_responses(c("neighbors", "followers"))
  table <- switch(what,
    ties = tabulate_cached_ties(pages),
    lists = tabulate_cached_lists(pages),
    attributes = tabulate_cached_attributes(read_responses(c("attributes", "batches")), pages)
  )
  table$time <- .POSIXct(table$time, "UTC")
  list2DF(rlang::set_names(table, make.unique(names(table))))
}

tabulate_cached_ties <- function(pages) {
  pages <- subset_pairs(pages, vapply(pages$value, is.character, NA))
  rows <- rep(seq_along(pages$id), lengths(pages$value))
  ends <- list(pages$id[rows], as.character(unlist(pages$value)))
  is_follower_list <- pages$part[rows] == "followers"
  list(
    from = replace(ends[[1]], is_follower_list, ends[[2]][is_follower_list]),
    to = replace(ends[[2]], is_follower_list, ends[[1]][is_follower_list]),
    list = pages$part[rows], time = pages$time[rows]
  )
}

tabulate_cached_lists <- function(pages) {
  available <- vapply(pages$value, is.character, NA)
  is_last_page <- !vapply(pages$value, has_cursor, NA)
  key <- paste(pages$part, pages$id)
  list <- match(key, unique(key))
  last <- which(!duplicated(list, fromLast = TRUE))
  last <- last[order(list[last])]
  list(
    id = pages$id[last], list = pages$part[last], pages = pages$page[last],
    length = cpp_sum_by_group(as.double(lengths(pages$value) * available), list, length(last)),
    status = c("unavailable", "partial", "whole")[1 + available[last] * (1 + is_last_page[last])],
    time = pages$time[last]
  )
}

tabulate_cached_attributes <- function(responses, pages) {
  is_unbatched <- responses$part == "attributes"
  batches <- responses$value
  batches[is_unbatched] <- Map(as_batch, responses$id[is_unbatched], batches[is_unbatched])
  has_profile_columns <- vapply(pages$value, function(page) !is.null(attr(page, "profiles")), NA)
  batches <- c(batches, lapply(pages$value[has_profile_columns], function(page) {
    list(ids = as.vector(page), rows = seq_along(page), columns = attr(page, "profiles"))
  }))
  types <- new.env(parent = emptyenv())
  for (batch in batches) check_attribute_types(batch$columns, batch$ids[1], types, NULL)
  ids <- lapply(batches, function(batch) batch$ids[order(batch$rows, na.last = NA)])
  columns <- bind_attribute_columns(lapply(batches, `[[`, "columns"), types, lengths(ids))
  time <- rep(c(responses$time, pages$time[has_profile_columns]), lengths(ids))
  ids <- as.character(unlist(ids))
  lapply(c(list(id = ids, time = time), columns), take_rows, which(!duplicated(ids)))
}
