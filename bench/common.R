# Shared by the benchmark scripts, which are run from the package's root:
#   Rscript bench/SCRIPT.R DATA
# DATA is a directory that contains data/networks/NAME/edges.csv.gz and, optionally,
# vertices.csv.gz.

get_data_directory <- function() {
  directory <- commandArgs(trailingOnly = TRUE)[1]
  if (is.na(directory) || !dir.exists(file.path(directory, "data", "networks"))) {
    stop("The first argument must be the directory that contains data/networks.", call. = FALSE)
  }
  directory
}

# The largest component, as a simple undirected igraph with the vertices' attributes.
read_network <- function(name, directory = get_data_directory()) {
  path <- file.path(directory, "data", "networks", name, c("edges.csv.gz", "vertices.csv.gz"))
  vertices <- if (file.exists(path[2])) utils::read.csv(path[2])
  g <- igraph::graph_from_data_frame(utils::read.csv(path[1]), FALSE, vertices)
  extract_largest_component(igraph::simplify(g))
}

extract_largest_component <- function(g) {
  components <- igraph::components(g)
  igraph::induced_subgraph(g, which(components$membership == which.max(components$csize)))
}

# A connected simple graph with about `edges` edges. The caller's random number state is preserved.
draw_preferential_graph <- function(vertices = 1e6, edges = 10 * vertices, seed = 1) {
  withr::with_seed(seed, igraph::sample_pa(vertices, m = round(edges / vertices), directed = FALSE))
}

# The median of the elapsed seconds over `runs` evaluations.
measure_median_seconds <- function(expr, runs = 5) {
  expr <- substitute(expr)
  env <- parent.frame()
  stats::median(vapply(seq_len(runs), function(run) {
    gc()
    start <- Sys.time()
    eval(expr, env)
    as.numeric(Sys.time() - start, units = "secs")
  }, 0))
}

# The median elapsed seconds of each function in `calls`. The runs are interleaved, so that a
# temporary slowdown of the machine affects all of them.
measure_interleaved_seconds <- function(calls, runs = 5) {
  seconds <- replicate(runs, vapply(calls, function(call) measure_median_seconds(call(), 1), 0))
  as.list(apply(seconds, 1, stats::median))
}

# Evaluates `expr` in a fresh R process that has netsounder attached and the named list `data` in
# scope. Returns the `value`, the `seconds` taken, and the whole process's peak resident
# `megabytes`, R and the data included. Needs Linux.
measure_peak_memory <- function(expr, data = list()) {
  task <- withr::local_tempfile(fileext = ".rds")
  script <- withr::local_tempfile(fileext = ".R")
  inputs <- list(expr = substitute(expr), data = data, libraries = .libPaths())
  saveRDS(inputs, task, compress = FALSE)
  writeLines(deparse(quote({
    path <- commandArgs(trailingOnly = TRUE)
    task <- readRDS(path)
    .libPaths(task$libraries)
    library(netsounder)
    seconds <- system.time(value <- eval(task$expr, task$data, globalenv()))[["elapsed"]]
    peak <- grep("^VmHWM", readLines("/proc/self/status"), value = TRUE)
    megabytes <- as.numeric(gsub("\\D", "", peak)) * 1024 / 1e6
    saveRDS(list(value = value, seconds = seconds, megabytes = megabytes), path)
  })), script)
  status <- system2(file.path(R.home("bin"), "Rscript"), shQuote(c(script, task)))
  if (status != 0) stop("The measured process failed.", call. = FALSE)
  readRDS(task)
}

print_results <- function(title, table) {
  writeLines(c("", title))
  print(table, digits = 3, row.names = FALSE)
}

walk_suite <- c(
  "lastfm_asia", "facebook_pages", "github", "deezer_hu", "blogcatalog", "ego_facebook"
)

# Arguments of crawl() for each kind of source.
accesses <- list(
  links = list(access = "links"), draws = list(access = "draws"),
  costly_draws = list(access = "draws", draw_cost = 10), profiles = list(access = "profiles")
)

# Adds to `g` the attribute `y`, which indicates the largest class, if the network `name` has
# classes.
with_largest_class <- function(g, name) {
  column <- c(
    lastfm_asia = "target", facebook_pages = "page_type", github = "ml_target",
    polblogs = "leaning", twitch_ptbr = "mature", email_eu_core = "department"
  )[name]
  if (is.na(column)) {
    return(g)
  }
  label <- igraph::vertex_attr(g, column)
  igraph::set_vertex_attr(g, "y", value = label == names(which.max(table(label))))
}
