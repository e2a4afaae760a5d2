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

# The medians of a command for the small map and for the large, where @ stands for its name.
both_sizes() {
	local size

	for size in small large; do
		repeated 5 "${@//@/$size}"
	done | xargs
}

# growth TEXT OURS FLOOR, each a pair of times
growth() {
	local ours floor

	ours=$(calculate "${2#* } / ${2% *}") floor=$(calculate "${3#* } / ${3% *}")
	goal "$1: ten times the entries take $ours times as long; the bare loop $floor" "$ours <= 1.2 * $floor"
}

reading=$(both_sizes seconds bare_map read "$maps/@")
copying=$(both_sizes filling @ bare_map copy "$maps/@" "$maps/@_copy")
echo "the bare loop reads in ${reading#* } s, and copies in ${copying#* } s"

plain=$(seconds bpftool map dump pinned "$maps/large")
json=$(seconds bpftool -j map dump pinned "$maps/large")
for job in "$plain:dump pinned $maps/@" "$json:dump pinned $maps/@ -j" "$plain:save pinned $maps/@ file @.jsonl"; do
	read -ra words <<<"${job#*:}"
	label=${words[0]}
	[[ ${words[3]:-} != -j ]] || label+=" -j"
	times=$(both_sizes seconds bpfgauge map "${words[@]}")
	faster "$label" "${times#* }" "${job%%:*}" 10
	growth "$label" "$times" "$reading"
	memory=$(both_sizes megabytes bpfgauge map "${words[@]}")
	goal "$label: ${memory#* } MB, and ${memory% *} MB for a tenth" \
		"${memory#* } <= 32 and ${memory#* } <= ${memory% *} + 1"
done

bpfgauge -j map dump pinned "$maps/large" | tr -d '"[]' | tr '{,' '\n ' |
	awk -v map="$maps/large_copy" '/^key:0x/ { sub(/ *formatted:/, ""); gsub(/:/, " "); print "map update pinned", map, $0 }' >updates.txt
batch=$(filling large bpftool batch file updates.txt)
[[ $(bpfgauge -j map count pinned "$maps/large_copy" | jq .entries) == 1000000 ]]

times=$(both_sizes filling @ bpfgauge map restore pinned "$maps/@_copy" file @.jsonl)
faster restore "${times#* }" "$batch" 3
growth restore "$times" "$copying"

for size in small large; do
	sed -n 's/^{"key":\(.*\),"value".*/\1/p' "$size.jsonl" >"$size.keys"
done
times=$(both_sizes filling @ bpfgauge map update pinned "$maps/@_copy" keys @.keys value .packets=1)
faster "keys FILE" "${times#* }" "$batch" 3
growth "keys FILE" "$times" "$copying"

times=$(both_sizes filling @ bpfgauge map copy pinned "$maps/@" to pinned "$maps/@_copy")
ratio=$(calculate "${times#* } / ${copying#* }")
goal "copy: ${times#* } s, $ratio times the bare loop" "$ratio <= 1.3"
growth copy "$times" "$copying"
