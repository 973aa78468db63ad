long_ids <- sprintf("9000000000000000%02d", 1:77)
special_ids <- sort(c(paste0("v", 1:73), "O'Brien", "$1 ?", "{x}", "V1"), method = "radix")
path_edges <- data.frame(from = c(1L, 2L), to = c(2L, 3L))

databases <- list(
  SQLite = list(
    connect = local_sqlite, schema = "main", explain = "EXPLAIN QUERY PLAN",
    lock = "PRAGMA query_only = 1"
  ),
  PostgreSQL = list(
    connect = local_postgres, schema = "public", explain = "EXPLAIN",
    lock = "SET TRANSACTION READ ONLY"
  )
)

for (name in names(databases)) {
  database <- databases[[name]]
  connect <- database$connect
  format_title <- function(text) paste0(name, ": ", text)

  test_that(format_title("each id type gives the in-memory crawl"), {
    con <- connect()
    ids_by_type <- list(
      INTEGER = 1:77, BIGINT = long_ids, TEXT = special_ids, "DOUBLE PRECISION" = 1e5 * 1:77
    )
    for (type in names(ids_by_type)) {
      tables <- make_lesmis_tables(ids_by_type[[type]])
      write_test_table(con, type, tables$edges, type)
      write_test_table(con, paste(type, "people"), tables$vertices, type, keys = 1)
      expect_silent(remote <- db_graph(con, type, paste(type, "people")))
      graph <- index_graph(tables$edges, vertices = tables$vertices)
      expect_same_crawl(remote, graph, tables$edges$from[1], ~ degree + x + side)
    }
  })

  test_that(format_title("long ids survive a connection that rounds them"), {
    con <- connect(bigint = "numeric")
    edges <- make_lesmis_tables(long_ids)$edges
    write_test_table(con, "edges", edges, "BIGINT")
    expect_same_crawl(db_graph(con, "edges"), edges, long_ids[1])
  })

  test_that(format_title("directions, loops and duplicates are read as in memory"), {
    con <- connect()
    one_way <- make_lesmis_tables(1:77)$edges
    two_way <- rbind(one_way, data.frame(from = one_way$to, to = one_way$from))
    follows <- rbind(two_way, one_way[1:20, ], data.frame(from = 1:77, to = c(1L, 77:2)))
    write_test_table(con, "both", two_way, "INTEGER", indexed = 1)
    write_test_table(con, "follows", follows, "INTEGER")
    expect_same_crawl(expect_silent(db_graph(con, "both", symmetric = TRUE)), one_way, 1)
    for (ties in c("either", "mutual")) {
      graph <- suppressMessages(index_graph(follows, ties))
      for (method in c("mh", "nonbacktracking")) {
        expect_same_crawl(db_graph(con, "follows", ties = ties), graph, 1, method = method)
      }
    }
  })

  test_that(format_title("identifiers with special characters, and schemas, are quoted"), {
    con <- connect()
    edges <- make_lesmis_tables(1:77)$edges
    ends <- c("who's \"asking\"?", "select {x} $1")
    write_test_table(con, "a.b; {c}", stats::setNames(edges, ends), "INTEGER")
    table <- DBI::Id(schema = database$schema, table = "a.b; {c}")
    expect_same_crawl(db_graph(con, table, ends = ends), edges, 1)
  })

  test_that(format_title("an unknown start is an error"), {
    con <- connect()
    write_test_table(con, "edges", rbind(path_edges, c(0L, 1L)), "INTEGER")
    for (start in c("9", "O'Brien", "01", "1.5", long_ids[1], strrep("9", 19))) {
      expect_error(crawl(db_graph(con, "edges"), 2, start = start), "has no vertex")
    }
  })

  test_that(format_title("invalid tables are errors that state the cause"), {
    con <- connect()
    write_test_table(con, "edges", path_edges, "INTEGER")
    write_test_table(con, "wide", data.frame(row = 1:2, a = 1:2, b = 2:3), "INTEGER")
    write_test_table(con, "holes", rbind(path_edges, c(7L, NA)), "INTEGER")
    write_test_table(con, "padded", data.frame(from = "a", to = c("b ", "")))
    write_test_table(con, "people", data.frame(id = c(1L, 1L, 2L)), "INTEGER", keys = 1)
    expect_error(db_graph(con, "edges", ends = c("from", "too")), 'no column "too"')
    expect_error(db_graph(con, "edges", "people", id = "key"), 'no column "key"')
    expect_error(db_graph(con, "wide"), "`ends` must name", class = "netsounder_error_argument")
    expect_error(db_graph(con, "holes"), '1 row with NULL in "to"')
    expect_error(crawl(db_graph(con, "padded"), 2, start = "a"), "blank or padded")
    expect_error(crawl(db_graph(con, "edges", "people"), 2, start = 1), "2 rows for vertex")
    expect_error(crawl(db_graph(con, "edges", "people"), 2, start = 3), "0 rows for vertex")
    expect_error(db_graph(con, path_edges), class = "netsounder_error_argument")
    expect_error(db_graph("file.db", "edges"), class = "netsounder_error_argument")
    expect_error(db_graph(con, "absent"), "absent", class = "netsounder_error_database")
  })

  test_that(format_title("the suggested SQL fixes padded ids"), {
    con <- connect()
    write_test_table(
      con, "edges", data.frame(from = c("a", "b", "c"), to = c(" b", "c\r", "a\u00a0"))
    )
    message <- gsub("\\s+", " ", conditionMessage(expect_error(db_graph(con, "edges"), "padded")))
    DBI::dbExecute(con, regmatches(message, regexpr("UPDATE [^;]*", message)))
    census <- suppressMessages(crawl(db_graph(con, "edges"), 9, start = "a"))
    expect_equal(coef(estimate_mean(census, ~degree)), c(degree = 2))
  })

  test_that(format_title("leading zeros distinguish two text ids, but not text from a number"), {
    con <- connect()
    write_test_table(con, "texts", data.frame(from = c("7", "007"), to = c("007", "8.0")))
    census <- suppressMessages(crawl(db_graph(con, "texts"), 9, start = "7"))
    expect_setequal(as.data.frame(census)$id, c("7", "007", "8.0"))
    write_test_table(
      con, "mixed", data.frame(from = 7:8, to = c("008", "009")), "INTEGER", keys = 1
    )
    expect_error(suppressMessages(db_graph(con, "mixed")), 'both "008" and 8')
  })

  test_that(format_title("a missing index is reported, and queries use an existing index"), {
    con <- connect()
    for (type in c("INTEGER", "BIGINT", "TEXT")) {
      write_test_table(con, type, data.frame(from = 1:12000, to = 2:12001), type, indexed = 1)
      DBI::dbExecute(con, paste("ANALYZE", DBI::dbQuoteIdentifier(con, type)))
      expect_message(db_graph(con, type), '"to"|`to`', class = "netsounder_message_unindexed")
      expect_silent(db_graph(con, type, symmetric = TRUE))
      table <- add_key_columns(
        open_db_table(con, type, "edges", NULL), c("from", "to"), searched = 1
      )
      plan <- DBI::dbGetQuery(con, paste(
        database$explain, "SELECT * FROM", table$sql, "WHERE", table$conditions[1]
      ), params = list("5"))
      expect_match(toString(unlist(plan)), "USING INDEX|Index Scan")
    }
  })

  test_that(format_title("a read-only connection is enough"), {
    con <- connect()
    tables <- make_lesmis_tables(1:77)
    write_test_table(con, "edges", tables$edges, "INTEGER")
    write_test_table(con, "people", tables$vertices, "INTEGER", keys = 1)
    DBI::dbExecute(con, database$lock)
    expect_same_crawl(db_graph(con, "edges", "people"), tables$edges, 1)
  })
}

