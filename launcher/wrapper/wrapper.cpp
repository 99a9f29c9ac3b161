#include "launcher/wrapper/wrapper.hpp"

#include <unistd.h>

#include <cctype>
#include <cstdio>

#include "launcher/system/failure.hpp"
#include "runtime/base/environment.hpp"
#include "runtime/base/installation.hpp"
#include "runtime/config.hpp"

namespace tagline::launcher {
namespace {

// For a shell. CMake reads a quoted path only in the form -I"a b", with the flag left outside.
std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) ||
           std::string_view("-_./=,:+@%").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), is_plain)) return word;
  const std::size_t flag = word.starts_with("-I") || word.starts_with("-L") ? 2 : 0;
  std::string result = word.substr(0, flag) + '"';
  for (const char c : word.substr(flag)) {
    if (c == '"' || c == '\\' || c == '$' || c == '`') result += '\\';
    result += c;
  }
  return result + '"';
}

std::string command_line(Words words) {
  for (std::string& word : words) word = shell_word(word);
  return join(words, ' ');
}

std::string chosen_compiler(const Language& language) {
  const SettingDefinition& setting = setting_definitions()[static_cast<int>(language.compiler)];
  const Environment environment = current_environment();
  for (const std::string& name :
       split(text(setting.variable, " ", language.compiler_variables), ' ')) {
    if (std::string value = value_of(environment, name); !value.empty()) return value;
  }
  return setting.fallback;
}

// What -l calls an ABI's libraries.
struct LinkNames {
  std::string c;
  std::string fortran;
};

// Debian's libraries for MPICH ask for it under the name that their build flags show.
LinkNames link_names(const std::string& abi, const Words& named) {
  if (abi == "standard") return {"mpi_abi", "mpifort_abi"};
  if (abi == "openmpi") return {"mpi", "mpi_mpifh"};
  if (contains(named, "mpich")) return {"mpich", "mpichfort"};
  return {"mpi", "mpifort"};
}

// Makefiles name another MPI's library even to a wrapper. The linker would find the system's.
std::string own_library_for(const std::string& name, const LinkNames& own) {
  if (is_among(name, "mpi mpich mpi_cxx mpicxx mpichcxx")) return own.c;
  if (is_among(name, "mpifort mpichfort mpi_mpifh mpi_usempi mpi_usempi_ignore_tkr mpi_usempif08"))
    return own.fortran;
  return name;
}

class Wrapper {
 public:
  Wrapper(const Language& language, const Words& arguments)
      : language_(language), compiler_(chosen_compiler(language)) {
    std::string abi = value_of(current_environment(), "TAGLINE_ABI");
    const char* abi_source = "TAGLINE_ABI";
    Words libraries;
    for (auto next = arguments.begin(); next != arguments.end();) {
      const std::string& argument = *next++;
      const std::string option = argument.starts_with("--") ? argument.substr(1) : argument;
      if (option.starts_with("-showme:") ||
          is_among(option,
                   "-show -showme -compile-info -compile_info -link-info -link_info "
                   "-show-compile-info -show-link-info")) {
        question_ = option;
      } else if (argument.starts_with(language.compiler_option)) {
        compiler_ = argument.substr(argument.find('=') + 1);
      } else if (option.starts_with("-abi=") || option == "-abi") {
        abi = option != "-abi" ? option.substr(5) : next != arguments.end() ? *next++ : "";
        abi_source = "--abi";
        if (abi.empty()) throw Failure(status::usage, "--abi takes standard, mpich or openmpi");
      } else {
        arguments_.push_back(argument == "-l" && next != arguments.end() ? "-l" + *next++
                                                                         : argument);
        if (argument.starts_with("-l")) libraries.push_back(arguments_.back().substr(2));
      }
    }
    choose_abi(abi.empty() ? "standard" : abi, abi_source);
    own_ = link_names(abi_->abi, libraries);
    for (std::string& argument : arguments_) {
      if (argument.starts_with("-l")) argument = "-l" + own_library_for(argument.substr(2), own_);
    }
  }

  int run() const {
    if (!question_.empty()) {
      checked(std::puts(answer().c_str()), "write");
      return checked(std::fflush(stdout), "write");
    }
    const Words words = command(has_input() && !stops_before_linking());
    execvp(words.front().c_str(), pointers_to(words).data());
    const int error = errno;
    throw Failure(error == ENOENT ? status::not_found : status::not_executable, "cannot run ",
                  words.front(), ": ", system_reason(error), "; name a compiler in ",
                  setting_definitions()[static_cast<int>(language_.compiler)].variable);
  }

