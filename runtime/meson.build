config = configuration_data()
config.set_quoted('TAGLINE_VERSION', meson.project_version())
config.set_quoted('TAGLINE_UCX_VERSION', ucx.version())
config.set_quoted('TAGLINE_UCX_LIBDIR', ucx.get_variable(pkgconfig: 'libdir'))
configure_file(output: 'config.hpp', configuration: config)

layout = configuration_data()
foreach directory : ['prefix', 'bindir', 'libdir', 'includedir']
  layout.set_quoted('TAGLINE_' + directory.to_upper(), get_option(directory))
endforeach
configure_file(output: 'layout.hpp', configuration: layout)

runtime_sources = []
subdir('base')
subdir('bootstrap')
subdir('datatype')
subdir('transport')
subdir('progress')
subdir('comm')
subdir('p2p')
subdir('coll')
subdir('construct')
subdir('io')
subdir('rma')
subdir('process')
subdir('watch')
subdir('engine')

runtime_library = static_library('runtime', runtime_sources,
  include_directories: root_include,
  dependencies: [ucx_headers, hwloc.partial_dependency(compile_args: true, includes: true), threads],
  link_whole: pmix_library,
  gnu_symbol_visibility: 'inlineshidden',
  pic: true,
)
runtime = declare_dependency(
  link_with: runtime_library,
  include_directories: root_include,
  dependencies: [threads, dl],
)
