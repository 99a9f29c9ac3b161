config = configuration_data()
config.set_quoted('TAGLINE_VERSION', meson.project_version())
config.set_quoted('TAGLINE_UCX_VERSION', ucx.version())
config.set_quoted('TAGLINE_UCX_LIBDIR', ucx.get_variable(pkgconfig: 'libdir'))
config.set10('TAGLINE_ASSERTIONS', get_option('assertions').enabled() or
  (get_option('assertions').auto() and (get_option('optimization') in ['0', 'g'] or get_option('b_sanitize') != 'none')))
configure_file(output: 'config.hpp', configuration: config)

layout = configuration_data()
foreach directory : ['prefix', 'bindir', 'libdir', 'includedir']
  layout.set_quoted('TAGLINE_' + directory.to_upper(), get_option(directory))
endforeach
configure_file(output: 'layout.hpp', configuration: layout)

# A folder may use only those before it; see scripts/check-layers.
layers = [
  'base', 'report', 'bootstrap', 'gpu', 'datatype', 'transport', 'progress', 'comm', 'failure', 'p2p',
  'coll', 'construct', 'io', 'rma', 'process', 'observe', 'check', 'watch', 'engine',
]
layer_libraries = []
foreach layer : layers
  runtime_sources = []
  subdir(layer)
  layer_libraries += static_library(layer, runtime_sources,
    include_directories: root_include,
    dependencies: [ucx_headers, hwloc.partial_dependency(compile_args: true, includes: true), threads],
    gnu_symbol_visibility: 'inlineshidden',
    pic: true,
  )
endforeach

runtime = declare_dependency(
  link_with: [layer_libraries, pmix_library],
  include_directories: root_include,
  dependencies: [threads, dl],
)

bookmark = shared_module('bookmark', 'gpu/bookmark.c',
  name_prefix: '',
  link_args: ['-nostdlib'],
  override_options: ['b_sanitize=none', 'b_coverage=false'],
  install: true,
  install_dir: get_option('libdir') / 'tagline',
)
