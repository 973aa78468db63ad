# Accuracy, speed and memory of asymptotic_variance().
#   Rscript bench/variance.R DATA
library(netsounder)
bench <- new.env()
sys.source("bench/common.R", bench)

# RDS variances by Jacobi-preconditioned conjugate gradients on Matrix, all columns at once.
compute_matrix_variance <- function(adjacency, values, iterations) {
  degree <- Matrix::rowSums(adjacency)
  laplacian <- Matrix::Diagonal(x = degree) - adjacency
  n <- length(degree)
  residual <- scale(values, scale = FALSE)
  squares <- colSums(residual^2 / degree)
  direction <- residual / degree
  norm <- squares
  form <- 0
  trace <- matrix(0, iterations, ncol(values))
  for (i in seq_len(iterations)) {
    product <- (laplacian %*% direction)@x
    step <- norm / colSums(direction * product)
    form <- form + step * norm
    trace[i, ] <- mean(degree) / n * (2 * form - squares)
    residual <- residual - product * rep.int(step, rep.int(n, length(step)))
    scaled <- residual / degree
    previous <- norm
    norm <- colSums(residual * scaled)
    direction <- scaled + direction * rep.int(norm / previous, rep.int(n, length(step)))
  }
  trace
}

# The Matrix solver is given the minimum number of iterations for ten digits, so its time excludes
# any stopping rule.
compare_solvers <- function(name, reference) {
  g <- bench$read_network(name)
  degree <- igraph::degree(g)
  triangles <- igraph::transitivity(g, "local", isolates = "zero")
  values <- cbind(degree > 10, degree < 4, degree, triangles)
  terms <- ~ I(degree > 10) + I(degree < 4) + degree + triangles
  graph <- index_graph(g)
  adjacency <- igraph::as_adjacency_matrix(g)
  variances <- asymptotic_variance(graph, terms)
  errors <- abs(sweep(compute_matrix_variance(adjacency, values, 400), 2, variances, "/") - 1)
  iterations <- which(apply(errors, 1, max) < 1e-10)[1]
  stopifnot("the two solvers disagree" = !is.na(iterations))
  seconds <- c(
    bench$measure_median_seconds(asymptotic_variance(graph, terms)),
    bench$measure_median_seconds(compute_matrix_variance(adjacency, values, iterations)),
    bench$measure_median_seconds(asymptotic_variance(g, terms)),
    bench$measure_median_seconds(compute_matrix_variance(
      igraph::as_adjacency_matrix(g), values, iterations
    ))
  )
  data.frame(
    network = name, error = signif(abs(variances[[1]] - reference), 1),
    ms = round(1000 * seconds[1], 1), matrix_ms = round(1000 * seconds[2], 1),
    speedup = round(seconds[2] / seconds[1], 1), from_igraph = round(seconds[4] / seconds[3], 1)
  )
}

references <- c(lastfm_asia = 0.7046781551, facebook_pages = 6.029746304, github = 0.8054394109)
cat("RDS, four variables. Targets: error (of degree > 10) below 1e-6, speedup at least 3.\n")
cat("from_igraph is the speedup when both sides also convert the graph.\n")
print(do.call(rbind, Map(compare_solvers, names(references), references)), row.names = FALSE)

cat("\n1 million vertices, 10 million edges, four variables. Target: 2,000 MB for the process.\n")
large <- bench$draw_preferential_graph()
print(do.call(rbind, lapply(c("rds", "mh"), function(method) {
  usage <- bench$measure_peak_memory(
    asymptotic_variance(g, ~ I(degree > 10) + I(degree < 15) + degree + clustering, method),
    list(g = large, method = method)
  )
  data.frame(method, seconds = round(usage$seconds, 1), peak_mb = round(usage$megabytes))
})), row.names = FALSE)
