# Peak memory of a crawl of a SQLite edge table. It should depend on the crawl, not the table size.
#   Rscript bench/remote-db.R

source("bench/common.R")

# Each vertex is tied to ten random vertices. SQLite generates the rows, so they never enter R.
write_edges <- function(path, edges) {
  con <- withr::local_db_connection(DBI::dbConnect(RSQLite::SQLite(), path))
  DBI::dbExecute(con, "PRAGMA journal_mode = OFF")
  DBI::dbExecute(con, "CREATE TABLE edges (source INTEGER, target INTEGER)")
  DBI::dbExecute(con, "
    WITH RECURSIVE row(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM row WHERE i + 1 < :edges)
    INSERT INTO edges SELECT i / 10, abs(random() % (:edges / 10)) FROM row
  ", params = list(edges = as.integer(edges)))
  DBI::dbExecute(con, "CREATE INDEX by_source ON edges (source)")
  DBI::dbExecute(con, "CREATE INDEX by_target ON edges (target)")
}

measure_crawl <- function(path, edges, budget) {
  run <- measure_peak_memory(data = list(path = path, budget = budget), {
    con <- DBI::dbConnect(RSQLite::SQLite(), path)
    options(cli.progress_show_after = Inf)
    set.seed(1)
    cr <- crawl(db_graph(con, "edges"), budget, start = 1)
    DBI::dbDisconnect(con)
    coef(estimate_mean(cr, ~degree))
  })
  data.frame(
    edges = edges, file_mb = round(file.size(path) / 1e6), queries = budget,
    peak_mb = round(run$megabytes), seconds = round(run$seconds, 1),
    mean_degree = round(unname(run$value), 2)
  )
}

results <- do.call(rbind, Map(function(edges, budgets) {
  path <- withr::local_tempfile(fileext = ".sqlite")
  write_edges(path, edges)
  do.call(rbind, lapply(budgets, measure_crawl, path = path, edges = edges))
}, c(1e5, 1e7), list(1000, c(1000, 10000))))

print(format(results, big.mark = ",", scientific = FALSE), row.names = FALSE)
cat(sprintf(
  "\nPeak memory with 100 times the edges: %.2f times (target: about 1). True mean degree: 20.\n",
  results$peak_mb[2] / results$peak_mb[1]
))
