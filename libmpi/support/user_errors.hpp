// The error classes, codes and strings that the program adds (MPI 5.0, 9.5).
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "abi.hpp"

namespace tagline {

// Classes and codes are numbered together, above MPI_ERR_LASTCODE. A class is also its own code.
class UserErrors {
 public:
  struct Code {
    int error_class;
    std::optional<std::string> string;
  };

  // Null for a number that the program has not added.
  const Code* find(int code) const;
  // The value of MPI_LASTUSEDCODE.
  const int& last_class() const { return last_class_; }

  int add_class();
  int add_code(int error_class);
  void add_string(int code, std::string string);
  // A string must go before its code, and a code before its class.
  void remove_class(int error_class);
  void remove_code(int code);
  void remove_string(int code);

 private:
  int next_number() const;
  Code& added(int code);
  void remove(int code);

  std::map<int, Code> codes_;
  std::map<int, std::set<int>> classes_;  // The program's own, with their codes.
  int last_class_ = MPI_ERR_LASTCODE;
};

}  // namespace tagline
