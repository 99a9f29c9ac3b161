#include "libmpi/support/user_errors.hpp"

#include <climits>

#include "libmpi/support/error_codes.hpp"

namespace tagline {

const UserErrors::Code* UserErrors::find(int code) const {
  const auto found = codes_.find(code);
  return found == codes_.end() ? nullptr : &found->second;
}

int UserErrors::next_number() const {
  const int last = codes_.empty() ? MPI_ERR_LASTCODE : codes_.rbegin()->first;
  if (last == INT_MAX) fail(ErrorClass::other, "no error code is left; remove the latest ones");
  return last + 1;
}

UserErrors::Code& UserErrors::added(int code) {
  if (!find(code)) fail(ErrorClass::arg, code, " is not an error code that the program added");
  return codes_.at(code);
}

int UserErrors::add_class() {
  last_class_ = next_number();
  codes_[last_class_] = {last_class_};
  classes_[last_class_] = {};
  return last_class_;
}

int UserErrors::add_code(int error_class) {
  const Code* own = find(error_class);
  if (own ? own->error_class != error_class : !class_of(error_class)) {
    fail(ErrorClass::arg, error_class, " is not an error class");
  }
  const int code = next_number();
  codes_[code] = {error_class};
  if (own) classes_[error_class].insert(code);
  return code;
}

void UserErrors::add_string(int code, std::string string) {
  if (string.size() > MPI_MAX_ERROR_STRING) {
    fail(ErrorClass::arg, "an error string has at most ", MPI_MAX_ERROR_STRING, " characters, not ",
         string.size());
  }
  added(code).string = std::move(string);
}

void UserErrors::remove(int code) {
  if (added(code).string)
    fail(ErrorClass::arg, code, " still has a string; call MPI_Remove_error_string");
  if (const auto own = classes_.find(added(code).error_class); own != classes_.end())
    own->second.erase(code);
  codes_.erase(code);
}

void UserErrors::remove_class(int error_class) {
  if (added(error_class).error_class != error_class)
    fail(ErrorClass::arg, error_class, " is an error code, not a class");
  if (const std::set<int>& codes = classes_[error_class]; !codes.empty()) {
    fail(ErrorClass::arg, "the class still has code ", *codes.begin(),
         "; call MPI_Remove_error_code");
  }
  remove(error_class);
  classes_.erase(error_class);
  last_class_ = classes_.empty() ? MPI_ERR_LASTCODE : classes_.rbegin()->first;
}

void UserErrors::remove_code(int code) {
  if (added(code).error_class == code)
    fail(ErrorClass::arg, code, " is an error class; call MPI_Remove_error_class");
  remove(code);
}

void UserErrors::remove_string(int code) {
  if (!added(code).string) fail(ErrorClass::arg, "error code ", code, " has no string");
  added(code).string.reset();
}

}  // namespace tagline
