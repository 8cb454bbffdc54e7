#!/usr/bin/env bash
# Usage: output.sh GABBRO_SOLVE FOLDER. No redirection or signal makes gabbro-solve lose output, or hang.
set -euo pipefail
solve=$1
rm -rf "$2" && mkdir -p "$2" && cd "$2"

fail() {
  echo "$*" >&2
  exit 1
}

echo earlier >log
"$solve" LAPLACE2D 2 -o /dev/stdout >>log
[[ $(head -n 1 log) == earlier ]] || fail "-o /dev/stdout has replaced the log"
grep -q '^%%MatrixMarket' log || fail "the log lacks x"
grep -q 'solved' log || fail "the log lacks the report"

status=0
"$solve" LAPLACE2D 2 >/dev/full || status=$?
((status == 2)) || fail "a report to a full disk exits with $status"

mkfifo unread
status=0
timeout --signal INT --kill-after 60 2 "$solve" LAPLACE2D 2 -o unread || status=$?
((status == 124)) || fail "Ctrl-C does not end the wait for a reader: the status is $status"

# The tolerance lets x = 0 pass, so that most of the run is the writing of a long x.
shopt -s nullglob
"$solve" LAPLACE2D 1500 --solver CG --rtol 2 -o x.mtx.gz >report &
until [[ -n $(find . -name '.*.part' -size +0) || -e x.mtx.gz ]]; do
  kill -0 $! || fail "it has ended without writing x"
done
kill -HUP $! || true
wait $! || true
drafts=(.*.part)
((${#drafts[@]} == 0)) || fail "SIGHUP has left ${drafts[*]}"
[[ ! -e x.mtx.gz ]] || gzip --test x.mtx.gz
