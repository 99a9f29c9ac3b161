runtime_sources += files(
  'buffer.cpp',
  'datatype.cpp',
  'kernels.cpp',
  'layout.cpp',
  'predefined.cpp',
  'reduction.cpp',
  'stream.cpp',
  'strided_copy.cpp',
)
