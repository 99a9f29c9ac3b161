// Committing, duplicating and freeing datatypes, and their names and attributes.
#include "libmpi/datatype/contents_builder.hpp"
#include "libmpi/support/keyvals.hpp"
#include "runtime/datatype/constructors.hpp"

using namespace tagline;

namespace {

Ref<Datatype> duplicate(Datatype& old) {
  auto type = ContentsBuilder<int>(MPI_COMBINER_DUP).type(old).attach_to(make_duplicate(old));
  try {
    old.attributes.copy_to(old, type->attributes);
  } catch (const Error&) {
    type->attributes.clear(*type);
    throw;
  }
  return type;
}

bool is_f90_type(const Datatype& type) {
  const int combiner = type.contents() ? type.contents()->combiner : MPI_COMBINER_NAMED;
  return combiner == MPI_COMBINER_F90_INTEGER || combiner == MPI_COMBINER_F90_REAL ||
         combiner == MPI_COMBINER_F90_COMPLEX;
}

void free_type(MPI_Datatype& handle) {
  const Ref<Datatype> type = &arg::datatype(handle);
  if (type->is_predefined() || is_f90_type(*type)) {
    fail(ErrorClass::type, "a predefined datatype cannot be freed");
  }
  // MPI_Type_get_contents gives out further handles, which must not take the attributes with them.
  if (!Handles<Datatype>::has_several(*type)) type->attributes.clear(*type);
  Handles<Datatype>::withdraw(*type);
  handle = MPI_DATATYPE_NULL;
}

}  // namespace

int PMPI_Type_commit(MPI_Datatype* datatype) {
  return guarded(fn::Type_commit, [&] { arg::datatype(arg::out(datatype, "datatype")).commit(); });
}

int PMPI_Type_dup(MPI_Datatype oldtype, MPI_Datatype* newtype) {
  return construct_type(fn::Type_dup, newtype, [&] {
    *newtype = MPI_DATATYPE_NULL;  // In case a copy callback fails.
    return duplicate(arg::datatype(oldtype));
  });
}

int PMPI_Type_free(MPI_Datatype* datatype) {
  return guarded(fn::Type_free, [&] { free_type(arg::out(datatype, "datatype")); });
}

int PMPI_Type_set_name(MPI_Datatype datatype, const char* type_name) {
  return guarded(fn::Type_set_name, [&] {
    arg::datatype(datatype).set_name(std::string(arg::string(type_name, "type_name")));
  });
}

int PMPI_Type_get_name(MPI_Datatype datatype, char* type_name, int* resultlen) {
  return guarded(fn::Type_get_name, [&] {  // Section 7.8 gives the null handle a name too.
    const std::string_view name = datatype == MPI_DATATYPE_NULL
                                      ? "MPI_DATATYPE_NULL"
                                      : arg::datatype(datatype).name().c_str();
    arg::out(resultlen, "resultlen") =
        write_string(name, arg::not_null(type_name, "type_name"), MPI_MAX_OBJECT_NAME);
  });
}

int PMPI_Type_create_keyval(MPI_Type_copy_attr_function* type_copy_attr_fn,
                            MPI_Type_delete_attr_function* type_delete_attr_fn, int* type_keyval,
                            void* extra_state) {
  return create_keyval<Datatype>(fn::Type_create_keyval, type_copy_attr_fn, type_delete_attr_fn,
                                 type_keyval, extra_state);
}

int PMPI_Type_free_keyval(int* type_keyval) {
  return free_keyval<Datatype>(fn::Type_free_keyval, type_keyval);
}

int PMPI_Type_set_attr(MPI_Datatype datatype, int type_keyval, void* attribute_val) {
  return guarded(fn::Type_set_attr,
                 [&] { set_attribute(arg::datatype(datatype), type_keyval, attribute_val); });
}

int PMPI_Type_get_attr(MPI_Datatype datatype, int type_keyval, void* attribute_val, int* flag) {
  return guarded(fn::Type_get_attr,
                 [&] { get_attribute(arg::datatype(datatype), type_keyval, attribute_val, flag); });
}

int PMPI_Type_delete_attr(MPI_Datatype datatype, int type_keyval) {
  return guarded(fn::Type_delete_attr,
                 [&] { delete_attribute(arg::datatype(datatype), type_keyval); });
}

PROFILING_ALIASES(datatype_datatype);
