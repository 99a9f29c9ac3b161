#!/usr/bin/env bash
# The profile's page in Chromium, for jobs of 2 and of 1,024 ranks.
# shellcheck source=tests/support/shell.sh
source "$(dirname "$0")/../support/shell.sh"
need_program chromedriver
/usr/bin/python3 -c 'import selenium' 2>/dev/null ||
  skip "python3-selenium is not installed; run scripts/setup browser"
export PATH=$STAGE/bin:$PATH

hostile='<img src=x onerror=document.title=1><!--<script>'
mpicc -g -I"$root" "$root/tests/observe/profile.c" -o "$hostile" -pthread
mpiexec --timeout 60 -n 2 --profile=2.html "./$hostile" solve 5 50000 "$hostile.data"
mpiexec --timeout 400 -n 1024 --profile=1024.html "./$hostile" solve 2 4000000
/usr/bin/python3 "$root/tests/observe/browser.py" "$hostile"
