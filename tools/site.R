# Builds the website into site/, from the installed package. Needs pkgdown and pandoc.
# Usage, from the top of the checkout, after tools/test.R: Rscript tools/site.R

source("tools/setup.R")
use_local_library()
options(pkgdown.internet = FALSE)
pkgdown::check_pkgdown()
pkgdown::build_site(install = FALSE, new_process = FALSE, preview = FALSE)

# The home page links to the benchmarks, which pkgdown leaves out.
dir.create("site/bench", showWarnings = FALSE)
invisible(markdown::mark_html("bench/README.md", "site/bench/README.html"))
