# Prints without wrapping, so that no line break depends on how many digits a number has.
print_unwrapped <- function(x) {
  withr::local_options(width = 2000)
  print(x)
}

# Masks the ensemble's numbers, which differ between compilers. Other tests check their values.
mask_digits <- function(lines) {
  gsub(" +", " ", gsub("-?[0-9]+([.,][0-9]+)*(e[-+][0-9]+)?", "#", lines))
}

# Each call and its error's message, on a line. Versions of testthat format conditions differently.
format_error_lines <- function(...) {
  calls <- rlang::enquos(...)
  unlist(lapply(calls, function(call) {
    error <- testthat::expect_error(rlang::eval_tidy(call), class = "netsounder_error")
    c(
      gsub("\\s+", " ", paste(">", deparse1(rlang::quo_get_expr(call)))),
      gsub("\\s+", " ", conditionMessage(error)), ""
    )
  }), use.names = FALSE)
}

# The Les Miserables network, with a coordinate and a group derived from the vertex order.
build_attributed_lesmis <- function() {
  g <- example_graph("lesmis")
  igraph::vertex_attr(g)[c("x", "part")] <- list(sqrt(1:77), rep(c("early", "late"), c(40, 37)))
  g
}
