# prog profile by probes, which takes a kernel that allows fentry.
# bats file_tags=x86,arm64-6_1
# shellcheck disable=SC2154
load helpers

setup_file() {
	load_objects known no_btf tail_call
}

@test "probes count exactly, on two CPUs at once, under a name of 20 characters" {
	load="bpftool prog run pinned $PINS/a_name_of_20_letters data_in $PACKET repeat"
	gauge -j prog profile name a_name_of_20_letters time by cpu -- \
		sh -c "taskset -c 0 $load 30000 & taskset -c 1 $load 20001; wait"
	holds 'map([.cpu, .run_cnt, .missed]) == [[0, 30000, 0], [1, 20001, 0], [2, 0, 0]]
		and (.[0] | .method == "probe" and .per_run_error > 0)'
}

@test "with a gap in the CPU ids, every online CPU counts" {
	echo 0 >/sys/devices/system/cpu/cpu1/online
	load="bpftool prog run pinned $PINS/known_100 data_in $PACKET repeat"
	run --separate-stderr bpfgauge -j prog profile pinned "$PINS/known_100" method probe -- \
		sh -c "taskset -c 0 $load 1000; taskset -c 2 $load 2000"
	echo 1 >/sys/devices/system/cpu/cpu1/online
	[[ $status == 0 ]]
	holds 'all(.run_cnt == 3000 and .missed == 0 and .value > 0)'
}

@test "a program without BTF says so, and gets another method" {
	fails 1 "compiled without -g" prog profile 1 pinned "$PINS/no_btf" time method probe
	profile_runs no_btf 1000 time hist
	holds '.[0] | .method == "stats" and .run_cnt == 1000 and (.method_reason | contains("-g"))'
}

@test "a second profile keeps its probes off, and marks its result" {
	start_profile pinned "$PINS/known_100" time method probe
	fails 1 "another tracer" prog profile 1 pinned "$PINS/known_100" time method probe
	profile_runs known_100 1000 time hist
	holds '.[0] | .method == "stats" and .disturbed and .run_cnt == 1000'
	bpftool prog run pinned "$PINS/known_100" data_in "$PACKET" repeat 1000
	stop_profile
	# The second one switched the statistics on for half of the first one's runs.
	holds '.[0] | .run_cnt == 2000 and .disturbed'
}

@test "SIGKILL leaves no probe" {
	start_profile pinned "$PINS/empty" method probe
	[[ $(bpftool link show) == *trace_fexit* ]]
	stop_profile KILL || true
	eventually nothing_of_ours_is_loaded
	[[ -z $(bpftool link show) ]]
}

@test "a run with another nested in it is left out, or the kernel's bug is avoided" {
	bpftool map update pinned "$MAPS/itself" key 0 0 0 0 value pinned "$PINS/nests"
	if [[ $GUEST == x86-* ]] && kernel_is_before 6.7; then
		fails 1 "can loop for ever" prog profile 1 pinned "$PINS/nests" func nested
		return
	fi
	profile_runs nests 20000 func nested
	holds 'all(.run_cnt == 40000 and .missed == 20000)'
	[[ $GUEST == x86-* ]] || holds 'row("instructions").per_run | near(220; 20)'
}

@test "each of several programs gets the best method that it allows" {
	gauge -j prog profile pinned "$PINS/no_btf" pinned "$PINS/known_100" time hist -- sh -c "
		bpftool prog run pinned $PINS/no_btf data_in $PACKET repeat 10
		bpftool prog run pinned $PINS/known_100 data_in $PACKET repeat 20"
	holds 'map([.prog_name, .method, .run_cnt, .disturbed]) ==
		[["no_btf", "stats", 10, false], ["known_100", "probe", 20, false]]'
}

@test "duty is fully detached between its windows, and loads fresh probes for each" {
	start_profile pinned "$PINS/empty" time hist duty 20
	seen=
	until [[ $seen == *probes*none*probes* ]]; do
		# bpftool fails on a link that is being made.
		links=$(bpftool link show) || continue
		seen+=" ${links:+probes}${links:-none}"
		((SECONDS < 600))
	done
	stop_profile
	holds '.[0] | .seconds < 0.5 * .elapsed'
	(($(grep -oE 'tracing  prog [0-9]+' <<<"$seen" | sort -u | wc -l) > 2))
}
