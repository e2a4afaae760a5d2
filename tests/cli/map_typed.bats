# Typed keys and values, in both directions. The bytes are always checked through bpftool.
# bats file_tags=host
# shellcheck disable=SC2154
load helpers

setup() {
	load_objects maps
}

teardown() {
	stop_what_was_started
	rm -rf "$PINS"
}

update() {
	gauge map update pinned "$MAPS/$1" "${@:2}"
}

readable() {
	gauge -jH map "$1" pinned "$MAPS/$2" "${@:3}"
}

# bats test_tags=arm64-6_1
@test "a rule is written by name, in network order, and changed in part" {
	update rules key 10.0.0.0/8 value .action=DROP .port=443
	update rules key 10.0.0.0/8 value .weight=7
	[[ $(raw_entries rules) == "080000000a000000 0100000001bb0700" ]]
	readable dump rules
	holds '. == [{key: "10.0.0.0/8", value: {action: "DROP", port: 443, weight: 7}}]'
}

@test "every kind of field is stored as C would store it, and reads back" {
	update kinds key 1 value .u8=255 .s8=-128 .flag=true .s16=-2 .port=443 .u32=0xffffffff \
		.s64=-9223372036854775808 .u64=9007199254740993 .s128=-1 \
		.u128=340282366920938463463374607431768211455 .nibble=-1 .verdict=drop .level=BELOW \
		.full=abcd .name='"123"' '.tags[1][0]=7' .limits.burst=20 .half=513 .its_twin=-1 \
		.saddr=10.0.0.1 .sequence=1 .dst_mac=02:00:00:00:00:01 .ip=2001:db8::1 .gateway=::1
	output=$(bpftool -j map lookup pinned "$MAPS/kinds" key 1 0 0 0)
	holds '.formatted.value | .u8 == 255 and .s8 == -128 and .flag and .s16 == -2 and .port == 47873
		and .s128 == "0x" + "f" * 32 and .before == "0x0" and .nibble == "0xf" and .verdict == "0x1"
		and .level == "BELOW" and .full == [97, 98, 99, 100] and .name == "123"
		and .tags == [[0, 0], [7, 0]] and .limits == {rate: 0, burst: 20} and .saddr == 16777226
		and .sequence == 16777216 and .dst_mac == [2, 0, 0, 0, 0, 1] and .gateway.bytes[15] == 1'
	readable lookup kinds key 1
	holds '.value == {u8: 255, s8: -128, flag: true, s16: -2, port: 443, u32: 4294967295,
		s64: "-9223372036854775808", u64: "9007199254740993", s128: -1,
		u128: "340282366920938463463374607431768211455", before: 0, nibble: -1, verdict: "DROP",
		level: "BELOW", pointer: 0, full: "abcd", name: "123", tags: [[0, 0], [7, 0]],
		limits: {rate: 0, burst: 20}, word: 513, half: 513, other: 255, its_twin: -1,
		saddr: "10.0.0.1", sequence: 1, dst_mac: "02:00:00:00:00:01", ip: "2001:db8::1", gateway: "::1"}'
	update kinds key 2 value "$(jq -c .value <<<"$output")"
	[[ $(raw_entries kinds | cut -d' ' -f2 | uniq | wc -l) == 1 ]]
}

@test "setting a bitfield spares its neighbours, and an enum with no name is a number" {
	update kinds key 1 value .before=7 .verdict=3 .level=-7
	update kinds key 1 value .nibble=-8
	readable lookup kinds key 1
	holds '.value | .before == 7 and .nibble == -8 and .verdict == 3 and .level == -7'
}

