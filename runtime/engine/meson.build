runtime_sources += files(
  'engine.cpp',
  'world.cpp',
)
