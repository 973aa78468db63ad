# Migration of saved objects. An object stores the version of its format: netsounder 0.1.0 wrote
# none, and 0.2.0 wrote 2. An older object is migrated in memory each time that it is used.
object_format <- 3L

# The fields that format 3 renames, as `path` = new name, for each prefix of a class name. `*`
# matches every element of a list. The renames apply in order.
renamed_fields <- list(
  netsounder_crawl = c(
    "trace/marks" = "events", tieless = "isolated", claimed = "reported_degrees",
    ordinary_only = "expanded_only"
  ),
  netsounder_remote = c(kept = "responses"),
  netsounder_survey = c(unreturned = "unreciprocated"),
  netsounder_completion = c(learner = "fitted_model"),
  netsounder_block = c(
    shares = "memberships", unseen = "empty_levels", least_reach = "min_eligible",
    least_pairs = "min_pairs"
  ),
  netsounder_ensemble = c(
    "fitted/stranger" = "zero_indegree_vertex", "fitted/named_by" = "nominators",
    "fitted/others" = "other_embeddings", "fitted/vertices" = "vertex_features"
  ),
  netsounder_nominations = c(given = "sent", "activity/given" = "sent"),
  netsounder_estimate = c(
    "series/*/counted" = "in_domain", "series/*/own/counted" = "in_domain",
    "series/*/own" = "class_weighted", "series/*/hides_low" = "low_degree_class",
    series = "influences",
    "fits/least" = "lower", "fits/most" = "upper", "fits/unseen_n" = "unobserved_n",
    "fits/proportions/*/least" = "lower", "fits/proportions/*/most" = "upper",
    "fits/inverse/*/shares" = "proportions", "fits/inverse/*/share" = "proportion"
  ),
  design_ = c(
    "table/refusals" = "unavailable_terms", "table/tieless" = "isolated",
    "ties/table/refusals" = "unavailable_terms", "ties/table/tieless" = "isolated",
    "overlaps/table/refusals" = "unavailable_terms", "overlaps/table/tieless" = "isolated",
    "ties/mass" = "tie_weight", "ties/pull" = "influence_weight",
    "ties/shared" = "common_neighbours", "overlaps/mass" = "tie_weight",
    "overlaps/shared" = "common_neighbours", ordinary = "allows_exclusion",
    unweighed = "unweightable", uncounted = "uncountable_terms", missed_part = "undercoverage",
    whole_df = "complete_df", whole = "fully_observed",
    owner = "member_index", apart = "unpoolable", "sites/*/share" = "stratum_weight",
    "response/others" = "nonrespondents",
    "response/alone" = "singleton", "response/spread" = "residual_scale",
    "response/fewer" = "odds_ratio", "response/rises" = "x_increments",
    "response/named" = "named_columns"
  )
)

# For each versioned class, the function that completes an object saved without a version.
list_unversioned_migrations <- function() {
  list(
    netsounder_graph = identity, netsounder_crawl = migrate_crawl, netsounder_pool = identity,
    netsounder_referral = identity, netsounder_survey = migrate_survey,
    netsounder_completion = identity, netsounder_certificate = identity,
    netsounder_estimate = migrate_estimate, netsounder_remote = migrate_remote
  )
}

# Returns `x` in the current format. `kind` is a name in `object_kinds`.
migrate_object <- function(x, kind, arg, call) {
  version <- if (is.list(x)) x[["format"]]
  if (identical(version, object_format) || !is.list(x)) {
    return(x)
  }
  if (is_count(version, object_format + 1)) {
    abort_netsounder("format", c(
      "This {object_kinds[[kind]][1]} has format {version}, from a newer version of netsounder.",
      i = "Update the package to use it."
    ), call)
  }
  is_released <- is.null(version) || identical(version, 2L)
  migrated <- if (is_released) tryCatch(migrate_tree(x), error = function(cause) NULL)
  migrated %||% abort_corrupt(kind, "format", arg, call)
}

# Migrates the objects nested in `x`, and then `x` itself.
migrate_tree <- function(x) {
  if (!is.list(x) || is.data.frame(x)) {
    return(x)
  }
  classes <- oldClass(x)
  x <- unclass(x)
  x[] <- lapply(x, migrate_tree)
  oldClass(x) <- classes
  applies <- vapply(names(renamed_fields), function(key) any(startsWith(class(x), key)), NA)
  renames <- unlist(unname(renamed_fields[applies]))
  for (path in names(renames)) x <- rename_field(x, strsplit(path, "/")[[1]], renames[[path]])
  migrations <- list_unversioned_migrations()
  for (name in intersect(classes, names(migrations))) {
    if (is.null(x[["format"]])) x <- migrations[[name]](x)
    x[["format"]] <- object_format
  }
  if (inherits(x, "netsounder_estimate")) keep_released_limits(x) else x
}

rename_field <- function(x, path, new_name) {
  classes <- oldClass(x)
  x <- unclass(x)
  matched <- if (path[1] == "*") seq_along(x) else which(names(x) == path[1])
  for (index in matched) {
    if (length(path) == 1) {
      names(x)[index] <- new_name
    } else {
      x[index] <- list(rename_field(x[[index]], path[-1], new_name))
    }
  }
  if (!is.null(classes)) class(x) <- classes
  x
}

# The callbacks of a saved `bluesky_graph()` call the package's functions by name.
migrate_remote <- function(x) {
  renamed_functions <- alist(
    bluesky_page = fetch_bluesky_page, bluesky_profiles = fetch_bluesky_profiles,
    bluesky_did = resolve_bluesky_did
  )
  for (name in if (!is.null(x$resolve)) c("neighbors", "followers", "attributes", "resolve")) {
    body(x[[name]]) <- do.call(substitute, list(body(x[[name]]), renamed_functions))
  }
  x
}

# A 0.1.0 crawl stored no neighbour lists. Without a super-node, its `super_size` was the number of
# inner walkers.
migrate_crawl <- function(x) {
  size <- x$settings$super_size
  inner <- if (has_super_node(x$settings)) 0 else size
  x$settings <- c(replace(x$settings, "super_size", size - inner), list(
    id_bound = x$settings$population, inner_walkers = inner, seeds = 0, draw_cost = 0,
    uses_profiles = FALSE
  ))
  if (!is.null(x$trace)) x$trace <- c(x$trace, list(profiled = integer(), spent = x$queries))
  replace(x, "weights", list(compute_crawl_weights(x)))
}

# A 0.1.0 survey did not record `directed`. Only a disagreement proves that its reports were.
migrate_survey <- function(x) replace(x, "directed", list(x$disagreements > 0))
