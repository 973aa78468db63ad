#pragma once

#include <Rcpp/Lightest>

#include "core/graph/checks.h"
#include "core/walk/drivers/trace.h"

namespace netsounder {

// Raises the error of abort_corrupt() in R, where `kind` is a name in `object_kinds`.
[[noreturn]] void abort_corrupt(const char* kind, const char* field_name);

inline void require_valid(bool is_valid, const char* kind, const char* field_name) {
  if (!is_valid) abort_corrupt(kind, field_name);
}

// Runs `work`, which validates an index's lists or a crawl's steps as it reads them, and converts
// its exceptions to R errors.
template <class Work>
auto with_corruption_handler(const Work& work) {
  try {
    return work();
  } catch (const CorruptGraphError&) {
    abort_corrupt("graph", "neighbours");
  } catch (const CorruptRecordError&) {
    abort_corrupt("crawl", "trace");
  }
}

}  // namespace netsounder
