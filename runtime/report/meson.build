runtime_sources += files(
  'blame.cpp',
  'findings.cpp',
  'json.cpp',
  'profile.cpp',
  'profile_json.cpp',
  'record.cpp',
  'report.cpp',
  'salvage.cpp',
  'summary.cpp',
  'trace.cpp',
)

page = configuration_data()
foreach part : ['html', 'css', 'js']
  page.set(part.to_upper(), import('fs').read('page.' + part))
endforeach
configure_file(input: 'page.hpp.in', output: 'page.hpp', configuration: page)
