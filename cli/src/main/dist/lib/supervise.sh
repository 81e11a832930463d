#!/usr/bin/env bash
# shellcheck disable=SC2034,SC2154,SC2317 # It shares variables with its caller, and passes functions.
#
# Runs a user's job for bin/echogram. The job is a child of this shell and Java runs beside it, so
# the job has its signals, its descriptors and its exit status whatever becomes of Java.
#
# Java sends one plan, as words that end in a zero byte: their number; a file for the exit status;
# how many of our own last arguments end the command; the number of variables; the variables; and
# the command's first words. It is told "started PID", "signalled STATUS" and "ended STATUS".
# On a third pipe it leaves lines for after its end: what its failure would mean for the job, "quiet"
# if there is nothing more to explain, and "own" if the exit status is its own and not the job's.
#
# The job inherits every variable that is exported, so those here have a prefix.

eg_signals=(HUP INT QUIT TERM USR1 USR2 ALRM XCPU VTALRM PROF PWR URG CONT)
eg_jobs_status=255

[[ -e /dev/fd/0 ]] || exec </dev/null
# The shell's own remarks on processes that were killed are not the job's output.
exec {eg_in}<&0 {eg_out}>&1 {eg_err}>&2 2>/dev/null

# record and watch run the job even if Java never gets to a plan. A check without Java is none.
eg_fallback='' eg_checks='' eg_words=("$@")
while ((${#eg_words[@]})) && [[ ${eg_words[0]} != -- ]]; do
  [[ ${eg_words[0]} == --env ]] && eg_words=()
  eg_words=("${eg_words[@]:1}")
done
eg_words=("${eg_words[@]:1}")
[[ $eg_command == check ]] && eg_checks=1
[[ ! $eg_checks && ${#eg_words[@]} -gt 0 ]] && eg_fallback='The job runs without being recorded.'

eg_run_java() {
  # Batch systems signal every process of a job. Java would use USR2 itself, and end on the others.
  trap '' "${eg_signals[@]}"
  export _JAVA_SR_SIGNUM=60
  ulimit -c 0
  # If memory runs out, the kernel is to take Java and not a rank.
  echo 1000 >/proc/self/oom_score_adj
  exec {eg_news}<&0 {eg_plan}>&1
  eg_said=$(
    exec {eg_last}>&1 <&"$eg_in" >&"$eg_out" 2>&"$eg_err"
    eg_options=(-Xrs -XX:+DisableAttachMechanism -XX:+SuppressFatalErrorMessage -XX:+DisplayVMOutputToStderr
      "-Dechogram.supervisor=/dev/fd/$eg_news,/dev/fd/$eg_plan,/dev/fd/$eg_last" "-Dechogram.fallback=$eg_fallback")
    eg_java "$@"
  )
  eg_status=$? eg_meaning=${eg_said%%$'\n'*}
  if [[ $eg_said$'\n' != *quiet$'\n'* && $eg_status$eg_said != 0 ]]; then
    [[ $eg_said == *$'\n'own* ]] && eg_meaning='' || eg_meaning=${eg_meaning:-$eg_fallback}
    echo "echogram: Java has failed, with status $eg_status. $eg_meaning" >&"$eg_err"
    eg_status=3
  fi
  [[ $eg_said == *$'\n'own* || ${eg_said:-quiet} == quiet* ]] && exit "$eg_status"
  exit "$eg_jobs_status"
}

eg_exec() {
  exec <&"$eg_in" >&"$eg_out" 2>&"$eg_err"
  exec {eg_in}<&- {eg_out}>&- {eg_err}>&- {eg_idle}<&-
  exec -- "$@"
}

eg_tell() {
  [[ ! ${eg_pipes[1]-} ]] || echo "$*" >&"${eg_pipes[1]}"
}

# Ends as the job did, by the same signal if that came through here. A calling script tells by that
# whether Ctrl-C was meant for it too.
eg_exit() {
  if [[ $eg_signal && $1 == $((128 + $(kill -l "$eg_signal"))) ]]; then
    ulimit -c 0
    trap - "$eg_signal"
    kill -s "$eg_signal" $$
  fi
  exit "$1"
}

# A signal to the whole process group, as from Ctrl-C or a batch system, has reached the job already,
# and mpirun kills its ranks on a second one. A process that does nothing but die of it tells that.
eg_start_witness() {
  {
    trap - INT QUIT
    ulimit -c 0
    exec tail --pid=$$ -f /dev/null <&- >/dev/null {eg_in}<&- {eg_out}>&- {eg_err}>&-
  } &
  eg_witness=$!
}

eg_group_of() {
  read -r eg_stat <"/proc/$1/stat"
  read -r _ _ eg_group _ <<<"${eg_stat##*) }"
  echo "$eg_group"
}

# Traps only take note, and eg_await polls. If a trap interrupts a wait, bash can lose the status of a
# child that ends at that moment.
eg_catch() {
  for eg_name in "$@"; do
    # shellcheck disable=SC2064 # The name is to be filled in now.
    trap "eg_caught+=($eg_name)" "$eg_name"
  done
}

# Before bash 5.2, a read with a time limit can miss that limit and block for ever.
eg_pause() {
  if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 502)); then read -r -t 0.05 -u "$eg_idle"; else sleep 0.2; fi
}

# eg_await PID [HANDLER]: gives the process's status, and meanwhile hands on each signal that has
# been caught. The pause before that lets a signal to the group reach all of it. timeout signals
# both its command and the group, which counts once.
eg_await() {
  while kill -0 "$1"; do
    local eg_seen=${#eg_caught[@]} eg_previous=''
    eg_pause
    for (( ; $# > 1 && eg_handled < eg_seen; eg_handled++)); do
      [[ ${eg_caught[eg_handled]} == "$eg_previous" ]] || "$2" "${eg_caught[eg_handled]}"
      eg_previous=${eg_caught[eg_handled]}
    done
  done
  wait "$1"
}

eg_is_request_to_stop() {
  [[ $1 == HUP || $1 == INT || $1 == TERM ]] && eg_signal=$1 && eg_tell signalled $((128 + $(kill -l "$1")))
}

eg_pass_on() {
  # These leave the witness alive, and do no harm twice. Slurm sends CONT just before TERM.
  if [[ $1 == URG || $1 == CONT ]]; then
    kill -s "$1" "$eg_job"
    return
  fi
  eg_is_request_to_stop "$1"
  kill -KILL "$eg_witness"
  eg_await "$eg_witness"
  if (($? != 128 + $(kill -l "$1"))) || [[ $(eg_group_of "$eg_job") != "$(eg_group_of $$)" ]]; then
    kill -s "$1" "$eg_job"
  fi
  eg_start_witness
}

# After the job, the first request to stop lets Java finish its runs, and a later one does not wait.
eg_stop() {
  eg_is_request_to_stop "$1" && ((SECONDS - ${eg_asked:=$SECONDS} > 1)) && eg_exit $((128 + $(kill -l "$1")))
}

eg_signal='' eg_plan=() eg_caught=() eg_handled=0
exec {eg_idle}<> <(:)
trap : PIPE
coproc eg_pipes { eg_run_java "$@"; }
eg_java_pid=$eg_pipes_PID
if read -r -d '' -u "${eg_pipes[0]}" eg_count; then
  while ((${#eg_plan[@]} < eg_count)) && IFS='' read -r -d '' -u "${eg_pipes[0]}" eg_word; do eg_plan+=("$eg_word"); done
fi
if [[ ! $eg_count ]] || ((${#eg_plan[@]} < eg_count)); then
  eg_await "$eg_java_pid"
  eg_status=$?
  [[ $eg_fallback && $eg_status != [02] ]] && eg_exec "${eg_words[@]}"
  exit "$eg_status"
fi

eg_start_witness
eg_catch "${eg_signals[@]}"
{
  trap - INT QUIT
  # shellcheck disable=SC2163 # Each word is NAME=VALUE.
  for eg_word in "${eg_plan[@]:3:eg_plan[2]}"; do export "$eg_word"; done
  eg_exec "${eg_plan[@]:3+eg_plan[2]}" "${@:$#-eg_plan[1]+1}"
} &
eg_job=$!
eg_tell started "$eg_job"
eg_await "$eg_job" eg_pass_on
eg_job_status=$?

# The job may have ended of a signal to the group before that was handled here.
while ((eg_handled < ${#eg_caught[@]})); do eg_is_request_to_stop "${eg_caught[eg_handled++]}"; done
kill -KILL "$eg_witness"
[[ ${eg_plan[0]} ]] && (trap '' XFSZ && echo "status=$eg_job_status" >>"${eg_plan[0]}")
eg_tell ended "$eg_job_status"
eg_await "$eg_java_pid" eg_stop
eg_status=$?
((eg_status == eg_jobs_status || eg_status == 128 + 9)) || exit "$eg_status"
# A job that has not been checked to its end must not pass.
[[ $eg_checks && $eg_job_status == 0 ]] && exit 3
eg_exit "$eg_job_status"
