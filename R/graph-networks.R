# Several separate networks in one input. While a graph is read, its ids may repeat, and the factor
# `groups` has each vertex's network. `with_network()` then gives it its final form.

# The index of the column of `x` that `network` names, or NULL.
find_network_column <- function(x, config) {
  index <- match(normalize_headers(config$network), normalize_headers(names(x)))
  if (length(index) == 1 && !is.na(index)) index
}

# The networks of the `rows` of `column`, as a factor.
read_network_labels <- function(column, rows, arg, call) {
  values <- unique(column)
  labels <- clean_ids(if (is.numeric(values)) values else as.character(values), "network", call)
  networks <- factor(labels, sort_ids(labels))[match(column, values)][rows]
  if (anyNA(networks)) {
    abort_netsounder("id", c(
      "The {.arg network} of {.arg {arg}} is blank in
       {format_rows(unique(rows[is.na(networks)]))}.",
      i = "Fill in the network of every row."
    ), call)
  }
  networks
}

# Makes a separate vertex of each id in each network. `column` has the network of each row.
split_by_network <- function(cells, column, config) {
  networks <- read_network_labels(column, cells$ties$rows, config$arg, config$call)
  id_count <- as.double(length(cells$ids))
  offsets <- id_count * (as.integer(networks) - 1) - 1
  keys <- cpp_encode_columns(lapply(cells$ties[c("from", "to")], `+`, offsets))
  cells$ties[c("from", "to")] <- keys$indices
  id_fields <- c("ids", "is_absent")
  cells[id_fields] <- subset_pairs(cells[id_fields], keys$values %% id_count + 1)
  cells$groups <- factor(levels(networks), levels(networks))[keys$values %/% id_count + 1]
  cells
}

# Orders the vertices of a table without a roster by network, and then as in `sorted_ids`. The
# network becomes the vertex attribute `name`.
sort_by_network <- function(graph, sorted_ids, name) {
  keys <- as.double(graph$groups) * length(sorted_ids) + match(graph$ids, sorted_ids)
  first <- match(sort(unique(keys)), keys)
  attributes <- rlang::set_names(list(graph$groups[first]), name)
  reorder_vertices(graph, match(keys, keys[first]), graph$ids[first], attributes)
}

# The positions in `roster`, which has `ids` and `groups`, of the `ids` in the `networks`.
find_network_ids <- function(ids, networks, roster, call, from_numbers = FALSE) {
  known_ids <- unique(roster$ids)
  network <- find_ids(levels(networks), levels(roster$groups), call)[networks]
  match(
    as.double(network) * length(known_ids) + find_ids(ids, known_ids, call, from_numbers),
    as.double(roster$groups) * length(known_ids) + match(roster$ids, known_ids)
  )
}

qualify_ids <- function(ids, networks) {
  if (is.null(networks)) ids else replace(paste0(networks, ":", ids), is.na(ids), NA)
}

# Adds the field `network`: the `name` of the attribute, each vertex's network as the factor
# `values`, and its id within that network as `ids`. If ids restart, the graph's own `ids` become
# "network:id", so that they are unique.
with_network <- function(graph, config) {
  column <- find_network_column(graph$attributes, config)
  if (is.null(column)) {
    abort_netsounder(c("column", "argument"), c(
      "{.arg network} names {format_values(config$network)}, which is not a column of
       {.arg {config$arg}} or an attribute of its vertices."
    ), config$call)
  }
  values <- graph$attributes[[column]]
  values <- read_network_labels(values, seq_along(values), config$arg, config$call)
  ids <- get_vertex_ids(graph)
  graph$network <- list(name = names(graph$attributes)[column], values = values, ids = ids)
  if (anyDuplicated(ids) > 0) graph$ids <- qualify_ids(ids, values)
  crossing <- which(unclass(values)[graph$from] != unclass(values)[graph$to])
  if (length(crossing) > 0) {
    abort_netsounder("graph", c(
      "{.arg {config$arg}} has ties between different networks: {format_ties(graph, crossing)}.",
      i = "Remove these ties, or omit {.arg network} if the groups form one network."
    ), config$call)
  }
  graph
}

