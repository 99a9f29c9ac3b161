runtime_sources += files(
  'async_wakeup.cpp',
  'code_place.cpp',
  'flush.cpp',
  'inspector.cpp',
  'local_detector.cpp',
  'proof.cpp',
  'snapshot.cpp',
  'threads.cpp',
  'unreceived.cpp',
  'watch.cpp',
  'watch_socket.cpp',
)