@test "what does not fit is refused, never cut" {
	update kinds key 1 value .u8=1
	while IFS='|' read -r data message; do
		refused "$message" kinds update key 1 value .u32=5 "$data"
	done <<-'EOF'
		.u8=256|field .u8: 256 does not fit in 8 unsigned bits
		.u8=-1|does not fit
		.s8=128|does not fit in 8 signed bits
		.nibble=8|does not fit in 4 signed bits
		.u64=18446744073709551616|does not fit
		.u128=340282366920938463463374607431768211456|does not fit
		.u8=010|leading zero
		.u8=1.5|not a whole number
		.flag=2|neither true nor false
		.level=SIDEWAYS|one of: BELOW, LEVEL, ABOVE
		.full=abcde|room for 4
		.name=123|JSON string
		.tags[2][0]=1|index below 2
		.tags=[[1,2,3]]|room for only 2
		.saddr=::1|has 16 bytes
		.saddr=10.0.0.256|not an address
		.saddr=10.0.0.0/8|prefix length
		.limits={"rate":1|the JSON ends
		.limits.brust=1|the fields are: rate, burst
		.u32=6|same bytes
	EOF
	refused "longer than its address" rules update key 10.0.0.0/33 value .port=1
	refused "needs its prefix length" rules update key .addr=10.0.0.1 value .port=1
	refused "index 2 does not fit" cpu_array update key 2 value 1
}

@test "floats, NaN among them, are valid JSON in every form" {
	update reals key 0 value .narrow=1.5 .wide=-0.1
	update reals key 1 value .narrow=nan .wide=-inf
	[[ $(bpftool map lookup pinned "$MAPS/reals" key 0 0 0 0 -j) == *'"0x00","0x00","0xc0","0x3f"'* ]]
	gauge -j map dump pinned "$MAPS/reals"
	holds 'map(.formatted.value) == [{narrow: 1.5, wide: -0.1}, {narrow: "NaN", wide: "-Infinity"}]'
	fails 1 "does not fit in a float" map update pinned "$MAPS/reals" key 0 value .narrow=1e39
}

@test "padding is zero, and bytes that the readable form would lose print as bytes" {
	update padded key .id=1 .kind=2 value 3
	[[ $(raw_entries padded) == "0100000002000000 0300000000000000" ]]
	bpftool map update pinned "$MAPS/padded" key 1 0 0 0 2 0 9 0 value 4 0 0 0 0 0 0 0
	readable dump padded
	holds 'sort_by(.value) | map(.key) == [{id: 1, kind: 2}, ["0x01","0x00","0x00","0x00","0x02","0x00","0x09","0x00"]]'
	gauge map delete pinned "$MAPS/padded" key "$(jq -c 'max_by(.value).key' <<<"$output")"
	[[ $(raw_entries padded | wc -l) == 1 ]]
}

# bats test_tags=x86-5_10,x86-6_1
@test "in a trie, an address is its full prefix, and a new prefix inherits nothing" {
	update rules key 192.0.2.1 value .port=1
	update rules key 192.0.2.1/32 value .weight=2
	update rules key 10.0.0.0/8 value .action=DROP .weight=9
	update rules key 10.1.0.0/16 value .port=1
	readable dump rules
	holds 'map({(.key): [.value[]]}) | add == {"192.0.2.1/32": ["PASS", 1, 2],
		"10.0.0.0/8": ["DROP", 0, 9], "10.1.0.0/16": ["PASS", 1, 0]}'
	refused "has the key" rules update key 10.0.0.0/8 value .port=2 noexist
	update rules6 key 2001:db8::/32 value 6
	readable lookup rules6 key 2001:db8:1::5
	holds '.value == 6'
}

@test "without BTF, numbers, addresses and prefixes of the right size still work" {
	create plain hash 4 6 4
	create trie lpm_trie 8 2 4 1
	update plain key 10.0.0.1 value 02:00:00:00:00:01
	update plain key -2 value '"eth0"'
	update trie key 10.0.0.0/8 value 300
	[[ $(raw_entries plain) == $'0a000001 020000000001\nfeffffff 657468300000' ]]
	[[ $(raw_entries trie) == "080000000a000000 2c01" ]]
	refused "no BTF" plain update key .id=1 value 1 2 3 4 5 6
	refused "cannot be made into 6 bytes" plain update key 1 value 5
}

@test "a keyword's operand is data, even if it is help or a keyword" {
	for word in help value eth0; do
		update by_name key "$word" value DROP
	done
	readable dump by_name
	holds 'map(.key) | sort == ["eth0", "help", "value"]'
}

