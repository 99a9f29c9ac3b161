scale = executable('scale', 'scale.cpp',
  include_directories: include_directories('../../include'),
  link_with: standard_library,
  override_options: test_options,
)
test('growth', find_program('growth.sh'),
  args: scale.full_path(), suite: 'scale', env: test_environment, depends: [stage, scale],
  timeout: 600)
