# prog profile: what holds whichever methods and counters the machine has.
# bats file_tags=host
# shellcheck disable=SC2016,SC2154
load helpers

setup_file() {
	load_objects known no_btf tail_call paths
}

# bats test_tags=x86-5_10,arm64-6_1
@test "stats counts exactly the window's runs, on two CPUs at once" {
	load="bpftool prog run pinned $PINS/known_100 data_in $PACKET repeat"
	gauge prog profile pinned "$PINS/known_100" method stats -- sh -c "$load 777"
	gauge -j prog profile pinned "$PINS/known_100" time -- \
		sh -c "taskset -c 0 $load 30000 & taskset -c 1 $load 20001; wait"
	holds 'length == 1 and (.[0] | .method == "stats" and .run_cnt == 50001 and .missed == 0)'
}

@test "the JSON has every field, and its figures agree with each other" {
	profile_runs known_1000 100000 time
	holds ".[0] | .prog_id == $(id_of prog "$PINS/known_1000") and .prog_name == \"known_1000\""
	holds '.[0] | .estimate == false and .disturbed == false and (has("unavailable") | not)
		and has("per_run_error") and .value_scaled == .value and .enabled == .running'
	holds '.[0] | . as $r | (.per_run_measured | near($r.value / 100000; 0.001))
		and (.per_run | near($r.per_run_measured - $r.per_run_overhead; 0.002))
		and (.runs_per_sec * .seconds | near(100000; 100)) and .per_run_overhead > 0'
}

@test "stats reads the time that the kernel shows bpftool" {
	before=$(bpftool -j prog show pinned "$PINS/known_1000" | jq '.run_time_ns // 0')
	profile_runs known_1000 1000 time
	holds ".[0].value == $(bpftool -j prog show pinned "$PINS/known_1000" | jq .run_time_ns) - $before"
}

@test "plain output is bpftool's block, then the program's own cost" {
	gauge prog profile pinned "$PINS/known_100" time -- \
		sh -c "bpftool prog run pinned $PINS/known_100 data_in $PACKET repeat 4228 >/dev/null"
	[[ $output == "              4228 run_cnt"$'\n'*" time"$'\n\n'"per run "*"time (ns) "* ]]
	[[ $output == *"known_100 (id "*" runs/s, method stats"$'\n'"  method stats: "* ]]
}

@test "with no runs there is no cost, rather than a zero" {
	gauge -j prog profile 50ms pinned "$PINS/empty" time
	holds '.[0] | .run_cnt == 0 and .per_run == null and .seconds >= 0.05'
}

# bats test_tags=x86-5_10,arm64-6_1
@test "SIGTERM and SIGINT give the profile so far" {
	for signal in TERM INT; do
		start_profile pinned "$PINS/empty" time
		bpftool prog run pinned "$PINS/empty" data_in "$PACKET" repeat 123
		stop_profile "$signal"
		holds '.[0].run_cnt == 123'
	done
}

@test "a command's status is ours, and with -j its stdout goes to stderr" {
	gauge_status 7 -j prog profile pinned "$PINS/empty" time -- sh -c 'echo hello; exit 7'
	holds '.[0].run_cnt == 0'
	[[ $stderr == hello ]]
	fails 1 "cannot run no-such-command" prog profile pinned "$PINS/empty" -- no-such-command
}

@test "the duration ends a command that is still running" {
	gauge prog profile 0.2 pinned "$PINS/empty" -- sh -c "echo \$\$ >$BATS_TEST_TMPDIR/pid; exec sleep 90"
	[[ ! -e /proc/$(<"$BATS_TEST_TMPDIR/pid") ]]
}

@test "a command gets our limits and signal mask as they were, and none of our descriptors" {
	show='ulimit -Sn; ls /proc/$$/fd; exec grep SigBlk /proc/self/status'
	ulimit -Sn 200
	gauge -j prog profile pinned "$PINS/empty" -- bash -c "$show"
	[[ $stderr == "$(bash -c "$show")" ]]
}

@test "SIGKILL leaves no program, and the statistics off" {
	start_profile pinned "$PINS/empty" time
	[[ $(</proc/sys/kernel/bpf_stats_enabled) == 0 ]]
	stop_profile KILL || true
	eventually nothing_of_ours_is_loaded
	before=$(bpftool -j prog show pinned "$PINS/empty" | jq .run_cnt)
	bpftool prog run pinned "$PINS/empty" data_in "$PACKET"
	[[ $(bpftool -j prog show pinned "$PINS/empty" | jq .run_cnt) == "$before" ]]
}