test_that("untyped or case-insensitive SQLite columns are read as in memory", {
  con <- local_sqlite()
  ids_by_type <- list(" " = 1:77, "TEXT COLLATE NOCASE" = special_ids)
  for (type in names(ids_by_type)) {
    edges <- make_lesmis_tables(ids_by_type[[type]])$edges
    write_test_table(con, type, edges, type)
    graph <- suppressMessages(index_graph(edges))
    expect_same_crawl(expect_silent(db_graph(con, type)), graph, edges$from[1])
  }
})

# Writes rows of SQL literals to untyped SQLite columns.
write_untyped_table <- function(con, name, rows, keys = 2) {
  write_test_table(con, name, rows, " ", keys)
  DBI::dbExecute(con, paste("DELETE FROM", name))
  values <- toString(paste0("(", do.call(paste, c(unname(rows), sep = ", ")), ")"))
  DBI::dbExecute(con, paste("INSERT INTO", name, "VALUES", values))
}

test_that("an id is one vertex in every SQLite storage class, whichever class comes first", {
  types <- c("%s", "'%s'", "%s.0", "CAST('%s' AS BLOB)")
  ids <- c(0:70, "100000", "3000000000", "-4", "'a'", "'12b'", "'0x1'")
  tables <- make_lesmis_tables(ids)
  unquoted_tables <- make_lesmis_tables(gsub("'", "", ids))
  lists <- lapply(
    split(c(unquoted_tables$edges$to, unquoted_tables$edges$from), unlist(unquoted_tables$edges)),
    sort_ids
  )
  set.seed(1)
  for (first in types) {
    con <- local_sqlite()
    mix_storage_classes <- function(ids) {
      type <- c(first, sample(types, length(ids) - 1, replace = TRUE))
      ifelse(startsWith(ids, "'"), ids, sprintf(type, ids))
    }
    write_untyped_table(con, "edges", list2DF(lapply(tables$edges, mix_storage_classes)))
    write_untyped_table(
      con, "people", data.frame(id = mix_storage_classes(ids), x = tables$vertices$x), keys = 1
    )
    remote <- expect_silent(db_graph(con, "edges", "people")) # the indexes are used
    census <- suppressMessages(crawl(remote, 100, start = 11))
    expected <- c(degree = 2 * 254 / 77, x = mean(tables$vertices$x))
    expect_equal(coef(estimate_mean(census, ~ degree + x)), expected)
    expect_identical(sapply(names(lists), remote$neighbors, simplify = FALSE), lists)
  }
})

