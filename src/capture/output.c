/* The summary that "prog capture" prints when it ends. */
#include "capture/capture.h"

#include "skeleton/capture.h"

static void warn_of_gaps(const struct capture *capture)
{
	if (capture->lost)
		log_warning(
			"%llu packets were lost, because they came faster than they could be written, or a probe was skipped; 'retval' and 'slower' keep fewer",
			(unsigned long long)capture->lost);
	if (capture->truncated)
		log_warning(
			"%llu packets are longer than %d bytes, and only that much of each is kept",
			(unsigned long long)capture->truncated, CAPTURE_MOST_BYTES);
	if (capture->disk_limited)
		log_warning(
			"the capture stopped early, because the file took half of the free space on its disk");
	if (capture->mixed_links)
		log_warning(
			"the packets are from devices with and without an Ethernet header; Wireshark reads such a file, but tcpdump and 'prog bench' do not");
	if (!capture->seen)
		log_warning("%s did not run; 'net show' says whether it is attached",
			    capture->prog_name);
}

void capture_print(struct out *out, const struct capture *capture, const struct capture_opts *opts)
{
	auto_free char *retvals = retval_counts_text(&capture->retvals, capture->prog_type);

	warn_of_gaps(capture);
	out_object(out, NULL);
	out_u64(out, "prog_id", NULL, capture->prog_id);
	out_string(out, "prog_name", "%s", capture->prog_name);
	out_u64(out, "seen", " received %llu packets", capture->seen);
	out_real(out, "seconds", " in %.1f s", capture->seconds, 3);
	out_u64(out, "packets", "; %llu", capture->packets);
	out_string(out, "file", " are in %s", opts->path);
	out_u64(out, "lost", ", and %llu were lost\n", capture->lost);
	out_u64(out, "truncated", NULL, capture->truncated);
	out_string(out, "maps", opts->folder ? "The maps are in %s\n" : NULL, opts->folder);
	if (out->json)
		json_write_retval_counts(json_write_key(&out->writer, "retvals"), &capture->retvals,
					 capture->prog_type);
	else if (capture->packets)
		out_string(out, NULL, "It returned %s\n", retvals);
	out_end(out);
}
