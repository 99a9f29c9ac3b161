runtime_sources += files(
  'comm.cpp',
  'context.cpp',
  'group.cpp',
  'services.cpp',
)