 private:
  void choose_abi(std::string_view abi, const char* source) {
    abi_ = std::ranges::find(abi_libraries, abi, &AbiLibrary::abi);
    if (abi_ == std::end(abi_libraries)) {
      throw Failure(status::usage, source, " takes standard, mpich or openmpi, not '", abi, "'");
    }
    if (!path_exists(installation_.path_of(*abi_))) {
      throw Failure(status::failed, installation_.path_of(*abi_), " is not installed; build the ",
                    abi, " ABI");
    }
  }

  std::string include_directory() const { return installation_.include_directory + abi_->folder; }
  Words compile_flags() const { return {"-I" + include_directory()}; }

  Words search_flags() const {
    const std::string directory = installation_.folder_of(*abi_);
    // -Wl splits at commas, and build tools cannot read it with quotes in it.
    if (directory.find(',') != std::string::npos || shell_word(directory) != directory) {
      return {"-L" + directory, "-Xlinker", "-rpath", "-Xlinker", directory};
    }
    return {"-L" + directory, "-Wl,-rpath," + directory};
  }

  Words libraries() const {
    if (language_.compiler != Setting::fortran_compiler) return {own_.c};
    return {own_.fortran, own_.c};
  }

  Words link_flags(bool searches = true) const {
    Words flags = searches ? search_flags() : Words{};
    for (const std::string& library : libraries()) flags.push_back("-l" + library);
    return flags;
  }

  // With none, as in `mpicc -v`, a library on the command line would make the compiler try to link.
  bool has_input() const {
    return std::any_of(arguments_.begin(), arguments_.end(), [](const std::string& word) {
      return !word.starts_with('-') || word == "-" || word.starts_with("-l") ||
             word.starts_with("-Wl,");
    });
  }

  bool stops_before_linking() const {
    for (std::size_t i = 0; i < arguments_.size(); ++i) {
      if (arguments_[i] == "-Xlinker") {
        ++i;
      } else if (is_among(arguments_[i], "-c -S -E -M -MM -fsyntax-only")) {
        return true;
      }
    }
    return false;
  }

  Words command(bool links) const {
    Words words = split(compiler_, ' ');  // It may be "ccache gcc".
    std::erase(words, "");
    if (words.empty()) throw Failure(status::usage, "the name of the compiler is empty");
    append(words, compile_flags());
    // The user's folders may hold the other MPI, so an ABI's own folder comes before them. The
    // library directory itself may hold anything, so it comes after them.
    const bool searches_first = *abi_->folder != 0;
    if (links && searches_first) append(words, search_flags());
    append(words, arguments_);
    if (links) append(words, link_flags(!searches_first));
    return words;
  }

  std::string answer() const {
    const auto asks = [&](const char* choices) { return is_among(question_, choices); };
    if (asks("-show -showme")) return command_line(command(!stops_before_linking()));
    if (asks("-compile-info -compile_info")) return command_line(command(false));
    if (asks("-link-info -link_info")) return command_line(command(true));
    if (asks("-showme:compile -show-compile-info")) return command_line(compile_flags());
    if (asks("-showme:link -show-link-info")) return command_line(link_flags());
    if (asks("-showme:command")) return compiler_;
    if (asks("-showme:incdirs")) return shell_word(include_directory());
    if (asks("-showme:libdirs")) return shell_word(installation_.folder_of(*abi_));
    if (asks("-showme:libs")) return join(libraries(), ' ');
    if (asks("-showme:version")) {
      // Of all the wrappers that it finds, Meson takes the one whose first version is the highest.
      return text(language_.wrapper,
                  ": MPI 5.0.0, Tagline " TAGLINE_VERSION " (Language: ", language_.name, ")");
    }
    throw Failure(
        status::usage, "unknown option -", question_,
        "; after --showme: use compile, link, command, incdirs, libdirs, libs or version");
  }

  const Language& language_;
  Installation installation_ = Installation::of_this_program();
  const AbiLibrary* abi_ = nullptr;
  LinkNames own_;
  std::string compiler_;
  std::string question_;
  Words arguments_;
};

}  // namespace

int wrap_compiler(const Language& language, int count, char** arguments) {
  try {
    return Wrapper(language, Words(arguments + 1, arguments + count)).run();
  } catch (const std::exception& error) {
    return report_failure(language.wrapper, error);
  }
}

}  // namespace tagline::launcher
