# map top and map errors.
# shellcheck disable=SC2016,SC2034,SC2154
load helpers

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	load_objects troubled
	FILL=(bpftool prog run pinned "$PINS/fills" data_in "$PACKET" repeat 5000)
}

teardown() {
	stop_what_was_started
	[[ -n ${GUEST:-} ]] || terminal kill-server 2>/dev/null || true
	rm -rf "$PINS"
}

# holds_for NAME EXPRESSION: for the row of the pinned map.
holds_for() {
	holds "map(select(.map_id == $(id_of map "$MAPS/$1"))) | all($2)"
}

# bats test_tags=host,x86-5_10
@test "top has each map's entries, memory, owner and programs" {
	"${FILL[@]}"
	create unused hash 8 8 100000
	gauge -j map top count 1
	holds 'map(.bytes_memlock) | . == (sort | reverse)'
	holds_for tiny ".map_name == \"tiny\" and .type == \"hash\" and .entries == 10 and .max_entries == 10 and .percent_full == 100 and
		.bytes_unused == 0 and .prog_ids == [$(id_of prog "$PINS/fills")] and .owner == \"$PINS/fills\""
	holds_for evicting ".entries == $(bpftool -j map dump pinned "$MAPS/evicting" | jq length)"
	holds_for unused ".entries == 0 and .prog_ids == [] and .owner == \"$MAPS/unused\" and .bytes_unused == .bytes_memlock and
		.bytes_memlock == $(bpftool -j map show pinned "$MAPS/unused" | jq .bytes_memlock)"
	gauge map top count 1
	grep -E " 0 +100000 +0.0 +[0-9.]+M +[0-9.]+M +none hash .* unused$" <<<"$output"
	memory=$(bpftool -j map show | jq "map(select(.id == ($(bpftool -j prog show pinned "$PINS/fills" | jq -r '.map_ids | join(",")'))).bytes_memlock) | add")
	gauge -j map top count 1 by owner
	holds "map(select(.owner == \"$PINS/fills\")) | all(.maps == 5 and .bytes_memlock == $memory and .percent_full == 100)"
}

# bats test_tags=host,x86-5_10,arm64-6_12
@test "top shows how far behind a ring's reader is, and takes no record" {
	bpftool prog run pinned "$PINS/sends" data_in "$PACKET" repeat 256
	for _ in 1 2; do
		gauge -j map top count 1
		holds_for records '.bytes_unread == 256 * 64 and .percent_full == 25 and .entries == null'
	done
}

# bats test_tags=host
@test "an inner map has the owner and the programs of the map that holds it" {
	bpftool prog load "$OBJECTS/nested_maps.bpf.o" "$PINS/nested"
	outer=$(bpftool -j map show | jq 'map(select(.type | endswith("of_maps")).id) | max')
	gauge -j map top count 1
	holds "map(select(.outer_map_ids == [$outer])) | all(.owner == \"$PINS/nested\" and .prog_ids == [$(id_of prog "$PINS/nested")])"
}

# bats test_tags=host
@test "a large map is not counted in every period, and its count has an age" {
	create large hash 16 16 300000
	bare_map fill "$MAPS/large" 300000
	gauge -j map top count 4 interval 0.2
	output=$(tail -n 1 <<<"$output")
	holds_for large '.entries == 300000 and .entries_age_seconds > 0.3'
	holds_for tiny '.entries_age_seconds == 0'
}

# bats test_tags=host
@test "on a terminal, top sorts, filters and opens a map's entries" {
	bpfgauge map update pinned "$MAPS/old_flows" key .saddr=10.9.8.7 value .pkts=4242
	terminal new-session -d -x 120 -y 30 "bpfgauge map top"
	shows "*maps, by memory*is unused*ENTRIES*many*"
	terminal send-keys f / old_fl Enter
	shows "1 of * maps, by fullness*old_flows*"
	terminal send-keys Enter
	shows "old_flows (id *saddr*10.9.8.7*4242*"
}

