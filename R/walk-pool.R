#' Pool independent crawls
#'
#' Combines crawls of one network, such as those from several days, API keys or machines, into one
#' sample that every estimation function accepts.
#'
#' The pooled mean is the average of the crawls' means, weighted by their numbers of queries. Pool
#' only crawls of similar efficiency: adding a random walk to a crawl by draws can increase the
#' error.
#'
#' The variance is that of a weighted sum of independent estimates, with Satterthwaite's (1946)
#' degrees of freedom. Cochran's (1954) Q tests whether the crawls' estimates differ by more than
#' their standard errors explain. If it rejects at the 5% level, the between-crawl variance is used
#' when it is larger, with degrees of freedom equal to the number of crawls minus 1. The
#' between-crawl variance is also used if there are three or more crawls and one has no standard
#' error. This rule is specific to this package.
#'
#' The crawls must be independent: for a remote graph, give each a different `start` or `replicate`.
#' One continued crawl is more precise than two pooled crawls of half its size.
#'
#' It is an error if two crawls begin with the same 20 steps (or with all the steps of the shorter,
#' if it has at least 5), or if the networks differ in size or type of id. Crawls of a graph in
#' memory must also agree on the order of its vertices and on their degrees. A remote network may
#' change between crawls, so its degrees are not compared.
#'
#' A pool has missed part of the network, as described in [crawl()], if the crawls that evidently
#' missed a part have at least half of its queries. The largest of their missed fractions applies.
#'
#' @param ... Results of [crawl()], or pools of them.
#' @return A `netsounder_pool`, with the component `crawls`. If one crawl queried every vertex, that
#'   crawl is returned instead. [as.data.frame()] gives the rows of each crawl, with its index in
#'   the column `crawl`.
#' @references
#' Cochran, W. G. (1954). The combination of estimates from different experiments. *Biometrics* 10,
#' 101-129.
#'
#' Satterthwaite, F. E. (1946). An approximate distribution of estimates of variance components.
#' *Biometrics Bulletin* 2, 110-114.
#' @examples
#' g <- example_graph("polblogs")
#' set.seed(1)
#' both <- c(crawl(g, 100), crawl(g, 150))
#' estimate_mean(both, ~ degree + leaning)
#' @name pool
#' @export
c.netsounder_crawl <- function(...) {
  call <- rlang::current_env()
  crawls <- lapply(list(...), function(x) {
    if (inherits(x, "netsounder_pool")) x$crawls else list(x)
  })
  pool <- list(format = object_format, crawls = unname(unlist(crawls, recursive = FALSE)))
  pool <- check_pool(structure(pool, class = "netsounder_pool"), "...", call)
  censuses <- Filter(function(crawl) crawl$queries == crawl$settings$population, pool$crawls)
  if (length(pool$crawls) == 1) {
    pool$crawls[[1]]
  } else if (length(censuses) > 0) {
    censuses[[1]]
  } else {
    pool
  }
}

#' @export
c.netsounder_pool <- c.netsounder_crawl

check_pool <- function(x, arg = caller_arg(x), call = caller_env()) {
  x <- migrate_object(x, "crawl", arg, call)
  if (!is.list(x$crawls) || length(x$crawls) == 0) abort_corrupt("crawl", "crawls", arg, call)
  x$crawls <- lapply(x$crawls, function(crawl) {
    check_result(crawl, "netsounder_crawl", "crawl", arg, call)
    check_crawl(crawl, arg, call)
  })
  map_crawls <- function(extract) lapply(x$crawls, extract)
  problem <- if (has_different_networks(x$crawls)) {
    "are of different networks"
  } else if (any(unlist(map_crawls(function(crawl) {
    get_walk_registry()[[crawl$settings$method]]$value_iteration
  })))) {
    "include one by reinforcement learning, which has no weights"
  } else if (length(unique(map_crawls(function(crawl) crawl$ties))) > 1) {
    "follow different {.arg ties}: {format_values(unique(map_crawls(function(crawl) crawl$ties)))}"
  } else if (has_different_longest(x$crawls)) {
    "define celebrities by different thresholds: give each source the same {.arg longest}, not
     {format_values(unique(unlist(map_crawls(function(crawl) crawl$longest))))}"
  } else if (has_duplicate_path(x$crawls)) {
    "are not independent: two of them begin with the same steps"
  }
  if (!is.null(problem)) {
    abort_netsounder("pool", paste0("These crawls cannot be pooled. They ", problem, "."), call)
  }
  x
}

