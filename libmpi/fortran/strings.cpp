// The routines with strings whose lengths are arguments, or with arrays of strings.
#include <algorithm>
#include <climits>
#include <list>

#include "libmpi/fortran/irregular_routines.hpp"
#include "runtime/base/log.hpp"

namespace tagline::fortran {
namespace {

// For a call in which C is told the room for a string and tells its length, both with the
// terminator. Fortran counts neither. `call` takes those two, and a flag for "found".
template <class Function>
int get_sized_string(int* length, char* characters, std::size_t room, const Function& call) {
  const int wanted = std::min(*length, static_cast<int>(std::min<std::size_t>(room, INT_MAX - 1)));
  std::string value = or_die([&] { return std::string(std::max(wanted, 0) + 1, '\0'); });
  int with_terminator = wanted > 0 ? wanted + 1 : wanted;
  int is_found = 1;
  const int code = call(&with_terminator, value.data(), &is_found);
  if (code != MPI_SUCCESS || is_found == 0) return code;
  if (wanted > 0) assign(characters, room, value.c_str());
  *length = with_terminator - 1;
  return code;
}

// The arguments of a spawn in C's form. They matter only at the root, and elsewhere may be
// anything.
class SpawnArguments {
 public:
  SpawnArguments(int root, int comm)
      : comm_(handle_with_number<MPI_Comm>(comm)), is_root_(rank_in(comm) == root) {}

  MPI_Comm comm() const { return comm_; }
  bool is_root() const { return is_root_; }

  char* word(const char* characters, std::size_t length) {
    return words_.emplace_back(without_blanks(characters, length)).data();
  }

  // A blank word ends the list. `stride` counts words.
  char** words(const char* first, std::size_t length, std::size_t stride) {
    std::vector<char*>& list = lists_.emplace_back();
    for (; !without_blanks(first, length).empty(); first += stride * length) {
      list.push_back(word(first, length));
    }
    list.push_back(nullptr);
    return list.data();
  }

 private:
  MPI_Comm comm_;
  bool is_root_;
  std::list<std::string> words_;
  std::list<std::vector<char*>> lists_;
};

int* c_error_codes(int* codes) {
  return sentinels.errcodes_ignore.is_at(codes) ? MPI_ERRCODES_IGNORE : codes;
}

}  // namespace

void pmpi_info_get_string_(int* info, char* key, int* buflen, char* value, int* flag, int* ierror,
                           std::size_t key_length, std::size_t value_length) {
  const auto get = [&](int* length, char* result, int* is_found) {
    const int code = PMPI_Info_get_string(handle_with_number<MPI_Info>(*info),
                                          CString(without_blanks(key, key_length)).get(), length,
                                          result, is_found);
    *flag = code == MPI_SUCCESS ? *is_found : 0;
    return code;
  };
  set_ierror(ierror, get_sized_string(buflen, value, value_length, get));
}

void pmpi_info_get_(int* info, char* key, int* valuelen, char* value, int* flag, int* ierror,
                    std::size_t key_length, std::size_t value_length) {
  char found[MPI_MAX_INFO_VAL + 1];
  const int code = PMPI_Info_get(handle_with_number<MPI_Info>(*info),
                                 CString(without_blanks(key, key_length)).get(),
                                 std::min(*valuelen, MPI_MAX_INFO_VAL), found, flag);
  if (code == MPI_SUCCESS && *flag) assign(value, value_length, found);
  set_ierror(ierror, code);
}

void pmpi_session_get_nth_pset_(int* session, int* info, int* n, int* pset_len, char* pset_name,
                                int* ierror, std::size_t pset_name_length) {
  const auto get = [&](int* length, char* result, int* /*is_found*/) {
    return PMPI_Session_get_nth_pset(handle_with_number<MPI_Session>(*session),
                                     handle_with_number<MPI_Info>(*info), *n, length, result);
  };
  set_ierror(ierror, get_sized_string(pset_len, pset_name, pset_name_length, get));
}

void pmpi_comm_spawn_(char* command, char* argv, int* maxprocs, int* info, int* root, int* comm,
                      int* intercomm, int* array_of_errcodes, int* ierror,
                      std::size_t command_length, std::size_t argv_length) {
  SpawnArguments arguments(*root, *comm);
  char* program = nullptr;
  char** words = MPI_ARGV_NULL;
  or_die([&] {
    if (!arguments.is_root()) return;
    program = arguments.word(command, command_length);
    if (!sentinels.argv_null.is_at(argv)) words = arguments.words(argv, argv_length, 1);
  });
  set_ierror(ierror, PMPI_Comm_spawn(program, words, *maxprocs, handle_with_number<MPI_Info>(*info),
                                     *root, arguments.comm(),
                                     HandleResult<MPI_Comm>(intercomm, MPI_COMM_NULL).get(),
                                     c_error_codes(array_of_errcodes)));
}

// The words of one command are a row of `array_of_argv`, whose columns have `count` elements.
void pmpi_comm_spawn_multiple_(int* count, char* array_of_commands, char* array_of_argv,
                               int* array_of_maxprocs, int* array_of_info, int* root, int* comm,
                               int* intercomm, int* array_of_errcodes, int* ierror,
                               std::size_t command_length, std::size_t argv_length) {
  SpawnArguments arguments(*root, *comm);
  std::vector<char*> programs;
  std::vector<char**> words;
  std::vector<MPI_Info> infos;
  or_die([&] {
    for (int i = 0; arguments.is_root() && i < *count; ++i) {
      programs.push_back(arguments.word(array_of_commands + i * command_length, command_length));
      infos.push_back(handle_with_number<MPI_Info>(array_of_info[i]));
      if (sentinels.argvs_null.is_at(array_of_argv)) continue;
      words.push_back(arguments.words(array_of_argv + i * argv_length, argv_length, *count));
    }
  });
  set_ierror(ierror, PMPI_Comm_spawn_multiple(
                         *count, programs.data(), words.empty() ? MPI_ARGVS_NULL : words.data(),
                         array_of_maxprocs, infos.data(), *root, arguments.comm(),
                         HandleResult<MPI_Comm>(intercomm, MPI_COMM_NULL).get(),
                         c_error_codes(array_of_errcodes)));
}

}  // namespace tagline::fortran
