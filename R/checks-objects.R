# Objects are ordinary lists, which users can modify and files can corrupt. Every public function
# therefore validates the objects passed to it, and the validator returns the object in the current
# format. Validation takes time linear in the object's size, except for an index, which may be very
# large. This file has the validators that all kinds of sample use.

# Neighbour lists are validated in C++, as they are fetched.
check_index <- function(g, arg, call) {
  g <- migrate_object(g, "graph", arg, call)
  check_fields(
    n = is.integer(g[["n"]]) && is_count(g$n, 1),
    offsets = has_neighbour_lists(g, g$n),
    components = is_count(g$components, 1, g$n),
    ids = are_ids(g$ids, g$n),
    attributes = are_columns(g$attributes, g$n),
    network = is_network_field(g$network, g$n),
    .kind = "graph", .arg = arg, .call = call
  )
  invisible(g)
}

# Validates every neighbour list, for algorithms that read the entire index without checks.
check_index_fully <- function(g, arg, call = caller_env()) {
  check_fields(
    neighbours = cpp_is_valid_graph(g),
    components = cpp_count_components(g) == g$components,
    .kind = "graph", .arg = arg, .call = call
  )
}

# The estimate's sample is validated separately, by each function that reads it.
check_estimate <- function(x, arg = caller_arg(x), call = caller_env()) {
  force(arg)
  x <- migrate_object(x, "estimate", arg, call)
  count <- if (is.list(x)) length(x$influences)
  numeric_columns <- c(names(new_exact_fits(0)), "n", "cases", "lower", "upper")
  check_fields(
    title = rlang::is_string(x$title),
    level = is_number(x$level) && x$level > 0 && x$level < 1,
    design =
      inherits(x$design, paste0("design_", c("crawl", "pool", "referral", "survey", "draws"))) &&
      are_finite(x$design$weights, 0, length(x$design$table$id)),
    influences = count > 0 &&
      all(unlist(map_influences(x$influences, is_influence, length(x$design$weights)))),
    fits = are_columns(x$fits, count) && all(vapply(x$fits[numeric_columns], is.numeric, NA)) &&
      is.logical(x$fits$binary),
    labels = are_columns(c(get_label_columns(x$labels), x$labels[c("name", "group")]), count),
    .kind = "estimate", .arg = arg, .call = call
  )
  invisible(x)
}

is_influence <- function(influence, size) {
  in_domain <- influence$in_domain
  is.double(influence$residual) && length(influence$residual) == size &&
    (is.null(in_domain) || is.logical(in_domain) && length(in_domain) == size)
}

# Whether `values` is a factor of length `n` with no NA and no unused level.
is_complete_factor <- function(values, n) {
  is.factor(values) && are_positions(as.integer(values), nlevels(values), n) &&
    all(tabulate(values, nlevels(values)) > 0)
}
