# Checks style and compiler warnings, in all the R and C++ code or in the named files.
# Usage, from the top of the checkout: Rscript tools/lint.R [FILE...]
# Needs lintr, clang-format and clang-tidy, and the package installed (tools/test.R does that), so
# that lintr can see its functions.

.libPaths(c(".library", .libPaths()))

files <- commandArgs(trailingOnly = TRUE)
if (length(files) == 0) {
  directories <- c("R", "src", "tests", "tools", "bench", "data-raw", "vignettes")
  files <- list.files(directories, recursive = TRUE, full.names = TRUE)
}
if (!all(file.exists(files))) stop("No such file: ", toString(files[!file.exists(files)]))
files <- files[!startsWith(basename(files), "RcppExports.")]

get_r_config <- function(name) {
  system2(file.path(R.home("bin"), "R"), c("CMD", "config", name), stdout = TRUE)
}

# Dependencies are included as system headers, which suppresses their warnings.
linked <- trimws(sub("[(].*", "", strsplit(read.dcf("DESCRIPTION", "LinkingTo"), ",")[[1]]))
headers <- c(R.home("include"), file.path(find.package(linked), "include"))
flags <- paste("-std=c++17 -DNDEBUG -Isrc", paste("-isystem", shQuote(headers), collapse = " "))
compile <- paste(get_r_config("CXX17"), flags, "-Wall -Wextra -Werror -fsyntax-only")

# Each check returns its diagnostics as lines of text.
run_command <- function(...) {
  command <- paste(...)
  output <- suppressWarnings(system(paste(command, "2>&1"), intern = TRUE))
  if (!is.null(attr(output, "status"))) c(output, paste("Failed:", command))
}

check_r <- function(file) {
  lints <- as.data.frame(lintr::lint(file))
  sprintf("%s:%d: %s [%s]", file, lints$line_number, lints$message, lints$linter)
}

# Headers are compiled and tidied through the sources that include them.
check_cpp <- function(file) {
  path <- shQuote(file)
  c(
    run_command("clang-format --dry-run --Werror", path),
    if (endsWith(file, ".cpp")) {
      c(run_command(compile, path), run_command("clang-tidy --quiet", path, "--", flags))
    }
  )
}

check_file <- function(file) {
  as.character(if (grepl("[.]R", file)) check_r(file) else check_cpp(file))
}

invisible(lapply(c("lintr", "netsounder"), loadNamespace))
# Functions in the tests and benchmarks may call testthat and their helpers.
library(testthat)
helpers <- attach(NULL, name = "helpers")
invisible(source_test_helpers("tests/testthat", helpers))
sys.source("bench/common.R", helpers)

files <- grep("[.](R|Rmd|cpp|h)$", files, value = TRUE)
problems <- parallel::mclapply(
  files, check_file,
  mc.cores = parallel::detectCores(), mc.preschedule = FALSE
)
writeLines(as.character(unlist(problems)))
cat(sprintf("%d files checked, %d with problems\n", length(files), sum(lengths(problems) > 0)))
quit(status = as.integer(any(lengths(problems) > 0)))
