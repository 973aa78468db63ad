# The package's CPU overhead per remote request, relative to one HTTP request on loopback.
#   Rscript bench/remote.R
# The network has a million vertices of degree 20, with 18-digit ids. The time of the unpaginated
# list callback is subtracted for each request.
library(netsounder)
source("bench/common.R")

options(cli.progress_show_after = Inf)
n <- 1e6
set.seed(1)
permutations <- replicate(10, sample.int(n))
neighbours <- cbind(permutations, apply(permutations, 2, order))
format_id <- function(v) sprintf("10000000000%07d", v)
get_neighbour_ids <- function(id) format_id(neighbours[as.integer(substring(id, 12)), ])

# The fastest HTTP client in R: curl with one reused handle, and no parsing.
measure_http_seconds <- function(requests = 200) {
  app <- webfakes::new_app()
  app$locals$body <- paste(get_neighbour_ids(format_id(1)), collapse = ",")
  app$get("/:id", function(req, res) res$send(req$app$locals$body))
  server <- webfakes::local_app_process(app)
  url <- server$url(paste0("/", format_id(1)))
  handle <- curl::new_handle(noproxy = "*")
  measure_median_seconds(for (i in seq_len(requests)) curl::curl_fetch_memory(url, handle), 3) /
    requests
}

measure_cpu_seconds <- function(expr) sum(system.time(expr)[c("user.self", "sys.self")])

make_directed_callback <- function(columns) {
  function(id, cursor) list_page(format_id(neighbours[as.integer(substring(id, 12)), columns]))
}
make_profiles <- function(ids) {
  counts <- rep(10, length(ids))
  list2DF(list(id = ids, followers = counts, follows = counts, party = substring(ids, 18)))
}
sources <- list(
  lists = list(neighbors = get_neighbour_ids),
  directed = list(
    neighbors = make_directed_callback(1:10), followers = make_directed_callback(11:20),
    attributes = make_profiles, batch = 25
  )
)

# A small crawl may end before R's first full garbage collection, and so appear slightly faster.
measure_overhead_seconds <- function(source, requests, cache) {
  path <- withr::local_tempfile()
  graph <- do.call(remote_graph, c(sources[[source]], cache = if (cache) path))
  set.seed(1)
  total_seconds <- measure_cpu_seconds(crawl(
    graph, requests, unit = "requests", start = format_id(1)
  ))
  ids <- format_id(sample.int(n, requests, replace = TRUE))
  (total_seconds - measure_cpu_seconds(for (id in ids) get_neighbour_ids(id))) / requests
}

http_seconds <- measure_http_seconds()
cases <- expand.grid(
  requests = c(1e4, 1e5), cache = c(FALSE, TRUE), source = names(sources),
  stringsAsFactors = FALSE
)
cases <- cases[cases$cache | cases$source == "lists", ]
seconds <- unlist(.mapply(measure_overhead_seconds, cases, NULL))
cases$microseconds <- round(1e6 * seconds)
cases$fraction_of_request <- round(seconds / http_seconds, 3)
cases$target <- ifelse(cases$cache, 0.5, 0.1)
cat("One loopback request:", round(1e6 * http_seconds), "microseconds\n\n")
print(format(cases, scientific = FALSE), row.names = FALSE)

measure_paging_seconds <- function(size) {
  get_page <- function(id, cursor = 0) {
    next_offset <- if (cursor + 100 < size) cursor + 100
    if (id != "hub") "hub" else list_page(format_id(cursor + 1:100), next_offset)
  }
  graph <- remote_graph(get_page, cache = withr::local_tempfile())
  measure_cpu_seconds(crawl(graph, 2, "rds", start = "hub"))
}
paging <- c(measure_paging_seconds(1e5), measure_paging_seconds(1e6))
cat("\nSeconds to page 100,000 and a million ids, cached:", paging, "\n")
