# Predicates and error reporting for the object validators in checks-*.R.

# For each kind of object, its name in messages and a function that constructs it.
object_kinds <- list(
  graph = c("index", "index_graph"),
  crawl = c("crawl", "crawl"),
  remote = c("remote graph", "remote_graph"),
  walk = c("walk method", "walk_rds"),
  referral = c("referral sample", "referral_sample"),
  survey = c("survey", "vertex_survey"),
  model = c("model", "model_ensemble"),
  completion = c("completion", "complete_network"),
  certificate = c("certificate", "certify"),
  estimate = c("estimate", "estimate_mean"),
  object = "object"
)

# Also called from C++, where `arg` is not available.
abort_corrupt <- function(kind, field, arg = NULL, call = caller_env()) {
  kind_info <- object_kinds[[kind]]
  abort_netsounder(c("damaged", if (kind == "graph") "graph"), c(
    paste(if (is.null(arg)) "This object" else "{.arg {arg}}", "is a corrupt {kind_info[1]}."),
    x = "Field {.field {field}} failed validation.",
    i = if (length(kind_info) > 1) {
      "Recreate it with {.fn {kind_info[2]}} or the function that created it, and do not modify it."
    } else {
      "Recreate the object, and do not modify it."
    }
  ), call)
}

# `...` are conditions, each named by the field that it validates. They are evaluated in order, so
# each may assume that the earlier ones hold. A condition that raises an error counts as failed.
check_fields <- function(..., .kind, .arg, .call) {
  passed_count <- 0
  is_valid <- tryCatch(
    {
      while (passed_count < ...length() && isTRUE(...elt(passed_count + 1))) {
        passed_count <- passed_count + 1
      }
      passed_count == ...length()
    },
    error = function(cause) FALSE
  )
  if (!is_valid) abort_corrupt(.kind, ...names()[passed_count + 1], .arg, .call)
}

is_count <- function(x, min = 0, max = 2^53) {
  is_number(x) && !is.object(x) && x == floor(x) && x >= min && x <= max
}

is_choice <- function(x, choices) rlang::is_string(x) && x %in% choices

is_character_or_null <- function(x) is.null(x) || is.character(x)

# Whether `x` is an unclassed numeric vector of length `size`, in [`min`, `max`], with no NA.
are_in_range <- function(x, min, max, size = length(x)) {
  is.numeric(x) && !is.object(x) && length(x) == size &&
    (size == 0 || isTRUE(min(x) >= min && max(x) <= max))
}

are_finite <- function(x, min = -.Machine$double.xmax, size = length(x)) {
  are_in_range(x, min, .Machine$double.xmax, size)
}

are_positions <- function(x, n, size = length(x)) is.integer(x) && are_in_range(x, 1, n, size)

is_position_set <- function(x, n) are_positions(x, n) && !is.unsorted(x, strictly = TRUE)

are_ids <- function(ids, n) is.null(ids) || (is.character(ids) && length(ids) == n)

# Whether `columns` is NULL or a named list of columns with `row_count` rows each.
are_columns <- function(columns, row_count) {
  has_row_count <- function(column) {
    (is.atomic(column) || is.list(column)) && NROW(column) == row_count
  }
  is.null(columns) || is.list(columns) && length(names(columns)) == length(columns) &&
    all(vapply(columns, has_row_count, NA))
}

is_table <- function(x, names = NULL, row_count = nrow(x)) {
  is.data.frame(x) && all(names %in% names(x)) && nrow(x) == row_count && are_columns(x, row_count)
}

# Checks the types, length and endpoints of `offsets` and `neighbours`, in constant time.
has_neighbour_lists <- function(graph, n) {
  offsets <- graph[["offsets"]]
  is.integer(offsets) && is.integer(graph[["neighbours"]]) && length(offsets) == n + 1 &&
    offsets[1] == 0 && offsets[n + 1] == length(graph[["neighbours"]])
}

# Whether `constructor` accepts the fields of `x`, other than those in `derived`, and returns them
# unchanged. The constructor's argument checks thereby validate the object.
is_constructed_by <- function(x, constructor, derived) {
  get_input_fields <- function(x) Filter(Negate(is.null), unclass(x)[setdiff(names(x), derived)])
  fields <- get_input_fields(x)
  rebuilt <- get_input_fields(do.call(constructor, fields, quote = TRUE))
  identical(rebuilt, fields[names(rebuilt)])
}
