/* SPDX-License-Identifier: MIT */
/* Where and how soon a thread may run, where it allocates, and how soon it is killed for memory. */
#ifndef SUPPORT_BIND_H
#define SUPPORT_BIND_H

#include "support/idset.h"

/* @thread may be 0, for the caller. Both return 0 or -1 with errno. */
int bind_cpus(pid_t thread, const struct idset *cpus);
int bind_cpu(pid_t thread, unsigned int cpu);
/* Returns false if the thread has ended. */
bool bound_cpus(pid_t thread, struct idset *cpus);
/* Makes @thread a real-time one, if that is allowed. What it forks is ordinary again. */
void bind_priority(pid_t thread, int priority);
/* Binds the calling process's memory, also across exec. */
int bind_memory(unsigned int node, struct error *err);

/* When memory runs out, our processes go before anybody else's. */
#define OOM_FIRST "1000"
#define OOM_NEXT "900"
/* For one that takes no memory. */
#define OOM_NEVER "-1000"
void bind_oom_order(const char *order);

#endif