# bats test_tags=x86,arm64-6_12
@test "5,000 new keys into a hash of 10 give 4,990 E2BIG, on the right line" {
	gauge -j map errors all -- "${FILL[@]}"
	holds "map(select(.map_name == \"tiny\") | [.error, .count, .prog_id, .prog_name, .source[:26], .lower_bound]) ==
		([$(id_of prog "$PINS/fills"), \"fills\"] as \$prog | [[\"ENOENT\", 5000] + \$prog + [\"bpf_map_update_elem(&tiny,\", false],
		[\"E2BIG\", 4990] + \$prog + [\"bpf_map_update_elem(&tiny,\", false]])"
	holds 'map(select(.map_name == "tiny" and .error == "E2BIG")) | all((.source | endswith("the hash */")) and .line > 0 and (.file | endswith("troubled.bpf.c")))'
	holds_for tiny_per_cpu '.error == "E2BIG" and .count == 4990'
	# An LRU's evictions are the keys that were added, less those that are left.
	holds_for evicting ".error == \"evicted\" and (.source | endswith(\"the LRU */\")) and
		.count == 5000 - $(bpftool -j map dump pinned "$MAPS/evicting" | jq length)"
	# Some kernels cannot probe a trie. It is then named, and shown as full.
	if [[ $stderr == *"cannot see"*lpm_trie* ]]; then
		holds_for few_prefixes '.error == "full" and .count == null'
	else
		holds_for few_prefixes '.error == "ENOSPC" and .count == 4990'
	fi
	[[ $stderr == *"cannot see"*ringbuf* ]]
	eventually nothing_of_ours_is_loaded
}

# bats test_tags=x86-6_12
@test "errors keeps to the maps that are named, and sees a system call's failures too" {
	gauge -j map errors pinned "$MAPS/tiny" -- sh -c "${FILL[*]}; ! bpftool map update pinned $MAPS/tiny key 0 0 0 9 value 0 0 0 0 0 0 0 0"
	holds 'map([.map_name, .count, .prog_name]) == [["tiny", 5000, "fills"], ["tiny", 4990, "fills"], ["tiny", 1, null]]'
	gauge map errors 0.2 pinned "$MAPS/tiny"
	[[ $output == "No failed update or eviction was seen in"* && -z $stderr ]]
}

# bats test_tags=x86-6_12
@test "under a budget the counts are lower bounds, and SIGKILL leaves no probe" {
	# One endless test run would hold up the grace periods that attaching waits for, and each
	# repeated run of an XDP program sleeps for longer than the probes stay attached.
	# bpftool keeps a descriptor open for each line.
	prlimit --nofile=1000000 bpftool batch file <(yes "${FILL[*]:1:6}" 3>&-) >/dev/null 3>&- &
	runner=$!
	eventually sh -c "bpftool -j map dump pinned $MAPS/tiny | jq -e 'length == 10'"
	gauge -j map errors 4 pinned "$MAPS/tiny" budget 1
	holds 'all(.lower_bound and .count > 0)'
	[[ $stderr =~ attached\ for\ only\ ([0-9]+)\. ]]
	((BASH_REMATCH[1] < 30))
	stop_what_was_started
	bpfgauge map errors all 3>&- &
	eventually sh -c 'bpftool link show | grep -q tracing'
	kill -KILL $!
	eventually nothing_of_ours_is_loaded
}

# On arm64, probes on the kernel's own functions need Linux 6.4.
# bats test_tags=host,arm64-6_1
@test "errors counts failures, or else says why not and shows which maps are full" {
	gauge -j map errors pinned "$MAPS/tiny" pinned "$MAPS/many" -- "${FILL[@]}"
	if [[ -z ${GUEST:-} ]] && bpftool prog load "$OBJECTS/fentry.bpf.o" "$PINS/fentry"; then
		holds 'any(.error == "E2BIG" and .count == 4990)'
	else
		holds 'map([.map_name, .error, .count, .percent_full]) == [["tiny", "full", null, 100]]'
		[[ $stderr == *fentry*"no failures are counted"* ]]
	fi
	fails 1 "nowhere" map errors 1 name nowhere
}
