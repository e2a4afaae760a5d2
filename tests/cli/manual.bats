# The man pages and the layout, against the command table and the source.
load helpers

TOP=$BATS_TEST_DIRNAME/../..

squeezed() {
	sed 's/\\f[BP]//g; s/\\-/-/g' | tr -s ' \n' ' '
}

# bats test_tags=user
@test "each command's synopsis is in its object's man page" {
	count=0
	while read -r object verbs; do
		[[ $object != @(gen|version) ]] || continue
		# shellcheck disable=SC2086
		synopsis=$(bpfgauge "$object" $verbs -h | sed '/^$/,$d; s/^Usage: //' | squeezed)
		[[ $synopsis == "bpfgauge $object $verbs"* && $(squeezed <"$TOP/man/bpfgauge-$object.8") == *"$synopsis"* ]] ||
			{ echo "missing: $synopsis" && false; }
		count=$((count + 1))
	done < <(all_commands)
	((count > 60))
}

# bats test_tags=user
@test "each object is in the main page, and its own has examples, exit statuses and JSON" {
	for object in $(bpfgauge __complete "" | cut -d' ' -f2); do
		grep -qx ".B $object" "$TOP/man/bpfgauge.8"
		[[ $object != @(gen|version|help) ]] || continue
		[[ $(grep -cE '^.SH (EXAMPLES|EXIT STATUS)$' "$TOP/man/bpfgauge-$object.8") == 2 ]]
		grep -q JSON "$TOP/man/bpfgauge-$object.8"
	done
}

# bats test_tags=host,plain_build
@test "the commands in the README and the walk-through run" {
	cd "$BATS_TEST_TMPDIR"
	ln -s "$TOP/examples" examples
	cp "$OBJECTS/../../examples/firewall.bpf.o" old.o
	cp old.o new.o
	echo 203.0.113.0/24 >blocklist.txt
	printf '%064d' 0 | tee packet.bin >"$PACKET"
	bpfgauge prog load old.o "$PINS/firewall"
	bpfgauge prog pin pinned "$PINS/firewall" /sys/fs/bpf/firewall
	keep_running firewall
	# shellcheck disable=SC2016
	sed -n '/^```sh/,/^```$/{/^bpfgauge /p}; s/^\$ \(bpfgauge .*\)/\1/p' "$TOP/README.md" "$TOP/docs/walkthrough.md" >commands
	while read -r command; do
		echo "$command"
		# A measurement that is cut short still prints its result.
		[[ $command != *@(profile|hotspots|top|watch|errors|impact [0-9])* ]] || command="timeout --preserve-status 1.5 $command"
		# Whether a gate trips is a matter for the benchmarks.
		[[ $command != *bench*gate* ]] || command="${command%%#*} duration 1 || [ \$? = 3 ]"
		timeout 60 bash -c "$command" </dev/null >/dev/null
	done <commands
	rm /sys/fs/bpf/firewall
	(($(wc -l <commands) > 15))
}

# bats test_tags=user
@test "each flag of record is in its man page" {
	for flag in $(bpfgauge __complete record - | cut -d' ' -f2); do
		squeezed <"$TOP/man/bpfgauge-record.8" | grep -qe "$flag"
	done
	[[ $flag == -- ]]
}

# bats test_tags=user
@test "each option is in the main page" {
	for option in $(bpfgauge __complete -- | cut -d' ' -f2); do
		squeezed <"$TOP/man/bpfgauge.8" | grep -qe "$option"
	done
	[[ $option == --version ]]
}

# bats test_tags=user
@test "a folder includes only those below it in the documented order" {
	above=
	# shellcheck disable=SC2013,SC2016
	for folder in $(sed -n 's,^| `\([a-z_]*\)/` |.*,\1,p' "$TOP/docs/architecture.md"); do
		[[ -z $above ]] || run -1 grep -rE "#include \"(${above#|})/" "$TOP/src/$folder"
		above+="|$folder"
	done
	[[ $(tr -cd '|' <<<"$above" | wc -c) == $(find "$TOP/src" -mindepth 1 -maxdepth 1 -type d | wc -l) ]]
}

# bats test_tags=user
@test "no two modules include each other, directly or through others" {
	cd "$TOP/src"
	grep -r '^#include "' . | sed -E 's,^\./(.*)\.[ch]:#include "(.*)\.h",\1 \2,' | tsort >"$BATS_TEST_TMPDIR/order"
	grep -qx base/error "$BATS_TEST_TMPDIR/order"
}
