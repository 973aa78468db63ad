# Validation of crawls and walk methods. See checks-objects.R.

check_walk <- function(x, arg = caller_arg(x), call = caller_env()) {
  check_fields(
    name = is_choice(x$name, names(get_walk_registry())),
    title = rlang::is_string(x$title),
    `list of settings` = is_constructed_by(
      x, get_walk_registry()[[x$name]]$new, c("name", "title")
    ),
    .kind = "walk", .arg = arg, .call = call
  )
}

# The steps and events of the trace are validated in C++ when they are replayed.
check_crawl <- function(x, arg = caller_arg(x), call = caller_env()) {
  force(arg)
  x <- migrate_object(x, "crawl", arg, call)
  check_fields(
    title = rlang::is_string(x$title),
    unit = is_choice(x$unit, budget_units),
    census = rlang::is_bool(x$census),
    remote = is.null(x$remote) == is.null(x$contradictions) && isTRUE(x$remote %||% TRUE),
    settings = are_walk_settings(x$settings),
    vertices = is_vertex_table(x$vertices, isTRUE(x$remote)),
    trace = if (x$census && is.null(x$remote)) is_census_trace(x) else is_trace(x$trace),
    super_size = (x$settings$super_size > 0) == has_super_node(x$settings),
    steps = is_count(x$steps) && x$steps == length(x$trace$vertex),
    queries = is_count(x$queries, count_queried(x)) && is_query_count_valid(x),
    budget = is_count(x$budget),
    weights = is.double(x$weights) && are_in_range(x$weights, 0, 1, count_crawl_vertices(x)),
    lists = is.null(x$lists) || are_neighbour_lists(x$lists, x$vertices, count_queried(x)),
    requests = is_count(x$requests %||% if (x$unit != "requests") 0),
    unprofiled = is_character_or_null(x$unprofiled),
    isolated = are_positions(x$isolated %||% integer(), count_queried(x)),
    reported_degrees = is.null(x$reported_degrees) ||
      is.numeric(x$reported_degrees) && length(x$reported_degrees) == length(x$isolated),
    expanded_only = is_character_or_null(x$expanded_only),
    ties = is.null(x$ties) || is_choice(x$ties, c("either", "mutual")) && x$longest >= 1,
    unavailable = is_character_or_null(x$unavailable),
    contradictions = is.null(x$remote) || is_table(x$contradictions),
    .kind = "crawl", .arg = arg, .call = call
  )
  invisible(x)
}

are_walk_settings <- function(x) {
  all(
    is_choice(x$method, names(get_walk_registry())), is_count(x$population),
    are_finite(x$jumps, 0, 1), are_positions(x$starts, .Machine$integer.max),
    is_count(x$walkers, 1, max_walkers), is_count(x$burn_in),
    is_count(x$super_size, 0, .Machine$integer.max), rlang::is_bool(x$degree_target),
    is_choice(x$normaliser, c("mean", "first", "min")),
    is_count(x$id_bound, 0, .Machine$integer.max), is_count(x$inner_walkers, 0, max_walkers),
    is_count(x$seeds, 0, max_walkers), are_finite(x$draw_cost, 0, 1),
    rlang::is_bool(x$uses_profiles), is.double(x$schedule), are_finite(x$schedule, 0)
  )
}

# Only the type and length of `clustering` are checked, since reading its values would compute them.
is_vertex_table <- function(x, remote) {
  n_vertices <- length(x$id)
  is_valid_in_memory <- function() {
    is_count(x$n, max(n_vertices, 1)) && are_positions(x$position, x$n, n_vertices) &&
      is.double(x$clustering) && length(x$clustering) == n_vertices
  }
  all(
    is.character(x$id) || is.integer(x$id), is.double(x$degree),
    are_in_range(x$degree, 0, .Machine$integer.max, n_vertices),
    are_columns(x$attributes, n_vertices),
    if (remote) {
      identical(x$n, NA_integer_) && is.null(c(x$position, x$clustering))
    } else {
      is_valid_in_memory()
    }
  )
}

are_neighbour_lists <- function(lists, vertices, n_queried) {
  typeof(lists) == typeof(vertices$id) && length(lists) == sum(vertices$degree[seq_len(n_queried)])
}

is_census_trace <- function(crawl) {
  is.null(crawl$trace) && count_crawl_vertices(crawl) == crawl$vertices$n
}

is_trace <- function(x) {
  events <- x$events[c("step", "kind", "vertex", "from", "to", "value")]
  all(
    is.integer(x$vertex), is.double(x$weight), length(x$weight) == length(x$vertex),
    is.integer(x$profiled), is_number(x$spent),
    is.integer(x$query_steps), are_in_range(x$query_steps, 0, length(x$vertex)),
    identical(unname(vapply(events, typeof, "")), c(rep("integer", 5), "double")),
    are_columns(events, length(events$step)), are_in_range(events$step, 0, length(x$vertex)),
    are_in_range(events$kind, 0, Inf), are_in_range(events$from, 0, Inf)
  )
}

is_query_count_valid <- function(crawl) {
  (isTRUE(crawl$remote) || crawl$queries == count_queried(crawl)) &&
    (is.null(crawl$trace) || crawl$queries == length(crawl$trace$query_steps))
}
