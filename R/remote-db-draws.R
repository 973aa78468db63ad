# Uniform draws from a database's vertex table.

# Returns a `draw` callback for a vertex table. Finding a row by rank scans the table's whole index,
# so ids are fetched in batches of doubling size.
new_db_sampler <- function(vertices, count_rows) {
  buffered_ids <- character()
  batch_size <- 256
  function() {
    if (length(buffered_ids) == 0) {
      buffered_ids <<- query_ids_by_rank(
        vertices, sample.int(count_rows(), batch_size, replace = TRUE)
      )
      batch_size <<- min(2 * batch_size, 8192)
    }
    id <- buffered_ids[1]
    buffered_ids <<- buffered_ids[-1]
    id
  }
}

query_ids_by_rank <- function(table, ranks) {
  rows <- DBI::dbGetQuery(table$con, paste(
    "SELECT * FROM (SELECT", toString(table$selected), ", ROW_NUMBER() OVER (ORDER BY",
    table$quoted, ") AS id_rank FROM", table$sql, "WHERE", table$quoted, "IS NOT NULL) AS ranked",
    "WHERE id_rank IN (", toString(sprintf("%.0f", unique(ranks))), ")"
  ))
  decode_db_ids(rows[[1]], rows[[2]], table$arg)[match(ranks, as.numeric(rows$id_rank))]
}

count_db_vertices <- function(table) {
  query <- paste("SELECT COUNT(", table$quoted, ") FROM", table$sql)
  as.numeric(DBI::dbGetQuery(table$con, query)[[1]])
}
