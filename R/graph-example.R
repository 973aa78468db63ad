#' Example networks
#'
#' Two real networks, each simple, undirected, unweighted and connected.
#'
#' * `"lesmis"`: 77 characters of Victor Hugo's *Les Misérables*, with 254 edges between characters
#'   who appear in the same chapter.
#' * `"polblogs"`: 1,222 blogs on United States politics around the 2004 election, with 16,714
#'   edges. Two blogs share an edge if either links to the other. The network is the largest
#'   component of the original 1,490 blogs. The attribute `leaning` is `"liberal"` or
#'   `"conservative"`; Adamic and Glance took it from blog directories or assigned it themselves.
#'
#' @param name The name of the network: `"lesmis"` (the default) or `"polblogs"`.
#' @return An igraph, with the characters' names or the blogs' addresses as vertex names.
#' @source
#' Knuth, D. E. (1993). *The Stanford GraphBase: A Platform for Combinatorial Computing*. ACM Press.
#' Taken from NetworkX 2.8.8, under the BSD 3-clause licence.
#'
#' Adamic, L. A. and Glance, N. (2005). The political blogosphere and the 2004 U.S. election:
#' divided they blog. *Proceedings of the 3rd International Workshop on Link Discovery*.
#' \doi{10.1145/1134271.1134277}. Taken from the R package nett 1.0.0, under the MIT licence.
#'
#' Both licences are in `system.file("COPYRIGHTS", package = "netsounder")`.
#' @seealso [example_tables] for the same networks as data frames.
#' @examples
#' mean(igraph::degree(example_graph("lesmis")))
#' table(igraph::V(example_graph("polblogs"))$leaning)
#' @export
example_graph <- function(name = c("lesmis", "polblogs")) {
  switch(match_choice(name, c("lesmis", "polblogs")),
    lesmis = igraph::graph_from_data_frame(netsounder::lesmis_edges, directed = FALSE),
    polblogs = igraph::graph_from_data_frame(
      netsounder::polblogs_edges,
      directed = FALSE, vertices = netsounder::polblogs_vertices
    )
  )
}

#' The example networks as data frames
#'
#' The edge and vertex tables from which [example_graph()] builds its networks. Its help page
#' describes them.
#'
#' @format `lesmis_edges` (254 rows) and `polblogs_edges` (16,714 rows) list each edge once, in the
#'   text columns `from` and `to`. `polblogs_vertices` (1,222 rows) has the text columns `name` and
#'   `leaning`.
#' @inherit example_graph source
#' @examples
#' index_graph(polblogs_edges, vertices = polblogs_vertices)
#' @name example_tables
#' @aliases lesmis_edges polblogs_edges polblogs_vertices
#' @docType data
#' @keywords datasets
NULL
