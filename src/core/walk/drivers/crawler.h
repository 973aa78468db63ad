#pragma once

#include <optional>
#include <type_traits>
#include <vector>

#include "core/graph/checks.h"
#include "core/job.h"
#include "core/random.h"
#include "core/rank_map.h"
#include "core/walk/drivers/budget.h"
#include "core/walk/drivers/fetched_lists.h"
#include "core/walk/drivers/graph_profiles.h"
#include "core/walk/drivers/trace.h"

namespace netsounder {

// Runs one crawl and records its trace. A later run_crawl() resumes where the previous call
// stopped.
class Crawler {
 public:
  explicit Crawler(double draw_cost) : cost_counter_(Unit::kQueries, draw_cost) {}
  Crawler(const Crawler&) = delete;
  Crawler& operator=(const Crawler&) = delete;
  virtual ~Crawler() = default;

  // Walks until the budget is spent, or until an input is missing. It then returns the vertex whose
  // list is not in `lists`, or DrawRequester::kDrawRequest if all draws have been used. Throws
  // CorruptGraphError at an invalid neighbour list.
  virtual std::optional<Vertex> run_crawl(const Graph& graph, Unit unit, int64_t budget,
                                          Job& job) = 0;
  virtual std::optional<Vertex> run_crawl(const FetchedLists& lists, Unit unit, int64_t budget,
                                          Job& job) = 0;

  // Appends a uniform draw. Draws are used in order. TraceEvent::kUnavailable is a draw that
  // missed.
  void add_draw(Vertex v) { draws_.push_back(v); }
  int draws_used() const { return draws_used_; }
  double total_cost() const { return cost_counter_.total(); }

  // Sets the output arrays for a budget in steps. Each must hold that many steps. They are up to
  // date whenever run_crawl() returns or is interrupted.
  void set_step_buffers(Vertex* vertices, double* weights) {
    trace_.vertex_buffer = vertices;
    trace_.weight_buffer = weights;
  }

  // The steps of the trace identify vertices by their rank in queried().
  const Trace& trace() const { return trace_; }
  const VertexMap& queried() const { return queried_; }

  // For each query, the number of steps before it. Includes unavailable vertices, which queried()
  // omits.
  const std::vector<int>& query_steps() const { return query_steps_; }

 protected:
  Trace trace_;
  VertexMap queried_;
  std::vector<int> query_steps_;
  CostCounter cost_counter_;
  std::vector<Vertex> draws_;
  int draws_used_ = 0;
};

template <class Walk>
class WalkCrawler final : public Crawler {
 public:
  WalkCrawler(WalkSettings settings, uint64_t seed)
      : Crawler(settings.draw_cost), settings_(std::move(settings)) {
    walks_.reserve(settings_.walkers);
    for (int walker = 0; walker < settings_.walkers; ++walker) {
      requests_.push_back(
          walks_.emplace_back(settings_, walker, Random(seed, walker)).start_walk());
    }
  }

  std::optional<Vertex> run_crawl(const Graph& graph, Unit unit, int64_t budget,
                                  Job& job) override {
    // At this many steps per vertex, a crawl queries enough vertices that an array is faster than a
    // hash table.
    constexpr int kDenseStepsPerVertex = 4;
    if (queried_.size() == 0 && budget / kDenseStepsPerVertex >= graph.size()) {
      queried_ = VertexMap::create_dense(graph.size());
    }
    const GraphProfiles profiles(graph);
    settings_.profiles = &profiles;
    const std::optional<Vertex> missing_vertex = run_walkers(graph, unit, budget, job);
    settings_.profiles = nullptr;
    trace_.flush_steps();
    // Entries that the walk did not follow still affected its weights, so validate the complete
    // lists.
    for (const Vertex v : queried_.keys()) get_valid_list(graph, v);
    return missing_vertex;
  }

  std::optional<Vertex> run_crawl(const FetchedLists& lists, Unit unit, int64_t budget,
                                  Job& job) override {
    settings_.profiles = &lists;
    const std::optional<Vertex> missing_vertex = run_walkers(lists, unit, budget, job);
    trace_.flush_steps();
    return missing_vertex;
  }

