# What a method cannot see is measured in another way, or marked.
# shellcheck disable=SC2016,SC2034,SC2154
load helpers
shopt -s extglob

setup() {
	load_objects known
	cd "$BATS_TEST_TMPDIR" || return
}

teardown() {
	stop_what_was_started
	ip netns delete peer 2>/dev/null || true
	rm -rf "$PINS"
}

# bats test_tags=host
@test "a timer's callback is sampled by profile, top and export, and bench says that it is not timed" {
	load_objects timer
	bpftool prog run pinned "$PINS/starts_timer" data_in "$PACKET"
	gauge -j prog profile 1 pinned "$PINS/starts_timer" time
	holds '.[0] | .estimate and .per_run == null and (.cpu_percent | near(50; 25)) and (.note | contains("callbacks"))'
	gauge -j prog profile 10ms pinned "$PINS/starts_timer" time method stats
	holds '.[0] | .value == null and (.unavailable | contains("callbacks"))'
	profile_runs starts_timer 1000 time
	holds '.[0] | .run_cnt == 1000 and .per_run != null and (.estimate | not) and .cpu_percent > 0'
	gauge -j prog top count 1
	holds '.[] | select(.prog_name == "starts_timer") | .estimate and .blind_spots == ["callbacks"] and (.cpu_percent | near(50; 25))'
	gauge -j export pinned "$PINS/starts_timer"
	holds '.[] | select(.metric == "bpf_prog_run_seconds_total") | .estimate and (.value | near(0.5; 0.25))'
	gauge prog bench pinned "$PINS/starts_timer" data_in "$PACKET" duration 0.01
	[[ $stderr == *"callbacks are not timed"* ]]
	# Without the capability to sample, it is still no plain 0.
	output=$(setpriv --bounding-set -syslog bpfgauge -j prog top count 1 interval 10ms 2>errors)
	holds '.[] | select(.prog_name == "starts_timer") | (.cpu_percent == null or .estimate) and .blind_spots == ["callbacks"]'
}

# bats test_tags=host
@test "a loop's callback is no blind spot" {
	load_objects callbacks
	profile_runs loops 10 time
	holds '.[0] | .method == "stats" and .note == null'
}

# bats test_tags=host
@test "a program that can sleep is marked as wall time" {
	load_objects sleeper
	gauge -j prog top count 1 interval 10ms
	holds 'map(select(.blind_spots != []) | [.prog_name, .blind_spots]) == [["sleeper", ["sleeps"]]]'
	gauge prog top count 1 interval 10ms
	[[ $output == *"* $(id_of prog "$PINS/sleeper"): it can sleep, and its time is wall time"* ]]
	gauge export interval 10ms count 1
	promtool check metrics <<<"$output"
	[[ $output == *'name="sleeper",type="syscall",reason="sleeps"} 1'* ]]
	for command in "prog profile 10ms pinned $PINS/sleeper time" "prog bench pinned $PINS/sleeper duration 0.01"; do
		# shellcheck disable=SC2086
		gauge $command
		[[ $stderr == *"wall time"* ]]
	done
}

# bats test_tags=host
@test "a program that our own system calls run is marked, and one that they do not is not" {
	gauge prog loadall "$OBJECTS/tracers.bpf.o" "$PINS/tracers" autoattach
	gauge export interval 50ms count 1
	[[ $(grep own_calls <<<"$output") == 'bpf_prog_blind_spot{id="'+([0-9])'",name="every_call",type="raw_tracepoint",reason="own_calls"} 1' ]]
	gauge -j prog profile 10ms name every_call name every_switch time
	holds '(.[0].note | contains("some of its runs are ours")) and .[1].note == null'
}

# bats test_tags=host
@test "hotspots names the programs that ran with interrupts off" {
	gauge prog loadall "$OBJECTS/tracers.bpf.o" "$PINS/tracers" autoattach
	keep_running known_1000
	gauge -j prog hotspots all event cpu-clock -- sh -c 'for _ in $(seq 200); do sleep 0.001; done'
	holds ".rows[0].prog_name == \"known_1000\" and (.unseen_prog_ids | index($(bpftool -j prog show name every_switch | jq .id)))"
	[[ $stderr == *"ran, but no sample landed in them: "*"every_switch (id "*"interrupts off"* ]]
}

# bats test_tags=host
@test "a profile says that it includes the programs that its target tail-calls" {
	load_objects tail_call
	profile_runs chain_start 10 time
	holds '.[0].note == "the programs that it tail-calls are included in its figures"'
}

