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

# faster TEXT OURS THEIRS TIMES
faster() {
	goal "$1: $2 s, $(calculate "$3 / $2") times as fast as bpftool's $3 s" "$3 / $2 >= $4"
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

plain=$(seconds bpftool map dump pinned "$maps/large")
json=$(seconds bpftool -j map dump pinned "$maps/large")
for job in "$plain:dump pinned $maps/@" "$json:dump pinned $maps/@ -j" "$plain:save pinned $maps/@ file @.jsonl"; do
	read -ra words <<<"${job#*:}"
	label=${words[0]}
	[[ ${words[3]:-} != -j ]] || label+=" -j"
	beside "$label" bare_read seconds bpfgauge map "${words[@]}"
	faster "$label" "$ours" "${job%%:*}" 10
	memory=$(both_sizes megabytes bpfgauge map "${words[@]}")
	goal "$label: $memory MB, for a tenth and for all" "$memory | .[1] <= 32 and .[1] <= .[0] + 1"
done
echo "the bare loop reads in $floor s"

bpfgauge -j map dump pinned "$maps/large" | tr -d '"[]' | tr '{,' '\n ' |
	awk -v map="$maps/large_copy" '/^key:0x/ { sub(/ *formatted:/, ""); gsub(/:/, " "); print "map update pinned", map, $0 }' >updates.txt
batch=$(filling large bpftool batch file updates.txt)
[[ $(bpfgauge -j map count pinned "$maps/large_copy" | jq .entries) == 1000000 ]]

beside restore bare_copy filling @ bpfgauge map restore pinned "$maps/@_copy" file @.jsonl
faster restore "$ours" "$batch" 3

for size in small large; do
	sed -n 's/^{"key":\(.*\),"value".*/\1/p' "$size.jsonl" >"$size.keys"
done
beside "keys FILE" bare_copy filling @ bpfgauge map update pinned "$maps/@_copy" keys @.keys value .packets=1
faster "keys FILE" "$ours" "$batch" 3

beside copy bare_copy filling @ bpfgauge map copy pinned "$maps/@" to pinned "$maps/@_copy"
goal "copy: $ours s, $(calculate "$ours / $floor") times the bare loop's $floor s" "$ours <= 1.3 * $floor"
