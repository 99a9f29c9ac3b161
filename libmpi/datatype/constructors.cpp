// The constructors of derived datatypes, except those for arrays.
#include "runtime/datatype/constructors.hpp"
#include "libmpi/datatype/contents_builder.hpp"

using namespace tagline;

namespace {

// What a stride or displacement counts: extents of the old type, or bytes.
enum class Unit : bool { extent, byte };

std::int64_t block_length(MPI_Count length) {
  if (length < 0) fail(ErrorClass::arg, "block length ", length, " is negative");
  return length;
}

template <Unit unit>
std::int64_t in_bytes(std::int64_t distance, const Datatype& old) {
  return unit == Unit::byte ? distance : checked_product(distance, old.extent());
}

template <Unit unit, class Count>
ContentsBuilder<Count>& record_distance(ContentsBuilder<Count>& contents, const auto& distance) {
  if constexpr (unit == Unit::byte) {
    return contents.addresses(distance);
  } else {
    return contents.counts(distance);
  }
}

template <class Count>
int contiguous(const MpiFunction& call, Count count, MPI_Datatype oldtype, MPI_Datatype* newtype) {
  return construct_type(call, newtype, [&] {
    Datatype& old = arg::datatype(oldtype);
    ContentsBuilder<Count> contents(MPI_COMBINER_CONTIGUOUS);
    return contents.counts(count).type(old).attach_to(make_contiguous(arg::count(count), old));
  });
}

template <Unit unit, class Count, class Distance>
int vector(const MpiFunction& call, Count count, Count length, Distance stride,
           MPI_Datatype oldtype, MPI_Datatype* newtype) {
  return construct_type(call, newtype, [&] {
    Datatype& old = arg::datatype(oldtype);
    const std::int64_t step = arg::count(count) > 1 ? in_bytes<unit>(stride, old) : 0;
    ContentsBuilder<Count> contents(unit == Unit::byte ? MPI_COMBINER_HVECTOR
                                                       : MPI_COMBINER_VECTOR);
    record_distance<unit>(contents.counts(count, length), stride).type(old);
    return contents.attach_to(make_vector(count, block_length(length), step, old));
  });
}

// `lengths` is one block length for all, or an array of them.
template <Unit unit, class Count, class Lengths, class Distance>
int indexed(const MpiFunction& call, Count count, Lengths lengths, const Distance* displacements,
            MPI_Datatype oldtype, MPI_Datatype* newtype) {
  return construct_type(call, newtype, [&] {
    constexpr int combiners[2][2] = {{MPI_COMBINER_INDEXED_BLOCK, MPI_COMBINER_HINDEXED_BLOCK},
                                     {MPI_COMBINER_INDEXED, MPI_COMBINER_HINDEXED}};
    Datatype& old = arg::datatype(oldtype);
    const auto places = arg::array(displacements, count, "array_of_displacements");
    ContentsBuilder<Count> contents(combiners[std::is_pointer_v<Lengths>][unit == Unit::byte]);
    TypeBuilder builder;
    builder.add(0, 0, old);  // The old type is checked even if there are no blocks.
    if constexpr (std::is_pointer_v<Lengths>) {
      contents.counts(count, arg::array(lengths, count, "array_of_blocklengths"));
      for (const Distance place : places) {
        builder.add(in_bytes<unit>(place, old), block_length(*lengths++), old);
      }
    } else {
      contents.counts(count, lengths);
      const std::int64_t length = block_length(lengths);
      for (const Distance place : places) builder.add(in_bytes<unit>(place, old), length, old);
    }
    return record_distance<unit>(contents, places).type(old).attach_to(builder.finish());
  });
}

template <class Count, class Address>
int structure(const MpiFunction& call, Count count, const Count* lengths,
              const Address* displacements, const MPI_Datatype* types, MPI_Datatype* newtype) {
  return construct_type(call, newtype, [&] {
    ContentsBuilder<Count> contents(MPI_COMBINER_STRUCT);
    contents.counts(count, arg::array(lengths, count, "array_of_blocklengths"));
    contents.addresses(arg::array(displacements, count, "array_of_displacements"));
    TypeBuilder builder;
    for (const MPI_Datatype& handle : arg::array(types, count, "array_of_types")) {
      Datatype& member = arg::datatype(handle);
      builder.add(*displacements++, block_length(*lengths++), member);
      contents.type(member);
    }
    return contents.attach_to(builder.finish());
  });
}

template <class Count>
int resized(const MpiFunction& call, MPI_Datatype oldtype, std::int64_t lb, std::int64_t extent,
            MPI_Datatype* newtype) {
  return construct_type(call, newtype, [&] {
    Datatype& old = arg::datatype(oldtype);
    ContentsBuilder<Count> contents(MPI_COMBINER_RESIZED);
    return contents.addresses(lb, extent).type(old).attach_to(make_resized(old, lb, extent));
  });
}

}  // namespace

int PMPI_Type_contiguous(int count, MPI_Datatype oldtype, MPI_Datatype* newtype) {
  return contiguous(fn::Type_contiguous, count, oldtype, newtype);
}