# The `pairs` whose ends are in the same network.
drop_crossing_pairs <- function(pairs, graph) {
  network <- as.integer(graph$network$values)
  if (length(network) == 0) pairs else subset_pairs(pairs, network[pairs$from] == network[pairs$to])
}

# Without `network`, a source must not have two rows in a sheet, and a pair must not occur in two
# levels of another column. A long table is checked on the sources of about 200,000 ties.
check_no_repeats <- function(x, columns, graph, is_sheet, config) {
  is_value <- is_weight_header(names(x)) | normalize_headers(names(x)) %in% "rank"
  groups <- Filter(has_levels, as.list(x)[-c(columns, which(is_value))])
  if (!is_sheet && length(groups) == 0) {
    return(invisible())
  }
  is_checked <- graph$from <= ceiling(graph$n * 2e5 / max(length(graph$from), 1))
  ties <- subset_pairs(graph[c("from", "to", "rows")], is_checked)
  ends <- lapply(ties[c("from", if (!is_sheet) "to")], \(end) graph$ids[end])
  retained <- which(stats::complete.cases(ends) & !(is_sheet & duplicated(ties$rows)))
  rows <- ties$rows[retained]
  keys <- do.call(paste, c(subset_pairs(ends, retained), sep = " to "))
  first_rows <- rows[match(keys, keys)]
  groups <- Filter(\(column) any(column[rows] != column[first_rows], na.rm = TRUE), groups)
  if (any(rows != first_rows) && (is_sheet || length(groups) > 0)) {
    abort_repeats(unique(keys[rows != first_rows]), names(x)[columns[1]], groups, is_sheet, config)
  }
}

# Whether `column` could be a group: its values are discrete, and occur twice on average.
has_levels <- function(column) {
  column <- utils::head(column, 1e4)
  is_atomic_column(column) && (is.object(column) || is_id_column(column)) &&
    length(unique(column)) <= length(column) / 2
}

abort_repeats <- function(repeated, source, groups, is_sheet, config) {
  remedies <- list("To merge all rows into one network" = list(network = NA))
  if (length(groups) == 1) {
    remedies[["If its levels are separate networks"]] <- list(network = names(groups))
  }
  abort_ambiguous_input(config, c(
    if (is_sheet) {
      "{.field {source}} in {.arg {config$arg}} repeats ids: {format_values(repeated)}."
    } else {
      "{.arg {config$arg}} repeats pairs: {format_values(repeated)}."
    },
    x = if (length(groups) > 0) "The repeated rows differ in {.field {names(groups)}}.",
    i = "If ids restart in separate networks, such as villages, name their column in {.arg network}.
         If the rows are waves or relations, select one with {.arg tie}, or merge them.",
    i = if (is_sheet && length(groups) == 0) {
      "{.fn read.csv} wraps a line that is longer than the first five. If it did, give it enough
       {.arg col.names}, and do not merge the rows."
    }
  ), rev(remedies))
}

# Raises an error if the vertices of the sample `x` at `positions` are in several networks. `what`
# would count the pairs between networks, which cannot be tied.
check_one_network <- function(x, what, remedy, call, positions = TRUE) {
  network <- x[["network"]]
  if (length(unique(network$values[positions])) > 1) {
    abort_netsounder("network", c(
      "{what} needs a single network, but the survey has several in {.field {network$name}}.",
      i = remedy
    ), call)
  }
}

check_density_domain <- function(design, domain, call) {
  positions <- if (is.null(domain$ends)) TRUE else design$ties$table$position[domain$ends]
  remedy <- "Estimate the density of each network, with {.code by = ~ {network$name}}."
  check_one_network(design$sample, "Density", remedy, call, positions)
}

describe_networks <- function(network) {
  if (!is.null(network)) {
    paste0(format_count_noun(length(unique(network$values)), "network"), ", by ", network$name, ".")
  }
}

is_network_field <- function(network, n) {
  is.null(network) || is.list(network) && rlang::is_string(network$name) &&
    is.factor(network$values) && !anyNA(network$values) && are_columns(network[-1], n)
}
