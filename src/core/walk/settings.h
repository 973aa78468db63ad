#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "core/graph/graph.h"
#include "core/walk/trace_event.h"

// A walk is a resumable state machine over neighbour lists, and never accesses a graph:
//
//   Walk(const WalkSettings&, int walker, Random);
//   const Vertex* start_walk();
//   template <class Sink> const Vertex* advance_walk(Vertex, Neighbours, Sink&);
//   template <class Sink> const Vertex* handle_unavailable(Vertex, Vertex last, Sink&);
//
// All three return the address of the id of the next requested vertex, so that a driver can
// prefetch even the id. Any type with `*` and prefetch() may replace the pointer. The driver
// responds through advance_walk(). Lists stay valid for the whole crawl, and a walk is not moved
// once started. Each advance_walk() reports at most one step to the sink:
//
//   void record_visit(Vertex, int degree, double weight);
//   void emit_event(TraceEvent);
//
// A remote vertex may be unavailable. The driver then calls handle_unavailable(), with `last` the
// vertex that it last passed to this walker. An unavailable vertex stays in its neighbours' lists,
// returns the walk to the previous vertex and is never visited, so the walk describes the available
// vertices.
//
// A sink is an estimator, or a trace that is later replayed into one.

namespace netsounder {

template <class Walk>
using VertexRequest = decltype(std::declval<Walk>().start_walk());

inline void prefetch(const Vertex* request) { __builtin_prefetch(request); }

enum class Normaliser { kMean, kFirst, kMin };

// The information that a source gives about a vertex that is listed but not queried.
class Profiles {
 public:
  Profiles() = default;
  Profiles(const Profiles&) = delete;
  Profiles& operator=(const Profiles&) = delete;
  virtual ~Profiles() = default;

  static constexpr int kNoProfile = -1;  // The profile degree of a deleted account.

  // The degree in the profile of `v`, which may be too high. The value for a vertex never changes.
  virtual int get_profile_degree(Vertex v) const = 0;

  // An unexpanded vertex has too many followers to fetch, so its list is empty and its profile
  // degree is its follower count.
  virtual bool is_unexpanded(Vertex /*v*/) const { return false; }

  // The unexpanded vertices that the queried vertex `v` follows, and that are not in its list.
  virtual Neighbours get_unexpanded_followees(Vertex /*v*/) const { return {}; }

  // The cost that each list entry adds to a query, as a fraction of the minimum query cost.
  double entry_cost = 0;
};

struct WalkSettings {
  int id_bound = 0;       // Vertex ids are below this. 0 for a remote graph, which has no jumps.
  double population = 0;  // The number of vertices, or 0 if it is unknown.
  double jumps = 0;
  std::vector<Vertex> starts;  // Empty: drawn uniformly.
  int walkers = 1;             // State machines that a driver runs round-robin.
  int64_t burn_in = 0;         // Discarded steps per state machine.
  int inner_walkers = 0;       // Walkers within one state machine, with shared state.
  int seeds = 0;               // The number of starts that such a machine queries.
  int super_size = 0;          // The number of members of the super-node.
  bool degree_target = false;
  Normaliser normaliser = Normaliser::kMean;
  Span<double> schedule;  // Empty: the default.
  double draw_cost = 0;   // In queries, including that of the drawn vertex. 0 without draws.
  bool uses_profiles = false;
  const Profiles* profiles = nullptr;  // Set by the driver.
};

// The proportion of the vertices that links are assumed not to reach, in a stratified crawl with
// `draw_cost` > 0 and an unknown `population`. Tuned: see methods/stratified.cpp.
inline constexpr double kDefaultUnreached = 0.3;

// A walk that derives from DrawRequester may request a uniform draw instead of a vertex. The driver
// responds through `const Vertex* accept_draw(Vertex)`.
struct DrawRequester {
  static constexpr Vertex kDrawRequest = -2;
};

}  // namespace netsounder
