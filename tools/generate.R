# Rewrites the generated files: RcppExports.*, the OBJECTS of src/Makevars, NAMESPACE and man/.

write_object_list <- function() {
  sources <- sort(list.files("src", "[.]cpp$", recursive = TRUE), method = "radix")
  makevars <- readLines("src/Makevars")
  header <- makevars[seq_len(grep("^OBJECTS", makevars) - 1)]
  objects <- paste(c("OBJECTS =", sub("cpp$", "o", sources)), collapse = " \\\n  ")
  writeLines(c(header, objects), "src/Makevars")
}

Rcpp::compileAttributes()
write_object_list()
roxygen2::roxygenise(load_code = "source")
