# Faults in the middle of long commands. No figure is silently wrong, and nothing is left or damaged.
# bats file_tags=host
# shellcheck disable=SC2154,SC2016,SC2034
load helpers

setup_file() {
	load_objects known
	mkdir -p "$MAPS"
	create large array 4 64 100000
	cp "$BATS_TEST_DIRNAME/../../examples/record/count_close.c" "$BATS_FILE_TMPDIR"
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	mkdir disk tmp
	links=$(bpftool link)
	export TMPDIR=$PWD/tmp
	program="pinned $PINS/known_1000"
	# Each of these replaces a file.
	writers=(
		"prog hotspots 0.3 $program file disk/old.svg"
		"prog bench $program data_in $PACKET duration 0.2 save disk/old.svg"
		"export interval 0.1 count 3 file disk/old.svg"
		"record -a -e cpu-clock -o disk/old.svg sleep 0.2"
		"map save pinned $MAPS/large file disk/old.svg"
		"map save pinned $MAPS/large where key>9 file disk/old.svg"
	)
	printers=(
		"prog profile 0.3 $program interval 0.1"
		"prog profile 0.3 $program method sample"
		"prog top interval 0.1 count 3"
		"export interval 0.1 count 3"
		"record -e $BATS_FILE_TMPDIR/count_close.c sleep 0.2"
		"-j record -a -e cpu-clock sleep 0.2"
		"map dump pinned $MAPS/large"
		"prog impact 0.2"
		"prog verify file $OBJECTS/hot.bpf.o by line"
		"prog count file $OBJECTS/known.bpf.o name known_100 data_in $PACKET"
		"map top interval 0.1 count 3"
		"-j map errors 0.2 pinned $MAPS/large"
	)
}

teardown() {
	stop_what_was_started
	rm -rf "$PINS/passing"
	umount disk 2>/dev/null || true
}

statistics_are_off() {
	local before

	before=$(bpftool -j prog show pinned "$PINS/empty" | jq .run_cnt)
	bpftool prog run pinned "$PINS/empty" data_in "$PACKET"
	[[ $(bpftool -j prog show pinned "$PINS/empty" | jq .run_cnt) == "$before" ]]
}

nothing_is_left() {
	eventually nothing_of_ours_is_loaded
	eventually sh -c '! bpftool prog | grep -q count_close'
	eventually statistics_are_off
	[[ $(bpftool link) == "$links" && -z $(ls -A tmp) && $(ls -A disk) == old.svg ]]
}

