runtime_sources += files(
  'bootstrap.cpp',
  'placement.cpp',
  'pmi_client.cpp',
)
