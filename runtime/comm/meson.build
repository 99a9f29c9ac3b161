runtime_sources += files(
  'balanced_factors.cpp',
  'comm.cpp',
  'context.cpp',
  'group.cpp',
  'group_algebra.cpp',
  'group_wire.cpp',
  'letters.cpp',
  'services.cpp',
  'topologies.cpp',
)
