# Scripts that were written against a release keep working. map_bulk.bats, map_safety.bats and
# bench.bats open the files that it stored.
# bats file_tags=host
load helpers

@test "each release's exit statuses, JSON fields and map output still hold" {
	cd "$BATS_TEST_TMPDIR"
	# The commands select by name, and the kernel frees an earlier test's programs in the background.
	eventually sh -c '! bpftool prog show | grep -qE "name (known_|xdp_firewall)"'
	"$BATS_TEST_DIRNAME/released/run" >now
	for release in "$BATS_TEST_DIRNAME"/released/*.jsonl; do
		jq -cn --slurpfile old "$release" --slurpfile new now '
			# These depend on the machine, or on where a sample happened to land.
			def varies: any(.[]; IN("note", "unavailable", "instructions_unavailable", "method_reason", "reason", "remedy", "callchain", "callee", "ip"));
			def fields: [paths as $path | {path: ($path | map(strings)), type: (getpath($path) | type)} | select(.path | varies | not)] | unique;
			def lacking($now): fields[] | . as $field | select(any($now[]; .path == $field.path and (.type == $field.type or IN(.type, $field.type; "null"))) | not);
			range($old | length) as $line | $old[$line] as $was | $new[$line] as $is | ($is.output | fields) as $now |
			if $is.command != $was.command or $is.status != $was.status then {$was, $is}
			elif $was.command[:1] == "=" then select($is.output != $was.output) | {$was, $is}
			else $was.output | lacking($now) | {command: $was.command, lacking: .} end' >broken
		cat broken
		[[ ! -s broken && $(wc -l <"$release") -gt 30 ]]
	done
}
