# Distributes the replicates of a comparison over the workers of the user's `future::plan()`.

# A plan for a job scheduler has no fixed number of workers, and each job needs a copy of the graph.
max_workers <- 100

# A plan is set by calling future, or by the option or environment variable that future reads when
# it is loaded.
has_future_plan <- function() {
  may_have_plan <- isNamespaceLoaded("future") ||
    !is.null(getOption("future.plan")) || nzchar(Sys.getenv("R_FUTURE_PLAN"))
  may_have_plan && requireNamespace("future", quietly = TRUE) &&
    !inherits(future::plan(), "sequential")
}

# The fits of each pass, for each of the prepared `methods`. Each worker gets one future, which runs
# a chunk of the replicates through every pass, so that the graph is sent only once.
simulate_on_workers <- function(methods, graph, means, call) {
  reps <- methods[[1]]$design$reps
  n_workers <- min(future::nbrOfWorkers(), max_workers, reps)
  chunk_sizes <- diff(floor(reps * (0:n_workers) / n_workers))
  inputs <- rlang::new_environment(list(
    methods = methods, graph = graph[c("offsets", "neighbours")],
    means = means[c("values", "numerator", "denominator")], version = get_package_version()
  ))
  # Lift the default size limit on globals, which guards against sending large objects by accident.
  rlang::local_options(future.globals.maxSize = getOption("future.globals.maxSize", Inf))
  chunks <- tryCatch(
    future::value(start_chunks(inputs, chunk_sizes)),
    error = function(cause) {
      abort_netsounder("worker", c(
        "The comparison was aborted because a worker of the {.fn future::plan} failed.",
        x = "{conditionMessage(cause)}",
        i = "Each worker needs netsounder {get_package_version()} and enough memory for the graph.",
        i = "Set the plan again to get new workers, or use {.code future::plan(\"sequential\")}."
      ), call)
    }
  )
  lapply(seq_along(methods), function(method) {
    lapply(seq_along(methods[[method]]$passes), function(pass) {
      merge_chunks(lapply(chunks, `[[`, c(method, pass)), chunk_sizes)
    })
  })
}

get_package_version <- function() unname(getNamespaceVersion("netsounder"))

# Every garbage collection request to a cluster serialises the globals again. `inputs` is emptied
# after it has been sent, so that later requests do not include the graph.
start_chunks <- function(inputs, chunk_sizes) {
  on.exit(rm(list = names(inputs), envir = inputs))
  Map(function(first, reps) {
    future::future(
      quote(asNamespace("netsounder")$simulate_chunk(inputs, first, reps)),
      substitute = FALSE, envir = baseenv(),
      globals = list(inputs = inputs, first = first, reps = reps)
    )
  }, cumsum(chunk_sizes) - chunk_sizes, chunk_sizes)
}

# Runs on a worker.
simulate_chunk <- function(inputs, first, reps) {
  if (get_package_version() != inputs$version) {
    abort_netsounder("worker", "The worker has netsounder {get_package_version()}.")
  }
  cores <- unname(future::availableCores())
  lapply(inputs$methods, function(method) {
    method$design[c("reps", "threads")] <- list(reps, min(method$design$threads, cores))
    # A progress bar would be relayed to the user only after the future has finished.
    suppressMessages(lapply(
      method$passes, simulate_pass, method, inputs$graph, inputs$means, first
    ))
  })
}

# Each chunk is ordered by cell, then by replicate (`reps` per cell). The result has the same order.
merge_chunks <- function(chunks, reps) {
  lapply(rlang::set_names(names(chunks[[1]])), function(field) {
    c(do.call(rbind, Map(function(fits, count) matrix(fits[[field]], count), chunks, reps)))
  })
}
