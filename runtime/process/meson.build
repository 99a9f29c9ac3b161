runtime_sources += files(
  'connections.cpp',
  'meeting.cpp',
  'names.cpp',
  'port.cpp',
  'port_name.cpp',
  'socket.cpp',
  'spawn.cpp',
)