 private:
  template <class Lists>
  [[gnu::flatten]] std::optional<Vertex> run_walkers(const Lists& lists, Unit unit, int64_t budget,
                                                     Job& job) {
    constexpr int kProgressInterval = 1 << 13;
    constexpr bool kIsRemote = std::is_same_v<Lists, FetchedLists>;
    constexpr bool kUsesDraws = std::is_base_of_v<DrawRequester, Walk>;
    const auto get_query_count = [this] { return cost_counter_.queries(); };
    const auto get_budget_used = [&] {
      return unit == Unit::kSteps ? trace_.steps() : get_query_count();
    };
    cost_counter_.set_unit(unit);
    for (int64_t moves = 1, reported = get_budget_used();; ++moves) {
      const Vertex v = *requests_[walker_index_];
      if constexpr (kUsesDraws) {
        if (v == DrawRequester::kDrawRequest) {
          if (cost_counter_.should_stop(budget, trace_.steps(), true, true)) return std::nullopt;
          if (draws_used_ == static_cast<int>(draws_.size())) return v;
          accept_draw(draws_[draws_used_++]);
          continue;
        }
      }
      // Whether `v` is new matters only when the budget cannot pay for another query.
      const bool is_unqueried = unit == Unit::kQueries &&
                                cost_counter_.total() + 1 > static_cast<double>(budget) &&
                                queried_.find(v) == VertexMap::kAbsent &&
                                (!kIsRemote || unavailable_.find(v) == VertexMap::kAbsent);
      if (cost_counter_.should_stop(budget, trace_.steps(), is_unqueried, false))
        return std::nullopt;
      const int64_t steps = trace_.steps();
      if constexpr (kIsRemote) {
        if (!lists.has_response(v)) return v;
        // Uniform draws can reach vertices that are in no fetched list.
        const bool is_link_only = unit == Unit::kQueries && settings_.draw_cost == 0;
        if (is_link_only && lists.are_all_queried(get_query_count())) return std::nullopt;
        if (!lists.is_available(v)) {
          if (unavailable_.insert(v)) count_query(steps);
          requests_[walker_index_] =
              walks_[walker_index_].handle_unavailable(v, last_vertices_[walker_index_], trace_);
          // The same walker continues until it has taken a step.
          if (trace_.steps() > steps) {
            trace_.vertices.back() = queried_.find(trace_.vertices.back());
            walker_index_ = (walker_index_ + 1) % settings_.walkers;
          }
          continue;
        }
        last_vertices_[walker_index_] = v;
      }
      queried_.prefetch(v);
      requests_[walker_index_] =
          walks_[walker_index_].advance_walk(v, fetch_list(lists, v), trace_);
      prefetch(requests_[walker_index_]);
      record_query(v, steps);
      if (++walker_index_ == settings_.walkers) walker_index_ = 0;
      if (moves % kProgressInterval == 0) {
        trace_.flush_steps();
        job.report_progress(static_cast<double>(get_budget_used() - reported) /
                            static_cast<double>(budget));
        reported = get_budget_used();
      }
    }
  }

  static Neighbours fetch_list(const FetchedLists& lists, Vertex v) { return lists.neighbours(v); }

  // A crawl in rounds reads every entry of a list, so all entries are validated. Any other walk has
  // jumps unless its graph is connected, so without jumps an empty list means a corrupt graph.
  Neighbours fetch_list(const Graph& graph, Vertex v) const {
    if constexpr (std::is_base_of_v<DrawRequester, Walk>) return get_valid_list(graph, v);
    const Neighbours list = get_bounded_list(graph, v);
    if (__builtin_expect(list.degree == 0, 0) && settings_.jumps == 0) throw CorruptGraphError();
    return list;
  }

  void accept_draw(Vertex v) {
    if (v == TraceEvent::kUnavailable) return cost_counter_.charge_missed_draw();
    cost_counter_.charge_draw();
    if constexpr (std::is_base_of_v<DrawRequester, Walk>)
      requests_[walker_index_] = walks_[walker_index_].accept_draw(v);
  }

  void count_query(int64_t steps) {
    cost_counter_.charge_query();
    query_steps_.push_back(static_cast<int>(steps));
  }

  // Called after the move, so that it runs while the next vertex is fetched from memory. `steps` is
  // the number taken before the move.
  void record_query(Vertex v, int64_t steps) {
    const int next_rank = queried_.size();
    const int rank = queried_.find_or_insert(v);
    if (rank == next_rank) count_query(steps);
    if (trace_.steps() == steps) return;
    Vertex& visited = trace_.vertices.back();
    visited = visited == v ? rank : queried_.find(visited);
  }

  WalkSettings settings_;
  std::vector<Walk> walks_;
  std::vector<VertexRequest<Walk>> requests_;
  std::vector<Vertex> last_vertices_ = std::vector<Vertex>(settings_.walkers);
  VertexMap unavailable_;
  int walker_index_ = 0;
};

}  // namespace netsounder
