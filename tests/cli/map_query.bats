# where, sort and limit, against what jq selects from the whole dump; and map watch.
# bats file_tags=host
# shellcheck disable=SC2016,SC2154
load helpers

MANY=(pinned "$MAPS/many")

setup_file() {
	load_objects troubled
	bpftool prog loadall "$OBJECTS/maps.bpf.o" "$PINS/kinds" pinmaps "$MAPS/kinds"
	awk 'BEGIN {
		srand(1)
		split("a ab b", names)
		for (i = 0; i < 20000; i++)
			printf "{\"key\":{\"saddr\":\"%d.%d.%d.%d\",\"dport\":%d,\"delta\":%d},\"value\":{\"bytes\":%d,\"action\":%d,\"name\":\"%s\",\"tags\":[0,%d]}}\n",
				9 + rand() * 3, rand() * 256, i / 256, i % 256, 250 + rand() * 12, rand() * 20 - 10, rand() * 1000000, rand() * 2, names[1 + int(rand() * 3)], rand() * 8
	}' >"$BATS_FILE_TMPDIR/entries"
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	bpfgauge map restore "${MANY[@]}" file "$BATS_FILE_TMPDIR/entries" replace
}

teardown() {
	stop_what_was_started
	terminal kill-server 2>/dev/null || true
}

# Sets $ours and $theirs to one random condition, in our grammar and in jq's.
condition() {
	local operators=('==' '!=' '<' '<=' '>' '>=') names=(a ab b) actions=(PASS DROP) operator word

	operator=${operators[RANDOM % 6]}
	case $((RANDOM % 8)) in
	0) ours="key.dport $operator $((250 + RANDOM % 12))" theirs=.$ours ;;
	1) ours="key.delta$operator$((RANDOM % 20 - 10))" theirs=.$ours ;;
	2) ours="value.bytes $operator $((RANDOM * 30))" theirs=.$ours ;;
	3) word=${names[RANDOM % 3]} ours="value.name $operator $word" theirs=".value.name $operator \"$word\"" ;;
	4) word=${actions[RANDOM % 2]} operator=${operators[RANDOM % 2]} ours="value.action $operator ${word,,}" theirs=".value.action $operator \"$word\"" ;;
	5) word=$((1 << RANDOM % 3)) ours="value.tags[1] & $word" theirs="(.value.tags[1] / $word | floor % 2 == 1)" ;;
	6) word=10.$((RANDOM % 256)).7.7 ours="key.saddr $operator $word" theirs="(.octets $operator [${word//./,}])" ;;
	7) word=$((RANDOM % 4)) operator=${operators[RANDOM % 2]} ours="key.saddr $operator 10.$((64 * word)).0.0/10" theirs="([.octets[0], (.octets[1] / 64 | floor)] $operator [10, $word])" ;;
	esac
}

@test "where selects what jq selects, for random conditions" {
	RANDOM=1 selections=()
	for round in {0..59}; do
		condition
		where=$ours selection="($theirs"
		for _ in $(seq $((RANDOM % 4))); do
			condition
			if ((RANDOM % 2)); then where+=", $ours" selection+=") and ($theirs"; else where+=" || $ours" selection+=" or $theirs"; fi
		done
		selections+=("(map(select($selection)) | .key.saddr) | sort)")
		echo "$round: $where"
		bpfgauge -jH map dump "${MANY[@]}" where "$where" | jq -c 'map(.key.saddr) | sort' >>ours
	done
	bpfgauge -jH map dump "${MANY[@]}" |
		jq -c "map(.octets = (.key.saddr | split(\".\") | map(tonumber))) | $(IFS=, && echo "${selections[*]}")" >theirs
	cmp ours theirs
	(($(jq 'select(length > 0 and length < 20000) | 1' ours | wc -l) > 40))
}

