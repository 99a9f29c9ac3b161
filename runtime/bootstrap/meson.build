runtime_sources += files(
  'bootstrap.cpp',
  'cores.cpp',
  'finalize_proxy.cpp',
  'namespaces.cpp',
  'placement.cpp',
  'pmi_client.cpp',
  'pmi_port.cpp',
  'pmi_requests.cpp',
  'reconnect.cpp',
  'singleton.cpp',
)

# PMIx is loaded only under a PMIx launcher, so only its headers are used here.
pmix = dependency('pmix', version: '>=3.0', required: get_option('pmix'))
if pmix.found()
  configure_file(output: 'pmix_folder.hpp',
    configuration: {'TAGLINE_PMIX_LIBDIR': '"@0@"'.format(pmix.get_variable(pkgconfig: 'libdir'))})
endif
pmix_library = static_library('pmix_client', pmix.found() ? 'pmix_client.cpp' : 'pmix_absent.cpp',
  include_directories: root_include,
  dependencies: pmix.partial_dependency(compile_args: true, includes: true).as_system(),
  gnu_symbol_visibility: 'inlineshidden',
  pic: true,
)
