# Per-crawl records in a cache: the random seed and, once the crawl has finished, its path. A crawl
# is replayed from its seed. If a later version of its method diverges from the path, the stored
# crawl is returned instead, so that no request is repeated.

# The seed and super-node size of this crawl's first run, which determine its path. They are stored
# before the first request, so that they survive a killed process.
get_or_create_crawl_record <- function(session, settings, seed) {
  key <- paste(settings$method, format_number(session$graph$replicate), session$starts_key)
  new_record <- list(seed = seed, super_size = settings$super_size)
  stored_record <- session$store$get("crawls", key)
  record <- stored_record %||% session$store$put("crawls", key, new_record)
  if (record$seed != new_record$seed) {
    inform_netsounder("resumed", c(
      "Resuming the earlier crawl with this {.arg method} and {.arg start}, using its random seed.",
      i = "For an independent crawl, call {.fn remote_graph} with another {.arg replicate}."
    ))
  }
  c(record, list(key = key, resumed = !is.null(stored_record)))
}

# Crawls with the same key differ only in budget. The key contains the user's arguments and no
# resolved defaults, so that it is stable across versions of the package.
build_path_key <- function(session, record) {
  graph <- session$graph
  request <- session$request
  walk <- session$walk
  key_values <- list(
    is_auto_method(request$method), request$unit, request$walkers, request$burn_in, request$access,
    request$draw_cost, request$population, walk$size, walk$super_node, walk$target,
    !is.null(graph$draw), !is.null(graph$attributes), is_directed_source(graph), graph$ties,
    graph$batch, graph$longest
  )
  paste(c("finished", record$key, vapply(key_values, toString, "")), collapse = "|")
}

# The settings whose defaults depend on the budget, so that another budget can give another path.
get_budget_settings <- function(settings) {
  unlist(settings[c("burn_in", "inner_walkers", "super_size")])
}

# Loads the entries of the finished crawls with this key, and the number of queries that they cover.
load_finished_crawls <- function(session, record, budget) {
  key <- session$path_key <- build_path_key(session, record)
  finished <- list()
  while (!is.null(entry <- session$store$get("crawls", key, length(finished) + 1L))) {
    finished <- c(finished, list(entry))
  }
  session$path_count <- length(finished)
  settings <- get_budget_settings(session$settings)
  session$paths <- Filter(function(x) x$budget == budget || all(x$settings == settings), finished)
  covered_queries <- vapply(
    session$paths, function(x) if (x$budget >= budget) Inf else x$queries, 0
  )
  session$cached_queries <- max(0, covered_queries)
}

find_finished_crawl <- function(session, budget) Find(function(x) x$budget == budget, session$paths)

# A longer crawl is not stored: its steps would take far more space than its responses.
max_stored_steps <- 1e7

store_finished_crawl <- function(session, crawl) {
  file <- session$store$file
  is_stored <- !is.null(find_finished_crawl(session, crawl$budget))
  if (is.null(file) || is_stored || crawl$steps > max_stored_steps) {
    return()
  }
  id <- paste(session$path_key, format_number(crawl$budget))
  file$write("paths", as_utf8(id), 1L, serialize_value(crawl))
  entry <- list(
    id = as_utf8(id), budget = crawl$budget, queries = crawl$queries,
    settings = get_budget_settings(session$settings)
  )
  session$store$put("crawls", session$path_key, entry, session$path_count + 1L)
}

abort_path_diverged <- function(session) {
  abort_netsounder("departed", c(
    "The cache holds this crawl as another version of netsounder ran it. This version would take a
     different path, which would need new requests.",
    i = "To restore the stored crawl without new requests, use a {.arg budget} of
         {format_values(vapply(session$paths, `[[`, 0, 'budget'))}.",
    i = "To collect more data, call {.fn remote_graph} with another {.arg replicate}, and pool the
         two crawls with {.fn c}."
  ), session$call)
}

restore_finished_crawl <- function(session, budget, divergence) {
  entry <- find_finished_crawl(session, budget)
  if (is.null(entry)) stop(divergence)
  file <- session$store$file
  crawl <- check_crawl(file$decode(file$read(list("paths", entry$id, 1L))), NULL, session$call)
  replace(crawl, "source", list(cpp_wrap_source(session$source)))
}
