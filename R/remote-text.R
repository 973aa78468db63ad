# Printed text about a remote graph, and about the results of its crawls.

#' @export
print.netsounder_remote <- function(x, ...) {
  x <- migrate_object(x, "remote", "x", rlang::current_env())
  write_text(
    paste0("Remote graph", if (nzchar(x$name)) paste0(" ", format_values(x$name)), ", ", paste(
      if (is.null(x$attributes)) "without" else "with", "attributes"
    ), if (!is.null(x$draw)) ", and with draws"),
    if (is_directed_source(x)) paste("Directed, with ties", format_values(x$ties)),
    if (is.null(x$cache)) {
      paste(
        "No cache;", format_count_noun(utils::numhash(x$responses$neighbors), "response"),
        "stored in memory"
      )
    } else {
      paste("Cache:", x$cache)
    },
    if (is.finite(x$rate)) paste("At most", format_number(x$rate), "requests per second")
  )
  invisible(x)
}

# The caveats that are printed with every result of a remote crawl.
format_remote_notes <- function(crawl) {
  if (!isTRUE(crawl$remote)) {
    return(NULL)
  }
  unavailable <- length(crawl$unavailable)
  hidden <- count_hidden_accounts(crawl)
  contradictions <- nrow(crawl$contradictions)
  paste(c(
    if (crawl$settings$draw_cost > 0) {
      "The population is the available vertices that can be drawn."
    } else {
      "The population is limited to the available vertices in the start's component."
    },
    format_follows_note(crawl),
    if (unavailable > 0) {
      paste0(
        format_count(unavailable), " of the ", format_count(crawl$queries), " queried vertices ",
        if (unavailable == 1) "was" else "were", " excluded as unavailable or hidden."
      )
    },
    if (hidden > 0) format_hidden_note(crawl, hidden),
    if (contradictions > 0) {
      paste(
        format_count_noun(contradictions, "tie was", "ties were"),
        "listed by only one of the two vertices; the earlier response was used."
      )
    }
  ), collapse = " ")
}

format_hidden_note <- function(crawl, hidden) {
  empty_count <- sum(get_known_degrees(crawl) %in% 0)
  c(
    paste0("The means include ", format_count_noun(hidden, "account"), " whose lists were hidden."),
    if (empty_count > 0 && !identical(crawl$ties, "mutual")) {
      paste(
        "Another", format_count(empty_count),
        "returned empty lists. Unless `attributes` returns tie",
        "counts, some of these lists may be hidden too, and degrees may be underestimated."
      )
    }
  )
}

format_follows_note <- function(crawl) {
  if (is.null(crawl$ties)) {
    return(NULL)
  }
  unexpanded_count <- sum(crawl$vertices$attributes$celebrity)
  c(
    if (crawl$ties == "mutual") {
      "A tie is a follow in both directions."
    } else {
      "A tie is a follow in either direction."
    },
    if (unexpanded_count > 0) {
      paste(
        format_count_noun(unexpanded_count, "account has", "accounts have"), "over",
        format_count(crawl$longest),
        "followers. Such celebrities are in the population, but their lists were not fetched."
      )
    }
  )
}
