# Attributes, requested for `batch` vertices at a time. The session's `attribute_index` maps each id
# to its `block` of columns, its `row` in that block (NA for a deleted account), its tie counts, and
# whether its request has been `charged` to the budget.

# The minimum `batch` at which a crawl fetches the attributes of every listed vertex, to use them as
# profiles. With smaller batches, the extra requests outweigh the gain in precision.
min_profile_batch <- 10

init_attribute_index <- function(session) {
  rlang::env_bind(session, attribute_index = cpp_new_attribute_index(), blocks = utils::hashtab())
  session$store$for_each("attributes", function(id, values) {
    index_batch(session, as_batch(id, values))
  })
  session$store$for_each("batches", function(id, batch) index_batch(session, batch))
}

as_batch <- function(id, values) {
  is_available <- is.list(values)
  list(ids = id, rows = if (is_available) 1L else NA_integer_, columns = if (is_available) values)
}

lookup_attribute_entries <- function(session, ids) {
  cpp_find_attribute_entries(session$attribute_index, as_utf8(ids))
}

# `types_checked = TRUE` skips the type check, for a batch that has already passed it.
index_batch <- function(session, batch, types_checked = FALSE) {
  if (!types_checked) {
    check_attribute_types(batch$columns, batch$ids[1], session$types, session$call)
  }
  block <- utils::numhash(session$blocks) + 1L
  size <- max(0L, batch$rows, na.rm = TRUE)
  utils::sethash(session$blocks, block, serialize_value(list(size, batch$columns)))
  cpp_index_attributes(
    session$attribute_index, as_utf8(batch$ids), block, batch$rows, batch$columns
  )
}

# Fetches the attributes of the distinct `ids` immediately, and returns their index entries.
fetch_attributes <- function(session, ids) {
  entries <- lookup_attribute_entries(session, ids)
  uncharged_ids <- ids[!entries$charged]
  if (length(uncharged_ids) == 0) {
    return(entries)
  }
  size <- session$graph$batch
  for (first in seq.int(1, length(uncharged_ids), size)) {
    count_request(session)
    fetch_batch(session, uncharged_ids[first:min(first + size - 1, length(uncharged_ids))])
  }
  lookup_attribute_entries(session, ids)
}

# The walk does not depend on these attributes, so they are queued until a batch is full. The
# request is charged when the first id is queued.
defer_attributes <- function(session, id) {
  if (lookup_attribute_entries(session, id)$charged) {
    return()
  }
  if (length(session$pending_ids) == 0) count_request(session)
  session$pending_ids <- c(session$pending_ids, id)
  if (length(session$pending_ids) == session$graph$batch) fetch_pending_attributes(session)
}

fetch_pending_attributes <- function(session) {
  if (length(session$pending_ids) > 0) fetch_batch(session, session$pending_ids)
  session$pending_ids <- character()
}

fetch_batch <- function(session, ids) {
  missing_ids <- ids[is.na(lookup_attribute_entries(session, ids)$block)]
  # Another process may have cached a batch with the same first id but without some of these ids.
  while (length(missing_ids) > 0) {
    batch <- request_batch(session, missing_ids)
    index_batch(session, batch, types_checked = TRUE)
    missing_ids <- missing_ids[!missing_ids %in% batch$ids]
  }
  cpp_mark_attributes_charged(session$attribute_index, as_utf8(ids))
}

request_batch <- function(session, ids) {
  call <- session$call
  response <- send_request(session, "attributes", ids)
  if (!session$graph$batched) {
    values <- if (is.null(response)) FALSE else parse_attributes(response[[1]], ids, call)
    if (is.list(values)) check_attribute_types(values, ids, session$types, call)
    return(as_batch(ids, store_response(session, "attributes", ids, values)))
  }
  if (is.null(response) && length(ids) > 1) {
    abort_invalid_response(
      "attributes", ids, "`vertex_unavailable()` for the whole batch",
      "Omit the unavailable accounts from the data frame.", call
    )
  }
  batch <- if (is.null(response)) as_batch(ids, FALSE) else parse_batch(response[[1]], ids, call)
  check_attribute_types(batch$columns, ids[1], session$types, call)
  store_response(session, "batches", ids[1], batch)
}

parse_batch <- function(x, ids, call) {
  abort_batch <- function(problem, remedy) {
    abort_invalid_response("attributes", ids, problem, remedy, call)
  }
  id_column <- if (is.data.frame(x)) match("id", tolower(names(x)))
  if (is.null(id_column) || (is.na(id_column) && nrow(x) > 0)) {
    abort_batch(
      describe_value(x), "With {.arg batch}, return a data frame with the column {.field id}."
    )
  }
  returned_ids <- if (nrow(x) > 0) normalize_remote_ids(.subset2(x, id_column), "attributes", call)
  rows <- match(ids, returned_ids)
  if (sum(!is.na(rows)) < length(returned_ids)) {
    unexpected_ids <- returned_ids[!seq_along(returned_ids) %in% rows]
    abort_batch(
      paste(
        "rows for ids that are duplicated or were not requested:", format_values(unexpected_ids)
      ),
      "Return one row for each id, spelt exactly as in the request."
    )
  }
  # A service failure is more likely than ten or more accounts that are all deleted.
  if (length(returned_ids) == 0 && length(ids) >= 10) {
    abort_batch("no rows", "If these accounts are all deleted, return a row of NA for one of them.")
  }
  list(
    ids = ids, rows = rows, columns = if (nrow(x) > 0) as_attribute_columns(unclass(x)[-id_column])
  )
}

# The attributes of `ids` as columns, with NA where none were fetched.
get_attribute_columns <- function(session, ids) {
  if (is.null(session$attribute_index)) {
    return(list())
  }
  entries <- lookup_attribute_entries(session, ids)
  used_blocks <- unique(entries$block[!is.na(entries$row)])
  blocks <- lapply(used_blocks, function(block) unserialize(utils::gethash(session$blocks, block)))
  sizes <- vapply(blocks, `[[`, 0L, 1)
  columns <- bind_attribute_columns(lapply(blocks, `[[`, 2), session$types, sizes)
  lapply(
    columns, take_rows, (cumsum(sizes) - sizes)[match(entries$block, used_blocks)] + entries$row
  )
}
