# Writes data/lesmis_edges.rda from NetworkX (BSD 3-clause), as in Debian's python3-networkx.
# Usage: Rscript data-raw/lesmis.R

edges <- system2("/usr/bin/python3", stdout = TRUE, c("-c", shQuote(
  "import networkx; print(*map(' '.join, networkx.les_miserables_graph().edges), sep='\\n')"
)))
lesmis_edges <- utils::read.table(text = edges, col.names = c("from", "to"))

stopifnot(nrow(lesmis_edges) == 254, length(unique(unlist(lesmis_edges))) == 77)
save(lesmis_edges, file = "data/lesmis_edges.rda", compress = "xz")
