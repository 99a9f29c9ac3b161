runtime_sources += files(
  'distributed_graph.cpp',
  'draft.cpp',
  'duplicate.cpp',
  'entry_exchange.cpp',
  'from_group.cpp',
  'hardware.cpp',
  'intercomm.cpp',
  'split.cpp',
  'split_type.cpp',
)
