# GitHub's users, identified by login. Requires recipe-http.R.

## ---- github
github_graph <- function(host, token = NULL, rate = 1, ...) {
  request_user <- function(login, ...) {
    response <- get_once(paste0(host, "/users/", escape(login), ...), token)
    status <- httr2::resp_status(response)
    get_numeric_header <- function(name) as.numeric(header(response, name))
    if (status %in% c(403, 429)) {
      if (!is.na(get_numeric_header("retry-after"))) rate_limited(get_numeric_header("retry-after"))
      if (get_numeric_header("x-ratelimit-remaining") %in% 0) {
        rate_limited(seconds_until(get_numeric_header("x-ratelimit-reset"), response))
      }
      if (status == 429 || grepl("rate limit", httr2::resp_body_string(response))) rate_limited(60)
    }
    if (status == 404) vertex_unavailable()
    httr2::resp_check_status(response)
  }
  make_page_fetcher <- function(path) {
    function(id, cursor) {
      response <- request_user(
        id, "/", path, "?per_page=100&page=", if (is.null(cursor)) 1 else cursor
      )
      list_page(field(records(response), "login", ""), next_cursor(response, "page"))
    }
  }
  fetch_profile <- function(id) {
    user <- httr2::resp_body_json(request_user(id))
    # Logins are case-insensitive, so a `start` in another case would give one account two ids.
    if (!identical(user$login, id)) stop("Expected the login ", id, ", but got ", user$login, ".")
    list(
      repos = user$public_repos, followers = user[["followers"]], follows = user[["following"]],
      followers_count = user[["followers"]], follows_count = user[["following"]]
    )
  }
  remote_graph(
    make_page_fetcher("following"), fetch_profile, followers = make_page_fetcher("followers"),
    name = paste("GitHub at", host), rate = rate, ...
  )
}
