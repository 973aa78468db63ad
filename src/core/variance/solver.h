#pragma once

#include <Eigen/Core>

#include <optional>
#include <vector>

#include "core/job.h"

namespace netsounder {

// Systems are solved four at a time, interleaved, so that one read of the graph serves them all.
constexpr int kLanes = 4;
using Lanes = Eigen::Array<double, kLanes, 1>;
using Columns = std::vector<Lanes>;

// A symmetric positive semidefinite matrix L. Each method returns a quadratic form in its input.
class SymmetricOperator {
 public:
  virtual ~SymmetricOperator() = default;

  // Sets `product` to L x, and returns x' L x.
  virtual Lanes apply_operator(const Columns& x, Columns& product) const = 0;

  // Sets `solution` to an approximation z of L^+ r, and returns r' z.
  virtual Lanes apply_preconditioner(const Columns& r, Columns& solution) const = 0;

  // An upper bound on r' L^+ r.
  virtual Lanes bound_inverse_form(const Columns& r, Columns& scratch) const = 0;
};

// The tolerance for a quadratic form q is max(relative * (q - offset), absolute).
struct Accuracy {
  double relative;
  Lanes offset;
  Lanes absolute;

  Lanes compute_tolerance(const Lanes& quadratic_form) const {
    return (relative * (quadratic_form - offset)).max(absolute);
  }
};

// b' L^+ b for each column b, which must be in the range of L, by preconditioned conjugate
// gradients. Empty if `accuracy` is not verified within `max_iterations`. Reports at most
// `progress_fraction` of progress to `job`.
std::optional<Lanes> compute_inverse_form(const SymmetricOperator& matrix, const Columns& b,
                                          const Accuracy& accuracy, int max_iterations, Job& job,
                                          double progress_fraction);

}  // namespace netsounder
