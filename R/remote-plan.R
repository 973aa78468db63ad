# Setup of a remote crawl before it walks: its starts, its access and its method's settings.

# Sets the session's starts, walk and settings, and returns the crawl record.
plan_remote_crawl <- function(session, ids, budget) {
  request <- session$request
  call <- session$call
  seed <- draw_seed()
  session$supplied_starts <- session$starts <- ids
  session$starts_key <- paste(c(nchar(as_utf8(ids)), as_utf8(ids)), collapse = " ")
  access <- resolve_remote_access(session)
  set_session_walk(session, replace(access, "profiles", FALSE), budget)
  if (length(ids) == 0 && session$settings$draw_cost == 0) abort_no_start(call)
  record <- get_or_create_crawl_record(session, session$settings, seed)
  session$starts <- vapply(ids, resolve_start, "", session, USE.NAMES = FALSE)
  if (anyDuplicated(session$starts)) {
    abort_netsounder("start", "{.arg start} contains one account twice.", call)
  }
  if (!record$resumed) verify_cache_source(session)
  if (access$profiles && is_auto_method(request$method)) {
    session$profile_source <- detect_profile_source(session, access, budget)
    offered <- c(draws = access$draws, profiles = !is.null(session$profile_source))
    access <- new_access(request, offered, offered, access$population, call)
  }
  has_stored_size <- record$super_size > 0 && record$super_size <= budget
  set_session_walk(session, access, budget, if (has_stored_size) record$super_size)
  record
}

set_session_walk <- function(session, access, budget, super_size = NULL) {
  request <- session$request
  call <- session$call
  walk <- session$walk <- resolve_walk(request$method, access, call)
  walk$super_node <- walk$super_node %||% super_size
  # Nothing else is known about the graph before the first query.
  graph_stub <- list(n = .Machine$integer.max, components = 1, ids = session$supplied_starts)
  start <- parse_supplied_ids(request$start, "start", call)
  unit <- request$unit
  if (unit == "requests") {
    unit <- "queries"
    budget <- max(1, budget %/% count_min_requests(session$graph))
  }
  settings <- build_walk_settings(
    walk, graph_stub, budget, unit, start, request$walkers, request$burn_in, call
  )
  session$settings <- replace(settings, "id_bound", 0)
  session$longest <- resolve_follower_limit(session)
}

# The follower count above which a vertex is left unexpanded (its variable `celebrity` is TRUE).
resolve_follower_limit <- function(session) {
  graph <- session$graph
  if (is.null(graph$longest)) {
    uses_default_limit <- is_directed_source(graph) && session$unit == "requests" &&
      is_auto_method(session$request$method)
    return(if (uses_default_limit) 1000 else Inf)
  }
  if (graph$longest < Inf && !has_rounds(session)) {
    abort_netsounder("method", c(
      "A crawl by {session$walk$title} needs the lists of every account, but {.arg longest} is
       {format_count(graph$longest)}.",
      i = "Use {.code method = \"auto\"}, or create the source with {.code longest = Inf}."
    ), session$call)
  }
  graph$longest
}

# A predefined source may accept an alias, such as a handle, as a start.
resolve_start <- function(id, session) {
  if (is.null(session$graph$resolve)) {
    return(id)
  }
  count_request(session)
  key <- paste("resolve", id)
  session$store$get("crawls", key) %||% {
    response <- send_request(session, "resolve", id) %||%
      abort_invalid_start(id, "is unavailable", session$call)
    session$store$put("crawls", key, response[[1]])
  }
}

abort_invalid_start <- function(id, problem, call) {
  abort_netsounder("start", c(
    "The crawl cannot start at {format_values(id)}, which {problem}.",
    i = "Choose another vertex for {.arg start}."
  ), call)
}

# The ids of the supplied super-node members and starts.
collect_start_ids <- function(graph, budget, request, call) {
  walk <- as_walk(request$method, call)
  if (isTRUE(walk$jumps > 0)) {
    abort_netsounder(
      "remote", "A remote graph has no list of vertices to jump to. Omit {.arg jumps}.", call
    )
  }
  # The walk settings repeat these checks, but only after a list has been fetched.
  check_length(request$start, max_walkers, "start", call)
  check_count(request$walkers %||% 1, max = max_walkers, arg = "walkers", call = call)
  check_count(request$burn_in %||% 0, min = 0, max = max_steps, arg = "burn_in", call = call)
  members <- if (!is.null(walk$super_node) && !is_super_node_size(walk$super_node)) {
    parse_supplied_ids(walk$super_node, "super_node", call)
  }
  ids <- unique(c(members, parse_supplied_ids(request$start, "start", call)))
  if (length(ids) == 0 && is.null(graph$draw)) abort_no_start(call)
  if (length(ids) > budget) {
    abort_netsounder(
      "budget",
      "{.arg budget} is {format_count(budget)}, which is less than the number of start vertices,
       {format_count(length(ids))}.",
      call
    )
  }
  as.character(ids)
}

abort_no_start <- function(call) {
  abort_netsounder("argument", c(
    "A remote crawl needs {.arg start}: the id of its first vertex.",
    i = "{.arg start} is optional only for the default method, on a source with {.arg draw}."
  ), call)
}

# Profiles are assumed here. The first responses show later whether the source has them.
resolve_remote_access <- function(session) {
  request <- session$request
  graph <- session$graph
  check_population(request$population, NA, session$call)
  offered <- c(draws = !is.null(graph$draw), profiles = TRUE)
  access <- new_access(request, offered, offered, request$population %||% 0, session$call)
  if (access$draws && is_auto_method(request$method) && !is.null(graph$count)) {
    access$population <- request$population %||% graph$count()
  }
  access
}

parse_supplied_ids <- function(ids, arg, call) {
  if (is.null(ids)) {
    return(NULL)
  }
  ids <- normalize_remote_ids(ids, arg, call)
  if (anyNA(ids)) abort_netsounder("id", "{.arg {arg}} has a missing or empty id.", call)
  ids
}
