// What a profile has to say, in words.
#pragma once

#include "runtime/report/profile.hpp"

namespace tagline::report {

// Such as "ranks 0-2 wait 4.1 s in MPI_Allreduce (solver.c:88) for rank 3". The weightiest come
// first.
Words findings_of(const Profile& profile);
// Why it is not the whole story, if it is not. At most three.
Words caveats_of(const Profile& profile);

// "4.1 s", "12 ms"
std::string duration_in_words(double seconds);
// "61%"
std::string share_in_words(double part, double whole);

}  // namespace tagline::report
