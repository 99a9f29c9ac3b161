check_example = find_program('examples.sh')
foreach name : example_names + (has_fortran ? ['heat'] : [])
  test(name, check_example, args: name,
    suite: 'examples', env: test_environment, depends: stage, timeout: 180)
endforeach
test('compare', find_program('compare.sh'),
  suite: 'examples', env: test_environment, depends: stage, timeout: 120)
test('choice of UCX', find_program('ucx_choice.sh'), suite: 'examples', env: test_environment)
