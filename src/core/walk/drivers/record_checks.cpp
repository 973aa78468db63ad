#include "core/walk/drivers/record_checks.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/walk/estimators/calibration.h"

namespace netsounder {
namespace {

bool is_valid_index(int64_t index, int64_t count) { return index >= 0 && index < count; }

}  // namespace

bool has_valid_steps(const Record& record) {
  const auto is_degree = [](double degree) {
    return degree >= 0 && degree <= std::numeric_limits<int>::max() &&
           degree == static_cast<int>(degree);
  };
  if (record.weights.size() != record.vertices.size()) return false;
  return std::all_of(record.degrees.begin(), record.degrees.end(), is_degree);
}

bool has_valid_events(const Record& record, const WalkSettings& settings,
                      const std::vector<TraceEvent::Kind>& kinds) {
  int member_count = 0;
  bool has_draw = false;
  const auto is_valid_event = [&](int64_t step, const TraceEvent& event) {
    const bool is_queried = is_valid_index(event.vertex, record.degrees.size());
    const bool is_unavailable = event.vertex == TraceEvent::kUnavailable;
    switch (event.kind) {
      case TraceEvent::kMember:
        ++member_count;
        return is_queried && step == 0;
      case TraceEvent::kTourEnd:
        return is_queried && step > 0 && is_valid_index(event.origin(), member_count) &&
               is_valid_index(event.arrival(), member_count);
      case TraceEvent::kWalkerSwitch:
        return is_queried && is_valid_index(event.walker(), settings.inner_walkers);
      case TraceEvent::kQueried:
      case TraceEvent::kUniformDraw:
        return (is_queried || is_unavailable) && event.first >= 0 && event.second >= 0;
      case TraceEvent::kDraw:
        has_draw = true;
        return (is_queried || is_unavailable) && event.listed_count() > 0 &&
               event.sampling_weight() >= 0;
      case TraceEvent::kControl:
      case TraceEvent::kTotal:
        return is_unavailable && has_draw && is_valid_index(event.index(), kControls);
      case TraceEvent::kInitialPhase:
        return !has_draw && event.walkers() > 0 && event.burn_in() >= 0;
      case TraceEvent::kTourStart:
      case TraceEvent::kExact:
      case TraceEvent::kExpectedVisit:
        return is_queried;
    }
    return false;
  };
  int64_t last_step = 0;
  for (const auto& [step, event] : record.events) {
    if (std::find(kinds.begin(), kinds.end(), event.kind) == kinds.end()) return false;
    if (step < last_step || !std::isfinite(event.number) || !is_valid_event(step, event))
      return false;
    last_step = step;
  }
  // A walk that emits events emits at least one by its first step.
  const bool lacks_events = record.events.empty() && !kinds.empty() && !record.vertices.empty();
  return last_step <= record.vertices.size() && !lacks_events;
}

}  // namespace netsounder
