// The fixture of tests that read performance variables.
#pragma once

#include "tests/mpi/harness.hpp"

struct Tools : Ranks {
  Tools() {
    int provided = -1;
    MPI_T_init_thread(MPI_THREAD_SINGLE, &provided);
    MPI_T_pvar_session_create(&session);
  }
  ~Tools() { MPI_T_finalize(); }

  MPI_T_pvar_handle pvar_handle(const char* name, int variable_class) const {
    int index = -1;
    int count = 0;
    MPI_T_pvar_handle handle = MPI_T_PVAR_HANDLE_NULL;
    OK(MPI_T_pvar_get_index(name, variable_class, &index));
    OK(MPI_T_pvar_handle_alloc(session, index, nullptr, &handle, &count));
    REQUIRE(count == 1);
    return handle;
  }

  template <class Value = unsigned long long>
  Value read(MPI_T_pvar_handle handle) const {
    Value value = 99;
    OK(MPI_T_pvar_read(session, handle, &value));
    return value;
  }

  MPI_T_pvar_session session = MPI_T_PVAR_SESSION_NULL;
};
#define TOOLS_TEST(name) TEST_CASE_METHOD(Tools, name)
