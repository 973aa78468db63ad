#' A network that is queried one vertex at a time
#'
#' Describes a network behind a web API, or any other source that returns data for one vertex at a
#' time. You supply functions (callbacks) that send requests to the source. [crawl()] can then
#' sample the network by any method, and every estimation function, such as [estimate_mean()],
#' accepts the crawl.
#'
#' Without `draw`, a crawl needs a `start`, and its population is the available vertices that are
#' reachable from `start`. If a budget in queries or requests covers all of them, the means are
#' exact. Walks cannot use `jumps`, since there is no list of all vertices to jump to.
#'
#' @section Requests, pages and errors:
#' A request is one call of a callback. A callback should therefore contact the service once, and
#' leave pagination, waiting and retrying to the package. With `unit = "requests"`, a crawl stops
#' once it has used its budget of requests, even in the middle of a list. Calls that fail or are
#' rate limited are not counted. With this unit, the default crawl selects vertices with long
#' neighbour lists less often, since they cost more requests.
#'
#' To paginate a list, add an argument `cursor` to `neighbors` or `followers`, and return each page
#' as `list_page(ids, cursor)`. For the first page, `cursor` is `NULL`, or the callback's own
#' default. A list can have up to 200,000 pages. The crawl also stops with an error if a cursor
#' repeats, or if 50 consecutive pages have no new id.
#'
#' Instead of returning a value, a callback can signal one of three conditions:
#'
#' * `rate_limited()`, when the service temporarily rejects requests. The crawl waits for `seconds`,
#'   up to a week each time, and then repeats the request, with no limit on the number of repeats.
#' * `vertex_unavailable()`, for a private or deleted account. This costs one query, and the account
#'   is not requested again. It still counts in its neighbours' degrees, but is excluded from means.
#' * Any other error. The crawl treats it as transient, and retries the call up to `retries` times.
#'
#' @section Lists:
#' Duplicate ids and the vertex's own id are dropped from a neighbour list, and `degree` is the
#' number of ids that remain. The mean of `clustering` is estimated from the overlap of the lists,
#' but the clustering coefficient of an individual vertex is not known.
#'
#' Each tie must appear in the lists of both its vertices. A crawl compares the lists that it
#' fetches. It stops with an error if they appear to be truncated at a page size, or if the
#' proportion of ties that appear in only one list is significantly above `tolerance`. Otherwise it
#' reports such ties, and uses the earlier response for each.
#'
#' If an account returns an empty list although other accounts list it, the crawl assumes that the
#' account hides its list, and treats it as unavailable. Some services also return empty lists
#' instead of a rate-limit error. After an improbably long run of empty lists, the crawl therefore
#' spends one request on a list that was not empty earlier. If that list is now empty too, the crawl
#' stops with an error and discards the run of empty responses.
#'
#' @section Follows and celebrities:
#' With `followers`, the source is directed, and `neighbors` returns the accounts that an account
#' follows. The argument `ties` defines which follows form a tie. The crawl walks along ties, and
#' `degree` counts them. The crawl also has the variables `followers`, `follows` and `mutuals`,
#' which are counted from each account's lists, and [estimate_structure()] can estimate
#' `reciprocity`.
#'
#' An account with more than `longest` followers is called a celebrity, and its variable `celebrity`
#' is `TRUE`. Its number of followers is read from the attribute `followers`, and its lists are not
#' fetched. Without that attribute, its follower list is fetched only until it exceeds `longest`
#' ids. The walk turns back at a celebrity, so accounts that are tied only to celebrities are not
#' reached.
#'
#' Celebrities remain in the population. Until a celebrity appears in a fetched list, its number of
#' followers replaces its degree in its selection probability. After that it enters the estimated
#' totals with certainty, with a weight of 1. The `degree` and the ties of celebrities are unknown,
#' so estimates that involve them require `subset = !celebrity`. `reciprocity` always describes the
#' follows of accounts that are not celebrities, and `clustering` requires `longest = Inf`.
#'
#' @section Draws:
#' With `draw`, the default crawl needs no `start`, and its population is every available vertex
#' that can be drawn. Unless `population` is supplied to [crawl()], it estimates the number of these
#' vertices. It assumes that it has found all of them once it has made 15 draws per queried vertex
#' without finding a new vertex.
#'
#' A crawl by draws includes the accounts that hide their lists. It can distinguish a drawn
#' account's hidden list from an empty list only if another list contains the account, or if the
#' account's attributes include its tie counts (`degree`, or `followers` and `follows`). Return
#' these counts from `attributes`; otherwise degrees are underestimated.
#'
#' @section Profiles:
#' A profile gives the degree and attributes of a vertex that has been listed but not queried. The
#' default crawl uses profiles if the first responses contain them. A source can supply profiles in
#' two ways:
#'
#' * Each list is a data frame with the columns `id` and `degree`. Its other atomic columns are
#'   attributes. On a directed source, the counts `followers` and `follows` replace `degree`.
#' * `attributes` returns these counts, and `batch >= 10`. The default crawl then requests the
#'   attributes of every listed vertex, unless the source has `draw`, `draw_cost <= 4` and `access`
#'   is not supplied. In all other cases it requests only the attributes of the queried vertices, in
#'   full batches.
#'
#' A private or hidden account that has a profile is in the population, and is missing only from
#' estimates that need its list. `edges` and `density` count the ties between available accounts. If
#' hidden accounts are in the population, estimate these two terms with `subset = !is.na(degree)`.
#'
#' A profile's counts may be too high, for example if they include deleted accounts. The fetched
#' lists correct them. Once a count disagrees with a fetched list, estimates of that count use only
#' the queried vertices, and are less precise. The same applies to a variable that the profiles
#' lack. To estimate the service's own count, also return it under a second name.
#'
#' @section Resuming a crawl:
#' Each page is stored as it arrives: in the `cache` or, if `cache = NULL`, in the remote graph
#' object. The draws, the random seed and the super-node size of the first crawl are also stored,
#' for each `method` and `start`. Repeating the call therefore replays that crawl, with or without
#' [set.seed()], and resumes where an error, an interrupt or a killed process stopped it. A larger
#' budget extends the crawl. The budget counts every response that the crawl uses, whether newly
#' fetched or stored.
#'
#' For an independent crawl, use another value of `replicate`. That crawl has a new random seed, and
#' still uses the cached responses. Without a cache, each new `remote_graph()` starts with no stored
#' responses.
#'
#' The error or interrupt that stops a crawl contains the partial crawl in its field `crawl`:
#' `tryCatch(crawl(...), error = function(e) e$crawl)`.
#'
#' @section The cache:
#' Every response is written to the cache file before it is used, and
#' [as.data.frame()][as.data.frame.netsounder_remote] reads the responses. The file also stores each
#' finished crawl of up to ten million steps. Such a crawl is restored without new requests, even if
#' a later version of the package changes its method. A cache from netsounder 0.1.0 is converted
#' when it is opened.
#'
#' A killed process leaves a `-journal` file beside the cache. That file contains no responses, and
#' is needed only if the process was killed during a write.
#'
#' When a cache is reopened, its lists are checked against the source, but its attributes are not.
#' The check passes if a newly fetched list agrees with the cached lists. Otherwise one cached list
#' is requested again. If the cached and current versions have less than half of their combined ids
#' in common, up to two more lists are tried, and if these differ as much, the crawl stops with an
#' error. If the source does not respond, the cache is used unchecked, with a message.
#'
#' @param neighbors A function of one id, a string, that returns the ids of all its neighbours: a
#'   vector, a list, a one-column data frame, or a data frame of profiles. Long ids must be text,
#'   since numbers above 2^53 lose digits. Return `character()` for no neighbours; `NULL` and `NA`
#'   are errors.
#' @param attributes `NULL`, or a function of one id that returns a named list, or a one-row data
#'   frame, of single numbers, logicals, strings or dates. Each attribute must have the same type
#'   for all vertices. An attribute that is omitted, `NULL` or `NA` is missing. Factors are
#'   converted to text. With `batch`, the function takes a vector of ids, and returns a data frame
#'   that has the column `id` and omits deleted accounts.
#' @param cache `NULL`, or the path of a SQLite file, which is created if it does not exist. It
#'   contains no code or credentials. Several processes can share it if the file system supports
#'   locks. Use a new file if the callbacks' responses change. Like an RDS file, it should come from
#'   someone you trust. Requires the packages DBI and RSQLite.
#' @param name A name for the source. Opening a cache that was created under another name is an
#'   error.
#' @param rate The maximum number of calls per second, over all callbacks and their retries.
#' @param retries The number of times to retry a failed call before stopping.
#' @param ... Must be empty.
#' @param draw `NULL`, or a function of no arguments that returns the id of a uniformly drawn
#'   vertex, or `NULL` if the draw found no vertex (a miss). An id that `neighbors` then reports as
#'   unavailable is also a miss. Draws are with replacement.
#' @param followers `NULL`, or a function like `neighbors` that returns the account's followers.
#' @param ties With `followers`: `"either"` ties two accounts if at least one follows the other, and
#'   `"mutual"` only if each follows the other.
#' @param batch `NULL`, or the maximum number of ids per call of `attributes`, up to 10,000.
#' @param longest The maximum number of followers for which an account's lists are fetched: a whole
#'   number up to 2^31 - 1, or `Inf`. The default is 1,000 if [crawl()] has `method = "auto"` and
#'   `unit = "requests"`, and otherwise `Inf`. The random-walk methods require `Inf`.
#' @param backoff Seconds to wait before the first retry. The wait then doubles, up to a minute or
#'   `backoff`, whichever is longer.
#' @param tolerance The proportion of ties that may appear in the list of only one of their two
#'   vertices, as happens when a network changes during a crawl. Estimates can have a relative error
#'   of about this size.
#' @param replicate A whole number that distinguishes independent crawls that use one cache.
#' @return `remote_graph()` returns a `netsounder_remote`. Its crawls also contain `unavailable`,
#'   the ids of the unavailable vertices, and `contradictions`, a data frame of the ties that `from`
#'   listed and `to` did not. `vertex_unavailable()` and `rate_limited()` do not return.
#' @examples
#' g <- example_graph("polblogs")
#' api <- remote_graph(
#'   neighbors = function(id) {
#'     if (startsWith(id, "x")) vertex_unavailable()
#'     names(igraph::neighbors(g, id))
#'   },
#'   attributes = function(id) list(leaning = igraph::vertex_attr(g, "leaning", id))
#' )
#' set.seed(1)
#' cr <- crawl(api, budget = 200, start = "dailykos.com")
#' estimate_mean(cr, ~ degree + leaning)
#'
#' # The first 200 queries are replayed, and only 100 are fetched.
#' crawl(api, budget = 300, start = "dailykos.com")
#'
#' # Pages of 50, and a budget in requests
#' paged <- remote_graph(function(id, cursor = 1) {
#'   ids <- names(igraph::neighbors(g, id))
#'   pages <- split(ids, (seq_along(ids) - 1) %/% 50)
#'   list_page(pages[[cursor]], if (cursor < length(pages)) cursor + 1)
#' })
#' crawl(paged, budget = 200, unit = "requests", start = "dailykos.com")
#' @export
remote_graph <- function(neighbors, attributes = NULL, cache = NULL, name = "", rate = Inf,
                         retries = 3, ..., draw = NULL, followers = NULL,
                         ties = c("either", "mutual"), batch = NULL, longest = NULL, backoff = 1,
                         tolerance = 0.01, replicate = 1) {
  check_no_dots(...)
  check_callback(neighbors)
  if (!is.null(attributes)) check_callback(attributes)
  if (!is.null(draw) && !is.function(draw)) {
    abort_netsounder(
      "argument", "{.arg draw} must be a function of no arguments, not {describe_value(draw)}."
    )
  }
  check_direction(followers, if (!missing(ties)) ties, longest)
  check_batch(batch, attributes)
  check_source_name(name)
  if (!identical(rate, Inf)) check_number(rate, open = TRUE)
  check_count(retries, min = 0)
  check_number(backoff)
  check_probability(tolerance)
  check_count(replicate)
  list_callbacks <- c(neighbors = neighbors, followers = followers)
  graph <- list(
    format = object_format,
    neighbors = neighbors, attributes = attributes, draw = draw, followers = followers,
    ties = match_choice(ties, c("either", "mutual")), batch = batch %||% 1,
    batched = !is.null(batch), longest = longest,
    needs_cursor = names(Filter(is_cursor_required, list_callbacks)),
    cache = if (!is.null(cache)) resolve_cache_path(cache), name = name, rate = rate,
    retries = retries, backoff = backoff, tolerance = tolerance, replicate = replicate,
    responses = new_response_tables(),
    state = rlang::env(emptyenv(), next_call = 0, trusted = FALSE)
  )
  if (!is.null(cache)) {
    con <- connect_cache(graph$cache, name, rlang::current_env())
    DBI::dbDisconnect(con)
  }
  structure(graph, class = "netsounder_remote")
}

# If `cursor` has a default, the first page is requested without that argument.
is_cursor_required <- function(callback) {
  has_cursor_argument(callback) && rlang::is_missing(formals(callback)$cursor)
}

is_directed_source <- function(graph) !is.null(graph$followers)

is_remote <- function(x) inherits(x, "netsounder_remote")

check_not_remote <- function(x, arg, call) {
  if (is_remote(x)) {
    abort_netsounder("remote", c(
      "{.arg {arg}} is a remote graph, but this function needs the whole graph in memory.",
      i = "Call {.fn crawl} on it. Then pass the crawl to an estimation function, such as
           {.fn estimate_mean}, or to {.fn plan_budget}."
    ), call)
  }
}
