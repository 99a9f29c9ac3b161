// Random nested datatypes, each with its type map spelled out as the standard defines it.
#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "runtime/datatype/datatype.hpp"

namespace tagline::test {

struct TypeModel {
  struct Element {
    std::int64_t displacement;
    std::int64_t size;
  };

  void append(const TypeModel& other, std::int64_t shift);
  void resize(std::int64_t lower_bound, std::int64_t extent);
  std::int64_t true_lower_bound() const;
  std::int64_t true_extent() const;
  std::int64_t lower_bound() const;
  std::int64_t extent() const;
  // The displacement of each byte of `count` elements, in packing order.
  std::vector<std::int64_t> bytes(std::int64_t count) const;

  std::vector<Element> elements;
  std::vector<std::int64_t> lower_markers;
  std::vector<std::int64_t> upper_markers;
  std::int64_t least_extent = 0;  // A vector holds the whole extent of each of its blocks.
};

struct ModelledType {
  Ref<const Datatype> type;
  TypeModel model;
};

class TypeGenerator {
 public:
  explicit TypeGenerator(unsigned seed) : random_(seed) {}

  std::int64_t between(std::int64_t lowest, std::int64_t highest);
  ModelledType nested(int depth);

 private:
  ModelledType basic();
  ModelledType vector(const ModelledType& old);
  ModelledType indexed(const ModelledType& old);
  ModelledType structure(int depth);
  ModelledType resized(const ModelledType& old);
  ModelledType subarray(const ModelledType& old);
  ModelledType distributed(const ModelledType& old);

  std::mt19937 random_;
};

}  // namespace tagline::test
