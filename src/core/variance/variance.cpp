// With c the centred function, m the walk's stationary weights and L its Laplacian, the variance is
//   sum(m) / n^2 * (2 c' L^+ c - sum(c^2 / m)).

#include "core/variance/variance.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "core/variance/nonbacktracking.h"

namespace netsounder {
namespace {

constexpr double kRelativeError = 1e-11;

// The two terms cancel on a periodic walk. These constants are fractions of the second term: the
// absolute error tolerance, and the largest difference that is treated as 0.
constexpr double kAbsoluteError = 1e-14;
constexpr double kNegligible = 1e-12;

// Fills `lane` with numerator - mean * denominator, scaled so that it is safe to square. Returns
// the factor that converts the lane to the ratio's centred function divided by n.
double centre_variable(const Means& means, int64_t mean, const std::vector<Vertex>& vertices,
                       Columns& columns, int lane) {
  const auto n = static_cast<int64_t>(vertices.size());
  const auto get_value = [&](int variable, Vertex v) {
    return variable == 0 ? 1.0 : means.get_values(v)[variable - 1];
  };
  const int numerator = means.numerator[mean];
  const int denominator = means.denominator[mean];
  double max_magnitude = std::numeric_limits<double>::min();
  double domain_size = 0;
  for (Vertex v = 0; v < n; ++v) {
    max_magnitude = std::max(max_magnitude, std::abs(get_value(numerator, v)));
    domain_size += get_value(denominator, v);
  }
  if (domain_size == 0) return std::numeric_limits<double>::quiet_NaN();
  const double scale = std::ldexp(1.0, std::ilogb(max_magnitude));
  for (int64_t row = 0; row < n; ++row)
    columns[row][lane] = get_value(numerator, vertices[row]) / scale;
  // The second pass removes the rounding error of the first, which matters for a nearly constant
  // variable.
  for (int pass = 0; pass < 2; ++pass) {
    long double total = 0;
    for (const Lanes& row : columns) total += row[lane];
    const auto shift = static_cast<double>(total / domain_size);
    for (int64_t row = 0; row < n; ++row) {
      columns[row][lane] -= shift * get_value(denominator, vertices[row]);
    }
  }
  return scale / domain_size;
}

// Half of sum(c^2 / m).
Lanes compute_half_sum_of_squares(const Graph& graph, ReversibleWalk walk,
                                  const std::vector<Vertex>& vertices, const Columns& centred) {
  Eigen::Array<long double, kLanes, 1> sum = Eigen::Array<long double, kLanes, 1>::Zero();
  for (size_t row = 0; row < centred.size(); ++row) {
    const double stationary_weight = walk.get_stationary_weight(graph.degree(vertices[row]));
    if (stationary_weight > 0)
      sum += (centred[row].square() / stationary_weight).cast<long double>();
  }
  return sum.cast<double>() / 2;
}

// For each lane of centred functions, the variance is proportional to b' L^+ b - offset.
struct LinearSystem {
  Columns b;
  Lanes offset;
  Lanes tolerance_scale;  // The magnitude that kAbsoluteError and kNegligible multiply.
};

template <class BuildSystem>
std::optional<std::vector<double>> solve_for_variances(const SymmetricOperator& matrix,
                                                       const std::vector<Vertex>& vertices,
                                                       BuildSystem build_system, double multiplier,
                                                       const Means& means, int max_iterations,
                                                       Job& job) {
  const int64_t count = means.numerator.size();
  std::vector<double> variances;
  for (int64_t first = 0; first < count; first += kLanes) {
    job.report_progress(0);
    const auto width = static_cast<int>(std::min<int64_t>(kLanes, count - first));
    Columns centred(vertices.size(), Lanes::Zero());
    Lanes scale = Lanes::Zero();
    for (int lane = 0; lane < width; ++lane) {
      scale[lane] = centre_variable(means, first + lane, vertices, centred, lane);
    }
    const LinearSystem system = build_system(std::move(centred));
    const std::optional<Lanes> quadratic_form = compute_inverse_form(
        matrix, system.b, {kRelativeError, system.offset, kAbsoluteError * system.tolerance_scale},
        max_iterations, job, width / static_cast<double>(count));
    if (!quadratic_form) return std::nullopt;
    const Lanes difference = *quadratic_form - system.offset;
    const Lanes clamped =
        (difference > kNegligible * system.tolerance_scale).select(difference, 0.0);
    const Lanes variance = multiplier * clamped * scale * scale;
    variances.insert(variances.end(), variance.data(), variance.data() + width);
  }
  return variances;
}

}  // namespace

std::optional<std::vector<double>> compute_asymptotic_variances(const Graph& graph,
                                                                ReversibleWalk walk,
                                                                const Means& means,
                                                                int max_iterations, Job& job) {
  const WalkLaplacian laplacian(graph, walk, job);
  const double total_weight =
      walk.metropolis ? graph.size() : graph.degree_sum() + walk.jumps * graph.size();
  const auto build_system = [&](Columns centred) {
    const Lanes offset = compute_half_sum_of_squares(graph, walk, laplacian.vertices(), centred);
    return LinearSystem{std::move(centred), offset, offset};
  };
  return solve_for_variances(laplacian, laplacian.vertices(), build_system, 2 * total_weight, means,
                             max_iterations, job);
}

std::optional<std::vector<double>> compute_nonbacktracking_variances(const Graph& graph,
                                                                     double jumps,
                                                                     const Means& means,
                                                                     int max_iterations, Job& job) {
  const NonBacktrackingNetwork network(graph, jumps, job);
  std::vector<Vertex> vertices(graph.size());
  std::iota(vertices.begin(), vertices.end(), 0);
  const auto build_system = [&](const Columns& centred) {
    Columns b(network.rows(), Lanes::Zero());
    Eigen::Array<long double, kLanes, 1> offset = Eigen::Array<long double, kLanes, 1>::Zero();
    for (const Vertex v : vertices) {
      const double stationary_weight = graph.degree(v) + jumps;
      if (stationary_weight == 0) continue;
      const EdgeEnd end(graph.degree(v), jumps);
      const Lanes g = centred[v] / stationary_weight;
      b[network.get_row(v)] += end.source * g;
      offset += (end.correction * g * g / 4).cast<long double>();
    }
    // Without leakage the sources must sum to 0, even if they are only rounding error, as on a
    // cycle.
    if (jumps == 0) b[0] = -std::accumulate(b.begin() + 1, b.end(), Lanes(Lanes::Zero()));
    return LinearSystem{std::move(b), offset.cast<double>(),
                        compute_half_sum_of_squares(graph, {false, jumps}, vertices, centred) / 2};
  };
  const double total_weight = graph.degree_sum() + jumps * graph.size();
  return solve_for_variances(network, vertices, build_system, 4 * total_weight, means,
                             max_iterations, job);
}

}  // namespace netsounder
