# Other people's types: as, types, the table's guesses, rename and drop. bpftool reads the bytes.
# bats file_tags=host
# shellcheck disable=SC2154
load helpers

setup_file() {
	load_objects troubled
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	for name in services old_flows new_flows by_source tiny; do
		bpfgauge map clear pinned "$MAPS/$name"
	done
}

@test "as changes how a field is read and written" {
	map=(pinned "$MAPS/services") forms=(as key.port=be as value.ip4=ipv4 as value.hardware=mac as value.flags=hex as value.comm=text as value.dstv6=ipv6)
	gauge map update "${map[@]}" key .port=443 value .ip4=10.0.0.1 .hardware=02:00:00:00:00:01 .flags=0x1f .comm=a:b .dstv6=::1 "${forms[@]}"
	[[ $(raw_entries services) == *01bb0000" 0a000001"*01613a62*0200000000011f00 ]]
	gauge -j map dump "${map[@]}" "${forms[@]}" where 'key.port == 443'
	holds '.[0] | .key.port == 443 and .value == {ip4: "10.0.0.1", dstv6: "::1", comm: "a:b", ip_count: 0, hardware: "02:00:00:00:00:01", flags: "0x1f"}'
	gauge -jH map dump "${map[@]}"
	holds '.[0] | .key.port == 47873 and .value.ip4 == 16777226 and (.value.comm | type) == "array"'
	fails 2 "value.flags has 16 bits, and cannot be read as ipv4" map dump "${map[@]}" as value.flags=ipv4
	fails 2 "there is no field 'value.ip'" map dump "${map[@]}" as value.ip=ipv4
	fails 2 "is not FIELD=FORM" map dump "${map[@]}" as value.ip4=ip
}

@test "a snapshot that is saved with as restores to the same bytes" {
	map=(pinned "$MAPS/services") forms=(as value.ip4=ipv4 as value.flags=hex as value.comm=text as key.vip=ipv4)
	bpfgauge map update "${map[@]}" key .vip=10.0.0.9 .port=80 value .ip4=10.0.0.1 .flags=7 .comm=bash
	before=$(raw_entries services)
	gauge map save "${map[@]}" file saved.jsonl "${forms[@]}"
	grep -q '"ip4":"10.0.0.1".*"comm":"bash".*"flags":"0x7"' saved.jsonl
	for words in "" "${forms[*]}"; do
		bpfgauge map clear "${map[@]}"
		# shellcheck disable=SC2086
		gauge map restore "${map[@]}" file saved.jsonl $words
		[[ $(raw_entries services) == "$before" ]]
	done
	gauge map save "${map[@]}" file swapped.jsonl as key.port=be
	refused "network order on only one side" services restore file swapped.jsonl
	bpfgauge map update "${map[@]}" key .vip=10.0.0.9 .port=80 value .ip_count=0x333231
	gauge map save "${map[@]}" file digits.jsonl as value.ip_count=text
	refused "text on one side, and a number on the other" services restore file digits.jsonl
}

@test "an array of numbers that is saved in hexadecimal is not taken for bytes" {
	compile pairs.o <<<'struct { __uint(type, BPF_MAP_TYPE_HASH); __uint(max_entries, 1); __type(key, __u8); __type(value, __u32[2]); } pairs SEC(".maps");'
	bpfgauge prog loadall pairs.o "$PINS/pairs" pinmaps "$MAPS"
	bpfgauge map update pinned "$MAPS/pairs" key 1 value '[16, 32]'
	gauge map save pinned "$MAPS/pairs" file saved.jsonl as value=hex
	grep -F '["0x10","0x20"]' saved.jsonl
	bpfgauge map clear pinned "$MAPS/pairs"
	gauge map restore pinned "$MAPS/pairs" file saved.jsonl
	[[ $(raw_entries pairs) == "01 1000000020000000" ]]
}