has_different_longest <- function(crawls) {
  any(lengths(lapply(crawls, `[[`, "expanded_only")) > 0) &&
    length(unique(vapply(crawls, function(crawl) crawl$longest %||% Inf, 0))) > 1
}

# Crawls of one network agree on its size and its type of id.
has_different_networks <- function(crawls) {
  sizes <- vapply(crawls, function(crawl) crawl$settings$population, 0)
  id_types <- vapply(crawls, function(crawl) typeof(crawl$vertices$id), "")
  length(setdiff(sizes, 0)) > 1 || length(unique(id_types)) > 1 || has_conflicting_graphs(crawls)
}

# Whether crawls of graphs in memory, which cannot change between crawls, contradict each other.
# They do if they give one id different degrees, or one vertex position different ids.
has_conflicting_graphs <- function(crawls) {
  crawls <- Filter(function(crawl) !isTRUE(crawl$remote), crawls)
  collect_column <- function(name) unlist(lapply(crawls, function(crawl) crawl$vertices[[name]]))
  ids <- collect_column("id")
  is_inconsistent <- function(values, keys) any(values != values[match(keys, keys)])
  is_inconsistent(collect_column("degree"), ids) || is_inconsistent(ids, collect_column("position"))
}

# Whether any two crawls have the same first 20 steps, or all the steps of the shorter one if it has
# from 5 to 20.
has_duplicate_path <- function(crawls) {
  paths <- lapply(crawls, function(crawl) {
    crawl$vertices$id[crawl$trace$vertex[seq_len(min(20, crawl$steps))] + 1]
  })
  any(vapply(setdiff(lengths(paths), 0:4), function(step_count) {
    anyDuplicated(lapply(paths[lengths(paths) >= step_count], utils::head, step_count)) > 0
  }, NA))
}

compute_pool_weights <- function(pool) proportions(vapply(pool$crawls, `[[`, 0, "queries"))

format_pool_label <- function(pool) {
  map_crawls <- function(extract, type) vapply(pool$crawls, extract, type)
  paste0(
    format_count_noun(length(pool$crawls), "pooled crawl"), " (",
    toString(unique(map_crawls(function(crawl) crawl$title, ""))), "; ",
    format_count_noun(sum(map_crawls(function(crawl) crawl$queries, 0)), "query", "queries"),
    "), using ",
    paste(unique(map_crawls(function(crawl) format_access(crawl$settings), "")), collapse = " or ")
  )
}

#' @export
print.netsounder_pool <- function(x, ...) {
  write_text(paste("Collected by", format_pool_label(check_pool(x))))
  invisible(x)
}

#' @export
summary.netsounder_pool <- function(object, ...) summary(estimate_pool_means(object))

#' @export
as.data.frame.netsounder_pool <- function(x, ...) {
  x <- check_pool(x)
  tables <- lapply(x$crawls, as.data.frame)
  common_columns <- Reduce(intersect, lapply(tables, names))
  do.call(rbind, Map(function(table, crawl_weight, index) {
    table$weight <- table$weight * crawl_weight
    data.frame(crawl = index, table[common_columns], check.names = FALSE)
  }, tables, compute_pool_weights(x), seq_along(tables)))
}

#' @export
tidy.netsounder_pool <- function(x, ...) as.data.frame(x)

#' @export
plot.netsounder_pool <- function(x, ...) plot(estimate_pool_means(x), ...)

estimate_pool_means <- function(pool) {
  estimate_mean(pool, build_summary_formula(check_pool(pool)$crawls[[1]]))
}
