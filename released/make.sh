#!/bin/sh
# Keeps what this version stores, for later ones to be tested against. Needs Open MPI.
set -eu
root=$(CDPATH='' cd -P -- "$(dirname "$0")/.." && pwd)
version=${1:?usage: make.sh VERSION}
out=$root/released/$version
mkdir "$out"
"$root/echogram" --version
work=$(mktemp -d)
cd "$work"
cp -R "$root/sampletraces/." "$root/released/threads.c" .

cat >Schemas.java <<'JAVA'
class Schemas {
  public static void main(String[] folder) throws Exception {
    for (var entry : io.echogram.schemas.wire.BuiltInRegistry.ENTRIES) {
      var file = java.nio.file.Path.of(folder[0], entry.id() + "-" + entry.schema().getName() + ".avsc");
      java.nio.file.Files.writeString(file, entry.schema() + "\n");
    }
  }
}
JAVA
java -cp "$root/cli/target/dist/echogram/lib/*" Schemas.java "$out"

mpicc.openmpi -g -finstrument-functions programs/slow.c -o slow
mpicc.openmpi -g -O1 -fopenmp threads.c -o hybrid
mpicc.openmpi -g -O1 programs/halo.c -o halo
# No path or name of this machine goes into the recordings.
export XDG_CACHE_HOME="$work/cache" ECHOGRAM_NODE=node OMP_WAIT_POLICY=passive
set -- mpirun.openmpi --allow-run-as-root --oversubscribe --bind-to none --mca btl self,vader --mca pml ob1 -np 2
"$root/echogram" record --check --out job -- "$@" ./slow
"$root/echogram" record --out threads -- "$@" ./hybrid 40 2000000
"$root/echogram" record --keep 1MB --out kept -- "$@" ./halo 20000
test -s kept/kept.run

"$root/echogram" serve --data-dir data --port 18080 --kafka-port 19092 --partitions 2 &
server=$!
trap 'kill $server 2>/dev/null; wait; rm -rf "$work"' EXIT
until curl -sf localhost:18080/health >/dev/null; do sleep 1; done
kafka=--bootstrap-servers=localhost:19092
"$root/echogram" ingest mixed.trace $kafka --window 100us --wait
"$root/echogram" ingest otf2/halo $kafka --run otf2 --wait
"$root/echogram" ingest otf2/halo $kafka --run parts --part 1/2 --label size=4
"$root/echogram" ingest otf2/halo $kafka --run parts --part 2/2 --wait
"$root/echogram" ingest job $kafka --wait
"$root/echogram" ingest threads $kafka --wait
"$root/echogram" ingest paraver/late.prv $kafka --wait

{
  sed '/^6 /,$d' late_sender.trace
  seq 41 | awk '{ print 6, 0, $1, 1, 0, "rank-" $1 - 1 }'
  seq 40000 | awk '{ print 15, 1, 3, 0, "PTP", $1 % 40 + 2, $1 % 40 + 2 "_1_0_1", 8 }'
  seq 41 | awk '{ print 7, 1, 1, $1 }'
} >lone.trace
"$root/echogram" ingest lone.trace $kafka --wait
"$root/echogram" ingest halo.trace $kafka --run unfinished --speed 0.02 &
until curl -s localhost:18080/api/v1/runs/unfinished | grep -q '"messages":[0-9]\{3\}'; do sleep 0.2; done
kill -KILL $!
sleep 2
kill $server
wait $server || true

find data -name 'LOG*' -delete
jar --create --no-manifest --file "$out/data.zip" data job threads kept

"$root/echogram" serve --data-dir data --port 18080 --kafka-port 19092 &
server=$!
until curl -sf localhost:18080/health >/dev/null; do sleep 1; done
"$root/echogram" ingest halo.trace $kafka --run unfinished --wait
tables=$(curl -sf localhost:18080/api/v1/openapi.json | grep -o '/runs/{run}/[a-z_]*"' | sed 's,.*/,,; s,",,' | grep -vx -e updates -e finish -e labels)
for run in job late lone mixed otf2 parts threads unfinished; do
  mkdir -p "tables/$run"
  curl -sSf "localhost:18080/api/v1/runs/$run" -o "tables/$run/summary.json"
  for table in $tables; do
    curl -sSf "localhost:18080/api/v1/runs/$run/$table?format=csv&limit=1000000" -o "tables/$run/$table.csv"
  done
done
jar --create --no-manifest --file "$root/released/tables/$version.zip" -C tables .
