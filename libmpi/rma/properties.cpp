// What a program can ask of a window, and hang on it: group, hints, name, attributes and handlers.
#include "libmpi/support/error_handlers.hpp"
#include "libmpi/support/group_arguments.hpp"
#include "libmpi/support/info_arguments.hpp"
#include "libmpi/support/keyvals.hpp"
#include "libmpi/support/start_info.hpp"
#include "libmpi/support/window_arguments.hpp"

using namespace tagline;
using rma::Window;

namespace {

std::optional<void*> predefined_attribute(Window& window, int keyval) {
  if (keyval == MPI_WIN_BASE) return window.own_segment().base;
  if (keyval == MPI_WIN_SIZE) return &window.exposed.size;
  if (keyval == MPI_WIN_DISP_UNIT) return &window.exposed.unit;
  if (keyval == MPI_WIN_CREATE_FLAVOR) return &window.exposed.flavor;
  if (keyval == MPI_WIN_MODEL) return &window.exposed.model;
  return std::nullopt;
}

}  // namespace

int PMPI_Win_get_group(MPI_Win win, MPI_Group* group) {
  return guarded(fn::Win_get_group, win, [&](Window& window) {
    MPI_Group& result = arg::out(group, "group");
    result = Handles<Group>::publish(window.comm().group());
  });
}

int PMPI_Win_set_info(MPI_Win win, MPI_Info info) {
  return guarded(fn::Win_set_info, win, [&](Window& window) {
    if (const Info* given = arg::hints(info)) window.change_hints(*given);
  });
}

int PMPI_Win_get_info(MPI_Win win, MPI_Info* info_used) {
  return guarded(fn::Win_get_info, win, [&](Window& window) {
    MPI_Info& result = arg::out(info_used, "info_used");
    result = publish_hints(window.hints().duplicate(), window.comm().group());
  });
}

int PMPI_Win_set_name(MPI_Win win, const char* win_name) {
  return guarded(fn::Win_set_name, win, [&](Window& window) {
    window.name = arg::string(win_name, "win_name").substr(0, MPI_MAX_OBJECT_NAME - 1);
  });
}

int PMPI_Win_get_name(MPI_Win win, char* win_name, int* resultlen) {
  const auto answer = [&](std::string_view name) {
    arg::out(resultlen, "resultlen") =
        write_string(name, arg::not_null(win_name, "win_name"), MPI_MAX_OBJECT_NAME);
  };
  if (win == MPI_WIN_NULL) return guarded(fn::Win_get_name, [&] { answer("MPI_WIN_NULL"); });
  return guarded(fn::Win_get_name, win, [&](Window& window) { answer(window.name); });
}

int PMPI_Win_create_keyval(MPI_Win_copy_attr_function* win_copy_attr_fn,
                           MPI_Win_delete_attr_function* win_delete_attr_fn, int* win_keyval,
                           void* extra_state) {
  return create_keyval<Window>(fn::Win_create_keyval, win_copy_attr_fn, win_delete_attr_fn,
                               win_keyval, extra_state);
}

int PMPI_Win_free_keyval(int* win_keyval) {
  return free_keyval<Window>(fn::Win_free_keyval, win_keyval);
}

int PMPI_Win_set_attr(MPI_Win win, int win_keyval, void* attribute_val) {
  return guarded(fn::Win_set_attr, win,
                 [&](Window& window) { set_attribute(window, win_keyval, attribute_val); });
}

int PMPI_Win_get_attr(MPI_Win win, int win_keyval, void* attribute_val, int* flag) {
  return guarded(fn::Win_get_attr, win, [&](Window& window) {
    if (const auto value = predefined_attribute(window, win_keyval)) {
      return write_attribute(value, attribute_val, flag);
    }
    get_attribute(window, win_keyval, attribute_val, flag);
  });
}

int PMPI_Win_delete_attr(MPI_Win win, int win_keyval) {
  return guarded(fn::Win_delete_attr, win,
                 [&](Window& window) { delete_attribute(window, win_keyval); });
}

int PMPI_Win_create_errhandler(MPI_Win_errhandler_function* win_errhandler_fn,
                               MPI_Errhandler* errhandler) {
  return create_error_handler<Window>(fn::Win_create_errhandler, win_errhandler_fn, errhandler);
}

int PMPI_Win_set_errhandler(MPI_Win win, MPI_Errhandler errhandler) {
  return set_error_handler<Window>(fn::Win_set_errhandler, win, errhandler);
}

int PMPI_Win_get_errhandler(MPI_Win win, MPI_Errhandler* errhandler) {
  return get_error_handler<Window>(fn::Win_get_errhandler, win, errhandler);
}

int PMPI_Win_call_errhandler(MPI_Win win, int errorcode) {
  return call_error_handler<Window>(fn::Win_call_errhandler, win, errorcode);
}

PROFILING_ALIASES(rma_properties);
