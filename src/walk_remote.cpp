#include "core/remote/id_interner.h"
#include "core/remote/reconciler.h"
#include "core/walk/method.h"
#include "r_job.h"
#include "walk_convert.h"

using namespace netsounder;
using Rcpp::Named;

namespace {

struct RemoteCrawl {
  std::unique_ptr<Crawler> crawler;
  FetchedLists lists;
  IdInterner interner;
  std::vector<cetype_t> encodings;  // Callbacks receive each id in its original encoding.
  Reconciler reconciler;
  // Preallocated step storage, used when the number of steps is known in advance.
  Rcpp::IntegerVector vertices;
  Rcpp::NumericVector weights;
};

RemoteCrawl& as_remote(SEXP crawl) { return *Rcpp::XPtr<RemoteCrawl>(crawl); }

// A crawl that stopped early has filled only the first `count` steps.
template <class Vector>
Vector truncate_steps(const Vector& steps, int64_t count) {
  return count == steps.size() ? steps : Vector(steps.begin(), steps.begin() + count);
}

}  // namespace

// `steps` is the budget if its unit is steps, and otherwise 0.
// [[Rcpp::export(rng = false)]]
SEXP cpp_start_remote(const Rcpp::List& settings, double seed, int steps = 0) {
  Rcpp::XPtr<RemoteCrawl> remote(new RemoteCrawl());
  const Method method = find_method(settings["method"]);
  remote->crawler = method.make_crawler(as_settings(settings), static_cast<uint64_t>(seed));
  if (steps > 0) {
    remote->vertices = Rcpp::IntegerVector(Rcpp::no_init(steps));
    remote->weights = Rcpp::NumericVector(Rcpp::no_init(steps));
    remote->crawler->set_step_buffers(remote->vertices.begin(), remote->weights.begin());
  }
  return remote;
}

// Returns the position of the vertex to fetch next, -1 for a draw, or NA once the budget is spent.
// [[Rcpp::export(rng = false)]]
int cpp_run_remote(SEXP crawl, const std::string& unit, int budget) {
  RJob job("Crawling");
  RemoteCrawl& remote = as_remote(crawl);
  const std::optional<Vertex> requested =
      remote.crawler->run_crawl(remote.lists, as_unit(unit), budget, job);
  return requested ? *requested + 1 : NA_INTEGER;
}

// The positions of `ids`, which are compared bytewise. New ids get the next free positions.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_intern_remote_ids(SEXP crawl, const Rcpp::CharacterVector& ids) {
  RemoteCrawl& remote = as_remote(crawl);
  const std::vector<Vertex> vertices = remote.interner.intern_ids(as_c_strings(ids));
  for (R_xlen_t i = 0; i < ids.size(); ++i) {
    if (vertices[i] == static_cast<Vertex>(remote.encodings.size())) {
      remote.encodings.push_back(Rf_getCharCE(STRING_ELT(ids, i)));
    }
  }
  return as_one_based(vertices);
}

// [[Rcpp::export(rng = false)]]
Rcpp::CharacterVector cpp_get_remote_ids(SEXP crawl, const Rcpp::IntegerVector& positions) {
  const RemoteCrawl& remote = as_remote(crawl);
  Rcpp::CharacterVector ids(positions.size());
  for (R_xlen_t i = 0; i < ids.size(); ++i) {
    const Vertex v = positions[i] - 1;
    SET_STRING_ELT(ids, i, Rf_mkCharCE(remote.interner.get_id(v), remote.encodings[v]));
  }
  return ids;
}

// Adds the neighbour list of `vertex`. Returns the total number of contradictions so far.
// [[Rcpp::export(rng = false)]]
double cpp_add_remote_list(SEXP crawl, int vertex, const Rcpp::IntegerVector& neighbours) {
  RemoteCrawl& remote = as_remote(crawl);
  remote.lists.add_list(vertex - 1,
                        remote.reconciler.reconcile_list(vertex - 1, as_zero_based(neighbours)));
  return static_cast<double>(remote.reconciler.contradictions().size());
}

// `vertex = 0` denotes a miss.
// [[Rcpp::export(rng = false)]]
void cpp_add_remote_draw(SEXP crawl, int vertex) { as_remote(crawl).crawler->add_draw(vertex - 1); }