@test "sort puts the largest first, and limit cuts" {
	bpfgauge -jH map dump "${MANY[@]}" >all
	gauge -jH map dump "${MANY[@]}" sort value.bytes limit 10
	holds "map(.value.bytes) == $(jq -c 'map(.value.bytes) | sort | reverse[:10]' all)"
	gauge -jH map dump "${MANY[@]}" where key.dport == 251, key.delta '<' 0 sort key.delta
	holds "map(.key.delta) == $(jq -c 'map(.key | select(.dport == 251 and .delta < 0).delta) | sort | reverse' all)"
	gauge -j map dump "${MANY[@]}" limit 3
	holds 'length == 3 and all(.formatted)'
}

@test "per-CPU values go by their sum, even beyond the field's range" {
	map=(pinned "$MAPS/kinds/per_cpu")
	bpfgauge map update "${map[@]}" key 1 value .packets=4000000000
	bpfgauge map update "${map[@]}" key 2 value .packets=4100000000 cpu 0
	gauge -jH map dump "${map[@]}" sort value.packets
	holds 'map(.key) == [1, 2]'
	gauge -jH map dump "${map[@]}" where 'value.packets > 5000000000' sum
	holds 'map(.key) == [1]'
}

@test "count, save and delete take the same entries, and delete says how many" {
	where='key.saddr == 10.0.0.0/8, value.action == DROP'
	bpfgauge -jH map dump "${MANY[@]}" >all
	chosen='(.key.saddr | startswith("10.")) and .value.action == "DROP"'
	expected=$(jq "map(select($chosen)) | length" all)
	gauge -j map count "${MANY[@]}" where "$where"
	holds ".entries == $expected and .entries > 1000"
	gauge map save "${MANY[@]}" file some.jsonl where "$where"
	gauge map delete "${MANY[@]}" where "$where"
	[[ $output == "deleted $expected entries" ]]
	diff <(jq -c ".[] | select($chosen | not)" all | sort) <(bpfgauge -jH map dump "${MANY[@]}" | jq -c '.[]' | sort)
	gauge map restore "${MANY[@]}" file some.jsonl
	diff <(jq -c '.[]' all | sort) <(bpfgauge -jH map dump "${MANY[@]}" | jq -c '.[]' | sort)
}

@test "a trie's key is inside a prefix only if all of it is" {
	map=(pinned "$MAPS/kinds/rules")
	printf '%s\n' 10.0.0.0/7 10.0.0.0/8 10.1.0.0/16 10.1.2.3 11.0.0.0/8 | bpfgauge map update "${map[@]}" keys - value .action=DROP
	gauge -j map delete "${map[@]}" where 'key == 10.0.0.0/8'
	holds '.deleted == 3'
	gauge -jH map dump "${map[@]}" sort key
	holds 'map(.key) == ["11.0.0.0/8", "10.0.0.0/7"]'
}

@test "a bad where names the place and the real fields, and deletes nothing" {
	fails 2 "there is no field 'value.byts'" map delete "${MANY[@]}" where 'key.dport > 0 || value.byts > 1'
	[[ $stderr == *$'\n                   ^\n'*"key.saddr, key.dport, key.delta, value.bytes"* ]]
	for where in '' 'key.dport' 'key.dport = 1' 'key.dport > 0,' 'key.dport > x' 'key.dport == 010' 'key == 1' 'key.saddr == ::1' \
		'key.saddr < 10.0.0.0/8' 'value.name & 1' 'value.action == BLOCK' 'value.tags[8] == 0' 'key.dport > 0 && key.dport > 1'; do
		fails 2 "in 'where'" map delete "${MANY[@]}" where "$where"
	done
	fails 2 "give only one of" map delete "${MANY[@]}" where 'key.dport > 0' key .dport=1
	fails 2 "sort: there is no field" map dump "${MANY[@]}" sort bytes
	fails 1 "is an array" map delete pinned "$MAPS/kinds/reals" where 'key == 0'
	(($(bpftool -j map dump "${MANY[@]}" | jq length) == 20000))
}

