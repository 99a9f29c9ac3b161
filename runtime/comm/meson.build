runtime_sources += files(
  'balanced_factors.cpp',
  'comm.cpp',
  'context.cpp',
  'group.cpp',
  'group_algebra.cpp',
  'group_wire.cpp',
  'hardware.cpp',
  'hosts.cpp',
  'keyed_messages.cpp',
  'rank_list.cpp',
  'services.cpp',
  'topologies.cpp',
)
