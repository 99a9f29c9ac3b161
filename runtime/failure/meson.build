runtime_sources += files(
  'agree.cpp',
  'agreements.cpp',
  'listener.cpp',
  'losses.cpp',
  'monitor.cpp',
  'obituaries.cpp',
)
