# Edits that corrupt any field of any kind of object, and the functions that take each kind.

# The index paths of an object's fields at any depth, named by their `$` expressions.
list_field_paths <- function(x, parent_path = integer(), label = "") {
  paths <- lapply(seq_along(x), function(i) {
    name <- paste0(label, "$", names(x)[i] %||% i)
    path <- stats::setNames(list(c(parent_path, i)), name)
    if (is.list(x[[i]])) c(path, list_field_paths(x[[i]], c(parent_path, i), name)) else path
  })
  do.call(c, paths)
}

# The class is removed during the edit, so that data frame methods cannot reject it.
apply_field_edit <- function(x, path, edit) {
  classes <- oldClass(x)
  x <- unclass(x)
  field <- x[[path[1]]]
  x[[path[1]]] <- if (length(path) == 1) edit(field) else apply_field_edit(field, path[-1], edit)
  structure(x, class = classes)
}

make_entry_setter <- function(value) {
  function(x) {
    if (!is.atomic(x) || is.factor(x)) {
      return(value)
    }
    x[sample.int(max(1, length(x)), 1)] <- value
    x
  }
}

make_vector_edit <- function(edit) function(x) if (is.atomic(x) || is.list(x)) edit(x) else NA

make_numeric_edit <- function(edit) function(x) if (is.numeric(x)) edit(x) else 1

field_edits <- list(
  removed = function(x) NULL, text = function(x) "a", closure = function(x) function(...) NULL,
  listed = function(x) list(x), empty = make_vector_edit(function(x) x[0]),
  shorter = make_vector_edit(function(x) x[-1]), longer = make_vector_edit(function(x) c(x, x)),
  reversed = make_vector_edit(rev),
  shuffled = make_vector_edit(function(x) x[sample.int(length(x))]),
  missing = make_entry_setter(NA), zero = make_entry_setter(0L), negative = make_entry_setter(-1L),
  two = make_entry_setter(2L), large = make_entry_setter(1000000L),
  largest = make_entry_setter(.Machine$integer.max), infinite = make_entry_setter(Inf),
  fraction = make_entry_setter(0.5), double = make_numeric_edit(function(x) x + 0),
  shifted = make_numeric_edit(function(x) x + 1L), zeros = make_numeric_edit(function(x) x * 0L),
  flipped = function(x) if (is.logical(x)) !x else TRUE
)

# For each kind, some `objects` and their `uses`.
build_corruption_cases <- function() {
  g <- igraph::set_vertex_attr(example_graph("lesmis"), "x", value = sin(1:77))
  g <- igraph::set_vertex_attr(g, "side", value = rep(c("a", "b"), c(40, 37)))
  index <- index_graph(g)
  methods <- rlang::set_names(names(get_walk_registry()))
  survey <- draw_survey(index, 40)
  models <- list(
    ensemble = model_ensemble(c("x", "side"), threads = 1), block = model_block("side"),
    minimax = model_block("side", function(a, b) a != b, "minimax"), distance = model_distance("x"),
    candidates = model_candidates(list(index)),
    custom = model_custom(identity, function(state, pairs) seq_len(nrow(pairs)) / nrow(pairs))
  )
  fits <- lapply(models, complete_network, survey = survey, holdout = 0.3)
  remote <- remote_graph(mock_api(g)$neighbors)
  display_methods <- list(print = print, summary = summary, tidy = tidy, plot = plot)
  list(
    index = list(objects = list(index = index), uses = c(
      lapply(methods, function(method) function(x) crawl(x, 300, method, "steps")),
      print = function(x) print(index_graph(x)),
      clustering = function(x) estimate_mean(x, ~clustering, budget = 3, start = "Napoleon"),
      census = function(x) estimate_mean(x, ~clustering, budget = 100),
      compare = function(x) compare_estimators(x, ~degree, methods, 30, reps = 2, threads = 1),
      variance = function(x) asymptotic_variance(x, ~degree),
      plan = function(x) plan_budget(x, ~degree, 1, "rds", "steps"),
      referrals = function(x) draw_referrals(x, 40), survey = function(x) draw_survey(x, 40),
      candidate = function(x) complete_network(survey, model_candidates(list(x)))
    )),
    crawl = list(
      objects = c(lapply(methods, crawl, g = index, budget = 60), list(
        census = crawl(index, 77), walkers = crawl(index, 300, "rds", "steps", walkers = 3),
        remote = crawl(remote, 50, start = "Valjean")
      )),
      uses = c(display_methods, size = estimate_size, plan = function(x) plan_budget(x, ~degree, 1))
    ),
    walk = list(
      objects = list(
        rds = walk_rds(1), stratified = walk_stratified(), frontier = walk_frontier(4),
        tours = walk_tours(c("Valjean", "Marius")), rl = walk_rl(5, function(n) 1 / (n + 20))
      ),
      uses = list(
        print = print, crawl = function(x) crawl(index, 50, x),
        compare = function(x) compare_estimators(index, ~degree, x, 30, reps = 2, threads = 1)
      )
    ),
    referral = list(objects = list(drawn = draw_referrals(index, 40)), uses = display_methods),
    survey = list(objects = list(drawn = survey), uses = c(
      display_methods,
      lapply(models, function(model) function(x) complete_network(x, model, holdout = 0.3))
    )),
    model = list(objects = models, uses = list(
      print = print, fit = function(x) print(complete_network(survey, x))
    )),
    completion = list(objects = fits, uses = c(
      display_methods,
      top = function(x) top_edges(x, 20), certify = certify, simulate = simulate,
      graph = as.igraph, predict = function(x) predict(x, t(utils::combn(index$ids[1:20], 2)))
    )),
    certificate = list(
      objects = list(block = certify(fits$block)), uses = c(display_methods, text = format)
    )
  )
}

# NULL if `use` returns or raises a `netsounder_error`, and otherwise the error's message.
find_unclassed_error <- function(use, x) {
  tryCatch(
    {
      utils::capture.output(invisible(suppressWarnings(suppressMessages(use(x)))))
      NULL
    },
    netsounder_error = function(cause) NULL,
    error = conditionMessage
  )
}
