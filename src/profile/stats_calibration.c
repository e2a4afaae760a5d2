#include "profile/stats_calibration.h"

#include "base/clock.h"

#define FIRST_CALIBRATION (60 * MILLISECOND)
#define FEWEST_BATCHES 3

int stats_calibration_include(struct stats_calibration *calibration, uint32_t prog_type,
			      struct error *err)
{
	bool xdp = prog_type == BPF_PROG_TYPE_XDP;
	struct empty *empty = xdp ? &calibration->xdp.empty : &calibration->other.empty;

	return empty->prog.fd >= 0 ?
		       0 :
		       empty_load(empty, xdp ? BPF_PROG_TYPE_XDP : BPF_PROG_TYPE_SOCKET_FILTER,
				  err);
}

bool stats_calibration_has(const struct stats_calibration *calibration, uint32_t prog_type)
{
	return (prog_type == BPF_PROG_TYPE_XDP ? &calibration->xdp : &calibration->other)
		       ->empty.prog.fd >= 0;
}

static int measure_batch(struct stats_series *series, struct error *err)
{
	int fd = series->empty.prog.fd;
	struct run_counter counter = {};
	int ret;

	if (fd < 0)
		return 0;
	run_counter_open(&counter, fd);
	ret = empty_run_batch(&series->empty, err);
	run_counter_close(&counter, fd);
	batches_add(&series->batches, counter.closed.time_ns, counter.closed.runs);
	series->overhead = batches_overhead(&series->batches);
	return ret;
}

int stats_recalibrate(struct stats_calibration *calibration, struct error *err)
{
	return measure_batch(&calibration->xdp, err) ?: measure_batch(&calibration->other, err);
}

int stats_calibrate(struct stats_calibration *calibration, struct error *err)
{
	uint64_t deadline = now_ns() + FIRST_CALIBRATION;
	int ret = stats_recalibrate(calibration, err);

	/* That one warmed up, and sized the rest. */
	calibration->xdp.batches.added = calibration->other.batches.added = 0;
	for (int i = 0; !ret && (i < FEWEST_BATCHES || now_ns() < deadline); i++)
		ret = stats_recalibrate(calibration, err);
	return ret;
}

struct overhead stats_overhead(const struct stats_calibration *calibration, uint32_t prog_type)
{
	return prog_type == BPF_PROG_TYPE_XDP ? calibration->xdp.overhead :
						calibration->other.overhead;
}

struct sums stats_sums(const struct stats_calibration *calibration, uint32_t prog_type,
		       const struct run_stats *counted)
{
	return (struct sums){
		.runs = counted->runs,
		.total = counted->time_ns,
		.enabled = counted->time_ns,
		.running = counted->time_ns,
		.overhead = stats_overhead(calibration, prog_type),
	};
}

void stats_calibration_close(struct stats_calibration *calibration)
{
	empty_close(&calibration->xdp.empty);
	empty_close(&calibration->other.empty);
}
