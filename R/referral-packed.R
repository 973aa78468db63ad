# The influence values for many sites and outcomes are mostly zeros. An estimate from several sites
# therefore stores only the residuals in each domain, and `[[` restores the full vector.

pack_row <- function(row, design) {
  in_domain <- row$influence$in_domain
  if (!is.null(in_domain)) row$influence$residual <- row$influence$residual[in_domain]
  # A total's domain is all units, so `members` records which sites contain its subgroup.
  if (is.null(in_domain)) row$influence$members <- row$units
  if (!is.null(row$case_flags)) {
    row[c("cases", "case_flags")] <- list(sum(row$case_flags & (design$first %||% TRUE)), NULL)
  }
  row
}

#' @export
`[[.netsounder_packed` <- function(x, i) {
  influence <- .subset2(x, i)
  size <- length(influence$in_domain)
  if (length(influence$residual) < size) {
    influence$residual <- replace(numeric(size), influence$in_domain, influence$residual)
  }
  influence
}

#' @export
`[.netsounder_packed` <- function(x, i) structure(.subset(x, i), class = class(x))

#' @export
as.list.netsounder_packed <- function(x, ...) map_influences(x, identity)
