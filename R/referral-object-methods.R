#' @export
as.data.frame.netsounder_referral <- function(x, ...) {
  x <- check_referral(x)
  derived_columns <- list(
    id = x$id, recruiter = x$id[x$parent], seed = get_seed_ids(x), wave = x$wave,
    recruits = tabulate(x$parent, length(x$id)), degree = x$degree
  )
  replaced <- intersect(names(derived_columns), unlist(x$columns[c("id", "recruiter", "degree")]))
  slice_table(
    join_columns(derived_columns, as.list(x$data)[!names(x$data) %in% replaced]), order(x$row)
  )
}

get_seed_ids <- function(x) x$id[x$wave == 0][x$tree]

#' @export
tidy.netsounder_referral <- function(x, ...) as.data.frame(x)

#' @rdname as.igraph.netsounder_crawl
#' @export
as.igraph.netsounder_referral <- function(x, ...) {
  check_no_dots(...)
  table <- as.data.frame(x)
  if (nlevels(x$site) > 1) {
    site <- x$site[order(x$row)]
    for (name in c("id", "recruiter")) {
      table[[name]] <- ifelse(is.na(table[[name]]), NA, paste0(site, ": ", table[[name]]))
    }
  }
  edges <- table[!is.na(table$recruiter), c("recruiter", "id")]
  vertices <- table[!duplicated(table$id), ]
  names(vertices) <- make.unique(c("name", names(vertices)[-1]))
  igraph::graph_from_data_frame(edges, vertices = vertices)
}

#' @export
print.netsounder_referral <- function(x, ...) {
  x <- check_referral(x)
  counts <- vapply(split_audit(x$audit), format_problem_count, "")
  write_text(
    format_referral_overview(x),
    if (length(counts) > 0) paste0("Audit: ", paste(counts, collapse = "; "), ". See summary().")
  )
  invisible(x)
}

format_referral_overview <- function(x) {
  size <- length(x$id)
  trees <- max(x$tree)
  degrees <- format_number(stats::quantile(x$degree, c(0, 0.5, 1), na.rm = TRUE, names = FALSE))
  variables <- setdiff(names(x$data), c(unlist(x$columns), "id", "recruiter", "degree"))
  c(
    if (x$revisits) {
      paste0(
        "Recorded walk: ", format_count_noun(size, "visit"), " to ",
        format_count_noun(length(unique(x$id)), "vertex", "vertices"), ", in ",
        format_count_noun(trees, "chain")
      )
    } else {
      paste0(
        "Referral sample: ", format_count_noun(size, "respondent"), " from ",
        format_count_noun(trees, "seed"), ", up to wave ", format_count(max(x$wave))
      )
    },
    if (x$added_seeds > 0) {
      paste("Seeds added because every chain had ended:", format_count(x$added_seeds))
    },
    format_study_settings(x),
    paste0("Degrees: ", degrees[1], " to ", degrees[3], ", median ", degrees[2]),
    x$degree_rule,
    if (length(variables) > 0) paste("Variables:", toString(encodeString(variables), 300))
  )
}

format_study_settings <- function(x) {
  times <- if (!all(is.na(x$time))) format(range(x$time, na.rm = TRUE), trim = TRUE)
  c(
    if (!is.null(x$site)) {
      sites <- paste0(encodeString(levels(x$site)), " (", format_count(tabulate(x$site)), ")")
      label <- if (is.null(x$columns$site)) "Rounds:" else "Sites and rounds:"
      paste(if (is.null(x$columns$round)) "Sites:" else label, toString(sites, 300))
    },
    if (!is.null(x$population)) {
      paste("Population:", paste(format_count(x$population), collapse = "; "))
    },
    if (!is.null(times)) paste("Enrolled:", times[1], "to", times[2])
  )
}

#' @export
summary.netsounder_referral <- function(object, ...) {
  object <- check_referral(object)
  size <- tabulate(object$tree)
  trees <- data.frame(
    seed = object$id[object$wave == 0], respondents = size, percent = 100 * size / sum(size),
    waves = object$wave[cumsum(size)]
  )
  trees$site <- object$site[object$wave == 0]
  trees <- trees[order(-size), ]
  rownames(trees) <- NULL
  structure(
    list(overview = format_referral_overview(object), trees = trees, audit = object$audit),
    class = "netsounder_referral_summary"
  )
}

#' @export
print.netsounder_referral_summary <- function(x, n = 20, ...) {
  if (!identical(n, Inf)) check_count(n)
  write_text(x$overview, "")
  print_table(utils::head(x$trees, n), digits = 2)
  omitted_count <- nrow(x$trees) - n
  if (omitted_count > 0) {
    write_text(paste("and", format_count(omitted_count), "more, in summary(x)$trees"))
  }
  if (nrow(x$audit) == 0) write_text("")
  print_audit(x$audit, n)
  invisible(x)
}
