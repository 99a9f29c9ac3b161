// Records the arguments of a type constructor as MPI_Type_get_contents gives them back.
#pragma once

#include "libmpi/support/datatype_arguments.hpp"
#include "runtime/datatype/contents.hpp"

namespace tagline {

// Count is `int` or MPI_Count. Section 5.1.13: a large-count constructor reports its counts and its
// addresses as large counts.
template <class Count>
class ContentsBuilder {
 public:
  explicit ContentsBuilder(int combiner) { contents_.combiner = combiner; }

  // Each takes numbers and spans of numbers, in the order of the constructor's parameters.
  ContentsBuilder& integers(const auto&... values) { return append(contents_.integers, values...); }
  ContentsBuilder& counts(const auto&... values) {
    if constexpr (is_large) {
      return append(contents_.large_counts, values...);
    } else {
      return integers(values...);
    }
  }
  ContentsBuilder& addresses(const auto&... values) {
    return append(is_large ? contents_.large_counts : contents_.addresses, values...);
  }
  ContentsBuilder& type(Datatype& old) {
    contents_.types.emplace_back(&old);
    return *this;
  }

  Ref<Datatype> attach_to(Ref<Datatype> made) {
    made->set_contents(std::move(contents_));
    return made;
  }

 private:
  static constexpr bool is_large = sizeof(Count) > sizeof(int);

  ContentsBuilder& append(auto& list, const auto&... values) {
    (append_one(list, values), ...);
    return *this;
  }
  static void append_one(auto& list, const auto& value) {
    if constexpr (requires { value.begin(); }) {
      list.insert(list.end(), value.begin(), value.end());
    } else {
      list.push_back(value);
    }
  }

  Contents contents_;
};

// The frame of a type constructor. `build` returns the new type.
template <class Build>
int construct_type(const MpiFunction& call, MPI_Datatype* newtype, const Build& build) {
  return guarded(call, [&] {
    MPI_Datatype& result = arg::out(newtype, "newtype");
    result = Handles<Datatype>::publish(*build());
  });
}

}  // namespace tagline
