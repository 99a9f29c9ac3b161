runtime_sources += files(
  'partitioned_receive.cpp',
  'partitioned_request.cpp',
  'partitioned_send.cpp',
  'parts.cpp',
  'receive.cpp',
  'send.cpp',
  'send_buffer.cpp',
  'send_receive.cpp',
)
