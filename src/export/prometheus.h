/* An export's figures, in Prometheus's text format; or in JSON, an array of the same samples. */
#pragma once

#include "export/exporter.h"
#include "print/out.h"

void out_prometheus(struct out *out, const struct exporter *exporter);
