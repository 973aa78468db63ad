# Helpers shared by the recipes of vignette("web-apis").

## ---- http
# Sends exactly one request, and returns the response for any status. The crawl waits and retries.
get_once <- function(url, token = NULL) {
  request <- httr2::request(url) |>
    httr2::req_timeout(60) |>
    httr2::req_error(is_error = function(response) FALSE)
  if (!is.null(token)) request <- httr2::req_auth_bearer_token(request, token)
  if (utils::packageVersion("httr2") < "1.0.0") { # these versions sleep after a 429
    request <- httr2::req_retry(request, max_tries = 1, is_transient = function(response) FALSE)
  }
  httr2::req_perform(request)
}

header <- function(response, name) {
  if (httr2::resp_header_exists(response, name)) httr2::resp_header(response, name) else NA
}

# Seconds until `time`, by the server's clock, in case the local clock is wrong.
seconds_until <- function(time, response) {
  now <- if (is.na(header(response, "Date"))) Sys.time() else httr2::resp_date(response)
  as.numeric(time) - as.numeric(now)
}

# Parses a JSON array of records. Any other body is an error, never an empty list.
records <- function(response) {
  body <- httr2::resp_body_json(httr2::resp_check_status(response))
  if (!is.list(body) || !is.null(names(body))) stop("The response body is not a JSON array.")
  body
}

field <- function(records, name, type) vapply(records, function(x) x[[name]], type)

# One parameter of the link to the next page, or NULL on the last page.
next_cursor <- function(response, parameter) {
  link <- httr2::resp_link_url(response, "next")
  if (is.null(link)) {
    return(NULL)
  }
  cursor <- httr2::url_parse(link)$query[[parameter]]
  if (is.null(cursor)) stop("The link to the next page has no ", parameter, ".")
  cursor
}

escape <- function(text) utils::URLencode(text, reserved = TRUE, repeated = TRUE)