// Adds the degrees reported by the profiles of the vertices at `positions`. NA means no profile.
// [[Rcpp::export(rng = false)]]
void cpp_add_remote_counts(SEXP crawl, const Rcpp::IntegerVector& positions,
                           const Rcpp::IntegerVector& counts,
                           const Rcpp::LogicalVector& unexpanded) {
  FetchedLists& lists = as_remote(crawl).lists;
  for (R_xlen_t i = 0; i < positions.size(); ++i) {
    const Vertex v = positions[i] - 1;
    if (lists.has_profile_degree(v)) continue;
    lists.add_profile_degree(v, counts[i] == NA_INTEGER ? Profiles::kNoProfile : counts[i]);
    if (unexpanded[i] == 1) lists.set_unexpanded(v);
  }
}

// [[Rcpp::export(rng = false)]]
bool cpp_is_remote_unexpanded(SEXP crawl, int vertex) {
  return as_remote(crawl).lists.is_unexpanded(vertex - 1);
}

// Resolves the query of a vertex that has too many `followers` to list.
// [[Rcpp::export(rng = false)]]
void cpp_mark_remote_unexpanded(SEXP crawl, int vertex, int followers) {
  FetchedLists& lists = as_remote(crawl).lists;
  lists.set_unexpanded(vertex - 1);
  lists.add_profile_degree(vertex - 1, followers);
  lists.add_list(vertex - 1, {});
}

// Adds the vertices that `vertex` follows but is not tied to.
// [[Rcpp::export(rng = false)]]
void cpp_add_remote_follows(SEXP crawl, int vertex, const Rcpp::IntegerVector& follows) {
  as_remote(crawl).lists.add_followees(vertex - 1, as_zero_based(follows));
}

// [[Rcpp::export(rng = false)]]
void cpp_set_remote_entry_cost(SEXP crawl, double cost) {
  as_remote(crawl).lists.entry_cost = cost;
}

// The positions of the queried vertices whose lists contain `vertex`.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_find_remote_in_neighbours(SEXP crawl, int vertex) {
  return as_one_based(as_remote(crawl).reconciler.find_in_neighbours(vertex - 1));
}

// Resolves the query of a vertex that hides its list. Returns false if it has no profile.
// [[Rcpp::export(rng = false)]]
bool cpp_mark_remote_unlisted(SEXP crawl, int vertex) {
  FetchedLists& lists = as_remote(crawl).lists;
  if (!lists.has_profile_degree(vertex - 1) || lists.get_profile_degree(vertex - 1) < 0)
    return false;
  lists.add_list(vertex - 1, {});
  return true;
}

// [[Rcpp::export(rng = false)]]
void cpp_mark_remote_unavailable(SEXP crawl, int vertex) {
  as_remote(crawl).lists.add_unavailable(vertex - 1);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_get_remote_degrees(SEXP crawl, const Rcpp::IntegerVector& positions) {
  const FetchedLists& lists = as_remote(crawl).lists;
  Rcpp::NumericVector degrees = Rcpp::no_init(positions.size());
  std::transform(positions.begin(), positions.end(), degrees.begin(),
                 [&lists](int position) { return lists.neighbours(position - 1).degree; });
  return degrees;
}

// The concatenated neighbour lists of the vertices at `positions`, as positions.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_get_remote_lists(SEXP crawl, const Rcpp::IntegerVector& positions) {
  std::vector<Vertex> entries;
  for (const int position : positions) {
    const Neighbours list = as_remote(crawl).lists.neighbours(position - 1);
    entries.insert(entries.end(), list.begin(), list.end());
  }
  return as_one_based(entries);
}

// The number of vertices that have been queried or listed.
// [[Rcpp::export(rng = false)]]
int cpp_count_remote_observed(SEXP crawl) {
  return static_cast<int>(as_remote(crawl).lists.observed_count());
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_get_remote_contradictions(SEXP crawl) {
  const Reconciler& reconciler = as_remote(crawl).reconciler;
  std::vector<int> from;
  std::vector<int> to;
  std::vector<int> length;
  for (const Contradiction& contradiction : reconciler.contradictions()) {
    from.push_back(contradiction.from + 1);
    to.push_back(contradiction.to + 1);
    length.push_back(reconciler.get_length(contradiction.to));
  }
  return Rcpp::List::create(Named("from") = from, Named("to") = to, Named("length") = length,
                            Named("longest") = reconciler.max_length(),
                            Named("ties_checked") = static_cast<double>(reconciler.ties_checked()));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_get_remote_trace(SEXP crawl) {
  RemoteCrawl& remote = as_remote(crawl);
  Rcpp::List result = wrap_crawl(*remote.crawler);
  const Trace& trace = remote.crawler->trace();
  if (trace.vertex_buffer == nullptr) return result;
  result["vertex"] = truncate_steps(remote.vertices, trace.steps());
  result["weight"] = truncate_steps(remote.weights, trace.steps());
  return result;
}
