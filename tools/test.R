# Installs what is missing, builds and installs the package, and runs its tests.
# Usage, from the top of the checkout: Rscript tools/test.R

source("tools/setup.R")
install_checkout(tests = TRUE)
source("tools/test-installed.R")
