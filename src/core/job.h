#pragma once

#include <cstdint>
#include <functional>

namespace netsounder {

// The services that a long computation needs from its host: threads, progress and cancellation.
class Job {
 public:
  // `worker` is below threads(), and no two tasks run on one worker at once.
  using Task = std::function<void(int64_t index, int worker)>;

  Job() = default;
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  virtual ~Job() = default;

  // Adds `fraction` of the total work to the progress, and throws if the job is cancelled. Any
  // thread may call it, and should do so every few milliseconds.
  virtual void report_progress(double fraction) = 0;

  virtual int threads() const = 0;

  // Runs task(0), ..., task(count - 1) in any order, and rethrows what any of them throws.
  virtual void run(int64_t count, const Task& task) = 0;
};

}  // namespace netsounder
