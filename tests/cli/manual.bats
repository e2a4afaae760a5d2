# The man pages and the layout, against the command table and the source.
# bats file_tags=host
load helpers

TOP=$BATS_TEST_DIRNAME/../..

squeezed() {
	sed 's/\\f[BP]//g; s/\\-/-/g' | tr -s ' \n' ' '
}

@test "each command's synopsis is in its man page" {
	for object in prog map; do
		page=$(squeezed <"$TOP/man/bpfgauge-$object.8")
		for verb in $(bpfgauge __complete "$object" "" | cut -d' ' -f2 | grep -vx help); do
			synopsis=$(bpfgauge "$object" "$verb" -h | sed '/^$/,$d; s/^Usage: //' | squeezed)
			[[ $synopsis == "bpfgauge $object $verb"* && $page == *"$synopsis"* ]] ||
				{ echo "missing: $synopsis" && false; }
		done
	done
}

@test "each flag of record is in its man page" {
	for flag in $(bpfgauge __complete record - | cut -d' ' -f2); do
		squeezed <"$TOP/man/bpfgauge-record.8" | grep -qe "$flag"
	done
	[[ $flag == -- ]]
}

@test "each option is in the main page" {
	for option in $(bpfgauge __complete -- | cut -d' ' -f2); do
		squeezed <"$TOP/man/bpfgauge.8" | grep -qe "$option"
	done
	[[ $option == --version ]]
}

@test "a folder includes only those below it in the documented order" {
	above=
	# shellcheck disable=SC2013,SC2016
	for folder in $(sed -n 's,^| `\([a-z]*\)/` |.*,\1,p' "$TOP/docs/development.md"); do
		[[ -z $above ]] || run -1 grep -rE "#include \"(${above#|})/" "$TOP/src/$folder"
		above+="|$folder"
	done
	[[ $(tr -cd '|' <<<"$above" | wc -c) == $(find "$TOP/src" -mindepth 1 -maxdepth 1 -type d | wc -l) ]]
}
