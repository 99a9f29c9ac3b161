// File views (section 14.3), and the bytes of the file that one access selects through a view.
#pragma once

#include <cstdint>

#include "runtime/datatype/runs.hpp"
#include "runtime/io/representation.hpp"

namespace tagline::io {

// Runs with no wider gap between them form a cluster.
inline constexpr std::int64_t widest_narrow_gap = 8192;

// The bytes [offset, offset + length) of the data that a view shows. It does not own its type.
struct Selection {
  // Where in the file its byte `index` is.
  std::int64_t position_of(std::int64_t index) const {
    return origin + PlacedRun::at(*type, offset + index).run.displacement;
  }
  // How many of its bytes lie before a position in the file. Only if it is increasing.
  std::int64_t bytes_before(std::int64_t position) const;
  // A range of the file that holds all of it; the shortest, if it is increasing.
  Run hull() const;
  Selection part(std::int64_t first, std::int64_t bytes) const {
    return {type, origin, offset + first, bytes, mean_run, mean_cluster, is_increasing};
  }

  const Datatype* type = nullptr;
  std::int64_t origin = 0;
  std::int64_t offset = 0;
  std::int64_t length = 0;
  std::int64_t mean_run = 1;
  std::int64_t mean_cluster = 1;  // In bytes of data, like the run.
  bool is_increasing = true;      // Each byte lies after the one before.
};

// A type as the program gave it, and as it lies in the file.
struct ViewType {
  Ref<const Datatype> given;
  Ref<const Datatype> stored;
};

// A "place" counts the bytes of the data that a view shows, as they are in the file. An "offset"
// counts etypes, as the standard does.
class View {
 public:
  // All bytes, unconverted.
  View();
  // Throws if section 14.3 does not allow the types.
  View(ViewType etype, ViewType filetype, const Representation& representation, bool is_writable);

  const Datatype& etype() const { return *etype_.given; }
  const Datatype& filetype() const { return *filetype_.given; }
  const Representation& representation() const { return *representation_; }
  bool is_empty() const { return filetype_.stored->size() == 0; }
  // The bytes of an etype in the file.
  std::int64_t unit() const;

  // These throw for what no file could hold.
  std::int64_t place_of(std::int64_t offset) const;
  Selection select(std::int64_t place, std::int64_t length) const;
  std::int64_t position_of(std::int64_t place) const;

  // The offset of the first etype that starts at or after the end of the file.
  std::int64_t end_offset(std::int64_t file_size) const;

  std::int64_t displacement = 0;

 private:
  ViewType etype_;
  ViewType filetype_;
  const Representation* representation_;
  std::int64_t mean_run_ = INT64_MAX;
  std::int64_t mean_cluster_ = INT64_MAX;
  bool is_increasing_ = true;  // Within one copy of the filetype.
};

}  // namespace tagline::io
