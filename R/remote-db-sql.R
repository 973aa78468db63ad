# SQL generation for `db_graph()`. The driver quotes identifiers, and ids are bound parameters.

# SQL that differs between databases. `sample_clause` ends a query that samples the column types,
# `integer_cast` casts a bound string to a 64-bit integer, `trim` removes white space, and
# `is_full_scan` tests whether a lookup reads every row. `build_key_sql` generates the SQL for the
# id columns.
get_db_dialect <- function(con) {
  dialect <- list(
    placeholders = c("?", "?"), sample_clause = "WHERE 1 = 0", integer_cast = "CAST(%s AS BIGINT)",
    text_type = "VARCHAR(64)", trim = "TRIM(%s)", build_key_sql = build_typed_key_sql,
    is_full_scan = function(table, key) FALSE
  )
  utils::modifyList(dialect, if (inherits(con, "SQLiteConnection")) {
    list(
      placeholders = c("?1", "?1"), sample_clause = "LIMIT 1",
      trim = "TRIM(%s, CHAR(9, 10, 13, 32, 160))", build_key_sql = build_sqlite_key_sql,
      is_full_scan = is_sqlite_full_scan
    )
  } else if (inherits(con, c("PqConnection", "PostgreSQLConnection"))) {
    list(
      placeholders = c("$1", "$2"), sample_clause = "LIMIT 1",
      trim = r"(TRIM(%s, E'\t\n\r\x20\u00a0'))", is_full_scan = is_postgres_full_scan
    )
  } else if (inherits(con, c("MariaDBConnection", "MySQLConnection"))) {
    list(integer_cast = "CAST(%s AS SIGNED)", text_type = "CHAR")
  } else {
    list()
  })
}

open_db_table <- function(con, name, arg, call) {
  if (!rlang::is_string(name) && !inherits(name, "Id")) {
    abort_netsounder("argument", c(
      "{.arg {arg}} must be the name of a table, or a {.fn DBI::Id}, not {describe_value(name)}.",
      i = if (is.data.frame(name)) "A data frame needs no database: see {.fn index_graph}."
    ), call)
  }
  dialect <- get_db_dialect(con)
  sql <- as.character(DBI::dbQuoteIdentifier(con, name))
  sample <- tryCatch(
    DBI::dbGetQuery(con, paste("SELECT * FROM", sql, dialect$sample_clause)),
    error = function(error) {
      abort_netsounder("database", c(
        "Could not read {.arg {arg}}, the table {sql}.",
        x = "{conditionMessage(error)}",
        i = "Check the table name, and that {.arg con} is open. Specify a schema with
             {.fn DBI::Id}."
      ), call)
    }
  )
  list(con = con, dialect = dialect, arg = arg, sql = sql, sample = sample)
}

# Adds the id columns, `keys`, and the SQL fragments that look up one id in the `searched` columns.
add_key_columns <- function(table, keys, searched) {
  force(keys) # an error inside an S4 generic would lose its class
  quote_names <- function(names) as.character(DBI::dbQuoteIdentifier(table$con, names))
  quoted <- quote_names(keys)
  sql <- table$dialect$build_key_sql(table, keys, quoted)
  other_columns <- setdiff(names(Filter(is.atomic, table$sample)), keys)
  c(table, sql, list(
    keys = keys, quoted = quoted, searched = searched,
    selected = paste0(c(sql$values, sql$texts), " AS key_", seq_len(2 * length(keys))),
    other_columns = other_columns, quoted_other_columns = quote_names(other_columns)
  ))
}

# For each id column: whether it is `numeric`, the SQL that selects its `values` and their `texts`,
# and the SQL conditions that it equals the bound id (`conditions`) and that it contains text
# (`is_text`).
build_typed_key_sql <- function(table, keys, quoted) {
  dialect <- table$dialect
  numeric <- vapply(table$sample[keys], is.numeric, NA, USE.NAMES = FALSE)
  placeholders <- dialect$placeholders[seq_along(keys)]
  list(
    numeric = numeric, values = quoted, is_text = paste(quoted, "IS NOT NULL"),
    # Numbers are also selected as text, since a driver may round or overflow 64-bit integers.
    texts = ifelse(numeric, paste0("CAST(", quoted, " AS ", dialect$text_type, ")"), quoted),
    conditions = paste(
      quoted, "=", ifelse(numeric, sprintf(dialect$integer_cast, placeholders), placeholders)
    )
  )
}

# SQLite types values rather than columns, so an id is looked up in every storage class. Each
# selected column has a single type, to prevent coercion by the driver. Text sorts after all
# numbers.
build_sqlite_key_sql <- function(table, keys, quoted) {
  number <- "CASE WHEN CAST(?1 AS NUMERIC) = ?1 THEN CAST(?1 AS NUMERIC) END"
  list(
    numeric = logical(length(keys)), is_text = paste(quoted, ">= ''"),
    values = sprintf("CASE WHEN TYPEOF(%1$s) IN ('integer', 'real') THEN %1$s + 0.0 END", quoted),
    texts = sprintf("CAST(%s AS TEXT)", quoted),
    conditions = sprintf("%s IN (?1, +CAST(?1 AS BLOB), %s)", quoted, number)
  )
}

