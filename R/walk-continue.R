# Continuation of a crawl. The crawl is rerun from its random seed, so the result is identical to a
# new crawl with that seed and the larger budget.

continue_crawl <- function(crawl, budget, call) {
  crawl <- check_crawl(crawl, "g", call)
  check_budget(budget, crawl$unit, call = call)
  if (budget < crawl$budget) {
    abort_netsounder("budget", c(
      "{.arg budget} is {format_count(budget)}, but the crawl already has a budget of
       {format_count(crawl$budget)}.",
      i = "{.arg budget} is the new total, not an increment."
    ), call)
  }
  source <- cpp_unwrap_source(crawl$source)
  if (is.null(source)) {
    abort_netsounder("source", c(
      "Cannot continue this crawl: it was saved or copied to another process, and no longer has a
       reference to its graph.",
      i = "Start a new crawl with the larger {.arg budget}: after the same {.fn set.seed} for a
           graph in memory, or with the same {.arg cache} for a remote graph. The new crawl first
           repeats the steps of this one."
    ), call)
  }
  if (!is_remote(source$graph)) {
    return(crawl_index(source, budget, crawl$unit, call))
  }
  withCallingHandlers(
    crawl_remote(source$graph, budget, source$request, call),
    netsounder_message_resumed = function(message) invokeRestart("muffleMessage")
  )
}
