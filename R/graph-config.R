# The configuration that the graph readers have in common, and the error for ambiguous input.

# `function_name` is the function that takes these arguments, and `arg` is the input's name in
# `call`. `drop_unlisted` names the ends, "from" and "to", that may be dropped if they are not on
# the roster. `has_dots` is TRUE if the call has other arguments, which a suggested call must keep.
new_reader_config <- function(arg, call, ends = NULL, tie = NULL, na = NULL, absent = NULL,
                              network = NULL, sep = NULL, function_name = "index_graph",
                              drop_unlisted = NULL, has_dots = FALSE) {
  if (!is.null(tie) && !rlang::is_formula(tie, lhs = FALSE)) {
    abort_netsounder(
      "argument", "{.arg tie} must be a one-sided formula, such as {.code ~ value == 1}.", call
    )
  }
  if (!is.atomic(c(na, absent, NA)) || any(stats::na.omit(na) %in% absent)) {
    abort_netsounder("argument", c(
      "{.arg na} and {.arg absent} must be atomic vectors with no code in common."
    ), call)
  }
  if (!identical(network, NA)) check_optional_string(network, call = call)
  check_optional_string(sep, call = call)
  list(
    arg = arg, call = call, function_name = function_name, drop_unlisted = drop_unlisted,
    supplied = list(ends = ends, tie = tie, na = na, absent = absent, network = network, sep = sep),
    network = if (is.character(network)) network, has_dots = has_dots
  )
}

# Each element of `remedies` is a list of arguments that resolves the ambiguity, named by the
# interpretation that it selects. Its attribute `function_name` overrides that of `config`.
abort_ambiguous_input <- function(config, problem, remedies, kind = "graph",
                                  .envir = parent.frame()) {
  calls <- vapply(remedies, function(arguments) {
    name <- attr(arguments, "function_name") %||% config$function_name
    arguments <- Filter(Negate(is.null), replace(config$supplied, names(arguments), arguments))
    argument_text <- paste(names(arguments), "=", vapply(arguments, deparse1, "", control = NULL))
    dots <- if (config$has_dots || name == "vertex_survey") "..."
    paste0(name, "(", toString(c(config$arg, dots, argument_text)), ")")
  }, "")
  lines <- sprintf("%s, use {.code {calls[[%d]]}}.", names(remedies), seq_along(calls))
  names(lines) <- rep("i", length(lines))
  abort_netsounder(
    c("ambiguous", kind), c(problem, lines), config$call, rlang::env(.envir, calls = calls)
  )
}
