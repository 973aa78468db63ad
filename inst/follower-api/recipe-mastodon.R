# The local accounts of one Mastodon server, version 4.3 or later. Requires recipe-http.R.

## ---- mastodon
mastodon_graph <- function(host, token = NULL, rate = 1, ...) {
  request_accounts <- function(...) {
    response <- get_once(paste0(host, "/api/v1/accounts", ...), token)
    if (httr2::resp_status(response) == 429) {
      reset <- header(response, "X-RateLimit-Reset")
      reset <- as.POSIXct(reset, "UTC", format = "%Y-%m-%dT%H:%M:%OS")
      rate_limited(seconds_until(reset, response))
    }
    response
  }
  parse_accounts <- function(response) {
    accounts <- Filter(function(account) !isTRUE(account$suspended), records(response))
    accounts <- accounts[!grepl("@", field(accounts, "acct", ""))] # as in name@another.server
    followers <- field(accounts, "followers_count", 0)
    follows <- field(accounts, "following_count", 0)
    data.frame(
      id = field(accounts, "id", ""), posts = field(accounts, "statuses_count", 0),
      followers, follows, followers_count = followers, follows_count = follows
    )
  }
  make_page_fetcher <- function(path) {
    function(id, cursor) {
      cursor_query <- if (!is.null(cursor)) paste0("&max_id=", escape(cursor))
      response <- request_accounts("/", escape(id), "/", path, "?limit=80", cursor_query)
      if (httr2::resp_status(response) %in% c(404, 410)) vertex_unavailable()
      list_page(parse_accounts(response), next_cursor(response, "max_id"))
    }
  }
  remote_graph(
    make_page_fetcher("following"), followers = make_page_fetcher("followers"),
    attributes = function(ids) {
      parse_accounts(request_accounts("?", paste0("id%5B%5D=", escape(ids), collapse = "&")))
    },
    batch = 40, name = paste("Mastodon at", host), rate = rate, ...
  )
}
