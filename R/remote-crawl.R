# The C++ core walks until it needs an unfetched vertex or a new draw. R then fetches it and resumes
# the core.
crawl_remote <- function(graph, budget, request, call) {
  ids <- collect_start_ids(graph, budget, request, call)
  store <- open_store(graph, call)
  on.exit(store$close())
  session <- new_session(graph, budget, request, store, call)
  session$progress_bar <- start_crawl_progress(request$unit, budget)
  if (!session$cache_unverified) mark_cache_verified(session)
  record <- plan_remote_crawl(session, ids, budget)
  steps <- if (request$unit == "steps") budget else 0
  session$core <- cpp_start_remote(session$settings, record$seed, steps)
  load_finished_crawls(session, record, budget)
  crawl <- tryCatch(
    withCallingHandlers(
      run_remote_crawl(session, budget),
      interrupt = function(condition) signal_interrupt_with_crawl(condition, session)
    ),
    netsounder_error_departed = function(divergence) {
      restore_finished_crawl(session, budget, divergence)
    },
    error = function(condition) rethrow_with_crawl(condition, session)
  )
  verify_cache_source(session)
  # The responses are already stored, so a full or read-only disk must not discard the result.
  tryCatch(store_finished_crawl(session, crawl), netsounder_error_cache = function(cause) {
    inform_netsounder(
      "unsaved",
      "The cache {format_values(graph$cache)} has this crawl's responses, but the finished
       crawl could not be saved to it. Is the disk full, or the file read-only?"
    )
  })
  crawl
}

run_remote_crawl <- function(session, budget) {
  session$stop_condition <- tryCatch(
    run_fetch_loop(session, budget), netsounder_error_spent = identity
  )
  if (session$queries == 0 && inherits(session$stop_condition, "error")) {
    stop(session$stop_condition)
  }
  fetch_pending_attributes(session)
  if (session$queries == cpp_count_remote_observed(session$core)) check_final_empty_run(session)
  check_contradictions(session, alpha = 1e-3)
  if (length(session$starts) == 0 && session$queries == length(session$unavailable)) {
    abort_no_draw(session$call)
  }
  build_remote_crawl(session, budget)
}

run_fetch_loop <- function(session, budget) {
  core <- session$core
  unit <- session$unit
  # R enforces a budget in requests, so the core then runs without a limit.
  budget <- min(if (unit != "requests") budget, .Machine$integer.max)
  if (unit == "requests") unit <- "queries"
  if (has_batch_profiles(session)) update_page_size(session, 0)
  fetch_starts(session)
  while (!is.na(position <- cpp_run_remote(core, unit, budget))) {
    if (position > 0) {
      fetch_vertex(session, position, cpp_get_remote_ids(core, position))
    } else if (!fetch_draw(session)) {
      session$draws_exhausted <- TRUE
      break
    }
  }
}

# A crawl in rounds needs only one usable start, and none if it uses draws.
fetch_starts <- function(session) {
  core <- session$core
  ids <- session$starts
  allowed_failures <- if (has_rounds(session)) {
    length(ids) - (session$settings$draw_cost == 0)
  } else {
    0
  }
  for (position in cpp_intern_remote_ids(core, ids)) {
    problem <- if (!fetch_vertex(session, position, ids[position])) {
      "is unavailable"
    } else if (cpp_is_remote_unexpanded(core, position)) {
      paste(
        "has more than", format_count_noun(session$longest, "follower"), "(the source's `longest`)"
      )
    } else if (cpp_get_remote_degrees(core, position) == 0) {
      "has no neighbours, or hides its neighbour list"
    }
    allowed_failures <- allowed_failures - length(problem)
    if (allowed_failures < 0) {
      # An empty list may be an unreported rate limit or outage, so it is not stored.
      session$store$delete(session$empty_lists$pages)
      abort_invalid_start(ids[position], problem, session$call)
    }
  }
}
