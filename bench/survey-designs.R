# Coverage of 95% intervals under non-response, and how often a truly uniform sample is rejected.
# Rscript bench/survey-designs.R DATA [surveys in each cell] [uniform samples of each network]
suppressPackageStartupMessages(library(netsounder))
source("bench/nominations-suite.R")
arguments <- commandArgs(trailingOnly = TRUE)
counts <- replace(c(150, 500), seq_along(arguments[-1]), as.numeric(arguments[-1]))
# DATA is the directory that nominations-suite.R reads, or the suite saved as an .rds file.
suite <- (if (grepl("[.]rds$", arguments[1])) readRDS else load_nomination_suite)(arguments[1])
blogs <- igraph::delete_vertex_attr(example_graph("polblogs"), "name")
suite$polblogs <- igraph::set_graph_attr(blogs, "label", "leaning")

build_population <- function(g) {
  label <- if (is.null(g$label)) 1 else paste("class", igraph::vertex_attr(g, g$label))
  list(
    ties = igraph::as_data_frame(g)[1:2], directed = igraph::is_directed(g),
    roster = data.frame(id = seq_len(igraph::vcount(g)), label = label)
  )
}

build_survey <- function(population, is_respondent, ...) {
  is_observed <- is_respondent[population$ties$from] |
    !population$directed & is_respondent[population$ties$to]
  vertex_survey(
    lapply(population$ties, `[`, is_observed) |> list2DF(), is_respondent, population$roster,
    ties = if (population$directed) "directed" else "either", directed = population$directed, ...
  )
}

# About two thirds respond: 45% to 90% by class, or with log odds that increase by 0.8 for each
# standard deviation of the log of the in-degree, or of the in-degree itself.
list_mechanisms <- function(g, label) {
  in_degree <- igraph::degree(g, mode = "in")
  class <- as.integer(factor(label))
  compute_logistic <- function(x) stats::plogis(0.8 + 0.8 * c(scale(x)))
  list(
    class = list(probability = seq(0.45, 0.9, length.out = max(class))[class], response = ~label),
    `log named` = list(probability = compute_logistic(log1p(in_degree)), response = ~named),
    named = list(probability = compute_logistic(in_degree), response = ~named)
  )
}

options(width = 120)
set.seed(1)
coverage <- lapply(names(suite), function(name) {
  g <- suite[[name]]
  population <- build_population(g)
  label <- population$roster$label
  truth <- c(
    igraph::edge_density(g), mean(label[population$ties$from] == label[population$ties$to])
  )
  cells <- lapply(list_mechanisms(g, label), function(mechanism) {
    runs <- replicate(counts[1], {
      is_respondent <- stats::runif(length(label)) < mechanism$probability
      survey <- build_survey(population, is_respondent, response = mechanism$response)
      fit <- tryCatch(
        tidy(estimate_structure(survey, ~ density + same(label))),
        netsounder_error_design = function(cause) NULL
      )
      if (is.null(fit)) {
        return(rep(NA, 4))
      }
      c(fit$conf.low <= truth & truth <= fit$conf.high, (fit$estimate - truth) / fit$std.error)
    })
    means <- round(rowMeans(runs, na.rm = TRUE), 2)
    data.frame(
      density = means[1], same = means[2], density_mean_t = means[3], same_mean_t = means[4],
      rejected = round(mean(is.na(runs[1, ])), 2)
    )
  })
  data.frame(network = name, response = names(cells), do.call(rbind, cells), row.names = NULL)
})
print(do.call(rbind, coverage), row.names = FALSE)

# The hardest cases are those in which the nominations depend most on which vertices responded.
adversarial <- list(
  star = igraph::make_star(300, "undirected"), pairs = igraph::make_graph(1:300, directed = FALSE),
  cliques = igraph::disjoint_union(rep(list(igraph::make_full_graph(20)), 10)),
  hubs = igraph::sample_pa(500, power = 1.5, m = 2, directed = FALSE)
)
rejections <- vapply(lapply(c(suite, adversarial), build_population), function(population) {
  n <- nrow(population$roster)
  sum(replicate(counts[2], {
    is_respondent <- seq_len(n) %in% sample(n, n * stats::runif(1, 0.05, 0.95))
    flag_rejection <- function(cause) TRUE
    isTRUE(tryCatch(
      build_survey(population, is_respondent, uniform = TRUE),
      netsounder_error_contradicted = flag_rejection
    ))
  }))
}, 0)
cat("\nUniform samples rejected, of", counts[2], "for each network:\n")
print(rejections)
