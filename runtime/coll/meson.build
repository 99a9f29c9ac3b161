runtime_sources += files(
  'allgather.cpp',
  'allreduce.cpp',
  'barrier.cpp',
  'broadcast.cpp',
  'exchange.cpp',
  'scratch.cpp',
)
