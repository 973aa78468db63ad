# A mock of GitHub's REST API: a user, and a user's following and followers. Account 1 is "user1".
github_api <- function(network, limit = Inf, wait = 1) {
  index <- index_follows(network)
  accounts <- index$accounts
  listed <- !accounts$state %in% c("deleted", "suspended")
  exists <- listed & accounts$state != "deactivated"
  users <- data.frame(login = accounts$name, id = seq_len(nrow(accounts)), type = "User")

  set_limit_headers <- function(res, remaining, reset) {
    res$set_header("x-ratelimit-limit", limit)$set_header("x-ratelimit-remaining", remaining)
    res$set_header("x-ratelimit-reset", sprintf("%.0f", ceiling(reset)))
  }
  # Rejections cycle through the primary limit (403), a secondary limit, and the primary limit
  # (429).
  app <- new_rate_limited_app(
    limit, wait, set_limit_headers, function(res, reset, rejection_count) {
      if (rejection_count %% 3 == 2) {
        set_limit_headers(res, limit, reset + 3600)
        res$set_header("retry-after", ceiling(reset - unclass(Sys.time())))
        send_json_response(res, list(message = "You have exceeded a secondary rate limit."), 403)
      } else {
        set_limit_headers(res, 0, reset)
        send_json_response(
          res, list(message = "API rate limit exceeded."),
          if (rejection_count %% 3 == 1) 403 else 429
        )
      }
    }
  )

  # Login lookup is case-insensitive.
  find_user <- function(req) match(tolower(req$params$login), users$login)
  check_user <- function(req, res) {
    if (isTRUE(exists[find_user(req)])) {
      "next"
    } else {
      send_json_response(res, list(message = "Not Found"), 404)
    }
  }

  make_page_handler <- function(field) {
    function(req, res) {
      rows <- index$lists[[field]][[find_user(req)]]
      rows <- rows[listed[rows]]
      size <- min(parse_query_integer(req, "per_page", 30), 100)
      page_number <- parse_query_integer(req, "page", 1)
      last_page <- ceiling(length(rows) / size)
      format_link <- function(page) sprintf("per_page=%d&page=%d", size, page)
      set_links(req, res, c(
        if (page_number > 1) c(prev = format_link(page_number - 1)),
        if (page_number < last_page) {
          c(`next` = format_link(page_number + 1), last = format_link(last_page))
        },
        if (page_number > 1) c(first = format_link(1))
      ))
      send_json_response(
        res, list2DF(lapply(users, `[`, slice_page(rows, (page_number - 1) * size, size)$rows))
      )
    }
  }
  app$get("/users/:login/following", check_user, make_page_handler("follows"))
  app$get("/users/:login/followers", check_user, make_page_handler("followers"))

  app$get("/users/:login", check_user, function(req, res) {
    row <- find_user(req)
    send_json_response(res, c(
      users[row, ],
      public_repos = accounts$posts[row], followers = accounts$followers[row],
      following = accounts$follows[row]
    ))
  })
  app
}
