# Seconds to index a table of ten million rows, in each form, and to read RDSAT files.
#   Rscript bench/readers.R
library(netsounder)
source("bench/common.R")

set.seed(1)
rows <- 1e7
numbers <- data.frame(from = sample(1e6, rows, TRUE), to = sample(1e6, rows, TRUE))
names <- paste0("user", seq_len(1e6))
text <- data.frame(from = names[numbers$from], to = names[numbers$to])
tables <- list(
  numbers = list(numbers),
  text = list(text),
  `text, with a roster` = list(text, vertices = data.frame(id = names, age = 30)),
  `numbers, other headers, weights and times` = list(
    data.frame(u = numbers$from, v = numbers$to, weight = runif(rows), time = 1e9 + seq_len(rows))
  ),
  `numbers, with a column of levels` = list(cbind(numbers, type = numbers$from %% 3L + 1L))
)

for (form in names(tables)) {
  table <- tables[[form]]
  seconds <- measure_median_seconds(suppressMessages(do.call(index_graph, table)), 3)
  cat(sprintf("%-45s %.2f s\n", form, seconds))
}

# A coupon study, in which everyone has two recruits.
for (rows in c(500, 1e5, 5e5)) {
  id <- seq_len(rows)
  path <- tempfile()
  lines <- paste(id, sample(3:50, rows, TRUE), c(-1, id[-1]), 2L * id, 2L * id + 1L, id %% 2)
  writeLines(c("RDS", paste(rows, 2, -1, "y"), lines), path)
  seconds <- measure_interleaved_seconds(list(
    ours = function() read_rdsat(path), baseline = function() utils::read.table(path, skip = 2)
  ), 9)
  cat(sprintf(
    "read_rdsat(), %d rows: %.4f s, %.2f times read.table()'s\n",
    rows, seconds$ours, seconds$ours / seconds$baseline
  ))
}
