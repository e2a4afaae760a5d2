# Writes that could damage a map or a file, and inputs that could be misread.
# bats file_tags=host
# shellcheck disable=SC2016,SC2154
load helpers

setup() {
	load_objects cases maps
	cd "$BATS_TEST_TMPDIR" || return
}

teardown() {
	stop_what_was_started
	rm -rf "$PINS"
}

on() {
	gauge map "$2" pinned "$MAPS/$1" "${@:3}"
}

count_of() {
	bpftool -j map dump pinned "$MAPS/$1" | jq length
}

@test "where the BTF cannot be read, typed data is refused and bytes still work" {
	limited=(setpriv --bounding-set '-all,+bpf,+perfmon' bpfgauge map)
	on ports update key 80 value 1
	on ports save file typed
	on ports clear
	for words in "update pinned $MAPS/ports key 443 value 1 0 0 0" "update pinned $MAPS/ports key 1 187 value 7" \
		"restore pinned $MAPS/ports file typed" "copy pinned $MAPS/hosts to pinned $MAPS/expiring"; do
		# shellcheck disable=SC2086
		run -1 "${limited[@]}" $words
		[[ $output == *"Error: "*"reading its BTF needs CAP_SYS_ADMIN"* && -z $(raw_entries ports) ]]
	done
	run -0 "${limited[@]}" update pinned "$MAPS/ports" key 1 187 value 7 0 0 0
	[[ $(raw_entries ports) == "01bb 07000000" && $output == "Warning: "*CAP_SYS_ADMIN* ]]
}

@test "an LRU map with a list for each CPU keeps its entries through save and restore" {
	size=$((2048 * $(nproc --all))) count=$((1500 * $(nproc)))
	create shares lru_hash 4 4 "$size" 2
	seq "$count" | on shares update keys - value 5
	[[ $(count_of shares) == "$count" ]]
	on shares save file snapshot
	on shares restore file snapshot
	[[ $(count_of shares) == "$count" ]]
	sed 's/"value":\["0x05"/"value":["0x06"/' snapshot >changed
	refused "could evict entries" shares restore file changed
	on shares clear
	on shares restore file changed
	[[ $(raw_entries shares | grep -c ' 06000000$') == "$count" ]]
}

@test "an LRU map that could evict what it holds is refused, and one that was empty says what is in" {
	# Entries that one CPU has set aside are lost to another.
	taskset -c 0 bpftool map update pinned "$MAPS/recent" key 1 0 0 0 value 0 0 0 0
	seq 1024 >keys
	refused "could evict entries" recent update keys keys value 1
	on recent clear
	run -1 taskset -c 1 bpfgauge map update pinned "$MAPS/recent" keys keys value 1
	[[ $output == *"evicted entries: $(count_of recent) of the 1024 are in"* ]]
}

@test "a program that deletes its own keys from an LRU map is no eviction" {
	keep_running expire
	seq 12000 >keys
	for _ in {1..40}; do
		on expiring update keys keys value 1
	done
}

@test "a per-CPU hash that allocates as it goes takes every key" {
	create growing percpu_hash 4 1024 20000 1
	seq 20000 | on growing update keys - value '"x"'
	gauge -j map count pinned "$MAPS/growing"
	holds '.entries == 20000'
}

# bats test_tags=plain_build
@test "an interrupted restore says what is in the map, and the same command finishes it" {
	create big hash 4 4 100000
	seq 40000 | on big update keys - value 1
	on big save file snapshot
	on big clear
	seq 50001 50010 | on big update keys - value 2
	# The signal comes with the first batch, and strace then holds the call for a moment.
	first=$(strace -e bpf bpfgauge map restore pinned "$MAPS/big" file snapshot replace 2>&1 | grep -n -m1 UPDATE_BATCH | cut -d: -f1)
	on big clear
	seq 50001 50010 | on big update keys - value 2
	strace -o trace -e bpf -e "inject=bpf:delay_exit=1500000:when=$first" \
		sh -c 'echo $$ >pid; exec bpfgauge map restore pinned "$0" file snapshot replace' "$MAPS/big" 2>errors 3>&- &
	eventually sh -c 'bpftool map lookup pinned "$0" key 1 0 0 0 || grep -q UPDATE_BATCH trace' "$MAPS/big"
	kill -TERM "$(<pid)"
	wait $! || status=$?
	cat errors
	[[ $status == 1 && $(<errors) == *"10 of 10 entries removed and $(count_of big) of 40000 entries written"*"same command again"* ]]
	on big restore file snapshot replace
	[[ $(count_of big) == 40000 ]]
}

@test "text keys may hold the marks that start a comment" {
	printf '%s\n' 'C#' 'foo#1 # one' 'foo#2 ; two' 'a;b' '#comment' '; comment' | on words update keys - value 1
	gauge -jH map dump pinned "$MAPS/words"
	holds 'map(.key) | sort == ["C#", "a;b", "foo#1", "foo#2"]'
}

