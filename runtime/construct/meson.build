runtime_sources += files(
  'agreement.cpp',
  'candidates.cpp',
  'distributed_graph.cpp',
  'draft.cpp',
  'duplicate.cpp',
  'entry_exchange.cpp',
  'from_group.cpp',
  'intercomm.cpp',
  'shrink.cpp',
  'split.cpp',
  'split_type.cpp',
)
