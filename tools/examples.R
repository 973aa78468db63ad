# Checks that every help page has an example, and runs them all on the installed package. A warning
# is a failure.
# Usage, from the top of the checkout, after tools/test.R: Rscript tools/examples.R

source("tools/setup.R")
use_local_library()
library(netsounder)
options(warn = 2)
grDevices::pdf(NULL)

# Code inside \dontrun{} is commented out, so it does not count.
parse_example <- function(page) {
  script <- tempfile()
  tools::Rd2ex(page, script, commentDonttest = FALSE)
  if (file.exists(script)) parse(script, encoding = "UTF-8")
}

examples <- lapply(tools::Rd_db("netsounder"), parse_example)
missing <- names(examples)[lengths(examples) == 0]
if (length(missing) > 0) stop("No runnable example in ", toString(missing), call. = FALSE)

for (page in names(examples)) {
  set.seed(1)
  withCallingHandlers(
    suppressMessages(utils::capture.output(
      source(exprs = examples[[page]], local = new.env(), print.eval = TRUE)
    )),
    error = function(condition) message("In the examples of ", page, ":")
  )
}
cat("The examples of all", length(examples), "help pages ran.\n")
