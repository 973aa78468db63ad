# The rule that withholds the interval of a coefficient that depends on few observations.

# The minimum count in a cell. It is also the minimum size of a subgroup.
min_cell_count <- 10

# Each row's cell code in the whole sample, and in each term of `frame` that has a categorical or
# two-valued predictor.
list_model_cells <- function(frame) {
  codes <- lapply(frame, function(values) {
    if (is.factor(values) || is_two_valued(values)) match(values, unique(values))
  })
  codes[1] <- list(NULL)
  factors <- attr(attr(frame, "terms"), "factors")
  cells <- lapply(seq_along(colnames(factors)), function(term) {
    Reduce(combine_codes, Filter(Negate(is.null), codes[factors[, term] > 0]))
  })
  c(list(rep(1L, nrow(frame))), Filter(Negate(is.null), cells))
}

is_two_valued <- function(values) is.null(dim(values)) && length(unique(values)) == 2

combine_codes <- function(first, second) {
  key <- first + as.double(max(first, 0)) * second
  match(key, unique(key))
}

# Flags the coefficients that the `rows` of `model` outside the sparse cells do not determine. `y`
# is the response at `rows`, and `first` is the design's flag for distinct vertices.
find_sparse_coefficients <- function(model, rows, y, family, first) {
  outcomes <- if (grepl("binomial", family$family)) {
    list(y > 0, y < 1)
  } else if (is_two_valued(model$y) && family$family == "gaussian") {
    list(y == model$y[1], y != model$y[1])
  } else {
    list(if (grepl("poisson", family$family)) y > 0 else TRUE)
  }
  is_distinct <- first[model$rows[rows]] %||% TRUE
  is_sparse <- logical(length(rows))
  for (cell in model$cells) {
    cell <- cell[rows]
    for (outcome in outcomes) {
      counts <- tabulate(cell[outcome & is_distinct], max(cell))
      is_sparse <- is_sparse | counts[cell] < min_cell_count
    }
  }
  if (all(is_sparse) || !any(is_sparse)) {
    return(rep(any(is_sparse), ncol(model$x)))
  }
  retained <- rows[!is_sparse]
  decomposition <- qr(model$x[retained, , drop = FALSE])
  estimable <- sort(decomposition$pivot[seq_len(decomposition$rank)])
  find_undetermined(model, retained, estimable, sqrt(colMeans(model$x^2)))
}
