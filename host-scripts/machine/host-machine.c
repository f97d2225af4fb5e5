// SPDX-License-Identifier: MIT
/* The host as a machine: its own phases run under the same agent as a guest's, in a cgroup. */
#include "machine/machine.h"
#include "support/bind.h"
#include "support/paths.h"

static int enter_cgroup(const void *context, struct error *err)
{
	const struct machine *host = context;

	bind_oom_order(OOM_NEXT);
	return cgroup_join(host->cgroup, err);
}

static int start(struct machine *host, struct error *err)
{
	auto_free char *program = path_of_own("kvmpress-init", err);
	auto_strv struct strv argv = {};

	if (!program)
		return -1;
	strv_add_all(&argv, program, "--on-host");
	host->agent.program = "agent";
	return agent_start(&host->agent, &(struct launch){ &argv, enter_cgroup, host }, err);
}

static int boot(struct machine *host, const struct event *event, struct error *err)
{
	host->ready = event->kind == EVENT_HELLO;
	return 0;
}

/* Our programs are in a guest's PATH, but need not be in the host's. */
static int adapt(const struct machine *host, struct program_order *order, struct error *err)
{
	auto_free char *program = path_of_own(order->argv.items[0], err);

	if (!program)
		return -1;
	replace_string(&order->argv.items[0], program);
	strv_addf(&order->env, "TMPDIR=%s", host->scratch);
	return 0;
}

const struct machine_kind host_machine_kind = { .start = start, .boot = boot, .adapt = adapt };
