runtime_sources += files(
  'parts.cpp',
  'receive.cpp',
  'receive_request.cpp',
  'send.cpp',
  'send_buffer.cpp',
  'send_receive.cpp',
)
