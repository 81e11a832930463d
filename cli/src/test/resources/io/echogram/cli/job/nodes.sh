#!/bin/sh
# Two nodes on one machine, each with its own network, name and clock, and no way out.
#   unshare --net --uts sh nodes.sh SECONDS COMMAND [ARGUMENT]...
# This is node-a. Open MPI reaches node-b, whose clock is so many seconds ahead, through an agent
# that drops the environment, as ssh does.
set -eu
ahead=$1
shift
mkfifo ready hold
unshare --net sh -c 'echo >ready; read -r _ <hold' &
other=$!
exec 9<>hold
trap 'echo >&9' EXIT
read -r _ <ready

hostname node-a
ip link add name veth0 type veth peer name veth1 netns "$other"
ip address add 192.0.2.1/24 dev veth0
ip link set veth0 up
ip link set lo up
nsenter -t "$other" -n sh -c 'ip address add 192.0.2.2/24 dev veth1; ip link set veth1 up; ip link set lo up'

cat >agent <<AGENT
#!/bin/sh
shift
exec env -i HOME="$HOME" PATH="$PATH" nsenter -t $other -n unshare --uts --time --monotonic $ahead --fork sh -c "hostname node-b; \$*"
AGENT
chmod +x agent
OMPI_MCA_plm_rsh_agent=$PWD/agent PRTE_MCA_plm_ssh_agent=$PWD/agent "$@"
