/* SPDX-License-Identifier: MIT */
/* The figures of kvmpress-micro, from every guest, as a phase's. */
#ifndef RUN_MICRO_H
#define RUN_MICRO_H

#include "run/flight.h"

void micro_record(const struct flight *flight, json_t *about);

#endif
