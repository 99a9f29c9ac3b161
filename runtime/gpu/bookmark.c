// An empty library; see detection.hpp.
typedef int nothing;