@test "completion knows the fields" {
	[[ $(bpfgauge __complete map dump "${MANY[@]}" where key.d | cut -d' ' -f2 | xargs) == "key.dport key.delta" ]]
	[[ $(bpfgauge __complete map dump "${MANY[@]}" sort value.b) == *value.bytes* ]]
	[[ $(bpfgauge __complete map dump "${MANY[@]}" as key.dport=h) == *key.dport=hex* ]]
}

@test "diff finds every difference when there are too many to hold" {
	bpfgauge map save "${MANY[@]}" file before.jsonl
	bpfgauge map delete "${MANY[@]}" where 'key.dport == 250'
	bpfgauge -jH map dump "${MANY[@]}" | jq -c '.[] | .value.bytes += 1' | bpfgauge map restore "${MANY[@]}" file -
	bpfgauge map update "${MANY[@]}" key .saddr=1.2.3.4 value .bytes=1
	gauge_status 3 -j map diff file before.jsonl "${MANY[@]}"
	holds 'length == 20001 and (map(.key.saddr) | unique | length) == 20001 and
		all(if .key.dport == 250 then .new == null elif .old then .new.bytes == .old.bytes + 1 else .key.saddr == "1.2.3.4" end)'
}

is_polling() {
	grep -q poll "/proc/$runner/wchan"
}

@test "watch prints what is added, changed and removed" {
	map=(pinned "$MAPS/tiny")
	printf '%s\n' 1 2 3 9 | bpfgauge map update "${map[@]}" keys - value 5
	bpfgauge -j map watch "${map[@]}" where 'key < 9' interval 20ms >changes 3>&- &
	runner=$!
	eventually is_polling
	bpfgauge map update "${map[@]}" key 9 value 6
	bpfgauge map update "${map[@]}" key 1 value 6
	bpfgauge map delete "${map[@]}" key 2
	bpfgauge map update "${map[@]}" key 4 value 7
	for key in 1 2 4; do
		eventually grep -q "\"key\":$key" changes
	done
	kill "$runner" && wait "$runner"
	runner=
	output=$(jq -s . changes)
	# Changes within one interval come in the map's own order.
	holds 'map([.key, .old, .new]) | sort == [[1, 5, 6], [2, 5, null], [4, null, 7]]'
	holds 'all(.timestamp | near(now; 60))'
	gauge map watch "${map[@]}" interval 10ms count 2
	[[ -z $output ]]
}

@test "on a terminal, watch ranks the keys that change fastest" {
	map=(pinned "$MAPS/tiny")
	bpfgauge map clear "${map[@]}"
	for ((step = 1; ; step++)); do
		printf '{"key":%d,"value":%d}\n' 1 "$step" 2 $((1000 * step)) 3 0 | bpfgauge map restore "${map[@]}" file -
	done 3>&- &
	runner=$!
	terminal new-session -d -x 100 -y 20 "bpfgauge map watch ${map[*]} interval 0.3"
	shows "2 of 2 keys*2 changed*CHANGE/S*value  2 *value  1 *"
	terminal send-keys Enter
	shows "key 2*old *000*new *000*"
}

@test "a counter that wraps has a small rate, and one that is reset a negative one" {
	map=(pinned "$MAPS/padded")
	while :; do
		for values in "4294967000 4294967000" "4 0"; do
			printf '{"key":{"kind":0,"id":%d},"value":%d}\n' 1 "${values% *}" 2 "${values#* }" | bpfgauge map restore "${map[@]}" file -
			sleep 0.3
		done
	done 3>&- &
	runner=$!
	terminal new-session -d -x 100 -y 20 "bpfgauge map watch ${map[*]} interval 0.3"
	# The wrap is a step of 300, so about 1,000 a second.
	shows "*2 changed*CHANGE/S*-+([0-9,.])  value*2*  0"$'\n'"+( )?([1-9]?(,))[0-9][0-9][0-9].[0-9]  value*1*  4"$'\n'"*"
}
