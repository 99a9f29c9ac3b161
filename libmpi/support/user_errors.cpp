#include "libmpi/support/user_errors.hpp"

#include "libmpi/support/error_codes.hpp"

namespace tagline {

const UserErrors::Code* UserErrors::find(int code) const {
  const auto found = codes_.find(code);
  return found == codes_.end() ? nullptr : &found->second;
}

int UserErrors::next_number() const {
  return (codes_.empty() ? MPI_ERR_LASTCODE : codes_.rbegin()->first) + 1;
}

UserErrors::Code& UserErrors::added(int code) {
  if (!find(code)) fail(ErrorClass::arg, code, " is not an error code that the program added");
  return codes_.at(code);
}

int UserErrors::add_class() {
  last_class_ = next_number();
  codes_[last_class_] = {last_class_};
  return last_class_;
}

int UserErrors::add_code(int error_class) {
  const Code* own = find(error_class);
  if (own ? own->error_class != error_class : !class_of(error_class)) {
    fail(ErrorClass::arg, error_class, " is not an error class");
  }
  const int code = next_number();
  codes_[code] = {error_class};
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
  codes_.erase(code);
}

void UserErrors::remove_class(int error_class) {
  if (added(error_class).error_class != error_class)
    fail(ErrorClass::arg, error_class, " is an error code, not a class");
  int last = MPI_ERR_LASTCODE;
  for (const auto& [number, code] : codes_) {
    if (number == error_class) continue;
    if (code.error_class == error_class) {
      fail(ErrorClass::arg, "the class still has code ", number, "; call MPI_Remove_error_code");
    }
    if (code.error_class == number) last = number;
  }
  remove(error_class);
  last_class_ = last;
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

UserErrors& user_errors() {
  // Never destroyed, since exit handlers may still call MPI.
  static auto& errors = *new UserErrors;
  return errors;
}

}  // namespace tagline
