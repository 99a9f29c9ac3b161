runtime_sources += files(
  'census.cpp',
  'distributed_graph.cpp',
  'draft.cpp',
  'duplicate.cpp',
  'from_group.cpp',
  'hardware.cpp',
  'intercomm.cpp',
  'split.cpp',
  'split_type.cpp',
)
