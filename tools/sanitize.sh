#!/bin/sh
# Builds the package under GCC's sanitizers in a temporary library, runs its tests, and fails on
# any report. For Linux; R itself needs no special build.
#
#   tools/sanitize.sh address [FILTER]   memory errors and undefined behaviour, in all the tests
#   tools/sanitize.sh thread [FILTER]    data races, in the test files that use threads
#
# FILTER is a regular expression that chooses test files, as in testthat::test_dir().
set -eu
cd "$(dirname "$0")/.."

case "${1:-}" in
  address)
    flags="-fsanitize=address,undefined,float-cast-overflow -D_GLIBCXX_ASSERTIONS"
    runtimes="libasan.so libubsan.so"
    filter=.
    ;;
  thread)
    flags=-fsanitize=thread
    runtimes=libtsan.so
    filter=$(grep -l threads tests/testthat/test-*.R | sed 's/.*test-//; s/\.R$//' | paste -sd '|')
    ;;
  *)
    echo "Usage: tools/sanitize.sh address|thread [FILTER]" >&2
    exit 2
    ;;
esac

directory=$(mktemp -d)
trap 'rm -rf "$directory"' EXIT
mkdir "$directory/package" "$directory/library" "$directory/reports"
cp -R DESCRIPTION NAMESPACE R data src tests "$directory/package"
[ ! -d inst ] || cp -R inst "$directory/package"

# -UNDEBUG turns on Eigen's checks of indices and sizes. Instrumented walks are slow to compile
# when they are flattened, so that attribute is defined away.
echo "CXX17FLAGS = -O1 -g1 -w -fno-omit-frame-pointer -UNDEBUG -Dflatten=hot $flags" \
  > "$directory/Makevars"
R_MAKEVARS_USER="$directory/Makevars" R CMD INSTALL --preclean --no-docs --no-test-load \
  --library="$directory/library" "$directory/package"

# R keeps its memory until it exits, so leaks are not reported.
export ASAN_OPTIONS="log_path=$directory/reports/address:detect_leaks=0"
export UBSAN_OPTIONS="log_path=$directory/reports/undefined:print_stacktrace=1:halt_on_error=1"
export TSAN_OPTIONS="log_path=$directory/reports/thread"
export R_LIBS="$directory/library${R_LIBS:+:$R_LIBS}" NOT_CRAN=true OPENBLAS_NUM_THREADS=1

# The runtime must be the first library in R's process, and needs libstdc++ to follow exceptions.
preload=$(for name in $runtimes libstdc++.so; do
  $(R CMD config CXX17) -print-file-name="$name"
done | paste -sd :)
status=0
R CMD env LD_PRELOAD="$preload" "$(R RHOME)/bin/exec/R" --no-echo --no-save \
  --args "$directory/package/tests/testthat" "${2:-$filter}" <<'R' || status=$?
arguments <- commandArgs(trailingOnly = TRUE)
testthat::test_dir(
  arguments[1], arguments[2], reporter = "summary",
  package = "netsounder", load_package = "installed"
)
R

if [ -n "$(ls "$directory/reports")" ]; then
  cat "$directory"/reports/* >&2
  exit 1
fi
[ $status -eq 0 ] || exit $status
echo "The tests passed, and the sanitizers reported nothing."
