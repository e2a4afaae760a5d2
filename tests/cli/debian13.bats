# The demo and record's examples, from a fresh clone in a fresh Debian 13.
# bats file_tags=release
# shellcheck disable=SC2016
load helpers

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	cp -a "$("$BATS_TEST_DIRNAME/../vm/fetch" debian trixie)" root
	cp -L /etc/{hosts,resolv.conf} root/etc
	apt-config dump | grep -i '^Acquire::.*proxy' >root/etc/apt/apt.conf.d/proxy || true
	clone_tree
	mv clone root
}

# Runs a shell command in the clone. The mounts go with their namespace.
in_debian() {
	unshare --mount sh -ec 'mount --bind "$0" "$0"
		mount -t proc proc "$0/proc"
		mount -t sysfs sys "$0/sys"
		mount --rbind /dev "$0/dev"
		exec chroot "$0" env PATH=/clone/build:/usr/sbin:/usr/bin TMPDIR=/tmp LC_ALL=C sh -ec "cd /clone; $1"' \
		"$BATS_FILE_TMPDIR/root" "$1"
}

@test "make demo installs only what it needs, builds with no warning, and profiles the firewall" {
	run in_debian 'make demo'
	echo "$output"
	[[ $status == 0 && $output =~ \ [1-9][0-9]{2,}\ run_cnt.*xdp_firewall\ \(id && $output != *warning:* ]]
	run -0 in_debian "dpkg-query -W -f '\${Package}\n'"
	[[ $output == *clang* && $output != *@(qemu|golang|lintian|bats)* ]]
}

@test "record's examples run" {
	run -0 in_debian 'bpfgauge record -e examples/record/count_close.c/var:only_fd=1/ /bin/echo hello'
	[[ $output == $'hello\nsum: 100000001' ]]
	run -0 in_debian 'bpfgauge record -e "examples/record/large_writes.c/var:least=4321,map:watched.value[1]=1/" \
		dd if=/dev/zero of=/dev/null bs=4321 count=1'
	[[ $output == *": 4321 bytes to descriptor 1,"* ]]
	run -0 in_debian 'examples/record/heap_faults ls /'
	[[ $output =~ "the filter kept "[1-9] ]]
	run in_debian 'examples/record/branches 0.1'
	[[ $status$output == "1Error: there are no branch records"* || $status$output == 0*"branches in "* ]]
}

@test "with every optional library, the usual and the static build have no warning" {
	run -0 in_debian 'make -s build-packages >/dev/null 2>&1; make -s -j"$(nproc)" CFLAGS="-O2 -Werror" all static 2>&1'
	[[ -z $output ]]
	output=$(in_debian 'bpfgauge-static -j version')
	holds '.features | .capstone and .libdw and .libpcap and .libpfm and .ncurses'
	cp "$OBJECTS/inlined.bpf.o" "$BATS_FILE_TMPDIR/root/tmp"
	output=$(in_debian 'head -c 64 /dev/zero >/tmp/packet; bpfgauge-static -j prog count file /tmp/inlined.bpf.o name inlines data_in /tmp/packet by func')
	holds '.rows | any(.func == "inner") and any(.func == "outer")'
}
