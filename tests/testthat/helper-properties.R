# A connected random network as two tables, with coordinates and teams.
draw_network_tables <- function(n = sample(30:60, 1)) {
  ids <- paste0("v", seq_len(n))
  tree <- cbind(ceiling(stats::runif(n - 1) * seq_len(n - 1)), 2:n)
  ends <- unique(rbind(tree, igraph::as_edgelist(igraph::sample_gnm(n, 2 * n))))
  list(
    edges = data.frame(from = ids[ends[, 1]], to = ids[ends[, 2]]),
    vertices = data.frame(
      id = ids, x = stats::runif(n), y = stats::runif(n), team = sample(rep_len(c("a", "b"), n))
    )
  )
}

build_graph_from_tables <- function(tables) {
  igraph::graph_from_data_frame(tables$edges, directed = FALSE, tables$vertices)
}

shuffle_rows <- function(table) table[sample(nrow(table)), , drop = FALSE]

# The same network with new ids, shuffled rows and randomly reversed edges. `rename` maps old ids to
# new ids.
permute_tables <- function(tables) {
  ids <- tables$vertices$id
  new_ids <- paste("n\u00e9", sample(length(ids)))
  rename <- function(old) new_ids[match(old, ids)]
  is_reversed <- stats::runif(nrow(tables$edges)) < 0.5
  tables$edges[is_reversed, ] <- tables$edges[is_reversed, 2:1]
  tables$edges[] <- lapply(tables$edges, rename)
  tables$vertices$id <- new_ids
  c(lapply(tables, shuffle_rows), rename = rename)
}

build_survey_from_tables <- function(tables, surveyed) {
  is_observed <- tables$edges$from %in% surveyed | tables$edges$to %in% surveyed
  vertex_survey(
    tables$edges[is_observed, ], surveyed, tables$vertices, uniform = TRUE, directed = FALSE
  )
}

# Three seeds, and recruits whose recruiter is a random earlier respondent.
draw_referral_table <- function(n = sample(60:90, 1)) {
  ids <- paste0("r", seq_len(n))
  data.frame(
    id = ids, by = c(NA, NA, NA, ids[ceiling(stats::runif(n - 3) * 3:(n - 1))]),
    contacts = sample(10:40, n, TRUE), smokes = stats::runif(n) < 0.4
  )
}

run_with_seeds <- function(seeds, check) for (seed in seeds) withr::with_seed(seed, check())