# bats test_tags=host,plain_build
@test "where switching the samples on is slow, they still cover the same span as the runs" {
	keep_running known_3000
	# As on a machine with many CPUs: each switch takes as long as a window.
	output=$(strace -o trace -e ioctl -e inject=ioctl:delay_exit=5000 \
		bpfgauge -j prog profile 3 pinned "$PINS/known_3000" time method sample duty 50)
	echo "$output"
	holds '.[0] | .samples > 100 and .cpu_percent <= 100 + .cpu_percent_error'
}

# bats test_tags=host
@test "bench puts both programs in the XDP dispatcher if one is loaded, and leaves no link" {
	bpfgauge prog bench pinned "$PINS/known_100" vs file "$OBJECTS/known.bpf.o" name known_100 data_in "$PACKET" gate 0 duration 60 \
		>/dev/null 3>&- &
	runner=$!
	eventually sh -c '[ "$(bpftool link show | grep -c ": xdp ")" = 4 ]'
	stop_what_was_started
	eventually sh -c '! bpftool link show | grep -q ": xdp "'
}

# bats test_tags=arm64-6_1
@test "bench counts a slow run in ten, and honours a gate of 1%" {
	stay_on_one_cpu
	rivals=(prog bench file "$OBJECTS/rivals.bpf.o" name work_300 vs file "$OBJECTS/rivals.bpf.o" name)
	gauge -j "${rivals[@]}" slow_tenth data_in "$PACKET" duration 0.5
	# The choice of a path takes about 15 instructions.
	holds '.verdict == "slower" and (.change_ns | near(315; 15))'
	gauge_status 3 -j "${rivals[@]}" work_304 data_in "$PACKET" gate 1 duration 1
	holds '.change_ns | near(4; 1)'
}

# bats test_tags=arm64-6_1
@test "the statistics' subtraction gives the exact time of a known program" {
	stay_on_one_cpu
	for count in 100 1000; do
		profile_runs "known_$count" 200000 time method stats
		holds ".[0] | (.per_run | near($count; 2 + $count / 100)) and .per_run_overhead > 20"
	done
}

# bats test_tags=arm64-6_1
@test "a program on a hardware event is not counted, since the PMU is stopped there" {
	bpfgauge record -e "$OBJECTS/on_event.bpf.o" -e cycles -c 1000000 sh -c ': >started; while :; do :; done' >/dev/null 3>&- &
	runner=$!
	eventually test -e started
	gauge -j prog profile 0.2 name on_sample instructions time hist
	holds 'row("instructions") | .run_cnt > 0 and .per_run == null and (.unavailable | contains("stops the PMU"))'
	# QEMU may switch to another CPU in the middle of a run, which only the median does not show.
	holds 'row("time").p50 | near(1000; 50)'
}

# bats test_tags=arm64-6_1
@test "where pinned events hold every counter, sampling says so, or takes cpu-clock" {
	full=(perf stat -a -o /dev/null -e 'r08:D,r08:D,r08:D,r08:D,r08:D,r08:D,r11:D' -- bpfgauge)
	run "${full[@]}" prog hotspots 0.1 all event cycles
	[[ $output == *"cycles is not counted: pinned perf events hold every counter"* ]]
	run -0 "${full[@]}" prog hotspots 0.1 all
	[[ $output == *"samples of cpu-clock"* ]]
	run -0 "${full[@]}" record -e cycles true
	[[ $output == "cycles: <not counted>"*"pinned perf events"* ]]
}

# bats test_tags=x86-6_12
@test "a brief tracer disturbs only its own periods" {
	start_profile pinned "$PINS/known_100" time method stats interval 0.3
	gauge prog profile 0.5 pinned "$PINS/known_100" time method probe
	periods=$(wc -l <"$BATS_TEST_TMPDIR/profile")
	eventually sh -c "[ \$(wc -l <profile) -gt $((periods + 2)) ]"
	stop_profile
	output=$(jq -s 'map(.[0].disturbed)' <<<"$output")
	holds 'any and (last | not)'
}

# bats test_tags=x86-6_12
@test "an extension, as libxdp loads it, is measured by probes, and marked elsewhere" {
	make_veth_pair
	xdp-loader load --mode skb --prog-name known_300 inner "$OBJECTS/known.bpf.o"
	id=$(bpftool -j prog show | jq '.[] | select(.type == "ext").id')
	gauge -j prog profile id "$id" time -- ip netns exec peer ping -q -c 100 -l 100 192.0.2.1
	holds '.[0] | .method == "probe" and (.run_cnt | near(105; 5)) and .per_run_measured > 0'
	fails 1 "is an extension" prog profile 1 id "$id" time method stats
	gauge -j prog top count 1 interval 10ms
	holds ".[] | select(.prog_id == $id) | .cpu_percent == null and .blind_spots == [\"extension\"]"
	gauge -H prog show id "$id"
	[[ $output == *"freplace xdp_dispatcher"* ]]
	xdp-loader unload --all inner
}
