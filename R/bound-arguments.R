# In the order of `BoundMethod` in C++.
bound_methods <- c("best", "split", "theorem2", "theorem3", "exact", "corollary1")

get_bound_method_code <- function(method) match(method, bound_methods) - 1L

is_nonnegative_integer <- function(x) x >= 0 & x == floor(x)

# The requirement on a vectorised argument: its description, and a predicate on finite numbers.
get_bound_argument_rule <- function(arg) {
  switch(arg,
    n = list("whole numbers from 1 to 2,147,483,647", function(x) {
      is_nonnegative_integer(x - 1) & x < 2^31
    }),
    delta = list("numbers between 0 and 1", function(x) x > 0 & x < 1),
    log_prior = list("finite logarithms of probabilities, so 0 or less", function(x) x <= 0),
    mistake_rate = list("proportions from 0 to 1", function(x) x >= 0 & x <= 1),
    tolerance = list(
      "whole numbers of mistakes, or proportions below 1",
      function(x) is_nonnegative_integer(x) | (x > 0 & x < 1)
    ),
    list("whole numbers of at least 0", is_nonnegative_integer)
  )
}

max_bound_values <- 1e8

check_bound_argument <- function(x, arg, call) {
  check_length(x, max_bound_values, arg, call)
  rule <- get_bound_argument_rule(arg)
  if (!is.numeric(x)) {
    abort_netsounder(
      "argument", "{.arg {arg}} must contain {rule[[1]]}, not {describe_value(x)}.", call
    )
  }
  is_invalid <- !is.finite(x) | !rule[[2]](x)
  if (any(is_invalid)) {
    abort_netsounder(
      "argument", "{.arg {arg}} must contain {rule[[1]]}, not {format_values(x[is_invalid])}.", call
    )
  }
}

# Checks the named vectors, and recycles those of length 1.
parse_bound_arguments <- function(..., call = caller_env()) {
  args <- list(...)
  for (arg in names(args)) check_bound_argument(args[[arg]], arg, call)
  sizes <- lengths(args)[lengths(args) != 1]
  if (length(unique(sizes)) > 1) {
    abort_netsounder("argument", c(
      "{.arg {names(sizes)}} have the lengths {format_values(unname(sizes))}.",
      i = "Each argument must have length 1 or the same length as the others."
    ), call)
  }
  lapply(args, function(x) rep_len(as.double(x), c(sizes, 1)[1]))
}

# `limit_description` names `limit` in the message. A limit above 2^53 has a rounding error, which
# the comparison tolerates.
check_upper_limit <- function(x, limit, arg, limit_description, call = caller_env()) {
  indices <- which(x > limit * ifelse(limit > 2^53, 1 + 2^-51, 1))
  if (length(indices) > 0) {
    abort_netsounder("argument", c(
      "{.arg {arg}} cannot exceed {limit_description}.",
      x = paste0(
        "It is {format_count(x[indices[1]])}, ",
        "but the maximum is {format_count(limit[indices[1]])}",
        if (length(x) > 1) " (at index {format_values(indices)})", "."
      )
    ), call)
  }
}

check_method_applies <- function(method, applies, condition, call = caller_env()) {
  if (!all(applies)) {
    abort_netsounder("argument", c(
      "{.arg method} {.val {method}} applies only where {condition}.",
      i = "Use {.code method = \"best\"}, which has no such condition."
    ), call)
  }
}

check_method_preconditions <- function(method, m, mistakes, call = caller_env()) {
  if (method == "exact") {
    check_method_applies(method, mistakes == 0 | m == 1, "`mistakes` is 0 or `m` is 1", call)
  }
  if (method == "corollary1") check_method_applies(method, mistakes == 0, "`mistakes` is 0", call)
}

check_mistake_degrees <- function(degrees, n, m, mistakes, call = caller_env()) {
  if (length(n) != 1) {
    abort_netsounder(
      "argument", "With {.arg degrees}, every other argument must be a single value.", call
    )
  }
  check_bound_argument(degrees, "degrees", call)
  if (length(degrees) != m) {
    abort_netsounder("argument", paste(
      "{.arg degrees} must have a value for each of the {format_count(m)} surveyed vertices,",
      "zeros included, not {format_count(length(degrees))}."
    ), call)
  }
  check_upper_limit(degrees, rep(min(n - 1, mistakes), m), "degrees", "`n - 1` or `mistakes`", call)
  degree_sum <- sum(as.double(degrees))
  max_sum <- mistakes + min(mistakes, count_all_pairs(m))
  min_sum <- mistakes + max(0, mistakes - m * (n - m))
  if (degree_sum < min_sum || degree_sum > max_sum) {
    abort_netsounder("argument", c(
      paste(
        "{.arg degrees} must sum to between {format_count(min_sum)} and {format_count(max_sum)}",
        "for {format_count_noun(mistakes, 'mistake')}, not {format_count(degree_sum)}."
      ),
      i = "A mistake counts once in {.arg mistakes}, and in {.arg degrees} once for each of its
           surveyed endpoints."
    ), call)
  }
}