@test "a blocklist loads as its publisher wrote it, with ranges as prefixes" {
	printf '%s\n' '; List 2026/12/26' '; https://example.org/' '192.0.2.0/24 ; REF1' '10.0.0.1;REF2' '10.0.0.2#x' \
		'198.51.100.1-198.51.100.9' '203.0.113.0 - 203.0.113.255' >list
	on rules update keys list value .action=DROP
	gauge -jH map dump pinned "$MAPS/rules"
	holds 'map(.key) | sort == ["10.0.0.1/32", "10.0.0.2/32", "192.0.2.0/24", "198.51.100.1/32", "198.51.100.2/31",
		"198.51.100.4/30", "198.51.100.8/31", "203.0.113.0/24"]'
	echo '::-ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff' | on rules6 update keys - value 1
	[[ $(raw_entries rules6) == "$(printf %040d 0) 01000000" ]]
	echo 192.0.2.254-192.0.3.1 | on hosts update keys - value 1
	[[ $(raw_entries hosts | cut -d' ' -f1 | xargs) == "c00002fe c00002ff c0000300 c0000301" ]]
	echo 10.0.0.9-10.0.0.1 | refused "ends before it starts" rules update keys - value .action=DROP
}

@test "a list with both families gets a hint that works" {
	printf '%s\n' '192.0.2.0/24 ; see https://example.org/' 2001:db8::/32 10.0.0.0/8 >FILE
	for map in rules:2 rules6:1; do
		[[ $map == rules:* ]] && value=.port=1 || value=1
		refused "address, and the map's keys are IPv" "${map%:*}" update keys FILE value "$value"
		eval "on ${map%:*} update ${stderr##*write: } value $value"
		[[ $(count_of "${map%:*}") == "${map#*:}" ]]
	done
}

@test "a prefix with bits beyond its length gets a warning" {
	printf '10.0.0.0/8\n10.1.2.3/8\n' >keys
	on rules update keys keys value .port=1
	[[ $stderr == 'Warning: the key "10.1.2.3/8" has bits set beyond its prefix length'* ]]
	on rules update key 10.0.0.0/8 value .port=2
	[[ -z $stderr ]]
}

@test "a trie's key of several fields shows them, and a snapshot with its old form restores" {
	on sets restore file "$BATS_TEST_DIRNAME/samples/snapshot-v1-trie.jsonl"
	[[ $(raw_entries sets) == "6000000000000000000000010a00000100000000 07000000" ]]
	gauge -jH map dump pinned "$MAPS/sets"
	holds '. == [{key: {prefixlen: 96, set: 1, addr: "10.0.0.1", port: 0, proto: 0, pad: 0}, value: 7}]'
	on sets save file new
	gauge map diff file new file "$BATS_TEST_DIRNAME/samples/snapshot-v1-trie.jsonl"
	gauge map diff file "$BATS_TEST_DIRNAME/samples/snapshot-v1-trie.jsonl" pinned "$MAPS/sets"
}

@test "a trie's key whose fields have moved is refused, at any size" {
	for change in 's/"size":20,"form":"prefix"/"size":24/' 's/,{"name":"set".*"size":1}]/,{"name":"addr","bit_offset":32,"kind":"int","size":4,"form":"address"}]/'; do
		sed "1$change"'; 2s/".*96"/"key":{"prefixlen":32,"addr":"10.0.0.1"}/' "$BATS_TEST_DIRNAME/samples/snapshot-v1-trie.jsonl" >moved
		refused "what each prefix matches" sets restore file moved
	done
}

@test "a version that an editor has respelt still opens, and one that is no number is blamed" {
	on ports update key 443 value 1
	on ports save file snapshot
	for version in 1.0 '"1"'; do
		sed "1s/\"version\":1/\"version\":$version/" snapshot | on ports restore file -
	done
	sed '1s/"version":1/"version":"one"/' snapshot >bad
	refused '"version" is "one", which is not a version number' ports restore file bad
	[[ $stderr != *newer* ]]
}

@test "a field of an array that programs cannot write is updated" {
	on settings update key 0 value .rate=5
	on settings update key 0 value .burst=7
	[[ $(raw_entries settings) == "00000000 0500000007000000" ]]
}

@test "data that goes to standard output has it to itself, under any name" {
	on ports update key 443 value 1
	on ports save file expected
	for name in /dev/stdout /dev/fd/1 out; do
		bpfgauge -j map save pinned "$MAPS/ports" file "$name" >out
		cmp out expected
	done
	bpfgauge prog run pinned "$PINS/count_hit" data_in "$PACKET" data_out /dev/stdout 2>report | cmp - "$PACKET"
	grep 'Return value: 2' report
	bpfgauge prog bench pinned "$PINS/count_hit" data_in "$PACKET" duration 0.01 save /dev/stdout >out
	[[ $(jq -cs 'map(.version)' out) == '[1]' ]]
	bpfgauge prog hotspots 0.01 all format svg file /dev/stdout >out
	xmllint --noout out
	printf '%s\n' "map save pinned $MAPS/ports file /dev/stdout" version | bpfgauge batch file - >out
	[[ $(<out) == "$(<expected)"$'\nbpfgauge v'* ]]
}

@test "a file that is replaced keeps its owner and mode, unless it may have been planted" {
	mkdir -m 1777 shared
	for file in private shared/planted; do
		for command in "map save pinned $MAPS/ports" "export interval 10ms count 1"; do
			install -m 640 -o 65534 -g 65533 /dev/null "$file"
			# shellcheck disable=SC2086
			gauge $command file "$file"
			[[ $file == private ]] && expected=640:65534:65533 || expected='6[04][04]:0:0'
			# shellcheck disable=SC2053
			[[ -s $file && $(stat -c %a:%u:%g "$file") == $expected ]]
		done
	done
}
