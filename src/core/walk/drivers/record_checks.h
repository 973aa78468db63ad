#pragma once

#include "core/walk/drivers/trace.h"

// Users can edit a crawl, and the estimators assume that its record is valid.
namespace netsounder {

// Whether there is one weight per step, and every degree is a non-negative integer.
// Record::get_vertex() validates each step's vertex and weight.
bool has_valid_steps(const Record& record);

// Whether the events are in step order, have only the supplied `kinds`, and refer only to earlier
// vertices and events.
bool has_valid_events(const Record& record, const WalkSettings& settings,
                      const std::vector<TraceEvent::Kind>& kinds);

}  // namespace netsounder