int PMPI_Type_contiguous_c(MPI_Count count, MPI_Datatype oldtype, MPI_Datatype* newtype) {
  return contiguous(fn::Type_contiguous_c, count, oldtype, newtype);
}

int PMPI_Type_vector(int count, int blocklength, int stride, MPI_Datatype oldtype,
                     MPI_Datatype* newtype) {
  return vector<Unit::extent>(fn::Type_vector, count, blocklength, stride, oldtype, newtype);
}

int PMPI_Type_vector_c(MPI_Count count, MPI_Count blocklength, MPI_Count stride,
                       MPI_Datatype oldtype, MPI_Datatype* newtype) {
  return vector<Unit::extent>(fn::Type_vector_c, count, blocklength, stride, oldtype, newtype);
}

int PMPI_Type_create_hvector(int count, int blocklength, MPI_Aint stride, MPI_Datatype oldtype,
                             MPI_Datatype* newtype) {
  return vector<Unit::byte>(fn::Type_create_hvector, count, blocklength, stride, oldtype, newtype);
}

int PMPI_Type_create_hvector_c(MPI_Count count, MPI_Count blocklength, MPI_Count stride,
                               MPI_Datatype oldtype, MPI_Datatype* newtype) {
  return vector<Unit::byte>(fn::Type_create_hvector_c, count, blocklength, stride, oldtype,
                            newtype);
}

int PMPI_Type_indexed(int count, const int blocklengths[], const int displacements[],
                      MPI_Datatype oldtype, MPI_Datatype* newtype) {
  return indexed<Unit::extent>(fn::Type_indexed, count, blocklengths, displacements, oldtype,
                               newtype);
}

int PMPI_Type_indexed_c(MPI_Count count, const MPI_Count blocklengths[],
                        const MPI_Count displacements[], MPI_Datatype oldtype,
                        MPI_Datatype* newtype) {
  return indexed<Unit::extent>(fn::Type_indexed_c, count, blocklengths, displacements, oldtype,
                               newtype);
}

int PMPI_Type_create_hindexed(int count, const int blocklengths[], const MPI_Aint displacements[],
                              MPI_Datatype oldtype, MPI_Datatype* newtype) {
  return indexed<Unit::byte>(fn::Type_create_hindexed, count, blocklengths, displacements, oldtype,
                             newtype);
}

int PMPI_Type_create_hindexed_c(MPI_Count count, const MPI_Count blocklengths[],
                                const MPI_Count displacements[], MPI_Datatype oldtype,
                                MPI_Datatype* newtype) {
  return indexed<Unit::byte>(fn::Type_create_hindexed_c, count, blocklengths, displacements,
                             oldtype, newtype);
}

int PMPI_Type_create_indexed_block(int count, int blocklength, const int displacements[],
                                   MPI_Datatype oldtype, MPI_Datatype* newtype) {
  return indexed<Unit::extent>(fn::Type_create_indexed_block, count, blocklength, displacements,
                               oldtype, newtype);
}

int PMPI_Type_create_indexed_block_c(MPI_Count count, MPI_Count blocklength,
                                     const MPI_Count displacements[], MPI_Datatype oldtype,
                                     MPI_Datatype* newtype) {
  return indexed<Unit::extent>(fn::Type_create_indexed_block_c, count, blocklength, displacements,
                               oldtype, newtype);
}

int PMPI_Type_create_hindexed_block(int count, int blocklength, const MPI_Aint displacements[],
                                    MPI_Datatype oldtype, MPI_Datatype* newtype) {
  return indexed<Unit::byte>(fn::Type_create_hindexed_block, count, blocklength, displacements,
                             oldtype, newtype);
}

int PMPI_Type_create_hindexed_block_c(MPI_Count count, MPI_Count blocklength,
                                      const MPI_Count displacements[], MPI_Datatype oldtype,
                                      MPI_Datatype* newtype) {
  return indexed<Unit::byte>(fn::Type_create_hindexed_block_c, count, blocklength, displacements,
                             oldtype, newtype);
}

int PMPI_Type_create_struct(int count, const int blocklengths[], const MPI_Aint displacements[],
                            const MPI_Datatype types[], MPI_Datatype* newtype) {
  return structure(fn::Type_create_struct, count, blocklengths, displacements, types, newtype);
}

int PMPI_Type_create_struct_c(MPI_Count count, const MPI_Count blocklengths[],
                              const MPI_Count displacements[], const MPI_Datatype types[],
                              MPI_Datatype* newtype) {
  return structure(fn::Type_create_struct_c, count, blocklengths, displacements, types, newtype);
}

int PMPI_Type_create_resized(MPI_Datatype oldtype, MPI_Aint lb, MPI_Aint extent,
                             MPI_Datatype* newtype) {
  return resized<int>(fn::Type_create_resized, oldtype, lb, extent, newtype);
}

int PMPI_Type_create_resized_c(MPI_Datatype oldtype, MPI_Count lb, MPI_Count extent,
                               MPI_Datatype* newtype) {
  return resized<MPI_Count>(fn::Type_create_resized_c, oldtype, lb, extent, newtype);
}

PROFILING_ALIASES(datatype_constructors);
