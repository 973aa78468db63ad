# Times every exported function, access, walk method, model and input form against a peer or a
# reference task, on inputs that were not used for tuning. Needs Linux and the suggested packages.
#   Rscript bench/everything.R [PATTERN] [LARGE]
# PATTERN chooses cases by name. LARGE is the large network's number of vertices.

library(netsounder)
source("bench/common.R")
source("bench/everything/inputs.R")
source("bench/everything/cases.R")
options(width = 170, cli.progress_show_after = Inf)
arguments <- replace(c(".", 5e5), seq_along(commandArgs(TRUE)), commandArgs(TRUE))
cases <- cases[grep(arguments[1], names(cases))]
sizes <- c(small = 2e3, middle = 0.1 * as.numeric(arguments[2]), large = as.numeric(arguments[2]))

source("tests/testthat/helper-services.R")
mock <- load_service_mocks()
accounts <- withr::with_seed(1, mock$simulate_follows(5000))
server <- webfakes::new_app_process(mock$bluesky_api(accounts))
Sys.setenv(MOCK_BLUESKY = server$url())

# One failing case should not abort the run.
try_or_na <- function(expr, count) {
  tryCatch(expr, error = function(cause) {
    message("A case failed: ", conditionMessage(cause))
    rep(NA_real_, count)
  })
}

measure_seconds_per_call <- function(expr, data, times) {
  start <- Sys.time()
  for (i in seq_len(times)) suppressWarnings(suppressMessages(eval(expr, data, globalenv())))
  as.numeric(Sys.time() - start, units = "secs") / times
}

# Milliseconds for the netsounder call and its baseline: the minimum of up to four interleaved runs,
# which excludes R's garbage collections of all the inputs. A call that takes over 1 s runs once.
measure_milliseconds <- function(case, data) {
  exprs <- case[c("ours", "baseline")]
  min_seconds <- vapply(exprs, measure_seconds_per_call, 0, data, 1)
  for (iteration in 1:3) {
    for (i in which(min_seconds < 1)) {
      min_seconds[i] <- min(
        min_seconds[i],
        measure_seconds_per_call(exprs[[i]], data, ceiling(0.02 / (min_seconds[i] + 1e-4)))
      )
    }
  }
  1e3 * min_seconds
}

# Runs in a new process that holds the inputs and no spare memory. Each call is first made on the
# small inputs, to load its code, and then measured in a fork, to isolate its memory from that of
# other calls.
measure_added_megabytes <- function(exprs, small, inputs) {
  library(netsounder)
  source("bench/common.R")
  source("bench/everything/cases.R")
  read_resident_megabytes <- function(field) {
    as.numeric(gsub("\\D", "", grep(field, readLines("/proc/self/status"), value = TRUE))) / 1e3
  }
  for (expr in exprs) suppressMessages(eval(expr, small, globalenv()))
  data <- readRDS(inputs)
  gc()
  vapply(exprs, function(expr) {
    added <- parallel::mccollect(parallel::mcparallel({
      writeLines("5", "/proc/self/clear_refs")
      before <- read_resident_megabytes("^VmRSS")
      suppressMessages(eval(expr, data, globalenv()))
      read_resident_megabytes("^VmHWM") - before
    }))[[1]]
    if (is.numeric(added)) added else NA_real_
  }, 0)
}

ours <- lapply(cases, `[[`, "ours")
exprs <- c(ours, lapply(cases, `[[`, "baseline"))
small <- build_inputs(sizes[["small"]], exprs)
results <- lapply(sizes, function(size) {
  data <- if (size == sizes[["small"]]) small else build_inputs(size, exprs)
  set.seed(1)
  times <- vapply(cases, function(case) try_or_na(measure_milliseconds(case, data), 2), c(0, 0))
  result <- list(ms = times[1, ], baseline = times[2, ], speed = times[2, ] / times[1, ])
  if (size == sizes[["small"]]) {
    return(result)
  }
  path <- withr::local_tempfile()
  saveRDS(data[names(data) %in% unlist(lapply(ours, all.vars))], path, compress = FALSE)
  # Freed memory must be returned to the system, or a later call would reuse it unmeasured.
  malloc_env <- c(
    callr::rcmd_safe_env(), MALLOC_MMAP_THRESHOLD_ = "8192", MALLOC_TRIM_THRESHOLD_ = "0"
  )
  c(result, list(mb = callr::r(measure_added_megabytes, list(ours, small, path), env = malloc_env)))
})
server$stop()

table <- with(results, data.frame(
  case = names(cases), baseline = vapply(cases, `[[`, "", "baseline_label"),
  peer = vapply(cases, `[[`, NA, "is_peer"),
  small_ms = signif(small$ms, 2), small_speed = signif(small$speed, 2),
  large_ms = signif(large$ms, 2), large_speed = signif(large$speed, 2), large_mb = round(large$mb),
  growth = round(large$ms / middle$ms, 1),
  baseline_growth = round(large$baseline / middle$baseline, 1),
  memory_growth = round(pmax(large$mb, 1) / pmax(middle$mb, 1), 1)
))
writeLines(c(
  sprintf("small: 2,000 vertices. large: %d. speed: the baseline's time over ours.", sizes[[3]]),
  "growth: our time on the large network over that on a tenth of it. Target: about 12.",
  "baseline_growth: the same ratio for the baseline.",
  "Memory counts as at least 1 MB.", ""
))
print(format(table, scientific = FALSE, drop0trailing = TRUE), row.names = FALSE)
misses <- with(table, list(
  "Slower than its peer, small" = peer & small_speed < 1,
  "Slower than its peer, large" = peer & large_speed < 1,
  "Time grows over 12 times" = growth > 12, "Memory grows over 12 times" = memory_growth > 12
))
for (name in names(misses)) {
  missed <- table$case[which(misses[[name]])]
  writeLines(c("", strwrap(sprintf("%s (%d): %s", name, length(missed), toString(missed)), 100)))
}
stopifnot(!anyNA(table))
