# prog bench with a command. Here differences are gross; the benchmarks check how exact it is.
# shellcheck disable=SC2016,SC2034,SC2154
load helpers

CALLS=$OBJECTS/on_calls.bpf.o
AGENT=$OBJECTS/agent.bpf.o

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

teardown() {
	stop_what_was_started
	! mountpoint -q cgroups || umount cgroups
}

need_cgroup2() {
	findmnt -t cgroup2 >/dev/null || { mkdir cgroups && mount -t cgroup2 none cgroups; }
	root=$(findmnt -nf -t cgroup2 -o TARGET)
}

nothing_is_left() {
	[[ $(bpftool -j link show) == "[]" && -z $(find "${root:-.}" -name 'bpfgauge-*') ]] && nothing_of_ours_is_loaded
}

# bats test_tags=host
@test "a heavy program is slower than an empty one, by its own time, and trips the gate" {
	gauge_status 3 -j prog bench file "$CALLS" name on_getppid vs file "$CALLS" name getppid_15000 gate 50 duration 8 -- \
		workload getppid 30000
	holds '.verdict == "slower" and .rounds >= 6 and (.results | map(.name) == ["on_getppid", "getppid_15000"] and all(.runs | near(30000; 600)))'
	# 15,000 additions, each of which waits for the last, at 1 to 6 GHz.
	holds '.results[1] | .ns_per_run > 2000 and .ns_per_run < 20000 and .ns_per_run > 3 * .ns_per_run_hook'
	holds '.results | all(.slowdown_percent as $all | .hook_percent + .program_percent | near($all; 0.02))'
	holds '.change_percent as $change | .results | map(100 + .slowdown_percent) | 100 * (.[1] / .[0] - 1) | near($change; $change / 200)'
	nothing_is_left
}

# bats test_tags=host
@test "each round has the object, its empty programs and nothing, and never what came before" {
	gauge prog bench file "$CALLS" name on_uprobe duration 1ms -- \
		sh -c 'bpftool -j link show | jq ".[].prog_id" | xargs -rn1 bpftool -j prog show id | jq -cs "map(.name)" >>seen'
	[[ $output == *"on_uprobe ($CALLS)"*"6 rounds"* ]]
	# One run to warm up, and one to count.
	[[ $(sort seen | uniq -c | tr -d '"' | xargs) == "6 [bpfgauge_empty] 7 [on_uprobe] 7 []" ]]
	[[ $(tail -n 18 seen | paste - - - | sort -u | wc -l) -gt 1 ]]
}

# bats test_tags=host
@test "cgroup programs see the command alone" {
	need_cgroup2
	ping -q -i 0.01 127.0.0.1 >/dev/null 3>&- &
	runner=$!
	gauge -j prog bench file "$AGENT" name on_egress duration 1ms -- sh -c 'grep ^0:: /proc/self/cgroup >cgroup; ping -qfc 100 127.0.0.1'
	holds '.results[0] | .runs >= 100 and .runs <= 200 and (.runs_estimated | not)'
	[[ $(<cgroup) == */bpfgauge-* ]]
	fails 1 "with $AGENT attached: ping failed with status 1" prog bench file "$AGENT" name on_egress var allow=0 -- ping -qc 1 -W 0.1 127.0.0.1
	nothing_is_left
}

# bats test_tags=host
@test "every program is attached, and the records that they send are read" {
	need_cgroup2
	# The ring holds about 4,000 records.
	gauge -j prog bench file "$AGENT" duration 1ms -- sh -c '
		bpftool prog show name sender >/dev/null 2>&1 || exit 0
		for i in 1 2 3 4 5 6; do workload getppid 1000; sleep 0.05; done
		bpftool map dump name agent.bss | jq -c ".[].value[\".bss\"] | add" >>counts'
	holds '.results[0] | .name == "agent" and (.programs | sort) == ["on_egress", "on_socket", "sender"]'
	# The first run only counts.
	output=$(tail -n +2 counts)
	holds '.sent >= 6000 and .unsent == 0'
}

# bats test_tags=host
@test "SIGKILL leaves nothing attached and no cgroup, and SIGTERM keeps the complete rounds" {
	need_cgroup2
	setsid bpfgauge prog bench file "$AGENT" -- sh -c '[ "$(bpftool -j link show)" = "[]" ] || { : >attached; exec sleep 60; }' 3>&- &
	eventually test -e attached
	kill -KILL -- -$!
	eventually nothing_is_left
	bpfgauge -j prog bench file "$CALLS" name on_getppid duration 1h -- sh -c 'echo >>runs' >result 3>&- &
	eventually sh -c '[ "$(wc -l <runs)" -gt 8 ]'
	kill -TERM $!
	wait $!
	output=$(<result)
	holds '.rounds >= 2 and .results[0].ns_per_run == null'
}

# bats test_tags=host
@test "a command that fails, an object with nothing to attach and a refused hook each get one message" {
	fails 1 "status 7" prog bench file "$CALLS" name on_getppid -- sh -c 'echo the cause >&2; exit 7'
	[[ $stderr == "Error: with nothing attached: sh failed with status 7"$'\n'"the cause"* ]]
	fails 1 "cannot run ./missing" prog bench file "$CALLS" name on_getppid -- ./missing
	fails 1 "has nothing to attach" prog bench file "$OBJECTS/hot.bpf.o" -- touch ran
	if ! bpftool prog load "$OBJECTS/fentry.bpf.o" "$PINS/fentry"; then
		fails 1 "policy refuses fentry" prog bench file "$OBJECTS/fentry.bpf.o" -- touch ran
	fi
	fails 2 "a command needs object files" prog bench id 1 -- touch ran
	fails 2 "not both" prog bench file "$CALLS" data_in packet -- touch ran
	fails 2 "a baseline holds" prog bench file "$CALLS" save old.json -- touch ran
	[[ ! -e ran ]]
	nothing_is_left
}

# bats test_tags=x86-6_12,x86-5_10
@test "kprobe, fentry, fexit and LSM programs are attached, and so are empty ones" {
	gauge -j prog bench file "$OBJECTS/kernel_hooks.bpf.o" duration 1ms -- \
		sh -c 'bpftool -j prog show | grep -o "\"name\":\"bpfgauge_empty" | wc -l >>empty; for i in $(seq 500); do kill -0 1; done'
	holds '.results[0].programs == ["by_kprobe", "by_fentry", "by_fexit", "by_lsm"]'
	if [[ $GUEST == x86-5.10 ]]; then
		# That kernel does not enable the BPF LSM.
		holds '.results[0].runs | near(1500; 40)'
		[[ $stderr == *"does not run these programs"*": by_lsm; an LSM program runs only if"* ]]
	else
		holds '.results[0].runs | near(2000; 40)'
	fi
	[[ $(grep -c 4 empty) == 6 ]]
	nothing_is_left
}