@test "a per-CPU value goes to every CPU or to one, and sum adds them beyond the field's size" {
	update per_cpu key 1 value .packets=4000000000 .bytes=1
	update per_cpu key 1 value .bytes=10 cpu 1
	output=$(bpftool -j map lookup pinned "$MAPS/per_cpu" key 1 0 0 0)
	cpus=$(jq '.values | length' <<<"$output")
	holds '.formatted.values | all(.value == {packets: 4000000000, bytes: (if .cpu == 1 then 10 else 1 end)})'
	readable dump per_cpu sum
	holds ". == [{key: 1, value: {packets: (4000000000 * $cpus), bytes: (9 + $cpus)}}]"
	gauge -j map dump pinned "$MAPS/per_cpu" sum
	holds ".[0] | .value == null and .formatted.value.packets == 4000000000 * $cpus"
	refused "there is no CPU 9999" per_cpu update key 1 value .bytes=1 cpu 9999
}

@test "globals are set by name, and a counter beside them loses no count" {
	bpftool prog run pinned "$PINS/count_hit" data_in "$PACKET" repeat 60000000 3>&- &
	while kill -0 $! 2>/dev/null; do
		bpfgauge map update pinned "$MAPS/maps_data" key 0 value .limit=100 .greeting=hello
	done
	output=$(bpftool -j map dump pinned "$MAPS/maps_data")
	holds '.[0].formatted.value[".data"] | add == {limit: 100, hits: 60000001, greeting: "hello"}'
	gauge -H map dump pinned "$MAPS/maps_data"
	[[ $output == *$'\nlimit     100\n'* ]]
}

@test "a value with a spin lock is read and written under it" {
	keep_running bump_locked
	for _ in {1..40}; do
		bpfgauge map update pinned "$MAPS/locked" key 0 value .first=5 .second=5
		bpfgauge -jH map lookup pinned "$MAPS/locked" key 0
		bpfgauge -jH map dump pinned "$MAPS/locked" | tr -d '[]'
	done >"$BATS_TEST_TMPDIR/seen"
	jq -se 'length == 80 and all(.value.first == .value.second) and any(.value.first > 5)' "$BATS_TEST_TMPDIR/seen"
}

@test "-H prints a table, in which text stays text" {
	update rules key 10.0.0.0/8 value .action=DROP .port=443
	gauge -H map dump pinned "$MAPS/rules"
	[[ $output == $'key         action  port  weight\n10.0.0.0/8  DROP    443   0' ]]
	update by_name key $'a\e[2J b' value PASS
	gauge -H map dump pinned "$MAPS/by_name"
	[[ $output == *'"a\u001b[2J b"  PASS' ]]
}

@test "inner opens a map of maps" {
	update inner key 0 value 42
	readable dump outer inner
	holds ".[0] | .value == $(id_of map "$MAPS/inner") and .inner == [{key: 0, value: 42}]"
	gauge -H map dump pinned "$MAPS/outer" inner
	[[ $output == *"name inner"*$'\n0    42' ]]
	bpftool map create "$MAPS/queues" name queues type array_of_maps key 4 value 4 entries 1 inner_map pinned "$MAPS/backlog"
	update queues key 0 value pinned "$MAPS/backlog"
	readable dump queues inner
	holds 'length == 1 and .[0].inner == null'
}

# bats test_tags=x86-6_1
@test "a dump while keys come and go ends, with each stable key once" {
	seq 0 2 2046 >"$BATS_TEST_TMPDIR/even"
	update churned keys "$BATS_TEST_TMPDIR/even" value 0
	awk '{ print "0.0." int($1 / 256) "." $1 % 256 }' "$BATS_TEST_TMPDIR/even" | update rules keys - value .port=7
	keep_running churn
	for _ in 1 2 3 4 5; do
		readable dump churned
		holds 'map(.key) | length == (unique | length) and (map(select(. % 2 == 0)) | length) == 1024'
		readable dump rules
		holds '(map(.key) | length == (unique | length))
			and (map(select(.key | test("[02468]/"))) | length == 1024 and all(.value.port == 7))'
	done
}

# With a second CPU, about one walk in a hundred of this trie skips a key.
@test "a trie that changes while it is read loses no stable key" {
	seq 0 2 2046 | awk '{ print "0.0." int($1 / 256) "." $1 % 256 }' | update rules keys - value .port=7
	keep_running churn
	printf "map count pinned $MAPS/rules where value.port==7%.0s\n" {1..600} >"$BATS_TEST_TMPDIR/counts"
	gauge -j batch file "$BATS_TEST_TMPDIR/counts"
	holds 'length == 600 and all(.output.entries == 1024)'
}
