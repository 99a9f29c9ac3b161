runtime_sources += files(
  'engine.cpp',
  'session.cpp',
  'world.cpp',
)