@test "SIGKILL at random moments leaves nothing, and the old file or a whole new one" {
	mounts=$(</proc/self/mounts)
	for command in "${writers[@]}" "${printers[@]}"; do
		for _ in 1 2 3; do
			echo old >disk/old.svg
			delay=0.$(printf %03d $((RANDOM % 500)))
			echo "$command, after $delay"
			# shellcheck disable=SC2086
			timeout --foreground -s KILL "$delay" bpfgauge $command >/dev/null 2>&1 3>&- || true
			[[ $(tail -n 1 disk/old.svg | tr -d '\0' | tail -c 200) =~ ^old$|^\</svg\>$|^\}$|^bpf_map_info|\"end\":true ]] ||
				perf report -i disk/old.svg --stdio >/dev/null
		done
	done
	nothing_is_left
	[[ $(</proc/self/mounts) == "$mounts" ]]
}

@test "a full disk is an error, and spares the old file" {
	mount -t tmpfs -o size=4k none disk
	echo old >disk/old.svg
	for command in "${writers[@]}"; do
		# shellcheck disable=SC2086
		gauge_status 1 $command
		[[ $stderr == *"No space left"* && $(<disk/old.svg) == old ]]
	done
	for command in "${printers[@]}"; do
		run -1 sh -c "bpfgauge $command >/dev/full"
		[[ $output == *"No space left"* ]]
	done
	nothing_is_left
}

@test "a planted symbolic link is never written through" {
	echo old >precious
	ln -s ../precious disk/old.svg
	for command in "${writers[@]}" "prog dump xlated $program file disk/old.svg" "prog run $program data_in $PACKET data_out disk/old.svg"; do
		# shellcheck disable=SC2086
		fails 1 "is a symbolic link" $command
	done
	[[ $(<precious) == old ]]
}

@test "a closed pipe ends each quietly" {
	echo old >disk/old.svg
	for command in "${printers[@]}"; do
		run bash -c "exec > >(:); wait \$!; bpfgauge $command"
		[[ $status == 141 && -z $output ]]
	done
	nothing_is_left
}

# under LIMIT_FLAG VALUE: each command gives an error that says why, or its whole result.
under() {
	local -A whole=(
		["-j prog profile $program time -- bpftool prog run $program data_in $PACKET repeat 1000"]='"run_cnt":1000,'
		["-j prog hotspots 0.01 $program"]='"rows":'
		["-j prog top interval 10ms count 1"]='"known_3000"'
		["export interval 10ms count 1"]='bpf_map_memory_bytes{id="'"$(id_of map "$MAPS/large")"
		["-j prog bench $program data_in $PACKET duration 0.01"]='"count":1}'
		["record -e $OBJECTS/senders.bpf.o -e cpu-clock workload close 1"]='closed 4242'
		["map save pinned $MAPS/large file -"]='{"end":true}'
	)

	for command in "${!whole[@]}"; do
		status=0
		# shellcheck disable=SC2086
		prlimit "$1=$2" bpfgauge $command >out 2>err 3>&- || status=$?
		echo "$1=$2 $command: $status $(<err)"
		if ((status == 0)); then
			grep -qF "${whole[$command]}" out
		else
			((status < 128 || status == 255))
			grep -qiE 'error|too many' err
		fi
	done
}

# bats test_tags=plain_build
@test "a low limit on descriptors gives an error or the whole result" {
	echo old >disk/old.svg
	for limit in 4 5 6 7 8 9 10 12 14 17 20 24; do
		under --nofile "$limit"
	done
	nothing_is_left
}

# bats test_tags=plain_build
@test "so does a low limit on memory" {
	echo old >disk/old.svg
	for megabytes in 10 14 20 32 64; do
		under --as $((megabytes << 20))
	done
	nothing_is_left
}

@test "a target that is unloaded midway keeps its figures, and then goes" {
	for command in "prog profile" "prog hotspots" "prog profile method sample"; do
		bpftool prog load "$OBJECTS/hot.bpf.o" "$PINS/passing"
		# shellcheck disable=SC2086
		gauge -j $command pinned "$PINS/passing" -- sh -c "bpftool prog run pinned $PINS/passing data_in $PACKET repeat 400000; rm $PINS/passing"
		holds 'if type == "array" then .[0].run_cnt == 400000 else .rows[0].prog_name == "two_lines" end'
		eventually sh -c '! bpftool prog | grep -q two_lines'
	done
}

@test "the commands that survey the machine succeed while programs and maps come and go" {
	while bpftool prog loadall "$OBJECTS/troubled.bpf.o" "$PINS/passing"; do
		rm -r "$PINS/passing"
	done 3>&- &
	runner=$!
	for _ in 1 2 3; do
		gauge -j prog impact 0.3 by prog
		gauge -j map top interval 10ms count 20
		[[ $(jq -c 'select(any(.map_name == "large" and .entries == 100000))' <<<"$output" | wc -l) == 20 ]]
		gauge -j map errors 0.1 all
	done
	kill -0 "$runner"
}

@test "map watch goes on when its map is unpinned, and reports a full disk" {
	create passing hash 4 4 1
	id=$(id_of map "$MAPS/passing")
	bpfgauge -j map watch id "$id" interval 10ms >changes 3>&- &
	profiler=$!
	bpfgauge map watch id "$id" interval 10ms >/dev/full 2>errors 3>&- &
	full=$!
	changes_until() {
		bpfgauge map update id "$id" key 1 value "$RANDOM"
		"$@"
	}
	eventually changes_until grep -q "No space left" errors
	wait "$full" || (($? == 1))
	eventually changes_until test -s changes
	rm "$MAPS/passing"
	bpfgauge map update id "$id" key 1 value 65535
	eventually grep -qE '65535|"0xff","0xff"' changes
}

@test "two profiles of one program at once both count every run" {
	start_profile pinned "$PINS/known_100" time
	profile_runs known_100 1000 time
	holds '.[0].run_cnt == 1000'
	bpftool prog run pinned "$PINS/known_100" data_in "$PACKET" repeat 500
	stop_profile
	holds '.[0].run_cnt == 1500'
}

# bats test_tags=plain_build
@test "input past the limits is refused at once, in little memory" {
	limited() {
		run -"$1" timeout 10 prlimit --as=$((400 << 20)) bpfgauge "${@:3}"
		[[ $output == *"$2"* ]]
	}
	limited 1 "larger than the limit" prog bench pinned "$PINS/empty" data_in /dev/zero
	limited 1 "larger than the limit" prog bench pinned "$PINS/empty" data_in "$PACKET" baseline /dev/zero
	limited 1 "longer than the limit" batch file <(tr '\0' x </dev/zero)
	limited 1 "longer than 64 MiB" batch file <(yes "version \\")
	limited 2 "over 32 conditions" record -e cpu-clock --filter "$(printf 'pid > 0,%.0s' {1..5000})" true
	printf '[%.0s' {1..100000} >deep.json
	limited 1 "too deep" prog bench pinned "$PINS/empty" data_in "$PACKET" baseline deep.json
}
