# Validation and normalization of the attributes that callbacks return.

# Converts a response to a named list of scalars.
parse_attributes <- function(x, id, call) {
  if (is.data.frame(x) && nrow(x) == 0) x <- NULL
  values <- if (is.null(x) || rlang::is_vector(x)) as.list(x) else list(x)
  keys <- names(values)
  if (!rlang::is_dictionaryish(values) && length(values) > 0) {
    abort_invalid_response(
      "attributes", id, describe_value(x), "Return a list in which each value has a unique name.",
      call
    )
  }
  scalars <- lapply(values, as_attribute_value)
  if (any(lengths(scalars) == 0)) {
    key <- keys[lengths(scalars) == 0][1]
    abort_invalid_response(
      "attributes", id, paste(describe_value(values[[key]]), "as", format_values(key)),
      "Return one number, logical, string or date for each attribute.", call
    )
  }
  scalars
}

# Returns NULL if `x` cannot be an attribute value.
as_attribute_value <- function(x) {
  if (length(x) == 0) {
    return(NA)
  }
  if (inherits(x, "POSIXlt")) x <- as.POSIXct(x)
  if (length(x) > 1 || !any(typeof(x) == c("logical", "integer", "double", "character"))) {
    return(NULL)
  }
  if (is.na(x)) {
    NA
  } else if (is.object(x) || is_labelled(x)) {
    convert_to_base_class(x)
  } else {
    as.vector(x)
  }
}

# Dates, durations and labelled values keep their meaning, in base R classes.
convert_to_base_class <- function(x) {
  if (inherits(x, "Date")) {
    .Date(as.numeric(x))
  } else if (inherits(x, "POSIXct")) {
    .POSIXct(as.numeric(x), "UTC")
  } else if (inherits(x, "difftime")) {
    .difftime(as.numeric(x), units(x))
  } else if (is_labelled(x)) {
    structure(strip_labels(x), labels = attr(x, "labels"))
  } else if (inherits(x, "integer64") && any(abs(x) >= 2^53, na.rm = TRUE)) {
    as_id(x)
  } else {
    as.vector(convert_values(x))
  }
}

# The columns of a data frame that are atomic vectors, converted to base R classes.
as_attribute_columns <- function(columns) {
  columns <- columns[vapply(columns, function(x) is.atomic(x) && is.null(dim(x)), NA)]
  lapply(columns, function(x) {
    if (is.object(x) || is_labelled(x)) convert_to_base_class(x) else as.vector(x)
  })
}

get_attribute_type <- function(x) if (is.numeric(x)) "numeric" else class(x)[1]

# Aborts if an attribute changes type. `values` holds one vertex's values, or the columns of a
# batch. The environment `types` records each attribute's first non-missing value and its vertex.
check_attribute_types <- function(values, id, types, call) {
  for (key in names(values)) {
    value <- values[[key]]
    if (all(is.na(value))) next
    type <- get_attribute_type(value)
    first <- types[[key]]
    if (is.null(first)) {
      types[[key]] <- list(type = type, id = id, value = take_rows(value, which.min(is.na(value))))
    } else if (type != first$type) {
      abort_netsounder("answer", c(
        "Attribute {format_values(key)} is {type} at vertex {format_values(id)}, but {first$type} at
         vertex {format_values(first$id)}.",
        i = "Convert it to one type in {.arg attributes}, and return NA for a missing value."
      ), call)
    }
  }
}

# Builds one column per attribute. `rows[[i]]` is a named list with the values of `sizes[i]`
# vertices.
bind_attribute_columns <- function(rows, types, sizes = 1) {
  keys <- unique(unlist(lapply(rows, names)))
  lapply(rlang::set_names(as.character(keys)), function(key) {
    first <- types[[key]]$value
    cells <- Map(function(row, size) row[[key]] %||% rep(NA, size), rows, sizes)
    if (inherits(first, "difftime")) cells <- lapply(cells, as.numeric, units = units(first))
    column <- unlist(cells, use.names = FALSE)
    attributes(column) <- attributes(first)
    column
  })
}
