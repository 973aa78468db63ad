#pragma once

#include <algorithm>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include "core/job.h"
#include "core/walk/settings.h"

namespace netsounder {

// A trace event, and the number of steps before it.
struct TimedEvent {
  int64_t step;
  TraceEvent event;
};

// The sink that records a crawl.
struct Trace {
  std::vector<Vertex> vertices;
  std::vector<double> weights;
  std::vector<TimedEvent> events;

  // A caller that knows the number of steps can supply output arrays, which avoids a second copy of
  // a long crawl. `vertices` and `weights` then hold only the steps since the last flush_steps().
  Vertex* vertex_buffer = nullptr;
  double* weight_buffer = nullptr;
  int64_t flushed_steps = 0;

  int64_t steps() const { return flushed_steps + static_cast<int64_t>(vertices.size()); }

  void flush_steps() {
    if (vertex_buffer == nullptr) return;
    std::copy(vertices.begin(), vertices.end(), vertex_buffer + flushed_steps);
    std::copy(weights.begin(), weights.end(), weight_buffer + flushed_steps);
    flushed_steps = steps();
    vertices.clear();
    weights.clear();
  }

  void record_visit(Vertex v, int /*degree*/, double weight) {
    vertices.push_back(v);
    weights.push_back(weight);
  }

  void emit_event(TraceEvent event) { events.push_back({steps(), event}); }
};

struct CorruptRecordError : std::runtime_error {
  CorruptRecordError() : std::runtime_error("The trace of the crawl is corrupt.") {}
};

// A finished crawl, with its vertices numbered in query order. The walkers' steps are interleaved
// round-robin.
struct Record {
  Span<Vertex> vertices;
  Span<double> weights;
  Span<TimedEvent> events;
  Span<double> degrees;

  // Users can edit a record. Each step is validated as it is read, where the cost is negligible.
  Vertex get_vertex(int64_t step) const {
    const Vertex v = vertices[step];
    const bool is_valid = static_cast<uint32_t>(v) < degrees.size() && weights[step] >= 0;
    if (__builtin_expect(!is_valid, 0)) throw CorruptRecordError();
    return v;
  }
};

class RatioEstimator;  // Accepts steps in bulk, and ignores events.

// Sends the first `steps` steps to `sink`. After the burn-in they are ordered by walker, so that
// disagreement between walkers appears as slow mixing.
template <class Sink>
void replay_record(const Record& record, const WalkSettings& settings, int64_t steps, Sink& sink,
                   Job& job) {
  constexpr int64_t kProgressInterval = 1 << 12;
  const TimedEvent* next_event = record.events.begin();
  const auto emit_events_until = [&](int64_t step) {
    for (; next_event != record.events.end() && next_event->step <= step; ++next_event)
      sink.emit_event(next_event->event);
  };
  const auto replay_steps = [&](int64_t first, int64_t stride, int64_t end) {
    for (; first < end; first += kProgressInterval * stride) {
      job.report_progress(0);
      const int64_t stop = std::min(end, first + kProgressInterval * stride);
      if constexpr (std::is_base_of_v<RatioEstimator, Sink>) {
        sink.record_visits(record, first, stride, stop);
      } else {
        for (int64_t step = first; step < stop; step += stride) {
          emit_events_until(step);
          const Vertex v = record.get_vertex(step);
          sink.record_visit(v, static_cast<int>(record.degrees[v]), record.weights[step]);
        }
      }
    }
  };
  const int64_t burn_in_steps = std::min(steps, settings.burn_in * settings.walkers);
  replay_steps(0, 1, burn_in_steps);
  for (int walker = 0; walker < settings.walkers; ++walker)
    replay_steps(burn_in_steps + walker, settings.walkers, steps);
  emit_events_until(steps);
}

}  // namespace netsounder
