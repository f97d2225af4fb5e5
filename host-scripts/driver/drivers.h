/* SPDX-License-Identifier: MIT */
/* The table of drivers, and the key with which a scenario chooses one. */
#ifndef DRIVER_DRIVERS_H
#define DRIVER_DRIVERS_H

#include "driver/driver.h"
#include "scenario/scenario.h"

extern const struct extra_key driver_key;

/* NULL if it chooses none. */
const struct aging_driver *driver_of(const struct scenario *scenario);

#endif
