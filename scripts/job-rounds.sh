# What job-parallel and job-slurm share. They set `usage` and define run_round, which runs the
# units of "$folder/queue.txt" and returns when none is running any more.
# shellcheck shell=bash

fail() {
  echo "${0##*/}: $2" >&2
  exit "$1"
}

# Sets `folder`, `kalah`, `scheduler_options` and `run_options`.
read_arguments() {
  case "${1-}" in
    -h | --help) echo "${usage:?}" && exit 0 ;;
    '' | -*) fail 2 "${usage:?}" ;;
  esac
  folder=$(realpath -e -- "$1") || exit 2
  shift
  scheduler_options=()
  while (($# > 0)) && [[ $1 != -- ]]; do
    scheduler_options+=("$1")
    shift
  done
  # shellcheck disable=SC2034 # The drivers read it.
  run_options=("${@:2}")

  kalah=${KALAH:-$(dirname -- "$(realpath -- "$0")")/../build/kalah}
  [[ -n ${KALAH-} || -x $kalah ]] || kalah=kalah
  kalah=$(command -v -- "$kalah") || fail 2 "cannot find the kalah program: build it, or set KALAH"
  kalah=$(realpath -s -- "$kalah")
}

# Merges and runs in turn until the job is done, then prints its status.
run_rounds() {
  local queue before='' idle=0
  # A scheduler that catches the signal and exits would otherwise be started again.
  trap 'exit 130' INT
  while true; do
    "$kalah" job merge "$folder" >&2 || exit
    queue=$(<"$folder/queue.txt")
    [[ -n $queue ]] || break
    if [[ $queue == "$before" ]]; then idle=$((idle + 1)); else idle=0; fi
    ((idle < ${KALAH_TRIES:-3})) ||
      fail 1 "no unit was finished in $idle tries; the same command goes on from here"
    before=$queue
    # A unit that failed is in the next queue again.
    run_round || true
    echo >&2
  done
  "$kalah" job status "$folder"
}
