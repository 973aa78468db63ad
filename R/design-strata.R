# The sites or strata of a sample, within which item non-response is missing at random.

# A factor with each unit's stratum, or NULL if the sample has only one.
get_response_strata <- function(design) UseMethod("get_response_strata")

#' @export
get_response_strata.default <- function(design) NULL

#' @export
get_response_strata.design_referral <- function(design) {
  if (nlevels(design$sample$site) > 1) design$sample$site
}

#' @export
get_response_strata.design_survey <- function(design) {
  design$sample$strata$values[design$sample$respondents]
}

# For each unit, the index of the first unit of the same vertex. Ids may restart in each stratum.
match_unit_vertices <- function(design) {
  key <- match(design$table$id, design$table$id)
  key <- key + length(key) * as.double(get_response_strata(design) %||% 0)
  match(key, key)
}
