#pragma once

#include <Eigen/Core>
#include <Eigen/LU>
#include <vector>

#include "core/span.h"

namespace netsounder {

// RDS-I (Salganik and Heckathorn 2004) models recruitment as a Markov chain on the classes of an
// outcome. P[a, b] is the proportion of the recruits of class a who are in class b, and s is the
// stationary distribution of P. The population proportion of class a is proportional to s[a]
// divided by the harmonic mean of its members' degrees.
class ClassChain {
 public:
  // `classes` are 0-based, and negative where unknown. `inverse_degree` is 0 where unknown.
  ClassChain(Span<int> parent, Span<int> classes, Span<double> inverse_degree);

  // Whether the chain is irreducible on the observed classes, and each class has a member with a
  // known degree. This is a precondition of the methods below.
  bool is_defined() const { return defined_; }

  // Each respondent's weight: s[a] / (n[a] * degree), for the n[a] members of their class a.
  std::vector<double> compute_weights() const;

  // Each respondent's influence value for a sum of `terms`, each a weight times a residual. It
  // accounts for the estimation of the weights.
  std::vector<double> compute_influence(Span<double> terms) const;

 private:
  bool has_transition(int64_t i) const {
    return parent_[i] >= 0 && classes_[i] >= 0 && classes_[parent_[i]] >= 0;
  }
  bool has_weight(int64_t i) const { return classes_[i] >= 0 && inverse_degree_[i] > 0; }

  Span<int> parent_;
  Span<int> classes_;
  Span<double> inverse_degree_;
  Eigen::VectorXd members_;      // n: the members of each class who have a degree.
  Eigen::VectorXd recruits_;     // The number of recruits that each class made.
  Eigen::VectorXd stationary_;   // s
  Eigen::MatrixXd transition_;   // P
  Eigen::MatrixXd fundamental_;  // Z: see the constructor.
  bool defined_ = false;
};

}  // namespace netsounder
