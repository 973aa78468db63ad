#include "r_job.h"

#include <algorithm>
#include <future>
#include <vector>

namespace netsounder {
namespace {

constexpr double kProgressScale = 1e15;
constexpr std::chrono::milliseconds kPollInterval{50};
constexpr std::chrono::seconds kProgressBarDelay{1};

struct Cancelled {};

void close_bar(void* bar) {
  SEXP call = PROTECT(Rf_lang2(static_cast<SEXP>(bar), PROTECT(Rf_ScalarReal(1))));
  Rf_eval(call, R_BaseEnv);
  UNPROTECT(2);
}

}  // namespace

RJob::RJob(std::string label, int threads) : label_(std::move(label)), threads_(threads) {}

RJob::~RJob() {
  if (!bar_.isNULL()) R_ToplevelExec(close_bar, static_cast<SEXP>(bar_));
}

void RJob::report_progress(double fraction) {
  completed_ += static_cast<int64_t>(std::min(fraction, 1.0) * kProgressScale);
  if (cancelled_) throw Cancelled();
  if (std::this_thread::get_id() == r_thread_ && Clock::now() - last_poll_ > kPollInterval) {
    poll_r();
  }
}

void RJob::poll_r() {
  last_poll_ = Clock::now();
  Rcpp::checkUserInterrupt();
  if (last_poll_ - started_ < kProgressBarDelay) return;
  if (bar_.isNULL()) {
    bar_ =
        Rcpp::Function("new_progress_bar", Rcpp::Environment::namespace_env("netsounder"))(label_);
  }
  const Rcpp::Function update(static_cast<SEXP>(bar_));
  update(std::min(static_cast<double>(completed_) / kProgressScale, 0.999));
}

void RJob::run(int64_t count, const Task& task) {
  std::atomic<int64_t> next{0};
  const auto run_tasks = [&](int worker) {
    for (int64_t index = next++; index < count && !cancelled_; index = next++) task(index, worker);
  };
  const auto workers = static_cast<int>(std::min<int64_t>(threads_, count));
  if (workers <= 1) return run_tasks(0);

  const auto run_tasks_or_cancel = [&](int worker) {
    try {
      run_tasks(worker);
    } catch (const Cancelled&) {
      return;
    } catch (...) {
      cancelled_ = true;
      throw;
    }
  };
  // The operating system schedules the threads, so that users of one server do not compete for the
  // same cores. A future joins its thread when it is destroyed, so the futures are declared after
  // everything that the workers use.
  std::vector<std::future<void>> results;
  results.reserve(workers);
  try {
    for (int worker = 0; worker < workers; ++worker) {
      results.push_back(std::async(std::launch::async, run_tasks_or_cancel, worker));
    }
    for (const auto& result : results) {
      while (result.wait_for(kPollInterval) != std::future_status::ready) poll_r();
    }
  } catch (...) {
    cancelled_ = true;
    throw;
  }
  for (auto& result : results) result.get();
}

}  // namespace netsounder
