#!/bin/sh
# Builds the collector for one MPI, in the current folder: build.sh LIBRARY MPICC [FLAG]...
set -eu
src=$(dirname "$0")/..
library=$1
compiler=$2
shift 2

echo '#include <mpi.h>' >declared.c
"$compiler" -E declared.c >declared.i
awk -f "$src/mpi/wrappers.awk" "$src/mpi/calls.txt" declared.i >wrappers.inc
# As needed, so that it does not link to MPI. Only its hot part is worth the time to optimise.
"$compiler" -std=gnu11 -O1 -fPIC -fvisibility=hidden -I. "$@" -c "$src/mpi/wrappers.c"
# Optimising across files would lose the symbols that its assembly names.
"$compiler" -std=gnu11 -D_GNU_SOURCE -O2 -fPIC -fvisibility=hidden "$@" -c "$src/job/dlsym.c"
for file in "$src"/mpi/*.c "$src"/check/*.c "$src"/stack/*.c "$src"/job/*.c; do
  case $file in */wrappers.c | */dlsym.c) ;; *) set -- "$@" "$file" ;; esac
done
# All is bound at once, so that the signal handler never enters the loader.
link() {
  "$compiler" -std=gnu11 -D_GNU_SOURCE -O2 -fPIC -fvisibility=hidden -shared -pthread -Wl,--as-needed \
    -Wl,-z,now "$@" wrappers.o dlsym.o -o "$library" -ldl
}
# Optimising across files takes a sixth off each call's cost, and not every linker can.
link -flto --param max-inline-insns-auto=80 "$@" 2>/dev/null || link "$@"
