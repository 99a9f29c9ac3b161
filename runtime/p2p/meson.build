runtime_sources += files(
  'parts.cpp',
  'receive.cpp',
  'send.cpp',
  'send_buffer.cpp',
  'send_receive.cpp',
)
