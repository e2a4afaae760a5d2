#include "profile/stats_calibration.h"

#include "base/clock.h"
#include "kernel/run_stats.h"
#include "profile/cold.h"

#define FIRST_CALIBRATION (60 * MILLISECOND)
#define FEWEST_BATCHES 3

/* The statistics must be on. */
static int measure_batch(struct stats_series *series, struct error *err)
{
	int fd = series->empty.prog.fd, ret;
	struct run_counter counter = {};
	struct overhead hot;

	if (fd < 0)
		return 0;
	run_counter_open(&counter, fd);
	ret = empty_run_batch(&series->empty, err);
	run_counter_close(&counter, fd);
	batches_add(&series->batches, counter.total.time_ns, counter.total.runs);
	hot = batches_overhead(&series->batches);
	series->overhead.mean = hot.mean;
	series->overhead.error = hot.error;
	return ret;
}

struct single_runs {
	int fd;
	struct run_counter counter;
};

static int read_one_run(void *context, double *time, struct error *err)
{
	struct single_runs *runs = context;

	runs->counter.total = (struct run_stats){};
	*time = (double)run_counter_read(&runs->counter, runs->fd).time_ns;
	return 0;
}

static int calibrate_cold(struct stats_series *series, struct error *err)
{
	struct single_runs runs = { .fd = series->empty.prog.fd };

	run_counter_open(&runs.counter, runs.fd);
	return cold_calibrate(&series->overhead, 1, &series->empty, read_one_run, &runs, err);
}

int stats_calibrate(struct stats_calibration *calibration, uint32_t prog_type, struct error *err)
{
	bool xdp = prog_type == BPF_PROG_TYPE_XDP;
	struct stats_series *series = xdp ? &calibration->xdp : &calibration->other;
	auto_close int stats = -1;
	uint64_t deadline;
	int ret;

	if (series->empty.prog.fd >= 0)
		return 0;
	stats = run_stats_enable(err);
	if (stats < 0)
		return stats;
	ret = empty_load(&series->empty, xdp ? prog_type : BPF_PROG_TYPE_SOCKET_FILTER, err);
	deadline = now_ns() + FIRST_CALIBRATION;
	/* The first batch warms up, and sets the size of the others. */
	ret = ret ?: empty_run_batch(&series->empty, err);
	for (int i = 0; !ret && (i < FEWEST_BATCHES || now_ns() < deadline); i++)
		ret = measure_batch(series, err);
	return ret || !calibration->also_cold ? ret : calibrate_cold(series, err);
}

int stats_recalibrate(struct stats_calibration *calibration, struct error *err)
{
	auto_close int stats = -1;

	if (calibration->xdp.empty.prog.fd < 0 && calibration->other.empty.prog.fd < 0)
		return 0;
	stats = run_stats_enable(err);
	if (stats < 0)
		return stats;
	return measure_batch(&calibration->xdp, err) ?: measure_batch(&calibration->other, err);
}

struct overhead stats_overhead(const struct stats_calibration *calibration, uint32_t prog_type)
{
	return prog_type == BPF_PROG_TYPE_XDP ? calibration->xdp.overhead :
						calibration->other.overhead;
}

/* The XDP figure is preferred, because less of it is the empty program's own time. */
uint32_t stats_added_time(const struct stats_calibration *calibration)
{
	return calibration->xdp.empty.run_ns ?: calibration->other.empty.run_ns;
}

void stats_calibration_close(struct stats_calibration *calibration)
{
	empty_close(&calibration->xdp.empty);
	empty_close(&calibration->other.empty);
}
