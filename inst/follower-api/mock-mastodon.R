# Ids have 18 digits, more than a double can represent exactly.
format_mastodon_id <- function(number) sprintf("109000000000%06d", number)

# A mock of a Mastodon server: an account's following and followers, and batch account lookup.
mastodon_api <- function(network, limit = Inf, wait = 1) {
  index <- index_follows(network)
  accounts <- index$accounts
  # A suspended account is still served and listed, but with zero counts and empty lists.
  blank <- accounts$state %in% c("suspended", "deactivated")
  entities <- data.frame(
    id = format_mastodon_id(seq_len(nrow(accounts))), username = accounts$name,
    acct = paste0(accounts$name, ifelse(accounts$state == "remote", "@elsewhere.test", "")),
    followers_count = accounts$followers * !blank, following_count = accounts$follows * !blank,
    statuses_count = accounts$posts * !blank,
    suspended = ifelse(blank, TRUE, NA) # NA omits the field
  )
  exists <- accounts$state != "deleted"
  send_accounts <- function(res, rows) send_json_response(res, list2DF(lapply(entities, `[`, rows)))

  # Mastodon sends no Retry-After header.
  set_limit_headers <- function(res, remaining, reset) {
    res$set_header("X-RateLimit-Limit", limit)$set_header("X-RateLimit-Remaining", remaining)
    res$set_header("X-RateLimit-Reset", format(.POSIXct(reset, "UTC"), "%Y-%m-%dT%H:%M:%OS6Z"))
  }
  app <- new_rate_limited_app(
    limit, wait, set_limit_headers, function(res, reset, rejection_count) {
      set_limit_headers(res, 0, reset)
      send_json_response(res, list(error = "Too many requests"), 429)
    }
  )

  make_page_handler <- function(field) {
    function(req, res) {
      row <- match(req$params$id, entities$id)
      if (!isTRUE(exists[row])) {
        return(send_json_response(res, list(error = "Record not found"), 404))
      }
      rows <- if (blank[row]) integer() else index$lists[[field]][[row]]
      rows <- rows[exists[rows]]
      # `max_id` is the id of a follow, not of an account, and decreases from page to page.
      size <- min(parse_query_integer(req, "limit", 40), 80)
      newest <- length(rows) + 1
      offset <- newest - parse_query_integer(req, "max_id", newest)
      page <- slice_page(rows, offset, size)
      format_link <- function(key, value) sprintf("limit=%d&%s=%d", size, key, value)
      set_links(req, res, c(
        `next` = if (length(page$rows) == size) format_link("max_id", newest - page$end),
        prev = if (length(page$rows) > 0) format_link("since_id", newest - offset - 1)
      ))
      send_accounts(res, page$rows)
    }
  }
  app$get("/api/v1/accounts/:id/following", make_page_handler("follows"))
  app$get("/api/v1/accounts/:id/followers", make_page_handler("followers"))

  app$get("/api/v1/accounts", function(req, res) {
    rows <- match(get_query_values(req, "id[]"), entities$id)
    if (length(rows) > 40) {
      return(send_json_response(res, list(error = "Too many ids"), 422))
    }
    send_accounts(res, sort(rows[exists[rows] %in% TRUE]))
  })
  app
}
