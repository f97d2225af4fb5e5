// SPDX-License-Identifier: MIT
/* Collects the keys that are owned by rows of the tables. */
#include "plan/rules.h"

#include <assert.h>

#include "driver/drivers.h"
#include "probe/probes.h"
#include "workload/workloads.h"

static void add_key(struct scenario_rules *rules, size_t *count, const struct extra_key *key)
{
	assert(*count < MAX_EXTRA_KEYS);
	if (key->name)
		rules->keys[(*count)++] = key;
}

const struct scenario_rules *scenario_rules(void)
{
	static struct scenario_rules rules = { .finish = workloads_assign };
	size_t count = 0;

	for_each_entry(workload, workloads)
		for (size_t i = 0; i < ARRAY_SIZE(workload->keys); i++)
			add_key(&rules, &count, &workload->keys[i]);
	add_key(&rules, &count, &driver_key);
	for_each_entry(probe, probe_table)
		add_key(&rules, &count, &probe->key);
	return &rules;
}
