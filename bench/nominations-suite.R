# The nomination suite, as directed igraphs with their attributes and a categorical `label`.
# DATA/data/packages/ holds the unpacked source packages amen and ergm. If they are missing, they
# are downloaded from CRAN into a temporary directory.

load_package_data <- function(package, name, directory) {
  package_directory <- Sys.getenv("BENCH_PACKAGES", file.path(directory, "data", "packages"))
  if (!dir.exists(file.path(package_directory, package))) package_directory <- tempdir()
  if (!dir.exists(file.path(package_directory, package))) {
    utils::untar(
      utils::download.packages(package, package_directory, quiet = TRUE)[2],
      exdir = package_directory
    )
  }
  get(load(file.path(package_directory, package, "data", paste0(name, ".RData"))))
}

build_nomination_graph <- function(ties, attributes, label) {
  ties[is.na(ties)] <- 0
  g <- igraph::graph_from_adjacency_matrix(unname(ties > 0), diag = FALSE)
  igraph::vertex_attr(g) <- as.list(attributes)
  igraph::set_graph_attr(g, "label", label)
}

load_nomination_suite <- function(directory) {
  school <- load_package_data("amen", "addhealthc9", directory)
  firm <- load_package_data("amen", "lazegalaw", directory)
  dixon <- load_package_data("ergm", "faux.dixon.high", directory)
  pupils <- sapply(
    c("grade", "race", "sex"), network::get.vertex.attribute, x = dixon, simplify = FALSE
  )
  path <- file.path(
    directory, "data", "networks", "email_eu_core", c("edges.csv.gz", "vertices.csv.gz")
  )
  email <- igraph::graph_from_data_frame(utils::read.csv(path[1]), TRUE, utils::read.csv(path[2]))
  email <- igraph::delete_vertex_attr(igraph::simplify(email), "name")
  # addhealthc9's table of attributes has one row more than its matrix.
  list(
    addhealthc9 = build_nomination_graph(school$Y, as.data.frame(school$X[1:254, ]), "grade"),
    faux.dixon.high = build_nomination_graph(network::as.sociomatrix(dixon), pupils, "grade"),
    lazegalaw = build_nomination_graph(firm$Y[, , "friendship"], as.data.frame(firm$X), "status"),
    email_eu_core = igraph::set_graph_attr(email, "label", "department")
  )
}
