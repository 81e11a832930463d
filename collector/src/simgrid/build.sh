#!/bin/sh
# Builds the library that is preloaded into a simulation, in the current folder:
#   build.sh LIBRARY LIBSIMGRID [FLAG]...
# The parts for MPI and for actors reach into SimGrid, so each is left out where it does not compile,
# unless ECHOGRAM_STRICT is set. The trace is then what SimGrid writes by itself.
set -eu
src=$(dirname "$0")/..
library=$1
simgrid=$2
shift 2
cxx="${CXX:-c++} -std=c++17 -O2 -fPIC -pthread"
cc="${CC:-cc} -std=gnu11 -D_GNU_SOURCE -DSIMULATED -O2 -fPIC -fvisibility=hidden -I."

mpi() {
  echo '#include <smpi/smpi.h>' >declared.c &&
    $cc "$@" -E declared.c >declared.i &&
    awk -v simulated=1 -f "$src/mpi/wrappers.awk" "$src/mpi/calls.txt" declared.i >wrappers.inc &&
    $cc "$@" -r -nostdlib "$src"/mpi/*.c "$src"/check/*.c "$src/simgrid/ranks.c" -o mpi.o
}

$cxx "$@" -c "$src/simgrid/actors.cpp" &
actors=$!
$cxx "$@" -c "$src/simgrid/flush.cpp"
parts=
if mpi "$@"; then parts=mpi.o; else [ -z "${ECHOGRAM_STRICT:-}" ]; fi
if wait "$actors"; then parts="$parts actors.o"; else [ -z "${ECHOGRAM_STRICT:-}" ]; fi

link() {
  $cxx -shared flush.o "$@" -o "$library" "$simgrid" -ldl -Wl,--no-undefined -Wl,-rpath,"$(dirname "$simgrid")"
}
# shellcheck disable=SC2086 # There may be none, or two.
link $parts || { [ -z "${ECHOGRAM_STRICT:-}" ] && link; }
