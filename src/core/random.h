#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

namespace netsounder {

__extension__ using Uint128 = unsigned __int128;

// A uniform fraction that supports two draws: the remainder after the first is uniform again. The
// probability of each pair of results is exact to within 2^-64.
class UniformFraction {
 public:
  explicit UniformFraction(uint64_t bits) : bits_(bits) {}

  int draw_below(int bound) {
    const uint64_t scale = static_cast<uint32_t>(bound);
    const auto integer_part = static_cast<int>(static_cast<Uint128>(bits_) * scale >> 64);
    bits_ *= scale;
    return integer_part;
  }

 private:
  uint64_t bits_;
};

// Wang Yi's wyrand generator. One word of state and one multiplication keep interleaved walks
// cheap, and the draws below are the same on every compiler.
class Random {
 public:
  Random(uint64_t seed, uint64_t stream) : state_(seed) {
    state_ = draw_bits() ^ stream;
    state_ = draw_bits();
    state_ = draw_bits();
  }

  uint64_t draw_bits() {
    state_ += kIncrement;
    const Uint128 product = static_cast<Uint128>(state_) * (state_ ^ kMask);
    return static_cast<uint64_t>(product >> 64) ^ static_cast<uint64_t>(product);
  }

  // Uniform on [0, 1).
  double draw_uniform() {
    return static_cast<double>(static_cast<int64_t>(draw_bits() >> 11)) * 0x1p-53;
  }

  // Uniform on 0, ..., bound - 1, to within 2^-64.
  int draw_below(int bound) { return UniformFraction(draw_bits()).draw_below(bound); }

 private:
  static constexpr uint64_t kIncrement = 0x2d358dccaa6c78a5;
  static constexpr uint64_t kMask = 0x8bb84b93962eacc9;

  uint64_t state_;
};

// A uniformly random permutation of 0, ..., count - 1.
inline std::vector<int> draw_permutation(int count, Random& random) {
  std::vector<int> order(count);
  for (int i = 0; i < count; ++i) {
    const int j = random.draw_below(i + 1);
    order[i] = order[j];
    order[j] = i;
  }
  return order;
}

// Calls action(set) for each of `set_count` sets independently with `probability`, using geometric
// skips.
template <class Action>
void for_each_sampled_set(int set_count, double probability, Random& random, const Action& action) {
  for (int set = 0; set < set_count; ++set) {
    const double draw = random.draw_uniform();
    if (draw >= (set_count - set) * probability) return;
    if (probability < 1) set += static_cast<int>(std::log1p(-draw) / std::log1p(-probability));
    if (set < set_count) action(set);
  }
}

}  // namespace netsounder
