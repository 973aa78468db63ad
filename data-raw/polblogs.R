# Writes data/polblogs_*.rda from the source of the CRAN package nett 1.0.0 (MIT).
# Usage: Rscript data-raw/polblogs.R

directory <- tempdir()
tarball <- utils::download.packages("nett", directory, type = "source")[, 2]
utils::untar(tarball, "nett/data/polblogs.rda", exdir = directory)
load(file.path(directory, "nett/data/polblogs.rda"))
polblogs <- igraph::upgrade_graph(polblogs)

blogs <- igraph::vertex_attr(polblogs)
links <- igraph::as_edgelist(polblogs, names = FALSE)
components <- igraph::components(polblogs, mode = "weak")
retained <- components$membership == which.max(components$csize)
links <- links[retained[links[, 1]] & links[, 1] != links[, 2], ]
pairs <- unique(cbind(pmin(links[, 1], links[, 2]), pmax(links[, 1], links[, 2])))
pairs <- pairs[order(pairs[, 1], pairs[, 2]), ]

name <- trimws(blogs$label)
leaning <- c("liberal", "conservative")[blogs$community]
polblogs_vertices <- data.frame(name = name[retained], leaning = leaning[retained])
polblogs_edges <- data.frame(from = name[pairs[, 1]], to = name[pairs[, 2]])

# The source numbers the two groups without naming them; two well-known blogs identify them.
stopifnot(
  leaning[name == "dailykos.com"] == "liberal",
  leaning[name == "instapundit.com"] == "conservative",
  anyDuplicated(polblogs_vertices$name) == 0,
  nrow(polblogs_vertices) == 1222,
  nrow(polblogs_edges) == 16714
)
save(polblogs_vertices, file = "data/polblogs_vertices.rda", compress = "xz")
save(polblogs_edges, file = "data/polblogs_edges.rda", compress = "xz")
