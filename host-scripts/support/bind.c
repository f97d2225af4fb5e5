// SPDX-License-Identifier: MIT
/* Sets CPU affinity, priority, memory policy and the OOM score. */
#include "support/bind.h"

#include <numa.h>
#include <numaif.h>
#include <sched.h>

#include "common/file.h"

int bind_cpus(pid_t thread, const struct idset *cpus)
{
	return numa_sched_setaffinity(thread, IDSET_BITMASK(cpus));
}

int bind_cpu(pid_t thread, unsigned int cpu)
{
	struct idset one = {};

	idset_add(&one, cpu);
	return bind_cpus(thread, &one);
}

bool bound_cpus(pid_t thread, struct idset *cpus)
{
	*cpus = (struct idset){};
	return numa_sched_getaffinity(thread, IDSET_BITMASK(cpus)) >= 0;
}

void bind_priority(pid_t thread, int priority)
{
	sched_setscheduler(thread, SCHED_FIFO | SCHED_RESET_ON_FORK,
			   &(struct sched_param){ priority });
}

/* Not numa_set_membind(), which prints its errors and returns nothing. */
int bind_memory(unsigned int node, struct error *err)
{
	struct idset nodes = {};

	idset_add(&nodes, node);
	/* The kernel reads one bit less than it is told. */
	if (set_mempolicy(MPOL_BIND, nodes.bits, node + 2))
		return error_sys(err, "cannot bind memory to node %u", node);
	return 0;
}

void bind_oom_order(const char *order)
{
	struct error harmless;

	file_write(AT_FDCWD, "/proc/self/oom_score_adj", order, &harmless);
}