@test "the table guesses addresses and text, and what it shows can be typed back" {
	map=(pinned "$MAPS/services")
	bpfgauge map update "${map[@]}" key .vip=192.0.2.1 .port=80 value .ip4=10.0.0.1 .ip_count=3 .comm=nginx
	bpfgauge map update "${map[@]}" key .vipv6=2001:db8::1 .port=81 value .dstv6=fe80::2 '.comm="kworker/0:1"'
	gauge -H map dump "${map[@]}" sort key.port
	[[ $(tr -s ' ' <<<"$output") == 'vip vipv6 port proto ip4 dstv6 comm ip_count hardware flags
- 2001:db8::1 81 0 0.0.0.0 fe80::2 "kworker/0:1" 0 [0,0,0,0,0,0] 0
192.0.2.1 - 80 0 10.0.0.1 :: nginx 3 [0,0,0,0,0,0] 0' ]]
	before=$(raw_entries services)
	bpfgauge map clear "${map[@]}"
	read -ra names <<<"$output"
	tail -n +2 <<<"$output" | while read -ra cells; do
		words=(key)
		for i in "${!cells[@]}"; do
			((i != 4)) || words+=(value)
			[[ ${cells[i]} == - ]] || words+=(".${names[i]}=${cells[i]}")
		done
		bpfgauge map update "${map[@]}" "${words[@]}"
	done
	[[ $(raw_entries services) == "$before" ]]
	gauge -j map count "${map[@]}" where 'value.ip4 == 10.0.0.0/8, value.comm == nginx, key.vip == 192.0.2.1'
	holds '.entries == 1'
	# 2001:db8::1 starts with the bytes of 32.1.13.184.
	gauge -j map delete "${map[@]}" where 'key.vip == 32.0.0.0/8'
	holds '.deleted == 0'
	bpfgauge map update pinned "$MAPS/last_backend" key 0 value .ip4=10.0.0.200 .comm=bash
	gauge -H map dump pinned "$MAPS/last_backend" sum
	[[ $output == *" 10.0.0.200 "*" bash "* ]]
}

@test "types lends types to a map that has none" {
	create bare hash 8 16 4
	map=(pinned "$MAPS/bare")
	gauge map update "${map[@]}" key .saddr=10.0.0.1 .dport=53 value .pkts=2 types pinned "$MAPS/old_flows"
	[[ $(raw_entries bare) == "0a00000100350000 02000000000000000000000000000000" ]]
	gauge -jH map dump "${map[@]}" types file "$OBJECTS/troubled.bpf.o" name new_flows where 'value.limits.rate == 2'
	holds 'map(.key) == [{saddr: "10.0.0.1", dport: 53, delta: 0}]'
	fails 1 "several maps" map dump "${map[@]}" types file "$OBJECTS/troubled.bpf.o"
	fails 1 "has keys of 8 bytes and values of 16, and those types have 4 and 8" map dump "${map[@]}" types pinned "$MAPS/tiny"
	fails 1 "has no types either" map dump "${map[@]}" types "${map[@]}"
	fails 2 "there is no field 'key.saddr'" map dump "${map[@]}" where 'key.saddr == 1'
	[[ $stderr == *"'types' can lend"* ]]
}

@test "rename and drop carry entries across an upgrade" {
	edits=(rename value.pkts=value.packets rename value.burst=value.limits.burst drop value.spare)
	expected="0a00000100000000 00000000030000000100000000000000"
	bpfgauge map update pinned "$MAPS/old_flows" key .saddr=10.0.0.1 value .pkts=1 .spare=2 .burst=3
	bpfgauge map save pinned "$MAPS/old_flows" file old.jsonl
	refused "no field 'spare'" new_flows restore file old.jsonl "${edits[@]:0:4}"
	refused "in the destination: there is no field 'value.pakets'" new_flows restore file old.jsonl rename value.pkts=pakets
	refused "in the source: there is no field" new_flows restore file old.jsonl drop value.packets
	gauge map restore pinned "$MAPS/new_flows" file old.jsonl "${edits[@]}"
	[[ $(raw_entries new_flows) == "$expected" ]]
	bpfgauge map clear pinned "$MAPS/new_flows"
	gauge map copy pinned "$MAPS/old_flows" to pinned "$MAPS/new_flows" "${edits[@]}"
	[[ $(raw_entries new_flows) == "$expected" ]]
	tail -n +2 old.jsonl >headless.jsonl
	refused "has no header" new_flows restore file headless.jsonl "${edits[@]}"
}

@test "a change that would merge two keys is refused" {
	printf '%s\n' '.saddr=10.0.0.1 .dport=1' '.saddr=10.0.0.2 .dport=1' | bpfgauge map update pinned "$MAPS/old_flows" keys - value .pkts=1
	copy=(map copy pinned "$MAPS/old_flows" to pinned "$MAPS/by_source" drop key.dport drop key.delta)
	gauge "${copy[@]}"
	[[ $(raw_entries by_source | cut -d' ' -f1 | xargs) == "0a000001 0a000002" ]]
	bpfgauge map clear pinned "$MAPS/by_source"
	bpfgauge map update pinned "$MAPS/old_flows" key .saddr=10.0.0.1 .dport=2 value .pkts=1
	fails 1 "two entries have the key" "${copy[@]}"
	[[ -z $(raw_entries by_source) ]]
	# These two differ only in their padding.
	printf '%s\n' 'hex 1 0 0 0 2 0 0 0' 'hex 1 9 9 9 2 0 0 0' | bpfgauge map update pinned "$MAPS/padded" keys - value 1
	bpfgauge map save pinned "$MAPS/padded" file padded.jsonl
	fails 1 "two entries have the key" map copy pinned "$MAPS/padded" to pinned "$MAPS/padded_twin" rename key.id=id
	refused "two entries have the key" padded_twin restore file padded.jsonl rename key.id=id
}

@test "a line as save writes it means the same as one that is spaced, valid or not" {
	entry() {
		printf '{"key":{"saddr":%s,"dport":%s,"delta":%s},"value":{"pkts":%s,"spare":0,"burst":0}}\n' "$@"
	}
	outcome() {
		bpfgauge map clear pinned "$MAPS/old_flows"
		{ entry '"9.9.9.9"' 1 1 1 && cat; } | bpfgauge map restore pinned "$MAPS/old_flows" file - 2>&1 || true
		raw_entries old_flows
	}
	accepted=0
	while read -ra scalars; do
		tight=$(entry "${scalars[@]}" | outcome)
		[[ $tight == "$(entry "${scalars[@]}" | sed 's/^{/{ /' | outcome)" ]]
		[[ $tight == *"line 2"* ]] || accepted=$((accepted + 1))
	done <<-'EOF'
		"255.0.10.1" 65535 32767 999999999999999
		"1.2.3.4" 443 -32768 "18446744073709551615"
		16909060 0 0 9007199254740992
		"1.2.3.256" 0 0 0
		"1.2.03.4" 0 0 0
		"1.2.3.4/8" 0 0 0
		"1.2.3.4" 65536 0 0
		"1.2.3.4" 0 32768 0
		"1.2.3.4" 01 0 0
		"1.2.3.4" 1.5 0 0
		"1.2.3.4" 0 0 9007199254740993
		"1.2.3.4" 0 0 18446744073709551616
	EOF
	((accepted == 3))
}
