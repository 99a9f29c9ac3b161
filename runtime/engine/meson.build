runtime_sources += files(
  'chosen_settings.cpp',
  'engine.cpp',
  'session.cpp',
  'world.cpp',
)
