# Shared by demo.R and test.R. Everything is installed into .library/ in the checkout, so nothing
# needs root and the user's own libraries stay as they are.

local_library <- file.path(getwd(), ".library")

# These need system headers, which take root to install: zlib's, libcurl's and OpenSSL's, and
# libpq's. The tests and vignettes that use them skip without them.
optional_packages <- c("haven", "httr2", "RPostgres")

use_local_library <- function() {
  dir.create(local_library, showWarnings = FALSE)
  .libPaths(c(local_library, .libPaths()))
  Sys.setenv(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep))
  if (Sys.getenv("MAKEFLAGS") == "") {
    Sys.setenv(MAKEFLAGS = paste0("-j", min(parallel::detectCores(), 4, na.rm = TRUE)))
  }
}

# The minimum version of each package in these `fields` of DESCRIPTION, named by package.
read_declared_versions <- function(fields) {
  entries <- unlist(strsplit(stats::na.omit(read.dcf("DESCRIPTION", fields)[1, ]), ","))
  versions <- ifelse(grepl(">=", entries), gsub(".*>=|[)[:space:]]", "", entries), "0.0")
  names(versions) <- trimws(sub("[(].*", "", entries))
  versions[names(versions) != "R"]
}

list_vignette_sources <- function() list.files("vignettes", "[.]Rmd$", full.names = TRUE)

# The required packages, plus all suggested ones if `tests`, or else those that the vignettes use.
list_requirements <- function(tests) {
  suggested <- read_declared_versions("Suggests")
  # Only the tests against a PostgreSQL server use it, and building it takes libpq's headers.
  if (Sys.getenv("NETSOUNDER_TEST_POSTGRES") == "") {
    suggested <- suggested[names(suggested) != "RPostgres"]
  }
  vignette_packages <- lapply(list_vignette_sources(), function(file) {
    c("knitr", "markdown", tools::vignetteInfo(file)$depends)
  })
  c(
    read_declared_versions(c("Depends", "Imports", "LinkingTo")),
    suggested[tests | names(suggested) %in% unlist(vignette_packages)]
  )
}

find_unmet_packages <- function(versions) {
  is_installed <- vapply(seq_along(versions), function(i) {
    package <- names(versions)[i]
    nzchar(system.file(package = package)) && utils::packageVersion(package) >= versions[[i]]
  }, NA)
  unique(names(versions)[!is_installed])
}

install_requirements <- function(tests) {
  versions <- list_requirements(tests)
  if (length(find_unmet_packages(versions)) == 0) {
    return(invisible())
  }
  if ("@CRAN@" %in% getOption("repos")) utils::chooseCRANmirror(ind = 1, local.only = TRUE)
  options(timeout = max(600, getOption("timeout")))
  # testthat needs fs, which needs libuv. Installing that takes root; cmake can build fs's own copy.
  if (nzchar(Sys.which("cmake"))) Sys.setenv(USE_BUNDLED_LIBUV = "1")
  message("Installing from CRAN: ", toString(find_unmet_packages(versions)))
  utils::install.packages(find_unmet_packages(versions), lib = local_library)
  missing_packages <- setdiff(find_unmet_packages(versions), optional_packages)
  if (length(missing_packages) > 0) {
    stop("Could not install ", toString(missing_packages), ". See the output above.", call. = FALSE)
  }
}

# Runs R in `directory`, and shows its output only if it fails.
run_r <- function(directory, ...) {
  previous_directory <- setwd(directory)
  on.exit(setwd(previous_directory))
  log <- tempfile()
  if (system2(file.path(R.home("bin"), "R"), shQuote(c(...)), stdout = log, stderr = log) != 0) {
    writeLines(readLines(log))
    stop("`R ", paste(...), "` failed. See the output above.", call. = FALSE)
  }
}

# A plain `R CMD build` would compile the package for its vignettes, and installing would compile it
# again. Here a clean copy is installed, knits its vignettes, and is installed again with them.
install_netsounder <- function() {
  message("Compiling netsounder")
  checkout <- getwd()
  directory <- tempfile()
  dir.create(directory)
  run_r(directory, "CMD", "build", "--no-build-vignettes", "--no-manual", checkout)
  utils::untar(list.files(directory, full.names = TRUE), exdir = directory)
  install_copy <- function() run_r(directory, "CMD", "INSTALL", "-l", local_library, "netsounder")
  install_copy()
  copy <- file.path(directory, "netsounder")
  docs <- file.path(copy, "inst", "doc")
  for (source in list_vignette_sources()) {
    message("Building ", source)
    dir.create(docs, showWarnings = FALSE, recursive = TRUE)
    run_r(copy, "-s", "-e", "tools::buildVignette(commandArgs(TRUE), 'inst/doc')", "--args", source)
    file.copy(source, docs)
  }
  if (dir.exists(docs)) install_copy()
}

install_checkout <- function(tests) {
  use_local_library()
  install_requirements(tests)
  install_netsounder()
}
