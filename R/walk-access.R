# The access that a source offers in addition to links: uniform `draws` at `draw_cost` queries each,
# `profiles` in its neighbour lists, and its `population` size (0 if unknown).

access_kinds <- c("links", "draws", "profiles")

# Draws with a `draw_cost` above this are more efficient when mixed with tours than when used alone.
# Tuned on the networks of bench/README.md.
draw_cost_threshold <- 4

# `offered` flags which of draws and profiles the source has, and `defaults` which of them are used
# when `request$access` is NULL.
new_access <- function(request, offered, defaults, population, call) {
  check_number(request$draw_cost, min = 1, arg = "draw_cost", call = call)
  enabled <- defaults
  if (!is.null(request$access)) {
    requested <- parse_access(request$access, call)
    enabled <- c(draws = "draws" %in% requested, profiles = "profiles" %in% requested)
    if (any(enabled & !offered)) {
      abort_netsounder("access", c(
        "The source offers no {names(which(enabled & !offered))}, which {.arg access} requests.",
        i = "See {.arg draw} and {.arg neighbors} in {.help remote_graph}."
      ), call)
    }
  }
  list(
    draws = enabled[["draws"]], profiles = enabled[["profiles"]], draw_cost = request$draw_cost,
    population = population, is_explicit = !is.null(request$access)
  )
}

parse_access <- function(access, call) {
  if (!is.character(access) || length(access) == 0 || !all(tolower(access) %in% access_kinds)) {
    abort_netsounder("argument", paste(
      "{.arg access} must be one or more of {format_values(access_kinds)},",
      "not {describe_value(access)}."
    ), call)
  }
  tolower(access)
}

# Supplying `start` simulates a source with links only. A disconnected graph keeps its draws,
# because links cannot reach every component.
resolve_index_access <- function(graph, request, call) {
  check_population(request$population, graph$n, call)
  draws <- length(request$start) == 0 || graph$components > 1
  prefers_draws <- draws && isTRUE(request$draw_cost <= draw_cost_threshold)
  profiles <- isTRUE(graph$service_limits$batch >= min_profile_batch) && !prefers_draws
  new_access(request, c(TRUE, TRUE), c(draws = draws, profiles = profiles), graph$n, call)
}

# The `page` and `batch` sizes of a simulated service, and the number of requests for a `census`.
build_service_limits <- function(graph, unit, page, batch, call) {
  if (unit != "requests" && !is.null(c(page, batch))) {
    abort_netsounder("argument", paste(
      "{.arg page} and {.arg batch} require {.code unit = \"requests\"},",
      "but {.arg unit} is {.val {unit}}."
    ), call)
  }
  if (!is.null(page)) check_count(page, call = call)
  if (!is.null(batch)) check_count(batch, call = call)
  limits <- list(page = page %||% Inf, batch = batch %||% 0)
  if (unit == "requests") {
    n_pages <- sum(pmax(1, ceiling(diff(graph$offsets) / limits$page)))
    limits$census <- n_pages + if (is.null(batch)) 0 else ceiling(graph$n / batch)
  }
  limits
}

check_population <- function(population, graph_size, call, min_size = 1) {
  if (is.null(population)) {
    return()
  }
  check_count(population, min = min_size, max = 1e12, call = call)
  if (!is.na(graph_size) && population != graph_size) {
    abort_netsounder("argument", c(
      "{.arg population} is {format_count(population)}, but the graph has
       {format_count_noun(graph_size, 'vertex', 'vertices')}.",
      i = "Omit {.arg population}."
    ), call)
  }
}

is_auto_method <- function(method) rlang::is_string(method) && tolower(method) == "auto"

# The walk for `method`, with the settings of `access` that the walk uses.
resolve_walk <- function(method, access, call, arg = "method") {
  auto <- is_auto_method(method)
  prefers_draws <- all(access$draws, !access$profiles, access$draw_cost <= draw_cost_threshold)
  walk <- if (auto && prefers_draws) new_draws_walk() else as_walk(method, call, arg)
  needs_draws <- isTRUE(get_walk_registry()[[walk$name]]$needs_draws)
  if (needs_draws && !access$draws) {
    abort_netsounder("access", c(
      "{.arg {arg}} {.val {walk$name}} requires {.arg access} to uniform draws.",
      i = "Use {.val auto}, which selects a method for the available access."
    ), call)
  }
  walk$access <- list(
    draw_cost = if (access$draws && (auto || needs_draws)) access$draw_cost else 0,
    uses_profiles = auto && access$profiles, population = access$population,
    allows_jumps = !access$is_explicit | (access$draws & access$draw_cost == 1),
    is_explicit = access$is_explicit
  )
  walk
}

format_access <- function(settings) {
  enabled <- c(
    if (settings$draw_cost > 1) {
      paste("draws at", format_number(settings$draw_cost), "queries each")
    } else if (settings$draw_cost > 0 || settings$jumps > 0) {
      "draws"
    },
    if (settings$uses_profiles) "profiles"
  )
  if (length(enabled) == 0) "links alone" else format_and_list(c("links", enabled))
}

format_and_list <- function(words) {
  paste(toString(words[-length(words)]), "and", words[length(words)])
}
