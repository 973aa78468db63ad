local_sqlite <- function(path = ":memory:", ..., env = parent.frame()) {
  testthat::skip_if_not_installed("RSQLite")
  withr::local_db_connection(DBI::dbConnect(RSQLite::SQLite(), path, ...), .local_envir = env)
}

# NETSOUNDER_TEST_POSTGRES is the socket directory of a temporary server, such as .ci/run starts.
# Each test runs in a transaction that is never committed.
local_postgres <- function(..., env = parent.frame()) {
  socket_directory <- Sys.getenv("NETSOUNDER_TEST_POSTGRES")
  testthat::skip_if(socket_directory == "", "NETSOUNDER_TEST_POSTGRES is not set")
  withr::local_timezone("UTC", .local_envir = env) # or R asks systemd, which may be absent
  con <- DBI::dbConnect(
    RPostgres::Postgres(),
    host = socket_directory, port = 5432, user = "postgres", dbname = "postgres", ...
  )
  DBI::dbBegin(con)
  withr::local_db_connection(con, .local_envir = env)
}

# Writes `rows` as a table. Its first `keys` columns have the SQL `type`, and are indexed by
# default.
write_test_table <- function(con, name, rows, type = "TEXT", keys = 2, indexed = seq_len(keys)) {
  table <- DBI::dbQuoteIdentifier(con, name)
  columns <- DBI::dbQuoteIdentifier(con, names(rows))
  types <- replace(DBI::dbDataType(con, rows), seq_len(keys), type)
  DBI::dbExecute(con, paste("CREATE TABLE", table, "(", toString(paste(columns, types)), ")"))
  values <- do.call(paste, c(unname(lapply(rows, DBI::dbQuoteLiteral, conn = con)), sep = ", "))
  DBI::dbExecute(con, paste("INSERT INTO", table, "VALUES", toString(paste0("(", values, ")"))))
  for (column in columns[indexed]) {
    index <- paste0("i", rlang::hash(list(name, column)))
    DBI::dbExecute(con, paste("CREATE INDEX", index, "ON", table, "(", column, ")"))
  }
}

# The Les Miserables graph as edge and vertex tables, with the 77 supplied `ids`.
make_lesmis_tables <- function(ids) {
  ends <- igraph::as_edgelist(netsounder::example_graph("lesmis"), names = FALSE)
  list(
    edges = data.frame(from = ids[ends[, 1]], to = ids[ends[, 2]]),
    vertices = data.frame(id = ids, x = seq_along(ids) / 4, side = rep_len(c("a", "b"), 77))
  )
}

expect_same_crawl <- function(remote, graph, start, formula = ~degree, method = "rds") {
  crawls <- lapply(list(remote, graph), function(g) {
    withr::with_seed(1, netsounder::crawl(g, 30, method, start = start))
  })
  testthat::expect_identical(as.data.frame(crawls[[1]])$id, as.data.frame(crawls[[2]])$id)
  estimates <- lapply(crawls, function(x) stats::coef(netsounder::estimate_mean(x, formula)))
  testthat::expect_equal(estimates[[1]], estimates[[2]])
}
