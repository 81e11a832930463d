#!/bin/sh
# Writes the OTF and OTF2 samples anew, with the formats' own libraries.
# Needs gcc and Debian's libopen-trace-format-dev and libopen-trace-format2-dev.
set -eu
cd "$(dirname "$0")"
build=$(mktemp -d)
trap 'rm -rf "$build"' EXIT

gcc -O1 -o "$build/ring_otf" programs/ring_otf.c -I/usr/include/open-trace-format -lopen-trace-format
gcc -O1 -o "$build/halo_otf2" programs/halo_otf2.c -lopen-trace-format2

rm -rf otf/ring otf2/halo
mkdir -p otf/ring otf2
"$build/ring_otf" otf/ring 4 20
"$build/halo_otf2" otf2/halo 4 20
