// SPDX-License-Identifier: MIT
/* The table of probes. Add a row for a new one. */
#include "probe/probes.h"

#include "common/clock.h"
#include "scenario/keys.h"

extern const struct probe_ops vmstat_probe, notifiers_probe, memcg_probe, psi_probe, kvm_probe,
	cpu_probe, generations_probe, require_probe, mmu_lock_probe, command_probe, trace_probe,
	profile_probe;

const struct probe_ops *const probe_table[] = {
	&vmstat_probe, &notifiers_probe,   &memcg_probe,   &psi_probe,	    &kvm_probe,
	&cpu_probe,    &generations_probe, &require_probe, &mmu_lock_probe, &command_probe,
	&trace_probe,  &profile_probe,	   NULL,
};

bool probe_is_wanted(const struct probe_ops *ops, const struct scenario *scenario)
{
	const char *value = ops->key.name ? scenario_value(scenario, ops->key.name) : "y";

	if (ops->by_phase)
		return *value && truth_of(value);
	return ops->key.check == key_check_switch ? truth_of(value) > 0 : *value;
}

bool probe_watches(const struct probe_ops *ops, const struct scenario *scenario, const char *phase)
{
	const char *value = scenario_value(scenario, ops->key.name);
	auto_strv struct strv names = {};

	strv_split_list(&names, value);
	return truth_of(value) < 0 ? strv_contains(&names, phase) : truth_of(value);
}

/* Returns whether the run can do without the last of @probes, which has failed to open. */
static bool drop_last(struct probes *probes, const struct error *err)
{
	struct probe *probe = probes->list.items[probes->list.count - 1];

	if (!probe->ops->by_phase || probe_watches_all(probe) || err->status != STATUS_SKIP)
		return false;
	record_warning(probes->site.record, "%s is left out: %s%s%s", probe->ops->key.name,
		       err->text, *err->fix ? "; " : "", err->fix);
	if (probe->ops->close)
		probe->ops->close(probe);
	free(probe->own);
	free(probe);
	probes->list.count--;
	return true;
}

static int blame(const struct probe *probe, struct error *err)
{
	return probe->ops->key.name ? error_wrap(err, "%s", probe->ops->key.name) : -1;
}

int probes_open(struct probes *probes, struct probe_site site, struct error *err)
{
	*probes = (struct probes){ site };
	for_each_entry(ops, probe_table) {
		struct probe *probe;

		if (!(ops->scope & site.scope) || !probe_is_wanted(ops, site.scenario))
			continue;
		probe = list_add(&probes->list);
		*probe = (struct probe){ ops, &probes->site,
					 scenario_value(site.scenario, ops->key.name ?: ""),
					 xcalloc(1, ops->size ?: 1) };
		if (ops->open && ops->open(probe, err) && !drop_last(probes, err))
			return blame(probe, err);
	}
	return 0;
}

int probes_attach(struct probes *probes, const struct target *guests, size_t count,
		  struct error *err)
{
	probes->site.guests = guests;
	probes->site.guest_count = count;
	list_for_each(probe, &probes->list)
		if (count && probe->ops->attach && probe->ops->attach(probe, err))
			return blame(probe, err);
	return 0;
}

int probes_prepare(struct probes *probes, const char *phase, struct error *err)
{
	if (probes->depth++)
		return 0;
	list_for_each(probe, &probes->list) {
		probe->watching = probe->ops->by_phase &&
				  probe_watches(probe->ops, probes->site.scenario, phase);
		if (probe->ops->prepare && probe->ops->prepare(probe, phase, err))
			return blame(probe, err);
	}
	return 0;
}

void probes_finish(struct probes *probes)
{
	if (!--probes->depth)
		probes_call(probes, finish);
}

void probes_read(const struct probes *probes, struct sample *sample)
{
	sample->count = 0;
	sample->time = clock_ns();
	probes_call(probes, read, sample);
}

void probes_close(struct probes *probes)
{
	probes_call(probes, close);
	list_for_each(probe, &probes->list)
		free(probe->own);
	list_free(&probes->list);
}
