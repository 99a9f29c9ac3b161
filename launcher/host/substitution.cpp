#include "launcher/host/substitution.hpp"

#include <utility>

#include "launcher/host/elf_file.hpp"
#include "launcher/host/job_variables.h"
#include "launcher/system/failure.hpp"

namespace tagline::launcher {
namespace {

class Substitution {
 public:
  Substitution(Program& program, const std::string& path, const Installation& installation)
      : program_(program), installation_(installation), needs_(read_loader_needs(path)) {}

  void apply(const std::string& abi) {
    if (needs_.is_foreign) return;
    const AbiLibrary* named = find_library(
        [&](const AbiLibrary& library) { return contains(needs_.libraries, library.soname); });
    if (named) {
      if (abi != "auto" && abi != named->abi) {
        throw Failure(status::usage, name(), " is built for the ", named->abi, " ABI (",
                      named->soname, "), not for --abi ", abi);
      }
      const std::vector<AbiLibrary> libraries = libraries_for(named->c_library());
      for (const AbiLibrary& library : libraries) require(library);
      put_on_path(*named);
      if (std::ranges::none_of(libraries, [&](const auto& one) { return is_shadowed(one); }))
        return;
      // LD_PRELOAD cannot hold a path with a space in it.
      if (abi == "auto" && has_space(*named)) return audit();
      for (const AbiLibrary& library : libraries) preload(library);
    } else if (abi != "auto") {
      const AbiLibrary& chosen = library_of(abi);
      require(chosen);
      put_on_path(chosen);
      preload(chosen);
    } else {
      const bool audits = tolerates_audit();
      for (const AbiLibrary& library : abi_libraries) {
        if (library.companion_of || !is_installed(library)) continue;
        if (*library.folder || !audits) put_on_path(library);
      }
      if (audits) audit();
    }
  }

  // Open MPI speaks no PMI-1, so each of its processes would take itself for a whole job. Wherever
  // it could be loaded, a component that it lacks makes its MPI_Init fail.
  void stop_open_mpi(const std::string& abi) {
    const AbiLibrary& open_mpi = library_of("openmpi");
    const bool is_preloaded = variable("LD_PRELOAD").find(open_mpi.soname) != std::string::npos;
    if (abi == "none" && needs(open_mpi) && !is_preloaded && is_shadowed(open_mpi)) {
      throw Failure(status::usage, name(),
                    " would run on Open MPI, which cannot join a job of this ",
                    "mpiexec; leave out --abi none, or use Open MPI's own mpiexec");
    }
    if (abi != "auto" || !tolerates_audit() || !is_installed(open_mpi)) {
      add("OMPI_MCA_pml", "Open-MPI-cannot-run-under-Taglines-mpiexec", End::front);
    }
  }

  // For what the audit module does in another MPI's launcher, it may as well be preloaded.
  void watch_for_other_launchers() {
    const std::string module = installation_.audit_module();
    const bool is_audited = contains(split(variable("LD_AUDIT"), ':'), module);
    if (!replaces_other_mpi_ || is_audited || module.find(' ') != std::string::npos) return;
    if (path_exists(module)) preload(module);
  }

 private:
  enum class End { front, back };

  template <class Predicate>
  static const AbiLibrary* find_library(Predicate matches) {
    const auto* found = std::ranges::find_if(abi_libraries, matches);
    return found == std::end(abi_libraries) ? nullptr : found;
  }

  static const AbiLibrary& library_of(std::string_view abi) {
    return *find_library([&](const AbiLibrary& library) { return abi == library.abi; });
  }

  // The Fortran libraries of an MPI import from each other, so all are replaced if one is.
  std::vector<AbiLibrary> libraries_for(const AbiLibrary& c_library) const {
    std::vector<AbiLibrary> libraries{c_library};
    bool is_fortran = false;
    for (const AbiLibrary& library : abi_libraries) {
      if (!library.companion_of || &library.c_library() != &c_library) continue;
      libraries.push_back(library);
      is_fortran |= contains(needs_.libraries, library.soname);
    }
    if (!is_fortran) libraries.resize(1);
    return libraries;
  }

  // Itself, or through a Fortran library.
  bool needs(const AbiLibrary& c_library) const {
    return find_library([&](const AbiLibrary& library) {
      return &library.c_library() == &c_library && contains(needs_.libraries, library.soname);
    });
  }

