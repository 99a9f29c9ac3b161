runtime_sources += files(
  'connect.cpp',
  'connections.cpp',
  'names.cpp',
  'port.cpp',
  'port_name.cpp',
  'socket.cpp',
  'spawn.cpp',
)
