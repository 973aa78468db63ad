# Remote crawls of 2% of the network, each compared with the cost of its source alone.

make_list_callback <- function(index) {
  function(id) {
    v <- as.integer(id)
    index$neighbours[(index$offsets[v] + 1):index$offsets[v + 1]] + 1L
  }
}

# Neighbour lists in pages of 20. `as_page` builds a page from the ids and the next cursor.
make_page_callback <- function(index, as_page) {
  get_list <- make_list_callback(index)
  function(id, cursor = 0) {
    ids <- get_list(id)
    rows <- cursor + seq_len(min(20, length(ids) - cursor))
    as_page(ids[rows], if (cursor + 20 < length(ids)) cursor + 20)
  }
}

make_profiles <- function(ids, degree) list2DF(list(id = ids, degree = degree[as.integer(ids)]))

with_database <- function(path, callback) {
  con <- DBI::dbConnect(RSQLite::SQLite(), path)
  on.exit(DBI::dbDisconnect(con))
  callback(con)
}

callbacks <- quote(lapply(as.character(seq_len(n %/% 50)), make_list_callback(index)))
for (name in names(walks)) {
  add_reference_case(
    paste("remote_graph:", name),
    bquote(crawl(remote_graph(make_list_callback(index)), n %/% 50, .(walks[[name]]), start = 1)),
    callbacks, "the callbacks"
  )
}
sources <- alist(
  pages = remote_graph(make_page_callback(index, list_page)),
  draws = remote_graph(make_list_callback(index), draw = function() sample.int(n, 1)),
  profiles = remote_graph(function(id) make_profiles(make_list_callback(index)(id), degree)),
  "follows, batches" = remote_graph(
    make_list_callback(index), function(ids) make_profiles(ids, degree)[1],
    followers = make_list_callback(index), batch = 25
  ),
  "new cache" = remote_graph(make_list_callback(index), cache = tempfile())
)
for (name in names(sources)) {
  add_reference_case(
    paste("remote_graph:", name),
    bquote(crawl(.(sources[[name]]), n %/% 50, unit = "requests", start = 1)),
    callbacks, "the callbacks"
  )
}
add_reference_case(
  "as.data.frame: cache",
  quote(as.data.frame(remote_graph(make_list_callback(index), cache = cache))), callbacks,
  "the callbacks"
)
add_reference_case(
  "db_graph",
  quote(with_database(database, function(con) crawl(db_graph(con, "edges"), n %/% 200, start = 1))),
  quote(with_database(database, function(con) {
    query <- "SELECT * FROM edges WHERE a = ? OR b = ?"
    for (v in seq_len(n %/% 200)) DBI::dbGetQuery(con, query, params = list(v, v))
  })), "the SQL"
)
add_reference_case(
  "bluesky_graph",
  quote(crawl(
    bluesky_graph(host = Sys.getenv("MOCK_BLUESKY"), rate = Inf), 20 + n %/% 2000,
    unit = "requests", start = "user1.test"
  )),
  quote(for (user in seq_len(20 + n %/% 2000)) {
    httr2::request(Sys.getenv("MOCK_BLUESKY")) |>
      httr2::req_url_path("xrpc/app.bsky.graph.getFollows") |>
      httr2::req_url_query(actor = paste0("user", user, ".test"), limit = 100) |>
      httr2::req_error(function(response) FALSE) |>
      httr2::req_perform() |>
      httr2::resp_body_json()
  }), "the requests"
)
signals <- alist(vertex_unavailable = vertex_unavailable(), rate_limited = rate_limited(1))
for (name in names(signals)) {
  add_reference_case(name, bquote(try(.(signals[[name]]), TRUE)), quote(try(stop(), TRUE)), "stop")
}
