// A datatype: its bounds, where its bytes lie, which elements they are, and what built it.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "runtime/base/attributes.hpp"
#include "runtime/base/object.hpp"
#include "runtime/datatype/layout.hpp"
#include "runtime/datatype/predefined.hpp"

namespace tagline {

class Datatype;
struct Contents;
class Serializer;

// `count` elements of `type` in a row, in a type signature.
struct SignatureTerm {
  std::int64_t count;
  Ref<const Datatype> type;
};

// All that follows from a type map (section 5.1).
struct TypeMap {
  std::int64_t size = 0;
  std::int64_t lower_bound = 0;
  std::int64_t extent = 0;
  std::int64_t true_lower_bound = 0;
  std::int64_t true_extent = 0;
  std::int64_t alignment = 1;
  std::int64_t basic_elements = 0;  // A pair counts as two.
  std::int64_t external_size = 0;
  // The standard's lb_marker and ub_marker. Only MPI-1's MPI_LB and MPI_UB give one without the
  // other.
  bool has_lower_marker = false;
  bool has_upper_marker = false;
  int depth = 0;
  const Datatype* element = nullptr;  // Kept alive by the signature.
  PlacedLayout placed;
  std::vector<SignatureTerm> signature;  // Empty for a basic type.
};

class Datatype : public Object {
 public:
  // Programs make types through constructors.hpp and custom.hpp.
  explicit Datatype(TypeMap map);
  ~Datatype() override;

  std::int64_t size() const { return map_.size; }
  std::int64_t lower_bound() const { return map_.lower_bound; }
  std::int64_t extent() const { return map_.extent; }
  std::int64_t true_lower_bound() const { return map_.true_lower_bound; }
  std::int64_t true_extent() const { return map_.true_extent; }
  const TypeMap& map() const { return map_; }

  bool is_committed() const { return is_committed_; }
  void commit() { is_committed_ = true; }
  // Named by a constant of the standard.
  bool is_predefined() const { return is_predefined_; }
  bool is_custom() const { return is_custom_; }
  // One element is one run of bytes, from true_lower_bound().
  bool is_single_run() const { return is_single_run_; }
  // Any count of elements is one run of bytes, from true_lower_bound().
  bool is_dense() const { return is_dense_; }

  // A buffer in a GPU's memory has a twin of its type. That is never one run, so whatever touches
  // the buffer takes the way for data with gaps, where the driver copies. A type keeps its twin
  // alive, but not the reverse.
  const Datatype& on_gpu() const;
  const Datatype& on_host() const { return on_host_ ? *on_host_ : *this; }
  bool is_on_gpu() const { return on_host_ != nullptr; }

  // The one predefined type that all the data has, or null if there are several or none. A pair
  // counts as one type. A predefined type is its own element.
  const Datatype* element() const { return map_.element; }
  // Which type this is. Only for a predefined type.
  Predefined which() const { return which_; }

  const std::string& name() const { return name_; }
  void set_name(std::string name) { name_ = std::move(name); }

  // What built the type; null for a predefined one.
  const Contents* contents() const { return contents_.get(); }
  void set_contents(Contents contents);
  // The callbacks of a custom type.
  const Ref<const Serializer>& serializer() const { return serializer_; }

  static Ref<Datatype> make_predefined(Predefined which, TypeMap map);
  static Ref<Datatype> make_custom(Ref<const Serializer> serializer, int depth = 0);

  Attributes attributes;

 private:
  bool is_committed_ = false;
  bool is_predefined_ = false;
  bool is_custom_ = false;
  bool is_single_run_;
  bool is_dense_;
  Predefined which_ = Predefined::byte;
  TypeMap map_;
  std::string name_;
  std::unique_ptr<const Contents> contents_;
  Ref<const Serializer> serializer_;
  mutable Ref<const Datatype> on_gpu_;
  const Datatype* on_host_ = nullptr;
};

// Filled before any other static initialiser runs, and never destroyed.
extern Datatype* predefined_types[predefined_type_count];

inline Datatype& predefined_type(Predefined which) {
  return *predefined_types[static_cast<std::size_t>(which)];
}

}  // namespace tagline
