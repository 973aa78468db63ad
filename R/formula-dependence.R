# A term such as `degree > median(degree)` would take its threshold from the unweighted sample, and
# so change the estimand. Such a term is detected by evaluating it on subsets of the rows and
# comparing each vertex's values.

max_subset_rows <- 500

# Whether `evaluate(rows)` differs from `values[rows]` on some subset. In a census a term may depend
# on all vertices, but not on their order. A subset on which the term raises an error is ignored.
has_row_dependence <- function(values, evaluate, scope, census) {
  size <- NROW(values)
  subsets <- if (census) {
    list(rev(seq_len(size)))
  } else {
    choose_row_subsets(size, c(list(values), scope))
  }
  for (rows in subsets) {
    subset_values <- tryCatch(suppressWarnings(evaluate(rows)), error = function(cause) NULL)
    if (!is.null(subset_values) && !are_equal_values(subset_values, take_rows(values, rows))) {
      return(TRUE)
    }
  }
  FALSE
}

# Whether `term` applies only base R's elementwise operators to vertex variables and constants. Such
# terms, the most common, need no subset test.
is_elementwise <- function(term, scope, env) {
  if (!is.call(term)) {
    return(!is.symbol(term) || !is.null(scope[[as.character(term)]]))
  }
  name <- if (is.symbol(term[[1]])) as.character(term[[1]]) else ""
  name %in% elementwise_functions && identical(get0(name, env, "function"), baseenv()[[name]]) &&
    all(vapply(as.list(term)[-1], is_elementwise, NA, scope, env))
}

elementwise_functions <- c(
  "I", "(", "+", "-", "*", "/", "^", "<", ">", "<=", ">=", "==", "!=", "&", "log"
)

# Two subsets of the rows, and one single-row subset for each minimum, maximum and first NA in
# `columns`.
choose_row_subsets <- function(size, columns) {
  extremes <- lapply(Filter(is_atomic_column, columns), function(x) {
    x <- if (is.character(x)) match(x, x, incomparables = NA) else unclass(x)
    c(which.min(x), which.max(x), if (anyNA(x)) which.max(is.na(x)))
  })
  count <- min(ceiling(size / 2), max_subset_rows)
  c(list(count:1, seq.int(size, by = -2, length.out = count)), as.list(unique(unlist(extremes))))
}

are_equal_values <- function(a, b) {
  as_comparable <- function(x) {
    if (inherits(x, "difftime")) as.numeric(x, units = "secs") else as.vector(strip_labels(x))
  }
  a <- as_comparable(a)
  b <- as_comparable(b)
  length(a) == length(b) && all(is.na(a) == is.na(b)) && all(
    if (is.double(a) && is.double(b)) a == b | abs(a - b) <= 1e-13 * abs(b) else a == b,
    na.rm = TRUE
  )
}

abort_dependent_term <- function(term, call) {
  abort_netsounder(c("dependent", "formula"), c(
    "The value of {.code {deparse1(term)}} at one vertex depends on the other vertices.",
    x = "Statistics of the unweighted sample do not represent the network, so the estimate would be
         wrong.",
    i = "Estimate a threshold or centre first, as in {.code m <- coef(estimate_mean(x, ~degree))},
         and then use it, as in {.code ~ I(degree > m)}. Pass explicit break points to {.fn cut}.",
    i = "To use an external table, look up each vertex by its id, as in
         {.code people$age[match(name, people$id)]}."
  ), call)
}
