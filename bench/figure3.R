# Redraws Figure 3 of Avrachenkov, Borkar, Kadavankandy and Sreedharan (2016).
#   Rscript bench/figure3.R DATA [PNG]     facebook_pages, as a stand-in for Friendster
#   Rscript bench/figure3.R EDGES [PNG]    any edge list
# EDGES has an edge's ends in its first two columns, and may be gzipped. A .csv file has a header.
# Any other is split at white space, with no header and with comments after #. The largest component
# is used. PNG is bench/figure3.png by default, which git ignores.
library(netsounder)
library(ggplot2)
bench <- new.env()
sys.source("bench/common.R", bench)

read_edges <- function(path) {
  edges <- if (grepl("\\.csv(\\.gz)?$", path, ignore.case = TRUE)) {
    utils::read.csv(path, colClasses = "character", na.strings = "", strip.white = TRUE)
  } else {
    utils::read.table(path, colClasses = "character", na.strings = "", quote = "\"")
  }
  if (ncol(edges) < 2 || nrow(edges) == 0 || anyNA(edges[1:2])) {
    stop("Each row of ", path, " must start with the two ends of an edge.", call. = FALSE)
  }
  g <- igraph::simplify(igraph::graph_from_data_frame(edges[1:2], directed = FALSE))
  extract_largest_component(g)
}

format_integer <- function(x) formatC(x, format = "d", big.mark = ",")

make_rl_method <- function(size, period) walk_rl(size, step = function(n) 1 / ceiling(n / period))

# One run of each method. They share a seed, so MH and RDS are the same in both panels.
plot_paths <- function(graph, rl_methods, truth, budget, title) {
  methods <- c(list(RDS = "rds", MH = "mh"), rl_methods)
  paths <- do.call(rbind, Map(function(method, label) {
    set.seed(1)
    fit <- estimate_mean(graph, ~ I(degree > 50), budget = budget, unit = "steps", method = method)
    data.frame(method = factor(label, names(methods)), plot(fit)$data[c("spent", "estimate")])
  }, methods, names(methods)))
  ggplot(paths, aes(.data$spent, abs(.data$estimate - truth) / truth, colour = .data$method)) +
    geom_line(na.rm = TRUE) +
    scale_x_continuous(labels = format_integer) +
    scale_colour_manual(values = c("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00")) +
    labs(title = title, x = "Budget (steps)", y = "Absolute error over the truth", colour = NULL) +
    theme_bw() +
    theme(legend.position = "top", plot.margin = margin(6, 16, 6, 6))
}

save_panels <- function(panels, heading, file) {
  grDevices::png(file, width = 1400, height = 1050, res = 110)
  on.exit(grDevices::dev.off())
  grid::grid.text(heading, y = 0.975)
  x <- c(0.25, 0.75, 0.25, 0.75)
  y <- c(0.7125, 0.7125, 0.2375, 0.2375)
  for (i in seq_along(panels)) print(panels[[i]], vp = grid::viewport(x[i], y[i], 0.5, 0.475))
}

arguments <- commandArgs(trailingOnly = TRUE)
input <- arguments[1]
output <- if (length(arguments) > 1) arguments[2] else "bench/figure3.png"
if (is.na(input) || !file.exists(input)) {
  stop("The first argument must be an edge list, or a directory with data/networks.", call. = FALSE)
}
g <- if (dir.exists(input)) bench$read_network("facebook_pages") else read_edges(input)
name <- if (dir.exists(input)) "facebook_pages, a stand-in for Friendster" else basename(input)
n <- igraph::vcount(g)
truth <- mean(igraph::degree(g) > 50)
if (truth == 0) stop("The figure needs vertices of degree > 50, but there are none.", call. = FALSE)
graph <- index_graph(g)

# The paper's super-node is 1,000 of 64,600 vertices. A larger graph keeps that fraction, since
# longer tours would make the update diverge. On a small graph it is at most a fifth of the
# vertices.
size <- round(min(max(1000, n / 64.6), n / 5))
budgets <- c(1000, 3000, 10000, 30000, 100000)
set.seed(1)
result <- compare_estimators(graph, ~ I(degree > 50) + clustering,
  methods = list(RDS = "rds", MH = "mh", RL = make_rl_method(size, 25)),
  budgets = budgets, reps = 200, unit = "steps", threads = 1, asymptotic = FALSE
)

sizes <- round(size * c(0.5, 1, 2))
by_size <- stats::setNames(
  lapply(sizes, make_rl_method, period = 25), paste("RL,", format_integer(sizes))
)
periods <- c(5, 25, 125)
by_step <- stats::setNames(lapply(periods, make_rl_method, size = size), paste("RL, k =", periods))
panels <- list(
  plot(result[result$term != "clustering", ]) + labs(title = "(a) Proportion with degree above 50"),
  plot(result[result$term == "clustering", ]) + labs(title = "(b) Average clustering"),
  plot_paths(graph, by_size, truth, max(budgets), "(c) Single runs of (a), by super-node size"),
  plot_paths(graph, by_step, truth, max(budgets), "(d) Single runs of (a), by step size")
)
heading <- sprintf(
  "%s: %s vertices, %s edges\nRL has step 1 / ceiling(n / k). Unless marked, k = 25 and %s.",
  name, format_integer(n), format_integer(igraph::ecount(g)),
  paste("the super-node has", format_integer(size), "vertices")
)
save_panels(panels, heading, output)
writeLines(c(heading, ""))
print(result[result$budget %in% c(10000, 100000), ])
writeLines(c("", paste("Wrote", output)))
