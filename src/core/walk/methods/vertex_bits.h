#pragma once

#include <cstdint>
#include <vector>

#include "core/graph/graph.h"

namespace netsounder {

// A bit set of vertices, small enough to stay in the cache. Vertices that are congruent modulo the
// number of bits map to the same bit.
class VertexBits {
 public:
  explicit VertexBits(int64_t min_bits = 0) {
    while (mask_ + int64_t{1} < min_bits && mask_ < INT32_MAX) mask_ = 2 * mask_ + 1;
    words_.resize(mask_ / 64 + 1);
  }

  bool has_bit(Vertex v) const { return (words_[get_word_index(v)] >> (v & 63) & 1) != 0; }

  // Returns whether the bit was previously unset.
  bool set_bit(Vertex v) {
    const bool is_new = !has_bit(v);
    words_[get_word_index(v)] |= uint64_t{1} << (v & 63);
    return is_new;
  }

  // Call after the last set_bit(), and before any count_bits_below().
  void build_rank_index() {
    prefix_counts_.resize(words_.size());
    for (size_t word_index = 1; word_index < words_.size(); ++word_index) {
      prefix_counts_[word_index] =
          prefix_counts_[word_index - 1] + count_bits(words_[word_index - 1]);
    }
  }

  int count_bits_below(Vertex v) const {
    return prefix_counts_[get_word_index(v)] +
           count_bits(words_[get_word_index(v)] & ((uint64_t{1} << (v & 63)) - 1));
  }

 private:
  // Without processor-specific flags, the compiler's built-in popcount would be a library call.
  static int count_bits(uint64_t word) {
    word -= word >> 1 & 0x5555555555555555;
    word = (word & 0x3333333333333333) + (word >> 2 & 0x3333333333333333);
    return static_cast<int>(((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
  }

  uint32_t get_word_index(Vertex v) const { return (v & mask_) / 64; }

  std::vector<uint64_t> words_;
  uint32_t mask_ = 63;
  std::vector<int> prefix_counts_;  // For each word, the number of set bits in earlier words.
};

}  // namespace netsounder
