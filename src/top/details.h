/* The page for one program in the full-screen view: its history, and its hottest lines. */
#pragma once

#include "hotspots/hotspots.h"
#include "top/prog_monitor.h"

struct top_details {
	struct hotspots hotspots;
	bool refused; /* it cannot be sampled */
	struct error refusal;
};

#define TOP_DETAILS_INIT { .hotspots = HOTSPOTS_INIT }

/* Starts to sample the program with this ID. With 0, it only stops. */
void top_details_switch(struct top_details *details, uint32_t id);

void top_details_draw(struct top_details *details, const struct prog_monitor *monitor, uint32_t id,
		      bool paused);
