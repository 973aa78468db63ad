# Runs the README's R code, the help pages' examples and the vignettes of the last release on the
# installed package, and reports each failure.
# Usage, from the top of a git checkout, after tools/test.R: Rscript tools/released.R

source("tools/setup.R")
use_local_library()
library(netsounder)
grDevices::pdf(NULL)

release <- "b845780"

directory <- tempfile()
archive <- tempfile(fileext = ".tar")
if (system2("git", c("archive", "-o", shQuote(archive), release)) != 0) {
  stop("This needs a git checkout that has the commit ", release, ".", call. = FALSE)
}
utils::untar(archive, exdir = directory)
setwd(directory)

run_code <- function(lines) {
  source(exprs = parse(text = lines), local = new.env(parent = globalenv()), print.eval = TRUE)
}

# The block that installs the package is left out.
run_readme <- function(file) {
  lines <- readLines(file, encoding = "UTF-8")
  blocks <- split(lines, cumsum(startsWith(lines, "```")))
  code <- unlist(lapply(blocks, function(block) if (block[1] == "```r") block[-1]))
  run_code(code[!startsWith(code, "install.packages(")])
}

run_examples <- function(file) {
  script <- tempfile()
  tools::Rd2ex(tools::parse_Rd(file, encoding = "UTF-8"), script, commentDonttest = FALSE)
  if (file.exists(script)) run_code(readLines(script, encoding = "UTF-8"))
}

run_vignette <- function(file) {
  knitr::opts_chunk$set(error = FALSE)
  knitr::knit(file, tempfile(), quiet = TRUE, envir = new.env(parent = globalenv()))
}

# The message of the error that the file's code ends in, or NA.
get_error_message <- function(file) {
  run_file <- list(md = run_readme, Rd = run_examples, Rmd = run_vignette)[[tools::file_ext(file)]]
  set.seed(1)
  result <- tryCatch(suppressMessages(utils::capture.output(run_file(file))), error = identity)
  if (inherits(result, "error")) conditionMessage(result) else NA_character_
}

files <- c("README.md", Sys.glob(c("man/*.Rd", "vignettes/*.Rmd")))
errors <- vapply(files, get_error_message, "")
cat(sum(is.na(errors)), "of the", length(files), "files of", release, "run as they are.\n")

failed <- errors[!is.na(errors)]
cat(sprintf("%s FAILS: %s\n", names(failed), failed), sep = "")
if (length(failed) > 0) quit(status = 1)
