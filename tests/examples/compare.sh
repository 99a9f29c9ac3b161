#!/usr/bin/env bash
# scripts/compare, with a stand-in for the other library's launcher whose figures are known.
# shellcheck source=tests/support/shell.sh
source "$(dirname "$0")/../support/shell.sh"
compare() { "$root/scripts/compare" --prefix "$STAGE" --sizes 1 "$@"; }

cat >'other launcher' <<'END'
#!/usr/bin/env bash
echo >>runs
figures=(9000 700 80)
printf '# Size Figure\n1 %s\n' "${figures[$(wc -l <runs) % 3]}"
END
chmod +x 'other launcher'

compare Other true "'./other launcher'" >tables
[[ $(grep -cE '^Bytes +Tagline +Other +Lead$' tables) == 2 ]] || fail "no headings in: $(<tables)"
[[ $(grep -cE '^1 +[0-9.]+ +700\.00 +[0-9.]+$' tables) == 2 ]] || fail "no medians in: $(<tables)"

if compare Other true false >tables 2>errors; then fail "a failing launcher went unnoticed"; fi
grep -qF 'Other could not run osu_latency' errors || fail "wrong message: $(<errors)"
if compare Other true 2>errors; then fail "a missing launcher went unnoticed"; fi
grep -qF 'give a name, a compiler and a launcher' errors || fail "wrong message: $(<errors)"
