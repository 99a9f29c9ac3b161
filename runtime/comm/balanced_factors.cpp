// The search behind MPI_Dims_create.
#include <algorithm>
#include <climits>
#include <cmath>

#include "runtime/comm/topologies.hpp"

namespace tagline {
namespace {

std::vector<int> divisors_of(int number) {
  std::vector<int> divisors;
  for (int divisor = 1; divisor <= number / divisor; ++divisor) {
    if (number % divisor != 0) continue;
    divisors.push_back(divisor);
    if (divisor != number / divisor) divisors.push_back(number / divisor);
  }
  std::sort(divisors.begin(), divisors.end());
  return divisors;
}

// Tries falling sequences of factors in lexical order. Of those with the same spread, the one whose
// smallest factor is the largest wins, then the one whose second smallest is, and so on.
struct Search {
  void extend(int rest, int limit) {
    const int open = count - static_cast<int>(chosen.size());
    if (rest == 1) return consider(open > 0 ? 1 : chosen.back());
    for (const int factor : divisors) {
      if (factor > limit) return;
      if (rest % factor != 0 || std::pow(factor, open) + 0.5 < rest) continue;
      // The smallest factor is at most the geometric mean of those that are still to come.
      const int remainder = rest / factor;
      const double smallest = open > 1 ? std::pow(remainder, 1.0 / (open - 1)) : factor;
      const int largest = chosen.empty() ? factor : chosen.front();
      if (largest - static_cast<int>(smallest + 1e-6) > best_spread) return;
      chosen.push_back(factor);
      extend(remainder, factor);
      chosen.pop_back();
    }
  }

  void consider(int smallest) {
    const int spread = chosen.front() - smallest;
    if (spread > best_spread) return;
    // With fewer factors than `count`, the rest are ones.
    const bool is_no_better = chosen.size() != best.size()
                                  ? chosen.size() < best.size()
                                  : !std::lexicographical_compare(best.rbegin(), best.rend(),
                                                                  chosen.rbegin(), chosen.rend());
    if (spread == best_spread && is_no_better) return;
    best_spread = spread;
    best = chosen;
  }

  int count;
  std::vector<int> divisors;
  std::vector<int> chosen;
  std::vector<int> best;
  int best_spread = INT_MAX;
};

}  // namespace

std::vector<int> balanced_factors(int product, int count) {
  Search search{count, divisors_of(product)};
  if (product > 1) search.extend(product, product);
  search.best.resize(count, 1);
  return search.best;
}

}  // namespace tagline
