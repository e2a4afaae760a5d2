# Bulk work on a hash of a million entries, beside bpftool and a bare loop. tests/bench/run reads this.
# shellcheck disable=SC2154

load bench_maps
maps=$pins/bench_maps/maps
bare_map fill "$maps/large" 1000000
bare_map fill "$maps/small" 100000

# Times a command that fills $1_copy, from empty.
filling() {
	bpfgauge map clear pinned "$maps/$1_copy"
	seconds "${@:2}"
}

# faster TEXT TIMES PEER COMMAND...: takes turns with the peer, whose words are in one argument.
faster() {
	local ratio

	for _ in {1..3}; do
		echo "[$("${@:4}"), $($3)]"
	done >rounds
	ratio=$(calculate "$(jq '.[1] / .[0]' rounds | median)")
	goal "$1: $(jq '.[0]' rounds | median) s, $ratio times as fast as bpftool's $(jq '.[1]' rounds | median) s" "$ratio >= $2"
}

# What a command prints for the small map and for the large, where @ stands for its name.
both_sizes() {
	echo "[$("${@//@/small}"), $("${@//@/large}")]"
}

bare_read() {
	seconds bare_map read "$maps/$1"
}

bare_copy() {
	filling "$1" bare_map copy "$maps/$1" "$maps/$1_copy"
}

# beside TEXT FLOOR COMMAND...: takes turns with the floor, since the machine's speed drifts, and
# compares their growth. It leaves the times for the large map in $ours and $floor.
beside() {
	local growth floor_growth

	for _ in {1..7}; do
		echo "[$(both_sizes "${@:3}"), $(both_sizes "$2" @)]"
	done >rounds
	ours=$(jq '.[0][1]' rounds | median) floor=$(jq '.[1][1]' rounds | median)
	growth=$(calculate "$ours / $(jq '.[0][0]' rounds | median)")
	floor_growth=$(calculate "$floor / $(jq '.[1][0]' rounds | median)")
	goal "$1: ten times the entries take $growth times as long; the bare loop $floor_growth" \
		"$growth <= 1.2 * $floor_growth"
}

# against TEXT MOST FLOOR COMMAND...: like beside, for the large map alone, and no slower than MOST times the floor.
against() {
	local ratio

	for _ in {1..9}; do
		echo "[$("${@:4}"), $("$3" large)]"
	done >rounds
	ours=$(jq '.[0]' rounds | median) ratio=$(calculate "$(jq '.[0] / .[1]' rounds | median)")
	goal "$1: $ours s, $ratio times the bare loop's $(jq '.[1]' rounds | median) s" "$ratio <= $2"
}

bare_fill() {
	filling "$1" bare_map fill "$maps/$1_copy" 1000000
}

peer_dump() {
	seconds bpftool map dump pinned "$maps/large" "$@"
}

for job in "dump pinned $maps/@" "dump pinned $maps/@ -j" "save pinned $maps/@ file @.jsonl"; do
	read -ra words <<<"$job"
	label=${words[0]} peer=(peer_dump)
	[[ ${words[3]:-} != -j ]] || label+=" -j" peer+=(-j)
	beside "$label" bare_read seconds bpfgauge map "${words[@]}"
	faster "$label" 10 "${peer[*]}" seconds bpfgauge map "${words[@]//@/large}"
	memory=$(both_sizes megabytes bpfgauge map "${words[@]}")
	goal "$label: $memory MB, for a tenth and for all" "$memory | .[1] <= 32 and .[1] <= .[0] + 1"
done

for job in "count pinned $maps/large where key.saddr==10.0.0.0/8||value.packets>50000" "dump pinned $maps/large sort value.bytes limit 10"; do
	read -ra words <<<"$job"
	against "${words[0]} ${words[3]}" 1.2 bare_read seconds bpfgauge map "${words[@]}"
	memory=$(megabytes bpfgauge map "${words[@]}")
	goal "${words[0]} ${words[3]}: $memory MB" "$memory <= 16"
done

bpfgauge -j map dump pinned "$maps/large" | tr -d '"[]' | tr '{,' '\n ' |
	awk -v map="$maps/large_copy" '/^key:0x/ { sub(/ *formatted:/, ""); gsub(/:/, " "); print "map update pinned", map, $0 }' >updates.txt
peer_batch() {
	filling large bpftool batch file updates.txt
	[[ $(bpfgauge -j map count pinned "$maps/large_copy" | jq .entries) == 1000000 ]]
}

restore=(filling @ bpfgauge map restore pinned "$maps/@_copy" file @.jsonl)
beside restore bare_copy "${restore[@]}"
faster restore 3 peer_batch "${restore[@]//@/large}"
against restore 1.6 bare_fill "${restore[@]//@/large}"

for size in small large; do
	sed -n 's/^{"key":\(.*\),"value".*/\1/p' "$size.jsonl" >"$size.keys"
done
update=(filling @ bpfgauge map update pinned "$maps/@_copy" keys @.keys value .packets=1)
beside "keys FILE" bare_copy "${update[@]}"
faster "keys FILE" 3 peer_batch "${update[@]//@/large}"

# One side's keys and values are 32 MB. Every value differs after "keys FILE", and none after "copy".
diff_memory() {
	/usr/bin/time -qo peak -f %M bpfgauge map diff pinned "$maps/large" pinned "$maps/large_copy" >/dev/null || true
	goal "diff with $1: $(calculate "$(<peak) / 1024") MB" "$(<peak) * 1024 <= 1.5 * 32e6"
}
bpfgauge map update pinned "$maps/large_copy" keys large.keys value .packets=1
diff_memory "every entry changed"

beside copy bare_copy filling @ bpfgauge map copy pinned "$maps/@" to pinned "$maps/@_copy"
goal "copy: $ours s, $(calculate "$ours / $floor") times the bare loop's $floor s" "$ours <= 1.3 * $floor"
diff_memory "no change"
