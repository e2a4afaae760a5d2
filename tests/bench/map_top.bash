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
/usr/bin/time -o first -f '%U + %S' bpfgauge -j map top count 1 >reports
/usr/bin/time -o used -f '%U + %S' bpfgauge -j map top count 61 >reports
first=$(calculate "$(<first)") used=$(calculate "$(<used)")
goal "map top uses $(calculate "100 * $used / 60")% of a CPU in its first minute, with $(tail -n 1 reports | jq length) maps" "100 * $used / 60 < 2"
echo "its first report takes $first s of that, and the rest $(calculate "100 * ($used - $first) / 60")%"
goal "its oldest count is $(tail -n 1 reports | jq 'map(.entries_age_seconds) | max') s old" "$(tail -n 1 reports | jq 'map(.entries) | max') == 1000000"