  const std::string& name() const { return program_.command.front(); }
  std::string variable(const char* name) const { return value_of(program_.environment, name); }
  bool is_installed(const AbiLibrary& library) const {
    return path_exists(installation_.path_of(library));
  }
  bool has_space(const AbiLibrary& library) const {
    return installation_.path_of(library).find(' ') != std::string::npos;
  }

  void require(const AbiLibrary& library) const {
    if (is_installed(library)) return;
    throw Failure(status::failed, "cannot run ", name(),
                  " on Tagline: ", installation_.path_of(library), " is not installed; build the ",
                  library.abi, " ABI, or use --abi none");
  }

  // Whether the loader would come to another library of this name first.
  bool is_shadowed(const AbiLibrary& library) const {
    Words directories = needs_.first_directories;
    append(directories, split(variable("LD_LIBRARY_PATH"), ':'));
    for (const std::string& directory : directories) {
      const fs::path path = fs::path(directory) / library.soname;
      if (path_exists(path)) return real_path(path) != real_path(installation_.path_of(library));
    }
    return true;
  }

  // Under an audit module Valgrind reports false errors, and ThreadSanitizer cannot be loaded.
  bool tolerates_audit() const {
    const auto objects = [](const std::string& word) {
      const std::string file = base_name(word);
      return is_among(file, "valgrind valgrind.bin") || file.starts_with("libtsan.");
    };
    return std::none_of(program_.command.begin(), program_.command.end(), objects) &&
           std::none_of(needs_.libraries.begin(), needs_.libraries.end(), objects);
  }

  // The library directory itself may hold anything, so it must not override the user's choices.
  void put_on_path(const AbiLibrary& library) {
    add("LD_LIBRARY_PATH", installation_.folder_of(library),
        *library.folder ? End::front : End::back);
    replaces_other_mpi_ |= *library.folder != 0;
  }

  void preload(const AbiLibrary& library) {
    preload(has_space(library) ? library.soname : installation_.path_of(library));
    replaces_other_mpi_ = true;
  }

  // At the back, so that a profiling library that the user preloads still comes first.
  void preload(const std::string& file) {
    add("LD_PRELOAD", file, End::back);
    // AddressSanitizer insists on being first, lest malloc be replaced. Tagline does not replace
    // it.
    add("ASAN_OPTIONS", "verify_asan_link_order=0", End::front);
  }

  void audit() {
    if (!path_exists(installation_.audit_module())) return;
    for (const AbiLibrary& library : abi_libraries) {
      if (is_installed(library)) {
        add("TAGLINE_JOB_LIBRARIES", installation_.path_of(library), End::back);
      }
    }
    add("LD_AUDIT", installation_.audit_module(), End::back);
    // With an audit module, the loader sizes static TLS before it has seen the program's libraries.
    add("GLIBC_TUNABLES", "glibc.rtld.optional_static_tls=8192", End::front);
  }

  void add(const char* list, const std::string& entry, End end) {
    Words entries = split(variable(list), ':');
    if (end == End::back ? contains(entries, entry) : !entries.empty() && entries[0] == entry) {
      return;
    }
    entries.insert(end == End::front ? entries.begin() : entries.end(), entry);
    program_.environment[list] = join(entries, ':');
    std::string& added = program_.environment[text(TAGLINE_ADDED_PREFIX, list)];
    added += text(added.empty() ? "" : ":", entry);
  }

  Program& program_;
  const Installation& installation_;
  LoaderNeeds needs_;
  bool replaces_other_mpi_ = false;
};

}  // namespace

void substitute(Program& program, const std::string& path, const HostPlan& plan,
                const Installation& installation) {
  Substitution substitution(program, path, installation);
  if (plan.abi != "none") substitution.apply(plan.abi);
  if (plan.job_size > 1) substitution.stop_open_mpi(plan.abi);
  substitution.watch_for_other_launchers();
}

void undo_substitution(Environment& environment) {
  const Words assignments = assignments_of(std::exchange(environment, {}));
  remove_additions(pointers_to(assignments).data());
  for (const std::string& edited : assignments) {
    const char* assignment = edited.c_str();
    const int length = length_to(assignment, '=');
    if (*assignment) environment.emplace(std::string(assignment, length), assignment + length + 1);
  }
}

}  // namespace tagline::launcher
