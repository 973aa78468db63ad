# A mock of Bluesky's AppView: getFollows, getFollowers, getProfile and getProfiles. Account 1 is
# "did:plc:0001", with the handle "user1.test". Bluesky has no hidden lists, but the mock serves the
# network's hidden lists as empty lists.
bluesky_api <- function(network, limit = Inf, wait = 1) {
  index <- index_follows(network)
  accounts <- index$accounts
  profiles <- data.frame(
    did = accounts$id, handle = paste0(accounts$name, ".test"),
    createdAt = "2024-02-06T12:00:00.000Z", followersCount = accounts$followers,
    followsCount = accounts$follows, postsCount = accounts$posts
  )
  basic_profiles <- profiles[1:3] # list entries have no counts
  listed <- !accounts$state %in% c("deleted", "suspended")
  hosted <- listed & accounts$state != "deactivated"
  find_rows <- function(actors) {
    ifelse(startsWith(actors, "did:"), match(actors, profiles$did), match(actors, profiles$handle))
  }
  send_error <- function(res, message, error = "InvalidRequest") {
    send_json_response(res, list(error = error, message = message), 400)
  }

  # `reset` is sent as Unix time in seconds, rounded down.
  set_limit_headers <- function(res, remaining, reset) {
    res$set_header("RateLimit-Limit", limit)$set_header("RateLimit-Remaining", remaining)
    res$set_header("RateLimit-Reset", sprintf("%.0f", floor(reset)))
  }
  app <- new_rate_limited_app(
    limit, wait, set_limit_headers, function(res, reset, rejection_count) {
      set_limit_headers(res, 0, reset)
      send_json_response(
        res, list(error = "RateLimitExceeded", message = "Rate Limit Exceeded"), 429
      )
    }
  )

  check_actor <- function(req, res) {
    valid <- isTRUE(grepl("^(did:[a-z]+:.+|[a-zA-Z0-9-]+([.][a-zA-Z0-9-]+)+)$", req$query$actor))
    if (valid) "next" else send_error(res, "Error: actor must be a valid did or a handle")
  }

  make_page_handler <- function(field) {
    function(req, res) {
      row <- find_rows(req$query$actor)
      size <- parse_query_integer(req, "limit", 50)
      offset <- parse_query_integer(req, "cursor", 0)
      if (!size %in% 1:100) {
        return(send_error(res, "Error: limit must be from 1 to 100"))
      }
      if (is.na(offset)) {
        return(send_error(res, "Malformed cursor"))
      }
      if (!isTRUE(hosted[row])) {
        return(send_error(res, paste("Actor not found:", req$query$actor)))
      }
      # Accounts are filtered after pagination, so a short page need not be the last.
      page <- slice_page(index$lists[[field]][[row]], offset, size)
      body <- list(subject = as.list(basic_profiles[row, ]))
      body[[field]] <- list2DF(lapply(basic_profiles, `[`, page$rows[listed[page$rows]]))
      if (length(page$rows) == size) body$cursor <- sprintf("%d", page$end)
      send_json_response(res, body)
    }
  }
  app$get("/xrpc/app.bsky.graph.getFollows", check_actor, make_page_handler("follows"))
  app$get("/xrpc/app.bsky.graph.getFollowers", check_actor, make_page_handler("followers"))

  app$get("/xrpc/app.bsky.actor.getProfile", check_actor, function(req, res) {
    row <- find_rows(req$query$actor)
    switch(if (is.na(row)) "deleted" else accounts$state[row],
      deleted = send_error(res, "Profile not found"),
      suspended = send_error(res, "Account has been suspended", "AccountTakedown"),
      deactivated = send_error(res, "Account is deactivated", "AccountDeactivated"),
      send_json_response(res, as.list(profiles[row, ]))
    )
  })

  app$get("/xrpc/app.bsky.actor.getProfiles", function(req, res) {
    actors <- get_query_values(req, "actors")
    if (!length(actors) %in% 1:25) {
      return(send_error(res, "Error: actors must have from 1 to 25 elements"))
    }
    rows <- find_rows(actors)
    send_json_response(
      res, list(profiles = list2DF(lapply(profiles, `[`, rows[hosted[rows] %in% TRUE])))
    )
  })
  app
}
