# The calls that bench/everything.R measures. Each is compared with a peer, which does the same
# task, or else with a reference, which does a simpler task on the same input.

cases <- list()
add_case <- function(name, ours, baseline, baseline_label, is_peer) {
  cases[[name]] <<- list(
    ours = ours, baseline = baseline, baseline_label = baseline_label, is_peer = is_peer
  )
}
add_peer_case <- function(name, ours, peer, baseline_label) {
  add_case(name, ours, peer, baseline_label, TRUE)
}
add_reference_case <- function(name, ours, reference, baseline_label) {
  add_case(name, ours, reference, baseline_label, FALSE)
}

for (area in c("graphs", "crawls", "remote", "estimates", "surveys", "referrals")) {
  source(file.path("bench", "everything", paste0("cases-", area, ".R")))
}

called <- unlist(lapply(cases, function(case) all.names(case$ours)))
stopifnot(getNamespaceExports("netsounder") %in% called)
