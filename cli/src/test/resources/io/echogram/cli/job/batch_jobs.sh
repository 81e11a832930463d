#!/bin/bash
# Submits jobs to the Slurm of slurm.sh, and leaves what a server has of them in runs.json.
#   batch_jobs.sh ECHOGRAM
set -eu
echogram=$1
"$echogram" serve --port 8080 --kafka-port 9092 >server.log 2>&1 &
until grep -qs http:// server.log; do
  kill -0 $!
  sleep 0.2
done

cat >job <<END
#!/bin/sh
'$echogram' watch --bootstrap-servers 127.0.0.1:9092 -- srun ./batch_ring "\$1"
echo "status \$?"
END
# submit NAME STEPS OPTION...
submit() { sbatch --parsable --job-name="$1" --output=%j.out "${@:3}" job "$2"; }
runs() { curl -sf "http://127.0.0.1:8080/api/v1/runs${1-}"; }
await_messages() { until runs "?label=job_name=$1" | grep -q '"messages":[1-9]'; do sleep 0.3; done; }

# The signal comes 30 minutes before the limit, which is lowered once the job is under way. Slurm
# looks at limits twice a minute, so the other jobs run meanwhile.
warned=$(submit warned 0 --nodes=2 --ntasks=2 --time=60 --signal=USR1@1800)
await_messages warned
scontrol update "JobId=$warned" TimeLimit=30

submit plain 20 --nodes=2 --ntasks=4 >/dev/null
cancelled=$(submit cancelled 0 --nodes=2 --ntasks=2)
await_messages cancelled
scancel "$cancelled"
submit array 10 --ntasks=2 --nodes=1 --array=1-2 >/dev/null

while [ "$(squeue -h)" ]; do sleep 0.3; done
for _ in $(seq 100); do
  runs >runs.json
  grep -q '"status":"running"' runs.json || break
  sleep 0.3
done
