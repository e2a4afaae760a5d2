#include "input/packets.h"

#include "base/library.h"
#include "base/text.h"

#ifdef HAVE_LIBPCAP

#include <linux/if_ether.h>
#include <pcap/pcap.h>
#include <string.h>

static void close_capture(pcap_t **capture)
{
	if (*capture)
		DYNAMIC(pcap_close)(*capture);
}

#define ABSENT (-1)

/* For each link type: its header's size, and the offsets of the protocol and source address. */
static const struct link {
	int type;
	uint32_t size;
	int protocol, source;
} links[] = {
	{ DLT_EN10MB },
	{ DLT_LINUX_SLL, 16, 14, 6 },
	{ DLT_LINUX_SLL2, 20, 0, 12 },
	{ DLT_RAW, 0, ABSENT, ABSENT },
	{ DLT_IPV4, 0, ABSENT, ABSENT },
	{ DLT_IPV6, 0, ABSENT, ABSENT },
};

static void add_packet(struct packets *packets, const struct link *link, const unsigned char *bytes,
		       uint32_t size)
{
	struct ethhdr *header;

	if (link->type == DLT_EN10MB || size <= link->size) {
		size = link->type == DLT_EN10MB ? size : 0;
		memcpy(packets_add(packets, size), bytes, size);
		return;
	}
	header = (struct ethhdr *)packets_add(packets, ETH_HLEN + size - link->size);
	memcpy(header + 1, bytes + link->size, size - link->size);
	if (link->source != ABSENT)
		memcpy(header->h_source, bytes + link->source, ETH_ALEN);
	if (link->protocol != ABSENT)
		memcpy(&header->h_proto, bytes + link->protocol, sizeof(header->h_proto));
	else
		header->h_proto = htobe16(*bytes >> 4 == 6 ? ETH_P_IPV6 : ETH_P_IP);
}

static int read_capture(struct packets *packets, const char *path, struct error *err)
{
	char cause[PCAP_ERRBUF_SIZE];
	cleanup(close_capture) pcap_t *capture = DYNAMIC(pcap_open_offline)(path, cause);
	const struct link *link = links;
	const unsigned char *bytes;
	typeof(&pcap_next_ex) next = DYNAMIC(pcap_next_ex);
	struct pcap_pkthdr *head;
	int ret;

	if (!capture && access(path, R_OK))
		return fail_sys(err, -errno, "cannot open %s", path);
	if (!capture && strstr(cause, "unknown file format") && ends_with(path, ".gz"))
		return hint(err, fail(err, -EINVAL, "%s is compressed", path),
			    "write: pcap <(zcat FILE)");
	if (!capture)
		return hint(
			err,
			fail(err, -EINVAL, "%s is empty, cut short or no capture: %s", path, cause),
			"'pcap' takes what tcpdump -w writes, and 'data_in' one packet's bytes");
	while (link->type != DYNAMIC(pcap_datalink)(capture))
		if (++link == links + ARRAY_SIZE(links))
			return hint(
				err,
				fail(err, -EINVAL,
				     "%s has the link type %s, and programs run on Ethernet frames",
				     path,
				     DYNAMIC(pcap_datalink_val_to_description_or_dlt)(
					     DYNAMIC(pcap_datalink)(capture))),
				"capture on an Ethernet or IP device, or with tcpdump -i any");
	while ((ret = next(capture, &head, &bytes)) == 1) {
		packets->has_more =
			packets->all.len == MAX_PACKETS || packets->bytes.len >= MAX_PACKET_BYTES;
		if (packets->has_more)
			return 0;
		packets->truncated += head->caplen < head->len;
		add_packet(packets, link, bytes, head->caplen);
	}
	if (ret != PCAP_ERROR_BREAK && strstr(DYNAMIC(pcap_geterr)(capture), "first interface"))
		return hint(
			err,
			fail(err, -EINVAL,
			     "the interfaces in %s differ in link type or snapshot length, and libpcap reads only one kind from a file: %s",
			     path, DYNAMIC(pcap_geterr)(capture)),
			"take one interface, with: tshark -r FILE -Y frame.interface_id==0 -F pcap -w NEW; or capture with tcpdump -i any");
	if (ret != PCAP_ERROR_BREAK)
		return hint(err,
			    fail(err, -EINVAL, "%s is cut short or damaged after %zu packets: %s",
				 path, packets->all.len, DYNAMIC(pcap_geterr)(capture)),
			    "tcpdump -r FILE -w NEW keeps the packets that are whole");
	if (!packets->all.len)
		return hint(err, fail(err, -ENODATA, "%s is empty: it holds no packets", path),
			    "capture while there is traffic");
	return 0;
}

#endif

int packets_read_capture(struct packets *packets, const char *path, struct error *err)
{
#ifdef HAVE_LIBPCAP
	if (library_open(HAVE_LIBPCAP))
		return read_capture(packets, path, err);
#endif
	return fail_no_library(err, "libpcap", "reading a capture");
}
