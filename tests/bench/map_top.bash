# map top: what it costs with 1,000 maps, one of which has a million entries. tests/bench/run reads this.
# shellcheck disable=SC2154

bpftool map create "$pins/large" name large type hash key 16 value 16 entries 1000000
bare_map fill "$pins/large" 1000000
for number in {1..999}; do
	echo "map create $pins/small_$number name small_$number type hash key 16 value 16 entries 1000 flags $((number % 2))"
done | bpftool batch file - >/dev/null
for number in {1..999}; do
	bare_map fill "$pins/small_$number" 100
done
/usr/bin/time -o used -f '100 * (%U + %S) / %e' bpfgauge -j map top count 61 >reports
used=$(calculate "$(<used)")
goal "map top uses $used% of a CPU over a minute, with $(tail -n 1 reports | jq length) maps" "$used < 2"
goal "its oldest count is $(tail -n 1 reports | jq 'map(.entries_age_seconds) | max') s old" "$(tail -n 1 reports | jq 'map(.entries) | max') == 1000000"
