# prog show, net show and map lookup, beside bpftool, start-up included. tests/bench/run reads this.
# shellcheck disable=SC2154

for copy in {1..143}; do
	load known "copy_$copy"
done
bpftool map create "$pins/small" name small type array key 4 value 4 entries 1

times_over() {
	for _ in $(seq "$1"); do
		"${@:2}"
	done
}

# race COUNT ARG...: [ours, bpftool's] for one run, in ms.
race() {
	for _ in {1..11}; do
		echo "[$(seconds times_over "$1" bpfgauge "${@:2}"), $(seconds times_over "$1" bpftool "${@:2}")]"
	done | jq -sc "transpose | map(sort[5] * 1000 / $1 | . * 100 | round / 100)"
}

took=$(race 5 prog show)
goal "prog show with $(bpftool -j prog | jq length) programs takes $took ms, ours and bpftool's" "$took | .[0] <= .[1]"
find "$pins" -mindepth 1 -name 'copy_*' -prune -exec rm -r {} +
mapfile -t copies < <(yes "$build/tests/bpf/known.bpf.o" | head -n 167)
(ulimit -n 4096 && exec load_corpus 'touch loaded; until [ -e enough ]; do sleep 1; done' "${copies[@]}") &
until [[ -e loaded ]]; do sleep 0.1; done
took=$(race 5 prog show)
goal "with one process holding them all, which only we name, it takes $took ms" "$took | .[0] <= .[1]"
touch enough
wait $!
printf 'link add veth_%d group 7 type veth\n' {1..500} | ip -batch -
took=$(race 1 net show)
goal "net show with 1,000 devices takes $took ms" "$took | .[0] <= 2 * .[1]"
ip link delete group 7
took=$(race 100 map lookup pinned "$pins/small" key 0 0 0 0)
goal "one map lookup takes $took ms" "$took | .[0] <= 4 * .[1]"
