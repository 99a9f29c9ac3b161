#include "runtime/check/leaks.hpp"

#include <algorithm>
#include <map>

namespace tagline::check {

void Leaks::made(const Object& object, const char* noun) {
  const Site& site = standing().sites.current();
  // The program may not free these, or need not.
  if (site.function.starts_with("MPI_Type_create_f90") || site.function == "MPI_Comm_get_parent")
    return;
  if (!site.is_excused) objects_.emplace(&object, Origin{site.id, noun});
}

std::uint64_t Leaks::digest() const {
  std::uint64_t sum = 0;
  for (const auto& [object, origin] : objects_) sum += origin.site;
  return sum;
}

void Leaks::tell_next_rank(Services& services) const {
  if (objects_.empty() || services.self + 1 == standing().job_size) return;
  send_control(services, services.self + 1, Topic::leaks, standing().sites.current(),
               bytes_of(digest()));
}

void Leaks::read(const ControlMessage& control) {
  std::string_view body = control.body;
  previous_digest_ = take<std::uint64_t>(body);
}

void Leaks::list() {
  constexpr std::size_t most_rows = 12;
  const bool is_news = !objects_.empty() && digest() != previous_digest_;
  std::map<Origin, std::int64_t> counts;
  for (const auto& [object, origin] : std::exchange(objects_, {})) ++counts[origin];
  if (!is_news) return;
  std::vector<std::pair<Origin, std::int64_t>> rows(counts.begin(), counts.end());
  std::ranges::stable_sort(rows, std::greater(), [](const auto& row) { return row.second; });
  std::vector<Party> parties;
  for (const auto& [origin, count] : std::span(rows).first(std::min(rows.size(), most_rows))) {
    parties.push_back(own_part(standing().sites.with_id(origin.site),
                               text("made ", counted(count, origin.noun.data()))));
  }
  remark(text("objects were never freed",
              rows.size() > most_rows ? text(", from ", rows.size(), " calls in all") : ""),
         parties);
}

}  // namespace tagline::check
