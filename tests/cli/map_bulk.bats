# keys FILE, count, clear, save, restore, copy and diff.
# bats file_tags=host
# shellcheck disable=SC2154
load helpers

SAMPLES=$BATS_TEST_DIRNAME/samples

setup() {
	load_objects maps upgrade
	cd "$BATS_TEST_TMPDIR" || return
}

teardown() {
	stop_what_was_started
	rm -rf "$PINS"
}

on() {
	gauge map "$2" pinned "$MAPS/$1" "${@:3}"
}

fill_first() {
	on first update key 1 value .packets=300 .action=DROP .mark=4
	# Its padding is not zero, so this one is saved as bytes.
	bpftool map update pinned "$MAPS/first" key 2 0 0 0 value 5 0 0 0 0 0 0 0 6 9 9 9
}

@test "a blocklist goes in and out, however it was saved" {
	printf '# list\n10.0.0.0/8\n192.0.2.1\n192.0.2.1/32\n' >clean
	printf '\xef\xbb\xbf# list\r\n\r\n  10.0.0.0/8\t# ours\r\n.prefixlen=32 .addr=192.0.2.1\r192.0.2.1 ' >messy
	on rules update keys clean value .action=DROP
	expected=$(raw_entries rules)
	[[ $expected == $'080000000a000000 0100000000000000\n20000000c0000201 0100000000000000' ]]
	on rules delete keys messy
	[[ -z $(raw_entries rules) ]]
	gzip <messy | on rules update keys - value .action=drop
	[[ $(raw_entries rules) == "$expected" ]]
	iconv -t UTF-16 clean >wide
	refused "UTF-16" rules delete keys wide
}

@test "keys FILE keeps the fields that it does not name, and passes over absent keys to delete" {
	on first update key 1 value .packets=300
	seq 1 2 | on first update keys - value .mark=7
	[[ $(raw_entries first) == $'01000000 2c0100000000000007000000\n02000000 000000000000000007000000' ]]
	printf '%s\n' 9 1 8 2 7 >keys
	on first delete keys keys
	[[ -z $(raw_entries first) && $stderr == *"3 of the 5 keys were not in"* ]]
}

@test "keys FILE checks all of it first, and names the line" {
	on first update key 1 value .packets=300
	printf '2\n\n3\n-4\n' >keys
	refused "keys line 4: -4 does not fit" first update keys keys value .mark=1
	seq 2 5 >keys
	refused "more entries than fit" first update keys keys value .mark=1
	seq 1 9 >keys
	refused "more entries than fit" first update keys keys value .mark=1
	printf '2\n1\n' >keys
	refused "has the key 1" first update keys keys value .mark=1 noexist
	printf '1\n2 or so\n' >keys
	refused "line 2: 'or' follows the key" first delete keys keys
}

# bats test_tags=x86-5_10
@test "count and clear, over many batches" {
	create big hash 4 64 30000
	seq 20000 | on big update keys - value '"x"'
	gauge -j map count pinned "$MAPS/big"
	holds '. == {entries: 20000, max_entries: 30000}'
	on big clear
	[[ -z $(raw_entries big) ]]
	on cpu_array update key 1 value 5
	on cpu_array clear
	[[ $(raw_entries cpu_array) != *05* ]]
}

# bats test_tags=x86-5_10
@test "save, clear and restore give back the very bytes, through jq too" {
	fill_first
	on kinds update key 1 value .u64=18446744073709551615 .s128=-5 .ip=::2 .name=é .word=7
	on per_cpu update key 1 value .bytes=9007199254740993 cpu 1
	on rules6 update key 2001:db8::/32 value 1
	on maps_data update key 0 value .limit=77
	create untyped percpu_hash 3 5 2
	on untyped update key 1 2 3 value 1 2 3 4 5
	for name in first kinds per_cpu rules6 maps_data untyped; do
		expected=$(raw_entries "$name")
		on "$name" save file "$name.gz"
		on "$name" clear
		[[ $(raw_entries "$name") != "$expected" ]]
		zcat "$name.gz" | jq . | on "$name" restore file -
		[[ $(raw_entries "$name") == "$expected" && $(stat -c %a "$name.gz") == 600 ]]
		gauge map diff file "$name.gz" pinned "$MAPS/$name"
	done
}

