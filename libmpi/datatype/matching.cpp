// Finding the predefined datatype that fits a size, a Fortran kind, or a value and an index.
#include "libmpi/datatype/contents_builder.hpp"
#include "libmpi/support/process_state.hpp"
#include "runtime/datatype/constructors.hpp"

using namespace tagline;

namespace {

using enum Predefined;

// A Fortran kind, with its decimal precision and exponent range.
struct Kind {
  Predefined type;
  int precision;
  int range;
};

constexpr Kind integer_kinds[] = {
    {integer1, 0, 2}, {integer2, 0, 4}, {integer4, 0, 9}, {integer8, 0, 18}, {integer16, 0, 38}};
// As gfortran selects them. On x86-64, its kind 10 is C's long double.
constexpr Kind real_kinds[] = {
    {real4, 6, 37}, {real8, 15, 307}, {long_double, 18, 4931}, {real16, 33, 4931}};
constexpr Kind complex_kinds[] = {{complex8, 6, 37},
                                  {complex16, 15, 307},
                                  {c_long_double_complex, 18, 4931},
                                  {complex32, 33, 4931}};

Ref<Datatype> make_f90_type(int combiner, std::span<const Kind> kinds, int precision, int range) {
  if (precision == MPI_UNDEFINED && range == MPI_UNDEFINED) {
    fail(ErrorClass::arg, "neither a precision nor a range is given");
  }
  ContentsBuilder<int> contents(combiner);
  if (combiner != MPI_COMBINER_F90_INTEGER) contents.integers(precision);
  for (const Kind& kind : kinds) {
    if (precision > kind.precision || range > kind.range) continue;
    return contents.integers(range).attach_to(make_duplicate(predefined_type(kind.type)));
  }
  fail(ErrorClass::arg, "the largest kind has precision ", kinds.back().precision, " and range ",
       kinds.back().range);
}

// Section 19.1.9: these types are predefined, so the same arguments give the same handle for ever.
int f90_type(const MpiFunction& call, int combiner, std::span<const Kind> kinds, int precision,
             int range, MPI_Datatype* newtype) {
  return guarded(call, [&] {
    auto& known = process_state().f90_types;
    MPI_Datatype& result = arg::out(newtype, "newtype");
    const std::tuple key{combiner, precision, range};
    if (!known.contains(key)) {
      const auto type = make_f90_type(combiner, kinds, precision, range);
      known[key] = Handles<Datatype>::publish(*type);
    }
    result = known[key];
  });
}

MPI_Datatype type_of_size(int typeclass, int size) {
  const std::pair<int, Predefined> sized_types[] = {
      {MPI_TYPECLASS_INTEGER, integer1},   {MPI_TYPECLASS_INTEGER, integer2},
      {MPI_TYPECLASS_INTEGER, integer4},   {MPI_TYPECLASS_INTEGER, integer8},
      {MPI_TYPECLASS_INTEGER, integer16},  {MPI_TYPECLASS_REAL, real2},
      {MPI_TYPECLASS_REAL, real4},         {MPI_TYPECLASS_REAL, real8},
      {MPI_TYPECLASS_REAL, real16},        {MPI_TYPECLASS_COMPLEX, complex4},
      {MPI_TYPECLASS_COMPLEX, complex8},   {MPI_TYPECLASS_COMPLEX, complex16},
      {MPI_TYPECLASS_COMPLEX, complex32},
#ifdef MPIX_TYPECLASS_LOGICAL
      {MPIX_TYPECLASS_LOGICAL, logical1},  {MPIX_TYPECLASS_LOGICAL, logical2},
      {MPIX_TYPECLASS_LOGICAL, logical4},  {MPIX_TYPECLASS_LOGICAL, logical8},
      {MPIX_TYPECLASS_LOGICAL, logical16},
#endif
  };
  for (const auto& [its_class, which] : sized_types) {
    if (its_class != typeclass || traits_of(which).size() != size) continue;
    MPI_Datatype handle = Handles<Datatype>::publish(predefined_type(which));
    if (handle != MPI_DATATYPE_NULL) return handle;
  }
  fail(ErrorClass::arg, "type class ", typeclass, " has no type of ", size, " bytes");
}

MPI_Datatype pair_of(const Datatype& value, const Datatype& index) {
  for (const Datatype* pair : predefined_types) {
    const auto& members = pair->map().signature;
    if (!members.empty() && members[0].type.get() == &value && members[1].type.get() == &index) {
      return Handles<Datatype>::publish(*pair);
    }
  }
  return MPI_DATATYPE_NULL;
}

}  // namespace

int PMPI_Type_create_f90_integer(int r, MPI_Datatype* newtype) {
  return f90_type(fn::Type_create_f90_integer, MPI_COMBINER_F90_INTEGER, integer_kinds,
                  MPI_UNDEFINED, r, newtype);
}

int PMPI_Type_create_f90_real(int p, int r, MPI_Datatype* newtype) {
  return f90_type(fn::Type_create_f90_real, MPI_COMBINER_F90_REAL, real_kinds, p, r, newtype);
}

int PMPI_Type_create_f90_complex(int p, int r, MPI_Datatype* newtype) {
  return f90_type(fn::Type_create_f90_complex, MPI_COMBINER_F90_COMPLEX, complex_kinds, p, r,
                  newtype);
}

int PMPI_Type_match_size(int typeclass, int size, MPI_Datatype* datatype) {
  return guarded(fn::Type_match_size,
                 [&] { arg::out(datatype, "datatype") = type_of_size(typeclass, size); });
}

int PMPI_Type_get_value_index(MPI_Datatype value_type, MPI_Datatype index_type,
                              MPI_Datatype* pair_type) {
  return guarded(fn::Type_get_value_index, [&] {
    arg::out(pair_type, "pair_type") =
        pair_of(arg::datatype(value_type), arg::datatype(index_type));
  });
}

PROFILING_ALIASES(datatype_matching);