# The rows that contain `id`: the `ids` in each key column, whether any of them stores `id`
# `as_number` and, if `all_columns` is TRUE, the `values` of the other columns.
query_rows_by_id <- function(table, id, all_columns = FALSE) {
  searched <- table$searched
  # "0" replaces an id that a numeric column cannot hold. Its matches are filtered out below.
  bound_ids <- ifelse(table$numeric[searched] & !is_int64_id(id), "0", id)
  placeholders <- table$dialect$placeholders[searched]
  rows <- DBI::dbGetQuery(table$con, paste(
    "SELECT", toString(c(table$selected, if (all_columns) table$quoted_other_columns)), "FROM",
    table$sql, "WHERE", paste(table$conditions[searched], collapse = " OR ")
  ), params = as.list(bound_ids[placeholders == "?" | !duplicated(placeholders)]))
  key_count <- length(table$keys)
  if (nrow(rows) == 0) {
    return(list(ids = rep(list(character()), key_count), as_number = FALSE, values = rows))
  }
  ids <- lapply(seq_len(key_count), function(key) {
    decode_db_ids(rows[[key]], rows[[key_count + key]], table$arg)
  })
  # A database may compare "Ann" equal to "ann", or "007" equal to 7.
  matches <- lapply(ids[searched], `%in%`, id)
  is_match <- Reduce(`|`, matches)
  as_number <- any(vapply(searched, function(key) {
    is.numeric(rows[[key]]) && !all(is.na(rows[[key]][matches[[key]]]))
  }, NA))
  values <- rows[is_match, -seq_len(2 * key_count), drop = FALSE]
  if (all_columns) names(values) <- table$other_columns
  list(ids = lapply(ids, `[`, is_match), as_number = as_number, values = values)
}

# The distinct ids among the first `max_rows` text values of column `key`.
query_text_ids <- function(table, key, max_rows) {
  if (table$numeric[key] || table$dialect$sample_clause != "LIMIT 1") {
    return(character())
  }
  unique(as.character(DBI::dbGetQuery(table$con, paste(
    "SELECT", table$texts[key], "FROM", table$sql, "WHERE", table$is_text[key],
    "LIMIT", as.integer(max_rows)
  ))[[1]]))
}

is_int64_id <- function(id) {
  digits <- sub("^-", "", id)
  grepl("^[0-9]{1,19}$", digits) && (nchar(digits) < 19 || digits <= "9223372036854775807")
}

# A floating-point column formats 100000 as "100000.0" or "1e+05", so its numeric value is used.
decode_db_ids <- function(values, text, arg) {
  text <- as.character(text)
  if (is.double(values) && !is.object(values)) {
    floating <- !is.na(values) & !grepl("^-?[0-9]+$", text, useBytes = TRUE)
    text[floating] <- as_id(values[floating], arg, NULL)
  }
  text
}

is_sqlite_full_scan <- function(table, key) {
  query <- paste("EXPLAIN QUERY PLAN SELECT 1 FROM", table$sql, "WHERE", table$conditions[key])
  any(startsWith(DBI::dbGetQuery(table$con, query, params = list("0"))$detail, "SCAN"))
}

# The empty subquery represents a typical id. PostgreSQL scans a small table even if it has an
# index, so only a scan that costs more than about 5,000 rows is reported.
is_postgres_full_scan <- function(table, key) {
  column <- table$quoted[key]
  plan <- DBI::dbGetQuery(table$con, paste(
    "EXPLAIN SELECT 1 FROM", table$sql, "WHERE", column,
    "= (SELECT", column, "FROM", table$sql, "WHERE 1 = 0)"
  ))[[1]]
  scans <- grep("Seq Scan .*cost=", plan, value = TRUE)
  any(as.numeric(sub(".*cost=[0-9.]+[.][.]([0-9.]+) .*", "\\1", scans)) > 100)
}

make_db_index_name <- function(table, key) {
  gsub("[^A-Za-z0-9]+", "_", paste("by", table$sql, table$keys[key]))
}

report_unindexed <- function(table) {
  unindexed_keys <- Filter(function(key) table$dialect$is_full_scan(table, key), table$searched)
  for (key in unindexed_keys) {
    inform_netsounder("unindexed", c(
      "Every query will scan all of {table$sql}: column {table$quoted[key]} has no usable index.",
      i = "Add one: CREATE INDEX {make_db_index_name(table, key)} ON {table$sql}
           ({table$quoted[key]})",
      i = if (key == 2) {
        "If each edge is stored in both directions, {.code symmetric = TRUE} avoids this index."
      }
    ))
  }
}
