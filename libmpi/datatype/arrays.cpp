// Datatypes for parts of multidimensional arrays.
#include <algorithm>

#include "libmpi/datatype/contents_builder.hpp"
#include "runtime/datatype/constructors.hpp"

using namespace tagline;

namespace {

template <class T>
std::span<const T> per_dimension(const T* values, int ndims, const char* name) {
  if (ndims < 1) fail(ErrorClass::arg, "ndims is ", ndims, ", but an array has at least one");
  return arg::array(values, ndims, name);
}

template <class Axis>
void put_in_c_order(std::vector<Axis>& axes, int order) {
  if (order == MPI_ORDER_C) return;
  if (order != MPI_ORDER_FORTRAN) {
    fail(ErrorClass::arg, "order ", order, " is neither MPI_ORDER_C nor MPI_ORDER_FORTRAN");
  }
  std::reverse(axes.begin(), axes.end());
}

// An empty subarray is allowed, as in other libraries: it serves a rank that has no share.
SubarrayAxis subarray_axis(int dimension, MPI_Count size, MPI_Count subsize, MPI_Count start) {
  if (subsize < 0 || subsize > size || start < 0 || start > size - subsize) {
    fail(ErrorClass::arg, "in dimension ", dimension, ", ", subsize, " elements from ", start,
         " on do not lie within the size ", size);
  }
  return {size, subsize, start};
}

template <class Count>
int subarray(const MpiFunction& call, int ndims, const Count* sizes, const Count* subsizes,
             const Count* starts, int order, MPI_Datatype oldtype, MPI_Datatype* newtype) {
  return construct_type(call, newtype, [&] {
    Datatype& old = arg::datatype(oldtype);
    ContentsBuilder<Count> contents(MPI_COMBINER_SUBARRAY);
    contents.integers(ndims).counts(per_dimension(sizes, ndims, "array_of_sizes"),
                                    per_dimension(subsizes, ndims, "array_of_subsizes"),
                                    per_dimension(starts, ndims, "array_of_starts"));
    std::vector<SubarrayAxis> axes(ndims);
    for (int i = 0; i < ndims; ++i) axes[i] = subarray_axis(i, sizes[i], subsizes[i], starts[i]);
    put_in_c_order(axes, order);
    return contents.integers(order).type(old).attach_to(make_subarray(axes, old));
  });
}

// Section 5.1.4 reduces every distribution to a cyclic one with this block length.
std::int64_t cyclic_block(std::int64_t size, int distribution, int argument, int processes) {
  if (size < 1) fail(ErrorClass::arg, "global size ", size, " is not positive");
  if (distribution == MPI_DISTRIBUTE_NONE) return size;
  if (distribution != MPI_DISTRIBUTE_BLOCK && distribution != MPI_DISTRIBUTE_CYCLIC) {
    fail(ErrorClass::arg, "distribution ", distribution, " is not an MPI_DISTRIBUTE constant");
  }
  const std::int64_t least = distribution == MPI_DISTRIBUTE_BLOCK ? (size - 1) / processes + 1 : 1;
  if (argument == MPI_DISTRIBUTE_DFLT_DARG) return least;
  if (argument < least) {
    fail(ErrorClass::arg, "blocks of ", argument, " cannot spread ", size, " elements over ",
         processes, " processes; the least is ", least);
  }
  return argument;
}

template <class Count>
int darray(const MpiFunction& call, int size, int rank, int ndims, const Count* gsizes,
           const int* distribs, const int* dargs, const int* psizes, int order,
           MPI_Datatype oldtype, MPI_Datatype* newtype) {
  return construct_type(call, newtype, [&] {
    Datatype& old = arg::datatype(oldtype);
    if (rank < 0 || rank >= size) {
      fail(ErrorClass::arg, "rank ", rank, " is outside a grid of ", size, " processes");
    }
    ContentsBuilder<Count> contents(MPI_COMBINER_DARRAY);
    contents.integers(size, rank, ndims).counts(per_dimension(gsizes, ndims, "array_of_gsizes"));
    contents.integers(per_dimension(distribs, ndims, "array_of_distribs"),
                      per_dimension(dargs, ndims, "array_of_dargs"),
                      per_dimension(psizes, ndims, "array_of_psizes"), order);
    // The grid of processes is in row-major order, whatever the array's order.
    std::vector<DistributedAxis> axes(ndims);
    int rest = size;
    for (int i = 0; i < ndims; ++i) {
      if (psizes[i] < 1 || rest % psizes[i] != 0 || (i == ndims - 1 && rest != psizes[i])) {
        fail(ErrorClass::arg, "array_of_psizes does not make a grid of ", size, " processes");
      }
      rest /= psizes[i];
      axes[i] = {gsizes[i], cyclic_block(gsizes[i], distribs[i], dargs[i], psizes[i]), psizes[i],
                 rank / rest % psizes[i]};
    }
    put_in_c_order(axes, order);
    return contents.type(old).attach_to(make_distributed_array(axes, old));
  });
}

}  // namespace

int PMPI_Type_create_subarray(int ndims, const int sizes[], const int subsizes[],
                              const int starts[], int order, MPI_Datatype oldtype,
                              MPI_Datatype* newtype) {
  return subarray(fn::Type_create_subarray, ndims, sizes, subsizes, starts, order, oldtype,
                  newtype);
}

int PMPI_Type_create_subarray_c(int ndims, const MPI_Count sizes[], const MPI_Count subsizes[],
                                const MPI_Count starts[], int order, MPI_Datatype oldtype,
                                MPI_Datatype* newtype) {
  return subarray(fn::Type_create_subarray_c, ndims, sizes, subsizes, starts, order, oldtype,
                  newtype);
}

int PMPI_Type_create_darray(int size, int rank, int ndims, const int gsizes[], const int distribs[],
                            const int dargs[], const int psizes[], int order, MPI_Datatype oldtype,
                            MPI_Datatype* newtype) {
  return darray(fn::Type_create_darray, size, rank, ndims, gsizes, distribs, dargs, psizes, order,
                oldtype, newtype);
}

int PMPI_Type_create_darray_c(int size, int rank, int ndims, const MPI_Count gsizes[],
                              const int distribs[], const int dargs[], const int psizes[],
                              int order, MPI_Datatype oldtype, MPI_Datatype* newtype) {
  return darray(fn::Type_create_darray_c, size, rank, ndims, gsizes, distribs, dargs, psizes, order,
                oldtype, newtype);
}

PROFILING_ALIASES(datatype_arrays);
