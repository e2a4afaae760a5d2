/*
 * Attaches a pinned program to a device by a link, and pins that.
 *
 * usage: make_link PROGRAM DEVICE ATTACH_TYPE_NUMBER LINK
 */
#include <bpf/bpf.h>
#include <net/if.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
	int link = argc != 5 ? -1 :
			       bpf_link_create(bpf_obj_get(argv[1]), (int)if_nametoindex(argv[2]),
					       strtol(argv[3], NULL, 10), NULL);

	return link < 0 || bpf_obj_pin(link, argv[4]);
}
