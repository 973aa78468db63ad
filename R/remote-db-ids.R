# Checks for ids that an index lookup would miss, which would leave a vertex with only some of its
# edges.

# Checks only the searched columns, whose indexes make the check fast. The crawl detects NULL in the
# other column.
check_no_null_ends <- function(edges, call) {
  for (end in edges$searched) {
    count <- DBI::dbGetQuery(edges$con, paste(
      "SELECT COUNT(*) FROM", edges$sql, "WHERE", edges$quoted[end], "IS NULL AND",
      edges$quoted[3 - end], "IS NOT NULL"
    ))[[1]]
    if (count > 0) {
      abort_netsounder("graph", c(
        "{.arg edges} has {format_count_noun(as.numeric(count), 'row')} with NULL in
         {format_values(edges$keys[end])}.",
        i = "Pass a view that excludes edges with a missing endpoint."
      ), call)
    }
  }
}

# A crawl never reads an invalid row that is the only path to a vertex. The first 100,000 text ids
# of each searched column are therefore checked in advance.
check_text_ids <- function(edges, call) {
  for (key in edges$searched) {
    ids <- query_text_ids(edges, key, max_rows = 1e5)
    check_id_padding(edges, key, ids, call)
    check_id_spellings(edges, ids, call)
  }
}

check_id_padding <- function(edges, key, ids, call) {
  cleaned <- clean_ids(ids, "edges", call)
  is_invalid <- is.na(cleaned) | !nzchar(cleaned) | cleaned != ids
  if (any(is_invalid)) {
    abort_netsounder("graph", c(
      "{.arg edges} has ids in {format_values(edges$keys[key])} that are NULL, blank or padded:
       {format_values(ids[is_invalid])}.",
      i = "Trim them: UPDATE {edges$sql} SET {edges$quoted[key]} =
           {sprintf(edges$dialect$trim, edges$quoted[key])};",
      i = "Delete any edge with a missing endpoint. A view can do both, but it has no index."
    ), call)
  }
}

# Rejects an integer written as "7.0", "1e+05" or "007" if the table also has its canonical form.
# The strings "007" and "7" are distinct ids, as in an in-memory graph. Each lookup costs a query,
# hence `max_lookups`.
check_id_spellings <- function(edges, ids, call, max_lookups = 200) {
  pattern <- "^-?(0[0-9]+|[0-9]+[.]0*|[0-9]+([.][0-9]+)?[eE][+][0-9]+)$"
  ids <- ids[grepl(pattern, ids, perl = TRUE, useBytes = TRUE)]
  if (length(ids) == 0) {
    return()
  }
  number <- as.numeric(ids)
  canonical <- as_id(replace(number, number != floor(number) | abs(number) >= 2^53, NA))
  candidates <- which(!is.na(canonical))
  has_leading_zero <- !grepl("[.eE]", ids)
  for (i in utils::head(candidates[order(has_leading_zero[candidates])], max_lookups)) {
    canonical_rows <- query_rows_by_id(edges, canonical[i])
    if (canonical_rows$as_number || (!has_leading_zero[i] && nrow(canonical_rows$values) > 0)) {
      abort_netsounder("id", c(
        "{.arg edges} has both {format_values(ids[i])} and {canonical[i]}, which may be the same
         vertex.",
        i = "Use one spelling for each id. If these ids are different vertices, rename one."
      ), call)
    }
  }
}
