// A call of mpi_f08 in which a buffer may be an array section with gaps. Each goes through the
// method for its kind in functions.def, which gives the address to call the plain routine with.
#pragma once

#include "libmpi/fortran/arguments.hpp"
#include "libmpi/fortran/descriptor.hpp"
#include "libmpi/support/mpi_function.hpp"

namespace tagline {
class Datatype;
}

namespace tagline::fortran {

class SectionCopies;

class SectionCall {
 public:
  // Errors are raised on the object of that kind and number, if there is one.
  SectionCall(const MpiFunction& function, HandleKind owner_kind, int owner);
  SectionCall(const SectionCall&) = delete;
  SectionCall& operator=(const SectionCall&) = delete;
  ~SectionCall();

  // These lead `count` and `datatype` to one element of a type that has the gaps.
  template <class Count>
  void* buffer(const Descriptor& descriptor, Count*& count, int*& datatype) {
    return partitions(descriptor, nullptr, count, datatype);
  }
  template <class Count>
  void* partitions(const Descriptor& descriptor, const int* how_many, Count*& count,
                   int*& datatype) {
    static Count one = 1;
    if (describe(descriptor, how_many, *count, datatype)) count = &one;
    return descriptor.base;
  }
  void* blocks(const Descriptor& descriptor, Intent intent);
  void* memory(const Descriptor& descriptor);

  // The plain routine is to be called only while this is MPI_SUCCESS, and sets it.
  int code = MPI_SUCCESS;

  // Copies go back now, or when the request completes if the routine has made one.
  void finish(const int* request, int* ierror);

 private:
  struct Made {
    Ref<Datatype> type;
    int number;
  };

  bool describe(const Descriptor& descriptor, const int* partitions, MPI_Count count,
                int*& datatype);
  void attempt(FunctionRef<void()> step);

  const MpiFunction& function_;
  HandleKind owner_kind_;
  int owner_;
  Made made_[2];  // No routine has more buffers with datatypes of their own.
  int types_made_ = 0;
  Ref<SectionCopies> copies_;
};

}  // namespace tagline::fortran
