// For any x, with r = b - L x, b' L^+ b = (b + r)' x + r' L^+ r. The first term is the returned
// value, and the operator gives an upper bound on the second. So the stopping rule guarantees the
// tolerance, however slowly the walk mixes.

#include "core/variance/solver.h"

#include <algorithm>
#include <cmath>

namespace netsounder {
namespace {

using Flags = Eigen::Array<bool, kLanes, 1>;

// Rounding error makes the updated residual drift from the true residual. A restart recomputes it.
constexpr int kMaxRestarts = 4;

class ConjugateGradients {
 public:
  ConjugateGradients(const SymmetricOperator& matrix, const Columns& b, const Accuracy& accuracy)
      : matrix_(matrix),
        b_(b),
        accuracy_(accuracy),
        x_(b.size(), Lanes::Zero()),
        residual_(b),
        direction_(b.size()),
        work_(b.size()) {
    reset_direction();
  }

  bool is_finished() const { return converged_.all(); }
  bool has_non_finite() const { return !quadratic_form_.allFinite() || !norm_.allFinite(); }
  const Lanes& quadratic_form() const { return quadratic_form_; }

  // The approximate logarithm of the factor by which the error of the slowest column must still
  // decrease.
  double compute_log_error_ratio() const {
    return std::log(converged_.select(1.0, norm_ / accuracy_.compute_tolerance(quadratic_form_))
                        .max(1.0)
                        .maxCoeff());
  }

  // A converged column is not updated, so that its result does not depend on the other lanes.
  void run_iteration() {
    const Lanes step = converged_.select(0.0, norm_ / matrix_.apply_operator(direction_, work_));
    for (size_t v = 0; v < x_.size(); ++v) {
      x_[v] += step * direction_[v];
      residual_[v] -= step * work_[v];
    }
    quadratic_form_ += step * norm_;
    const Lanes norm = matrix_.apply_preconditioner(residual_, work_);
    const Lanes beta = converged_.select(0.0, norm / norm_);
    for (size_t v = 0; v < x_.size(); ++v) direction_[v] = work_[v] + beta * direction_[v];
    norm_ = norm;
    const Flags is_near_tolerance =
        !converged_ && norm_ <= accuracy_.compute_tolerance(quadratic_form_);
    if (is_near_tolerance.any())
      converged_ = converged_ || (is_near_tolerance && test_convergence());
  }

  // Recomputes the residual and the quadratic form from the solution. Returns whether every column
  // meets the tolerance.
  bool verify_solution() {
    matrix_.apply_operator(x_, work_);
    Eigen::Array<long double, kLanes, 1> quadratic_form =
        Eigen::Array<long double, kLanes, 1>::Zero();
    for (size_t v = 0; v < x_.size(); ++v) {
      residual_[v] = b_[v] - work_[v];
      quadratic_form += ((b_[v] + residual_[v]) * x_[v]).cast<long double>();
    }
    quadratic_form_ = quadratic_form.cast<double>();
    converged_ = test_convergence();
    return is_finished();
  }

  void reset_direction() {
    norm_ = matrix_.apply_preconditioner(residual_, direction_);
    converged_ = converged_ || norm_ == 0.0;
  }

 private:
  Flags test_convergence() {
    return matrix_.bound_inverse_form(residual_, work_) <=
           accuracy_.compute_tolerance(quadratic_form_);
  }

  const SymmetricOperator& matrix_;
  const Columns& b_;
  const Accuracy& accuracy_;
  Columns x_;
  Columns residual_;
  Columns direction_;
  Columns work_;
  Lanes quadratic_form_ = Lanes::Zero();
  Lanes norm_ = Lanes::Zero();  // The squared preconditioned norm of the residual.
  Flags converged_ = Flags::Constant(false);
};

}  // namespace

std::optional<Lanes> compute_inverse_form(const SymmetricOperator& matrix, const Columns& b,
                                          const Accuracy& accuracy, int max_iterations, Job& job,
                                          double progress_fraction) {
  ConjugateGradients solver(matrix, b, accuracy);
  const double initial_work = solver.compute_log_error_ratio() + 1;
  double remaining_work = initial_work;
  int iterations = 0;
  for (int restarts = 0; restarts <= kMaxRestarts; ++restarts) {
    while (!solver.is_finished()) {
      if (++iterations > max_iterations || solver.has_non_finite()) return std::nullopt;
      solver.run_iteration();
      const double current_work = std::min(remaining_work, solver.compute_log_error_ratio() + 1);
      job.report_progress(current_work < remaining_work
                              ? progress_fraction * (remaining_work - current_work) / initial_work
                              : 0);
      remaining_work = current_work;
    }
    if (solver.verify_solution()) return solver.quadratic_form();
    solver.reset_direction();
  }
  return std::nullopt;
}

}  // namespace netsounder
