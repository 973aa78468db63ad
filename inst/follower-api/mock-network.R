# The network that every mock serves: accounts, and the follows between them. Some follows are
# mutual, and others one-way. A proportion `trouble` of the accounts is in each of these states:
# - hidden: other accounts list it, but its own lists are returned empty;
# - deactivated: other accounts still list it, but a request for it fails;
# - suspended: taken down by the service;
# - deleted: in no list, but still included in its neighbours' counts;
# - remote: hosted on another Mastodon server.
#
# All other accounts are "public". Each of the last `celebrities` accounts is followed by half of
# all accounts. The first account is public, so that a crawl can start there.
simulate_follows <- function(n, trouble = 0, celebrities = 0) {
  number <- seq_len(n)
  mutual <- igraph::as_edgelist(igraph::sample_pa(n, m = 3, directed = FALSE))
  one_way <- matrix(sample(n, 4 * n, replace = TRUE), ncol = 2)
  celebrity_rows <- utils::tail(number, celebrities)
  celebrity_follows <- lapply(celebrity_rows, function(celebrity_row) {
    cbind(sample(n, n / 2), celebrity_row, deparse.level = 0)
  })
  pairs <- unique(do.call(rbind, c(list(mutual, mutual[, 2:1], one_way), celebrity_follows)))
  pairs <- pairs[pairs[, 1] != pairs[, 2], ]

  states <- rep(c("hidden", "deactivated", "suspended", "deleted", "remote"), round(trouble * n))
  state <- rep("public", n)
  state[sample(setdiff(number, c(1, celebrity_rows)), length(states))] <- states
  did <- sprintf("did:plc:%04d", number)
  list(
    accounts = data.frame(
      id = did, posts = stats::rpois(n, 5 * tabulate(pairs[, 1], n)),
      name = paste0("user", number), state = state
    ),
    follows = data.frame(from = did[pairs[, 1]], to = did[pairs[, 2]])
  )
}
