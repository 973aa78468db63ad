#pragma once

#include <Rcpp/Lightest>

#include <atomic>
#include <chrono>
#include <string>
#include <thread>

#include "core/job.h"

namespace netsounder {

// A job hosted by R. Only the thread that constructed it calls R.
class RJob final : public Job {
 public:
  explicit RJob(std::string label, int threads = 1);
  RJob(const RJob&) = delete;
  RJob& operator=(const RJob&) = delete;
  ~RJob() override;

  void report_progress(double fraction) override;
  int threads() const override { return threads_; }
  void run(int64_t count, const Task& task) override;

 private:
  using Clock = std::chrono::steady_clock;

  void poll_r();

  std::string label_;
  int threads_;
  std::thread::id r_thread_ = std::this_thread::get_id();
  Clock::time_point started_ = Clock::now();
  Clock::time_point last_poll_ = started_;
  std::atomic<int64_t> completed_{0};
  std::atomic<bool> cancelled_{false};
  Rcpp::RObject bar_;
};

}  // namespace netsounder