@test "counters that stats cannot read get a reason, and time comes last" {
	profile_runs known_100 1000 cycles dtlb_misses method stats
	holds 'map(.metric) == ["cycles", "dtlb_misses", "time"] and all(.run_cnt == 1000)'
	holds '.[:2] | all(.value == null and .per_run == null and (.unavailable | length > 10))'
	gauge_status 1 prog profile 10ms pinned "$PINS/empty" cycles method stats strict
	[[ $output == *"<not "*"> cycles"* ]]
}

# bats test_tags=x86-5_10,arm64-6_1
@test "a program that is reached only by tail call says so" {
	gauge -j prog profile pinned "$PINS/chain_end" time method stats -- \
		bpftool prog run pinned "$PINS/chain_start" data_in "$PACKET" repeat 100
	holds '.[0] | .per_run == null and (.note | contains("tail call"))'
	[[ $stderr == *"Warning: chain_end"*"tail call"* ]]
}

@test "where fentry is refused, the error is the true one" {
	if bpftool prog load "$OBJECTS/fentry.bpf.o" "$PINS/fentry" 2>/dev/null; then
		profile_runs known_100 1000 time method probe
		holds '.[0].method == "probe"'
	else
		fails 1 "refuses fentry" prog profile 1 pinned "$PINS/empty" time method probe
		fails 1 "refuses fentry" prog load "$OBJECTS/fentry.bpf.o" "$PINS/fentry"
		[[ $stderr != *ulimit* ]]
	fi
}

@test "all takes every program but our own, and one that is unloaded keeps its figures" {
	bpftool prog load "$OBJECTS/no_btf.bpf.o" "$PINS/brief"
	id=$(id_of prog "$PINS/brief")
	start_profile pinned "$PINS/empty" time
	gauge -j prog profile all time -- \
		sh -c "bpftool prog run id $id data_in $PACKET repeat 77; rm $PINS/brief; sleep 0.1"
	holds "(.[] | select(.prog_id == $id) | .run_cnt == 77) and any(.prog_name == \"known_1000\")
		and all(.prog_name | startswith(\"bpfgauge\") | not)"
}

@test "interval gives a line for each period at once, and the periods add up" {
	start_profile pinned "$PINS/empty" time interval 50ms
	for runs in 100 23; do
		bpftool prog run pinned "$PINS/empty" data_in "$PACKET" repeat "$runs"
		eventually grep -q "\"run_cnt\":$runs," "$BATS_TEST_TMPDIR/profile"
	done
	stop_profile
	output=$(jq -s . <<<"$output")
	holds "(map(.[0].run_cnt) | add) == 123 and (map(.[0].timestamp) | . == sort and (last | near($EPOCHSECONDS; 60)))"
	gauge prog profile 0.3 pinned "$PINS/empty" time interval 100ms
	[[ $output == *"runs/s"* && $(grep -cE '^[0-9:.]{12} .* empty ' <<<"$output") == [123] ]]
}

@test "duty observes part of the time" {
	gauge -j prog profile 1 pinned "$PINS/empty" time duty 10
	holds '.[0] | .seconds > 0 and .seconds < 0.5 * .elapsed'
	for percent in 0 101 -5 x; do
		fails 2 "duty is a percentage" prog profile 1 pinned "$PINS/empty" duty "$percent"
	done
}

@test "hist or by where probes cannot attach says what is missing, and gives the mean" {
	profile_runs no_btf 1000 time hist by retval
	holds '.[0] | .per_run_measured > 0 and .p50 == null and .retval == null and (.note | contains("needs probes: "))'
	[[ $stderr == *"Warning: "*"only the mean"* ]]
}

@test "an unknown event suggests near names, and an unknown function lists the program's own" {
	fails 2 "did you mean branch-misses" prog profile 1 pinned "$PINS/empty" branch-mises
	fails 1 "its functions: calls_both, static_300, global_300" prog profile 1 pinned "$PINS/calls_both" func static
	gauge prog profile help
	[[ $output == *"can count:"*" page-faults"* ]]
}

@test "a profile raises a low limit on open files" {
	output=$(prlimit --nofile=10: bpfgauge -j prog profile 10ms all time)
	holds 'length > 10'
}
