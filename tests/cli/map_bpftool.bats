# bpftool's map commands, beside bpftool on the same maps.
# bats file_tags=host
# shellcheck disable=SC2154
load helpers

setup() {
	load_objects maps
}

teardown() {
	rm -rf "$PINS"
}

# Both tools give the same plain text, the same JSON, and the same status.
same() {
	local form tool

	for form in "" -j -p; do
		for tool in bpftool bpfgauge; do
			{ $tool ${form:+"$form"} map "$@" 2>/dev/null || echo "status $?"; } >"$BATS_TEST_TMPDIR/$tool"
		done
		diff "$BATS_TEST_TMPDIR"/{bpftool,bpfgauge}
	done
}

# $1 bytes from a seeded generator, with zeroes and letters among them.
some_bytes() {
	local choices=(0 0 65 66 255 128 1 "$((RANDOM % 256))") i

	for ((i = 0; i < $1; i++)); do
		echo $((RANDOM % 3 ? choices[RANDOM % 8] : RANDOM % 256))
	done
}

size_of() {
	bpftool -j map show pinned "$MAPS/$1" | jq ".bytes_$2"
}

# bats test_tags=x86-6_1
@test "show, dump, lookup and getnext agree on maps with BTF" {
	RANDOM=1
	for name in kinds padded by_name per_cpu recent; do
		for _ in 1 2 3; do
			mapfile -t key < <(some_bytes "$(size_of "$name" key)")
			# shellcheck disable=SC2046
			bpftool map update pinned "$MAPS/$name" key "${key[@]}" value $(some_bytes "$(size_of "$name" value)")
		done
		same lookup pinned "$MAPS/$name" key "${key[@]}"
		same getnext pinned "$MAPS/$name"
		same dump pinned "$MAPS/$name"
	done
	bpftool map update pinned "$MAPS/rules" key 8 0 0 0 10 0 0 0 value 1 0 0 0 1 187 0 0
	for name in rules rules6 cpu_array locked outer maps_data maps_rodata; do
		same dump pinned "$MAPS/$name"
		same -f show pinned "$MAPS/$name"
	done
}

@test "they agree on maps without BTF, whatever the sizes" {
	RANDOM=2
	while read -r type key_size value_size flags; do
		create "$type$key_size$value_size" "$type" "$key_size" "$value_size" 3 "$flags"
		map=(pinned "$MAPS/$type$key_size$value_size")
		mapfile -t key < <(echo 2 && yes 0 | head -n $((key_size - 1)))
		same dump "${map[@]}"
		[[ $type == *array ]] || same lookup "${map[@]}" key "${key[@]}"
		# shellcheck disable=SC2046
		same update "${map[@]}" key "${key[@]}" value $(some_bytes "$value_size")
		same dump "${map[@]}"
		same lookup "${map[@]}" key "${key[@]}"
		same show "${map[@]}"
	done <<-EOF
		hash 1 1
		hash 4 20
		hash 20 4
		hash 12 12
		hash 16 16
		array 4 8
		percpu_array 4 4
		percpu_hash 20 20
		lru_hash 4 4
		lru_percpu_hash 4 12
		lpm_trie 8 4 1
	EOF
}

@test "they agree where a name matches several maps, and a write to it is refused" {
	bpftool prog loadall "$OBJECTS/maps.bpf.o" "$PINS/again" pinmaps "$PINS/again_maps"
	create twin hash 4 4 1
	bpftool map create "$MAPS/twin2" name twin type array key 4 value 4 entries 1
	same dump name twin
	same show name twin
	same dump name cpu_array
	fails 1 "matches 2 maps: id $(id_of map "$MAPS/twin"), id" map update name twin key 0 value 1
}

@test "bytes are spelt as for bpftool, with its short words" {
	create plain hash 2 4 4
	gauge m u p "$MAPS/plain" k 010 0x10 v h 0a B c -1 a
	[[ $(raw_entries plain) == "0810 0a0b0cff" ]]
	refused "has that key already" plain update key 8 16 value 0 0 0 0 noexist
	gauge_status 254 map update pinned "$MAPS/plain" key 9 9 value 0 0 0 0 exist
	gauge map de pinned "$MAPS/plain" key hex 08 10
	[[ -z $(raw_entries plain) ]]
	gauge_status 254 map delete pinned "$MAPS/plain" key hex 08 10
	gauge_status 254 map getnext pinned "$MAPS/plain"
}

@test "a wrong count of bytes, or one that is too large, is refused" {
	create plain hash 1 4 4
	refused "expected 4 bytes, not 3" plain update key 1 value 1 2 3
	refused "expected 4 bytes, not 5" plain update key 1 value 1 2 3 4 5
	refused "256 does not fit in a byte" plain update key 256 value 1 2 3 4
	refused "8080 does not fit in a byte" plain update key 1 value 8080 0 0 0
	fails 2 "not '4294967297'" map dump id 4294967297
	fails 1 "no map has the name 'rulez'"$'\nHint: did you mean rules?' map dump name rulez
}