test_that("64-bit ids keep their digits among SQLite's other types", {
  con <- local_sqlite()
  ends <- data.frame(from = c("1.0", long_ids[1]), to = sprintf("'%s'", long_ids[1:2]))
  write_untyped_table(con, "edges", ends)
  census <- suppressMessages(crawl(db_graph(con, "edges"), 9, start = 1))
  expect_setequal(as.data.frame(census)$id, c("1", long_ids[1:2]))
})

test_that("another spelling of an id is an error, even in a row that no crawl would reach", {
  for (spelling in c("'100000.0'", "'1e+05'", "'0100000'", "' 100000'", "'100000 '")) {
    con <- local_sqlite()
    write_untyped_table(con, "edges", data.frame(from = c("1", spelling), to = c("100000", "3")))
    expect_error(db_graph(con, "edges"), "has both|padded", class = "netsounder_error")
  }
})

test_that("an invalid id that the initial check misses stops the crawl", {
  for (spelling in c("'2.0'", "'2 '")) {
    con <- local_sqlite()
    write_untyped_table(con, "edges", path_edges)
    remote <- db_graph(con, "edges")
    DBI::dbExecute(con, paste("INSERT INTO edges VALUES (3,", spelling, ")"))
    expect_error(crawl(remote, 9, start = 1), "has both|padded", class = "netsounder_error")
  }
})

for (name in names(databases)) {
  test_that(paste0(name, ": draws from a vertex table include isolated vertices"), {
    con <- databases[[name]]$connect()
    for (type in c("BIGINT", "TEXT")) {
      tables <- make_lesmis_tables(long_ids)
      people <- rbind(tables$vertices, data.frame(id = "900000000000000099", x = 0, side = "a"))
      write_test_table(con, type, tables$edges, type)
      write_test_table(con, paste(type, "people"), people[78:1, ], type, keys = 1)
      remote <- db_graph(con, type, paste(type, "people"))
      means <- lapply(list(remote, index_graph(tables$edges, vertices = people)), function(g) {
        tidy(run_seeded(estimate_mean(g, ~ degree + x, budget = 40)))
      })
      expect_equal(means[[1]], means[[2]])
      census_estimate <- suppressMessages(estimate_mean(remote, ~degree, budget = 100))
      expect_equal(c(confint(census_estimate)), rep(508 / 78, 2))
    }
  })
}
