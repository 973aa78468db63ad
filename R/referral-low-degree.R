# People of low degree are seldom recruited, so a class such as `degree <= 2` can be common in the
# population and have no case in a sample. An estimated proportion of 0 or 1 then needs a wider
# interval than it does for an outcome that is independent of degree. A design enables this
# adjustment by setting `degree_names`, the names of the variables that contain the degree.

# Adds `at_degree_one` to each of `columns` whose term uses the degree: the values that the column
# would have if every degree were 1.
add_degree_one_values <- function(columns, terms, design, env) {
  degree_one_values <- lapply(terms, evaluate_at_degree_one, design, env)
  lapply(columns, function(column) {
    values <- degree_one_values[[column$term]]
    if (is.null(values)) {
      return(column)
    }
    if (is.factor(column$term_values)) values <- paste0(column$term, values) == column$name
    c(column, list(at_degree_one = as.double(values)))
  })
}

evaluate_at_degree_one <- function(term, design, env) {
  degree_variables <- intersect(all.vars(term), design$degree_names)
  if (length(degree_variables) == 0) {
    return(NULL)
  }
  table <- design$table
  table$degree[] <- 1
  table$attributes[intersect(degree_variables, names(table$attributes))] <- list(table$degree)
  tryCatch(
    suppressWarnings(evaluate_term(term, table, env, NULL)),
    netsounder_error = function(cause) NULL
  )
}

# Adds to the `influence` of a `column` the flags that a design needs for a proportion's interval.
add_indicator_flags <- function(influence, column, in_domain) {
  influence$indicator <- column$binary
  influence$low_degree_class <- is_low_degree_class(column$values, column$at_degree_one, in_domain)
  influence
}

# Whether `values` is constant in the domain, and would have a different value at degree 1.
is_low_degree_class <- function(values, at_degree_one, in_domain) {
  if (length(at_degree_one) == 0) {
    return(FALSE)
  }
  values <- values[in_domain %||% TRUE]
  all(values == values[1]) && any(at_degree_one[in_domain %||% TRUE] != values, na.rm = TRUE)
}
