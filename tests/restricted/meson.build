foreach name : ['limits', 'containers', 'quota', 'checkers']
  test(name, find_program(name + '.sh'),
    suite: 'restricted', env: test_environment, depends: stage, timeout: 400, is_parallel: false)
endforeach
