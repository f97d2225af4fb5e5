/* SPDX-License-Identifier: MIT */
/* A plan from a scenario's text, for a host that the test makes up. */
#ifndef TESTS_PLANNED_H
#define TESTS_PLANNED_H

#include "common/units.h"
#include "plan/fit.h"
#include "plan/planner.h"
#include "plan/published.h"
#include "plan/rules.h"
#include "scenario/parse.h"
#include "tests/unit/unit.h"
#include "workload/load/load.h"

#define KEYS " --key-minimum 1 --key-maximum 2000"
#define FILL \
	"[phase fill]\nload = -t1 -c1 --ratio 1:0 --key-pattern P:P -n allkeys -d 32000" KEYS "\n"
#define READ "[phase read]\nload = -t1 -c1 --ratio 0:1 -n 1000" KEYS "\n"

static struct scenario scenario;
static struct facts facts;
static struct plan plan;
static struct error err;

static inline struct node make_node(unsigned int id, const char *cpus, uint64_t memory)
{
	struct node node = { .id = id, .memory = memory, .available = memory / 100 * 97 };

	assert_int_equal(idset_parse(&node.cpus, cpus, &err), 0);
	return node;
}

/* An x86 machine of the published host's size. */
static inline void reset_facts(void)
{
	published_facts(&facts);
	facts.arch = arch_find("x86_64");
	facts.page_size = 4096;
}

static inline const struct phase *phase_at(size_t index)
{
	assert_true(index < plan.work.phases.count);
	return plan.work.phases.items[index];
}

static inline const struct load_phase *load_at(size_t index)
{
	assert_ptr_equal(phase_at(index)->workload, &load_workload);
	return load_of(phase_at(index));
}

static inline bool warns(const char *part)
{
	for (size_t i = 0; i < plan.work.warnings.count; i++)
		if (strstr(plan.work.warnings.items[i], part))
			return true;
	return false;
}

/* Takes over @string. */
#define assert_text(string, wanted)                 \
	do {                                        \
		auto_free char *text_ = (string);   \
		assert_string_equal(text_, wanted); \
	} while (0)

static inline int replan(const char *text)
{
	plan_free(&plan);
	scenario_free(&scenario);
	assert_int_equal(
		scenario_parse(&scenario, scenario_rules(), "t.ini", text, &(struct strv){}, &err),
		0);
	if (scenario_is_fitted(&scenario) && scenario_fit(&scenario, &facts, &err))
		return -1;
	return plan_make(&plan, &scenario, &facts, &err);
}

static inline void make_plan(const char *text)
{
	reset_facts();
	assert_int_equal(replan(text), 0);
}

#endif
