/* SPDX-License-Identifier: MIT */
#ifndef HOST_AGING_DAMON_H
#define HOST_AGING_DAMON_H

#include "common/error.h"

/* Stops and removes our kdamond. @folder is the one that holds nr_kdamonds. */
int damon_remove(const char *folder, const char *unused, struct error *err);

#endif
