# Code shared by the mocks. Source the mock-*.R files into an environment other than the global one:
# webfakes copies an app to another process, without the global environment.

# The accounts with their tie counts, and each account's lists as row numbers, newest follow first.
index_follows <- function(network) {
  accounts <- network$accounts
  rows <- lapply(network$follows, function(id) rev(match(id, accounts$id)))
  split_by_row <- function(x, row) unname(split(x, factor(row, seq_len(nrow(accounts)))))
  lists <- list(
    follows = split_by_row(rows$to, rows$from), followers = split_by_row(rows$from, rows$to)
  )
  accounts[names(lists)] <- lapply(lists, lengths)
  lists <- lapply(lists, replace, accounts$state == "hidden", list(integer()))
  list(accounts = accounts, lists = lists)
}

# Up to `size` entries after the first `offset`. `end` is the `offset` of the next page.
slice_page <- function(rows, offset, size) {
  rows <- rows[offset + seq_len(max(0, min(size, length(rows) - offset)))]
  list(rows = rows, end = offset + length(rows))
}

# Returns NA unless the value consists of 1 to 9 digits.
parse_query_integer <- function(req, name, default) {
  value <- req$query[[name]]
  if (is.null(value)) default else if (grepl("^[0-9]{1,9}$", value)) as.integer(value) else NA
}

get_query_values <- function(req, name) {
  unlist(req$query[names(req$query) == name], use.names = FALSE)
}

send_json_response <- function(res, body, status = 200) {
  res$set_status(status)$send_json(body, auto_unbox = TRUE)
}

# `queries` holds a query string for each link relation, such as "next".
set_links <- function(req, res, queries) {
  if (length(queries) > 0) {
    links <- sprintf('<http://%s%s?%s>; rel="%s"', req$get_header("Host"), req$path, queries,
                     names(queries))
    res$set_header("Link", paste(links, collapse = ", "))
  }
}

# An app with a rate limit. After every `limit` accepted requests, it rejects requests for `wait`
# seconds by calling `send_rejection(res, reset, rejection_count)`. Counting requests instead of
# time gives the same rejections on fast and slow machines.
# `set_limit_headers(res, remaining, reset)` sets the headers that every response has.
#
# /requests returns the number of `requests`, of `rejections` among them, and of requests that came
# `early`, before the delay of an earlier rejection had elapsed.
new_rate_limited_app <- function(limit, wait, set_limit_headers, send_rejection) {
  force(list(limit, wait, set_limit_headers, send_rejection))
  counts <- list(requests = 0, rejections = 0, early = 0)
  remaining <- limit
  reset <- NULL
  increment_count <- function(name) counts[[name]] <<- counts[[name]] + 1

  app <- webfakes::new_app()
  app$get("/requests", function(req, res) send_json_response(res, counts))
  app$use(function(req, res) {
    increment_count("requests")
    now <- unclass(Sys.time())
    if (!is.null(reset) && now >= reset) {
      remaining <<- limit
      reset <<- NULL
    }
    if (remaining > 0) {
      remaining <<- remaining - 1
      if (is.finite(limit)) set_limit_headers(res, remaining, now + wait)
      return("next")
    }
    if (is.null(reset)) reset <<- now + wait else increment_count("early")
    increment_count("rejections")
    send_rejection(res, reset, counts$rejections)
  })
  app
}
