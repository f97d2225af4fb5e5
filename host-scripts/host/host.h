/* SPDX-License-Identifier: MIT */
/* Setting the real host up for a plan, and putting it back. */
#ifndef HOST_HOST_H
#define HOST_HOST_H

#include "host/ballast.h"
#include "host/cgroup.h"
#include "host/swap.h"
#include "host/systemd.h"
#include "kernelfs/facts.h"
#include "scenario/scenario.h"
#include "support/progress.h"

struct host {
	struct journal journal;
	struct scope scope; /* it holds our cgroups, on a host with systemd */
	/* One for each guest, and then one for the host's phases if it has any. */
	struct cgroup *cgroups;
	size_t cgroup_count;
	struct cgroup shared_cgroup; /* it holds the guests', if they are to share a limit */
	/* In the launcher's own, ballast would count against the limits of the user's session. */
	struct cgroup ballast_cgroup;
	char *scratch;			    /* a folder for those phases */
	struct ballast ballasts[MAX_NODES]; /* as in facts.nodes; the run starts those it needs */
};

/* Call host_restore() afterwards, whether this fails or not. */
int host_prepare(struct host *host, const struct scenario *scenario, const struct swap_plan *swap,
		 struct strv *warnings, struct error *err);
int host_restore(struct host *host, struct error *err);

/* Undoes what a killed run left, if anything, and names each change. */
int host_recover(struct progress *progress, struct error *err);

#endif
