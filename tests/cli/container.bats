# The namespaces, mounts and capabilities of the recipes in container/, made with unshare and setpriv.
# bats file_tags=host,plain_build
# shellcheck disable=SC2016,SC2154
load helpers

RECIPES=$BATS_TEST_DIRNAME/../../container
ROOT=$BATS_FILE_TMPDIR/root

setup_file() {
	load_objects known tail_call
	mkdir -p "$ROOT"/{proc,sys,textfile} "$BATS_FILE_TMPDIR/textfile"
	# The image's one file.
	read -r _ from to < <(grep ^COPY "$RECIPES/Containerfile")
	cp "$RECIPES/../$from" "$ROOT/$to"
	cp "$OBJECTS/senders.bpf.o" "$PACKET" "$ROOT"
	# setpriv does the container engine's last step, which comes after the root has changed.
	setpriv=$(type -P setpriv)
	ldd "$setpriv" | grep -o '/[^ ]*' | xargs cp --parents -L -t "$ROOT" "$setpriv"
}

# The capabilities that a recipe adds, as setpriv spells them.
capabilities_of() {
	grep -E '^ *"?add"?:' "$RECIPES/$1" | grep -oE '[A-Z_]{4,}' | sed 's/.*/,+\L&/' | tr -d '\n'
}

# Runs the image. $capabilities are added, the host's $volumes are passed in, and $pids is "host" or "own".
bpfgauge() {
	local flags=(--mount --net --ipc --uts)

	[[ $pids == host ]] || flags+=(--pid --fork)
	volumes=$volumes capabilities=$capabilities unshare "${flags[@]}" sh -ec '
		mount --bind "$0" "$0"
		mount -t proc proc "$0/proc"
		mount -t sysfs -o ro sys "$0/sys"
		mount --bind "$0/../textfile" "$0/textfile"
		for volume in $volumes; do mount --bind "$volume" "$0/$volume"; done
		mount -o remount,bind,ro "$0"
		exec chroot "$0" setpriv --bounding-set "-all$capabilities" /bpfgauge "$@"' "$ROOT" "$@"
}

setup() {
	capabilities=$(capabilities_of debug-profile.json) volumes=/sys/fs/bpf pids=host
}

@test "the DaemonSet's command works with its capabilities and nothing of the host's, and needs each" {
	capabilities=$(capabilities_of daemonset.yaml) volumes='' pids=own
	read -ra words < <(sed -n 's/^ *args: //p' "$RECIPES/daemonset.yaml" | tr -d '[]",' | sed 's/interval 15/interval 1 count 1/')
	keep_running known_100
	gauge "${words[@]}"
	[[ $stderr == "Warning: "*owners*"--pid=host"* ]]
	promtool check metrics <"$BATS_FILE_TMPDIR/textfile/bpfgauge.prom"
	grep '^bpf_prog_runs_total{.*name="known_100".* [1-9]' "$BATS_FILE_TMPDIR/textfile/bpfgauge.prom"
	[[ $capabilities == ,+sys_admin ]]
	capabilities=,+bpf,+perfmon,+net_admin
	fails 1 "--cap-add SYS_ADMIN" "${words[@]}"
}

@test "with the debug profile and the host's pids and mounts, owners, pins, samples and tracepoints work" {
	keep_running known_1000
	eventually sh -c "ls -l /proc/$runner/fd | grep -q bpf-prog"
	gauge -jf prog show pinned "$PINS/known_1000"
	holds ".pids == [{pid: $runner, comm: \"bpftool\"}] and .pinned == [\"$PINS/known_1000\"]"
	[[ -z $stderr ]]
	gauge -j prog hotspots 0.3 pinned "$PINS/known_1000"
	holds '.rows[0].prog_name == "known_1000"'
	gauge record -e syscalls:sys_enter_write /bpfgauge version
	[[ $output == *"sys_enter_write: 1 samples"* ]]
	gauge net show
}

@test "without the host's pids or the capabilities to read them, it says what to pass in" {
	pids=own
	for command in "prog show" "map show" "prog top count 1 interval 10ms" "perf show" "record -a -e cpu-clock /bpfgauge version"; do
		# shellcheck disable=SC2086
		gauge $command
		[[ $stderr == *"may be missing"*"--pid=host, or hostPID: true"* ]]
	done
	pids=host capabilities=,+sys_admin
	gauge prog show
	[[ $stderr == *"owners may be missing"*CAP_SYS_PTRACE* ]]
}

@test "without the host's bpffs, it says what to pass in" {
	volumes='' pids=own
	fails 1 "pass in the host's /sys/fs/bpf" prog show pinned "$PINS/empty"
	gauge -f prog show name known_100
	[[ $stderr == *"pins may be missing"*"-v /sys/fs/bpf:/sys/fs/bpf"* ]]
	gauge prog pin name known_100 /sys/fs/bpf/brief
	[[ $stderr == *"ends with this container"* ]]
}

@test "where it may not mount tracefs, it needs the host's, and says so" {
	capabilities=,+bpf,+perfmon,+syslog,+ipc_lock volumes=''
	for command in "record -e senders.bpf.o /bpfgauge version" "record -e syscalls:sys_enter_write /bpfgauge version" "prog tracelog"; do
		# shellcheck disable=SC2086
		fails 1 "pass in the host's /sys/kernel/tracing" $command
	done
	volumes=/sys/kernel/tracing
	gauge record -e syscalls:sys_enter_write /bpfgauge version
	[[ $output == *"sys_enter_write: 1 samples"* ]]
}