@test "restore takes entries with no header, and bpftool's dump" {
	fill_first
	on per_cpu update key 1 value .bytes=5 cpu 1
	for name in first per_cpu; do
		expected=$(raw_entries "$name")
		bpftool -j map dump pinned "$MAPS/$name" >theirs
		bpfgauge map save pinned "$MAPS/$name" file - | grep '^{"key"' >lines
		{ printf '\xef\xbb\xbf' && sed 's/$/\r\n/' lines; } >windows
		for file in theirs lines windows; do
			on "$name" clear
			on "$name" restore file "$file"
			[[ $(raw_entries "$name") == "$expected" ]]
		done
	done
}

@test "the first format's sample still restores" {
	on wider restore file "$SAMPLES/snapshot-v1.jsonl"
	gauge -jH map dump pinned "$MAPS/wider"
	holds 'sort_by(.key) == [{key: 1, value: {added: 0, mark: 4, action: "DROP", packets: 300}},
		{key: 2, value: {added: 0, mark: 6, action: "PASS", packets: 5}}]'
}

@test "restore and copy go by field name, and refuse by name what would be dropped or cut" {
	fill_first
	on first save file snapshot
	on wider restore file snapshot
	expected=$(raw_entries wider)
	on wider clear
	on first copy to pinned "$MAPS/wider"
	[[ $(raw_entries wider) == "$expected" && $expected == *" 00000000000000000600000000000000""0500000000000000" ]]
	refused "field .packets: 300 does not fit" narrower restore file snapshot
	refused "no field 'mark'" poorer restore file snapshot
	fails 1 "no field 'mark'" map copy pinned "$MAPS/first" to pinned "$MAPS/poorer"
	[[ -z $(raw_entries poorer) ]]
	refused "'packets' is in network order on only one side" swapped restore file snapshot
	fails 1 "'packets' would be cut" map copy pinned "$MAPS/first" to pinned "$MAPS/rounded"
}

@test "a file that could be read two ways is refused, or read as JSON means it" {
	on rules update key 10.0.0.0/8 value .port=443
	bpftool map dump pinned "$MAPS/rules" >plain
	refused "either byte order" rules restore file plain
	create untyped hash 16 8 1
	echo '{"key": "::3", "value": "7"}' | on untyped restore file -
	[[ $(raw_entries untyped) == "$(printf '%031d3' 0) 0700000000000000" ]]
	echo "'\"123\"'" >keys
	refused "single quote" by_name update keys keys value DROP
}

@test "restore merges, and replace makes room by removing stale keys" {
	seq 1 3 | on first update keys - value .mark=1
	on first save file snapshot
	on first clear
	seq 3 6 | on first update keys - value .mark=2
	refused "more entries than fit" first restore file snapshot
	on first restore file snapshot replace
	[[ $(raw_entries first | cut -c2,27 | xargs) == "11 21 31" ]]
	on first update key 9 value .mark=2
	on first restore file snapshot
	[[ $(raw_entries first | wc -l) == 4 ]]
}

@test "while replace runs, a key that is in both is never absent" {
	for network in 1 2; do
		{ echo 10.0.0.1 && seq -f "10.$network.0.%g" 200; } | on rules update keys - value .port="$network"
		on rules save file "$network"
		on rules clear
	done
	on rules restore file 1
	keep_running watch_key
	for _ in {1..30}; do
		bpfgauge map restore pinned "$MAPS/rules" file 2 replace
		bpfgauge map restore pinned "$MAPS/rules" file 1 replace
	done
	output=$(bpftool -j map dump pinned "$MAPS/maps_bss")
	holds '.[0].formatted.value[".bss"] | add | .looks > 0 and .absences == 0'
}

@test "a snapshot that was cut short, anywhere, is recognised" {
	fill_first
	on first save file whole
	on first save file whole.gz
	on first update key 1 value .mark=99
	for lines in 0 1 2 3; do
		head -n "$lines" whole >part
		refused "cut short" first restore file part replace
	done
	for file in whole whole.gz; do
		for drop in 3 20 100; do
			head -c "-$drop" "$file" >part
			refused "cut short" first restore file part
		done
	done
}

