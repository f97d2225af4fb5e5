// SPDX-License-Identifier: MIT
/* The host's own phases go through the same agent as a guest's, so one set of steps serves both. */
#include "run/state.h"
#include "support/bind.h"
#include "support/paths.h"

static int enter_cgroup(const void *context, struct error *err)
{
	const struct guest *agent = context;

	bind_oom_order(OOM_NEXT);
	return cgroup_join(agent->cgroup, err);
}

int agent_start(struct guest *agent, struct error *err)
{
	auto_free char *program = path_of_own("kvmpress-init", err);
	auto_strv struct strv argv = {};

	if (!program)
		return -1;
	strv_add_all(&argv, program, "--on-host");
	agent->vm.program = "agent";
	return vm_start(&agent->vm, &(struct vm_launch){ &argv, enter_cgroup, agent }, err);
}

json_t *agent_order(const struct run *run, const struct strv *argv, struct error *err)
{
	auto_free char *program = path_of_own(argv->items[0], err);
	json_t *order;

	if (!program)
		return NULL;
	order = vm_order_start(JOB_LOAD, argv, true);
	json_array_set_new(json_object_get(order, "argv"), 0, json_text(program));
	json_object_set_new(order, "env", json_pack("[s+]", "TMPDIR=", run->host.scratch));
	return order;
}
