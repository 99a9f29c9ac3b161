# Optimising the tests would take longer than it saves.
test_options = ['optimization=0']

catch_library = static_library('catch', 'support/run_catch.cpp',
  include_directories: root_include, dependencies: catch2, override_options: test_options)
catch = declare_dependency(
  link_with: catch_library, include_directories: root_include, dependencies: catch2)
catch_main = declare_dependency(sources: files('support/main.cpp'), dependencies: catch)

subdir('unit')