@test "a bad snapshot changes nothing, and its error names the line and field" {
	on first update key 1 value .packets=300
	on first save file good
	on first clear
	while IFS='|' read -r line message; do
		sed "2a $line" good >bad
		refused "bad line 3: $message" first restore file bad
	done <<-'EOF'
		{"key":2,"value":{"mark":256}}|value: field .mark: 256 does not fit
		{"key":2,"value":{"action":"BURN"}}|value: field .action: the enum has no name
		{"key":2,"value":["0x01"]}|value: expected 12 bytes, not 1
		{"key":2}|the entry has no "value"
		{"key":2,"value":{"mark":1,}}|value: bad JSON
		key 2|expected a JSON object
	EOF
	echo '{"key":{"id":1},"value":9007199254740993}' >rounded
	refused "beyond 2^53" padded restore file rounded
	refused "snapshot is of a map of type hash" recent restore file good
	sed '1s/"version":1/"version":99/' good >future
	refused "format version is 99" first restore file future
	sed '1s/"bit_offset":64/"bit_offset":6400/' good >damaged
	refused "layout is damaged" first restore file damaged
}

# bats test_tags=plain_build
@test "input past the limits is refused in bounded memory" {
	ulimit -v 400000
	{ printf '{"key":1,"value":"' && yes | tr -d '\n'; } | refused "limit of 64 MiB" first restore file -
	yes | tr -d '\n' | refused "limit of 64 MiB" first delete keys -
	{ printf '{"key":1,"note":' && yes '[' | head -n 65 && yes ']' | head -n 65 && echo '}'; } |
		refused "deeper than the limit of 64" first restore file -
	{ printf '{"key":' && yes '['; } | refused "deeper than the limit of 64" first restore file -
}

@test "a save that fails or is killed leaves the old file, and nothing else" {
	create big hash 4 64 30000
	seq 30000 | on big update keys - value '"x"'
	mkdir small
	run -0 unshare -m sh -c "mount -t tmpfs -o size=64k tmpfs small && cd small && echo old >file
		bpfgauge map save pinned $MAPS/big file file; echo status \$?
		bpfgauge map save pinned $MAPS/big file file.gz >/dev/null; echo status \$?
		(ulimit -f 8; bpfgauge map save pinned $MAPS/big file file); cat file; ls -A"
	[[ $output == *"No space left"*"status 1"*"No space left"*"status 1"*$'\nold\nfile' ]]
	ln -s victim link
	fails 1 "symbolic link" map save pinned "$MAPS/first" file link
	[[ ! -e victim ]]
	for words in "save pinned $MAPS/big file -" "dump pinned $MAPS/big"; do
		run -1 sh -c "bpfgauge map $words >/dev/full"
		[[ $output == *"No space left"* ]]
	done
}

@test "copy fills another map, and checks first that it has room" {
	create source hash 4 4 5000
	create same hash 4 4 5000
	create small hash 4 4 100
	create other_size hash 4 8 5000
	seq 3000 | on source update keys - value 7
	on source copy to pinned "$MAPS/same"
	on source copy to pinned "$MAPS/same"
	[[ $(raw_entries same) == "$(raw_entries source)" ]]
	fails 1 "more entries than fit" map copy pinned "$MAPS/source" to pinned "$MAPS/small"
	fails 1 "expected 8 bytes, not 4" map copy pinned "$MAPS/source" to pinned "$MAPS/other_size"
	[[ -z $(raw_entries small)$(raw_entries other_size) ]]
}

@test "diff lists what was changed, removed and added, and exits with 3" {
	printf '10.0.0.0/8\n10.1.0.0/16\n10.2.0.0/16\n' | on rules update keys - value .port=1
	on rules save file before
	gauge -j map diff file before pinned "$MAPS/rules"
	holds '. == []'
	on rules update key 10.0.0.0/8 value .port=2
	on rules delete key 10.1.0.0/16
	on rules update key 192.0.2.1 value .port=3
	gauge_status 3 -j map diff file before pinned "$MAPS/rules"
	holds 'map([.key, .old.port, .new.port]) | sort ==
		[["10.0.0.0/8", 1, 2], ["10.1.0.0/16", 1, null], ["192.0.2.1/32", null, 3]]'
	gauge_status 3 map diff file before pinned "$MAPS/rules"
	[[ $output == *'+ "192.0.2.1/32"  {"action":"PASS","port":3,"weight":0}'* ]]
}

@test "long work shows progress on a terminal, and only there" {
	create big hash 4 4 30000
	slowly="{ seq 5000; sleep 0.4; seq 5001 25000; } | bpfgauge map update pinned $MAPS/big keys - value 1"
	[[ $(script -qec "$slowly" /dev/null) == *"checking: "*" entries"* ]]
	[[ -z $(bash -c "$slowly" 2>&1) ]]
}