@test "create makes what bpftool makes, and pin and freeze work on it" {
	words=(type hash_of_maps key 8 value 4 entries 7 name made flags 1 inner_map pinned "$MAPS/inner")
	gauge map create "$MAPS/ours" "${words[@]}"
	bpftool map create "$MAPS/theirs" "${words[@]}"
	diff <(bpftool -j map show pinned "$MAPS/ours" | jq 'del(.id)') \
		<(bpftool -j map show pinned "$MAPS/theirs" | jq 'del(.id)')
	fails 1 "needs 'flags 1'" map create "$MAPS/trie" type lpm_trie key 8 value 4 entries 1 name trie
	gauge map pin pinned "$MAPS/padded" "$MAPS/second_pin"
	fails 2 "has no command 'freez'" map freez pinned "$MAPS/second_pin"
	gauge map freeze pinned "$MAPS/second_pin"
	[[ $(bpftool map show pinned "$MAPS/padded") == *frozen* ]]
	refused "is frozen" padded update key .id=1 value 1
	refused "is frozen" maps_rodata update key 0 value .constant=1
}

@test "queues and stacks" {
	create pile stack 0 4 2
	for name in backlog pile; do
		same peek pinned "$MAPS/$name"
		gauge_status 254 -j map pop pinned "$MAPS/$name"
		[[ $output == null ]]
		gauge map push pinned "$MAPS/$name" value 300
		gauge map enqueue pinned "$MAPS/$name" value 2 0 0 0
		same peek pinned "$MAPS/$name"
		fails 1 "is full" map push pinned "$MAPS/$name" value 3
	done
	gauge -j map dequeue pinned "$MAPS/backlog"
	holds '.value == ["0x2c", "0x01", "0x00", "0x00"]'
	gauge map pop pinned "$MAPS/pile"
	[[ $output == "value: 02 00 00 00" ]]
	gauge map clear pinned "$MAPS/pile"
	run -254 bpftool map peek pinned "$MAPS/pile"
}

@test "a dump of a queue or ring buffer names the command that can" {
	fails 1 "'map peek'" map dump pinned "$MAPS/backlog"
	fails 1 "'map event_pipe'" map dump pinned "$MAPS/ring"
}

@test "a bloom filter is tested for a value" {
	create bloom bloom_filter 0 4 1000
	gauge map push pinned "$MAPS/bloom" value 10.0.0.1
	gauge map peek pinned "$MAPS/bloom" value 10 0 0 1
	gauge_status 254 map peek pinned "$MAPS/bloom" value 10.0.0.2
}

@test "program arrays and maps of maps take objects as values" {
	create jumps prog_array 4 4 4
	gauge map update pinned "$MAPS/jumps" key 2 value pinned "$PINS/churn"
	[[ -z $stderr ]]
	same dump pinned "$MAPS/jumps"
	same show pinned "$MAPS/jumps"
	gauge -jH map dump pinned "$MAPS/jumps"
	holds ". == [{key: 2, value: $(id_of prog "$PINS/churn")}]"
	gauge map update pinned "$MAPS/outer" key 7 value id "$(id_of map "$MAPS/inner")"
	[[ $(raw_entries outer | wc -l) == 2 ]]
}

@test "an update to a program array that nobody holds warns to pin it" {
	bpftool prog loadall "$OBJECTS/tail_call.bpf.o" "$PINS/chain"
	id=$(bpftool -j prog show pinned "$PINS/chain/chain_start" | jq '.map_ids[0]')
	gauge map update id "$id" key 0 value pinned "$PINS/chain/chain_end"
	[[ $stderr == Warning:*"pin it"* ]]
}

# Starts a reader, sends one record once it listens, and stops it. The rest are its words.
listen() {
	"$@" >"$BATS_TEST_TMPDIR/records" 3>&- &
	eventually sh -c "ls -l /proc/$!/fd | grep -q eventpoll"
	sleep 0.3
	taskset -c 0 bpftool prog run pinned "$PINS/send_record" data_in "$PACKET" >/dev/null
	sleep 0.3
	kill -TERM $!
	wait $!
	sed -E 's/@[0-9.]+|"timestamp":[0-9]+,//' "$BATS_TEST_TMPDIR/records" | grep -v Stopping
}

@test "event_pipe prints a perf event array as bpftool does, and reads ring buffers" {
	theirs=$(listen bpftool map event_pipe pinned "$MAPS/events")
	[[ $theirs == *"01 02 03 04" && $(listen bpfgauge map event_pipe pinned "$MAPS/events") == "$theirs" ]]
	output=$(listen bpfgauge -j map event_pipe pinned "$MAPS/events" cpu 0 index 0)
	holds '. == [{type: 9, cpu: 0, index: 0, data: [1, 2, 3, 4]}]'
	output=$(listen bpfgauge -j map event_pipe pinned "$MAPS/ring")
	holds 'length == 4 and all(.data == [1, 2, 3, 4])'
}
