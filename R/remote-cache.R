# A cache is a SQLite file, identified by its `application_id` and `user_version`. The table
# `source` holds the source name. The table `answers` holds the serialized responses described in
# remote-store.R, each with its `time` in Unix seconds. Version 1 had no `page` or `time` column,
# and used a write-ahead log.
cache_application_id <- 1314082372L
cache_version <- 2L

answers_schema <-
  "(part TEXT, id TEXT, page INTEGER, value BLOB, time REAL, UNIQUE (part, id, page))"

# When requests take more than this many seconds, each write is synced to disk. Syncing protects
# against power failure, and adds little to so slow a request.
slow_request_seconds <- 0.02

open_cache <- function(path, name, call) {
  con <- connect_cache(path, name, call)
  with_cache_errors <- function(expr) {
    withCallingHandlers(expr, error = function(e) abort_cache(path, e, call))
  }
  # A persistent journal avoids creating a file per response. Any error here recurs at first use.
  try(query_pragma(con, "journal_mode = PERSIST"), silent = TRUE)
  insert <- NULL
  last_write <- 0
  is_synchronous <- TRUE
  # A connection can have at most one open statement.
  release_statement <- function() {
    if (!is.null(insert)) DBI::dbClearResult(insert)
    insert <<- NULL
    con
  }
  key_clause <- "FROM answers WHERE part = ? AND id = ? AND page = ?"
  read_value <- function(key) {
    query <- paste("SELECT value", key_clause)
    with_cache_errors(DBI::dbGetQuery(release_statement(), query, params = key)$value[[1]])
  }
  insert_row <- function(row, now) {
    if (is_synchronous != (now - last_write > slow_request_seconds)) {
      is_synchronous <<- !is_synchronous
      run_statements(
        release_statement(), paste("PRAGMA synchronous =", if (is_synchronous) "FULL" else "OFF")
      )
    }
    insert <<- insert %||%
      DBI::dbSendStatement(con, "INSERT OR IGNORE INTO answers VALUES (?, ?, ?, ?, ?)")
    DBI::dbBind(insert, c(row, now))
    last_write <<- unclass(Sys.time())
    DBI::dbGetRowsAffected(insert) == 1
  }
  list(
    read_rows = function(parts) {
      query <- paste0("SELECT * FROM answers WHERE part IN (", toString(sQuote(parts, FALSE)), ")")
      lapply(
        with_cache_errors(DBI::dbGetQuery(release_statement(), paste(query, "ORDER BY rowid"))),
        unclass
      )
    },
    read = read_value,
    # Returns NULL or, if another process wrote this key first, the stored bytes, which are what a
    # rerun will read.
    write = function(part, id, page, bytes) {
      added <- with_cache_errors(insert_row(list(part, id, page, list(bytes)), unclass(Sys.time())))
      if (!added) read_value(list(part, id, page))
    },
    delete = function(key) {
      statement <- paste("DELETE", key_clause)
      with_cache_errors(DBI::dbExecute(release_statement(), statement, params = key))
    },
    decode = function(bytes) with_cache_errors(unserialize(bytes)),
    close = function() {
      on.exit(DBI::dbDisconnect(con))
      try(query_pragma(release_statement(), "journal_mode = DELETE"), silent = TRUE)
    }
  )
}

abort_cache <- function(path, cause, call) {
  abort_netsounder("cache", c(
    "The cache {format_values(path)} cannot be used: {conditionMessage(cause)}.",
    i = "If the disk is full or the file is read-only, fix that and repeat the call: no saved
         response is lost. If the file is corrupt, restore a backup or set {.arg cache} to another
         path."
  ), call)
}

# An absolute path survives a change of working directory, and SQLite never parses it as a URI.
resolve_cache_path <- function(cache, call = caller_env()) {
  if (!rlang::is_string(cache) || !nzchar(cache) || dir.exists(cache)) {
    abort_netsounder(
      "argument", "{.arg cache} must be NULL or a file path, not {describe_value(cache)}.", call
    )
  }
  if (!dir.exists(dirname(cache))) {
    abort_netsounder(
      "cache", "The directory of {.arg cache}, {format_values(dirname(cache))}, does not exist.",
      call
    )
  }
  file.path(normalizePath(dirname(cache)), basename(cache))
}

connect_cache <- function(path, name, call) {
  rlang::check_installed(c("DBI", "RSQLite"), "to use a cache.", call = call)
  con <- NULL
  on.exit(if (!is.null(con)) DBI::dbDisconnect(con))
  problem <- withCallingHandlers(
    {
      # SQLite treats a one-byte file as an empty database, and would overwrite it.
      if (file.size(path) %in% 1) stop("file is not a database")
      con <- DBI::dbConnect(RSQLite::SQLite(), path, synchronous = NULL)
      DBI::dbExecute(con, "PRAGMA busy_timeout = 60000")
      if (file.size(path) == 0 || query_pragma(con, "page_count") == 0) create_cache(con, name)
      find_cache_problem(con, name) %||% migrate_cache(con)
    },
    error = function(cause) abort_cache(path, cause, call)
  )
  if (!is.null(problem)) {
    abort_netsounder("cache", c(
      "{format_values(path)} {problem}.",
      i = "The file was not modified. Set {.arg cache} to another path."
    ), call)
  }
  on.exit()
  con
}

query_pragma <- function(con, text) DBI::dbGetQuery(con, paste("PRAGMA", text))[[1]]

run_statements <- function(con, ...) for (statement in c(...)) DBI::dbExecute(con, statement)

create_cache <- function(con, name) {
  DBI::dbExecute(con, "BEGIN IMMEDIATE")
  # Another process may have created the schema while this one waited for the lock.
  if (query_pragma(con, "schema_version") == 0) {
    run_statements(
      con, paste("PRAGMA application_id =", cache_application_id),
      paste("PRAGMA user_version =", cache_version), "CREATE TABLE source (name TEXT)",
      paste("CREATE TABLE answers", answers_schema)
    )
    DBI::dbExecute(con, "INSERT INTO source VALUES (?)", params = list(name))
  }
  DBI::dbExecute(con, "COMMIT")
}

find_cache_problem <- function(con, name) {
  if (query_pragma(con, "application_id") != cache_application_id) {
    return("is not a netsounder cache")
  }
  if (query_pragma(con, "user_version") > cache_version) {
    return("was written by a newer version of netsounder")
  }
  cached_name <- DBI::dbGetQuery(con, "SELECT name FROM source")$name
  if (cached_name != name) {
    paste0("was created for the source ", format_values(cached_name), ", not ", format_values(name))
  }
}

# The write-ahead log is checkpointed first. The migration is then one transaction, so a killed
# process leaves a valid file of either version.
migrate_cache <- function(con) {
  if (query_pragma(con, "user_version") == cache_version) {
    return(NULL)
  }
  query_pragma(con, "journal_mode = DELETE")
  DBI::dbExecute(con, "BEGIN IMMEDIATE")
  if (query_pragma(con, "user_version") == 1) {
    run_statements(
      con, "ALTER TABLE answers RENAME TO old", paste("CREATE TABLE answers", answers_schema),
      "INSERT INTO answers SELECT part, id, 1, value, NULL FROM old ORDER BY rowid",
      "DROP TABLE old", "PRAGMA user_version = 2"
    )
  }
  DBI::dbExecute(con, "COMMIT")
  NULL
}
