# The super-node: the vertices at which the tours of walk_rl() and walk_tours() start and end.

check_super_node <- function(super_node, call = caller_env()) {
  check_length(super_node, max_vertices, call = call)
  if (is_super_node_size(super_node)) {
    check_count(super_node, call = call)
  } else if (!is.null(super_node) && length(super_node) == 0) {
    abort_netsounder(
      "argument", "{.arg super_node} must have at least one vertex, but is empty.", call
    )
  }
}

has_super_node <- function(settings) isTRUE(get_walk_registry()[[settings$method]]$super_node)

is_super_node_size <- function(x) is.numeric(x) && length(x) == 1 && !inherits(x, "igraph.vs")

# Every tour starts at the super-node, so neither a burn-in nor several walkers are needed.
with_super_node <- function(settings, super_node, graph, budget, unit, call) {
  if (!is.null(super_node) && !is_super_node_size(super_node)) {
    settings$starts <- c(find_vertex_positions(graph, super_node, call = call), settings$starts)
    super_node <- 1
  }
  settings$starts <- unique(settings$starts)
  size <- super_node %||% max(1, floor(min(budget / 5, graph$n / 3)))
  size <- max(size, length(settings$starts))
  if (size > graph$n) {
    abort_netsounder("argument", paste(
      "{.arg super_node} has {format_count(size)} vertices, but the graph has only",
      "{format_count(graph$n)}."
    ), call)
  }
  if (unit == "queries" && size > budget) {
    abort_netsounder("budget", c(
      "The super-node's {format_count(size)} vertices cost one query each, which exceeds the
       {.arg budget} of {format_count(budget)} queries.",
      i = "Increase {.arg budget}, or reduce {.arg super_node}."
    ), call)
  }
  settings[c("super_size", "walkers", "burn_in")] <- list(size, 1, 0)
  settings
}
