/* SPDX-License-Identifier: MIT */
/* A plan from a scenario's text, for a host that the test makes up. */
#ifndef TESTS_PLANNED_H
#define TESTS_PLANNED_H

#include "common/units.h"
#include "plan/plan.h"
#include "tests/unit/unit.h"

#define KEYS " --key-minimum 1 --key-maximum 2000"
#define FILL \
	"[phase fill]\nload = -t1 -c1 --ratio 1:0 --key-pattern P:P -n allkeys -d 32000" KEYS "\n"
#define READ "[phase read]\nload = -t1 -c1 --ratio 0:1 -n 1000" KEYS "\n"

static struct scenario scenario;
static struct facts facts;
static struct plan plan;
static struct error err;

/* Has the published host's node 0 and swap. */
static inline void reset_facts(void)
{
	memset(&facts, 0, sizeof(facts));
	facts.arch = arch_find("x86_64");
	facts.page_size = 4096;
	facts.numa = true;
	facts.node_count = facts.swap_count = 1;
	facts.nodes[0] = (struct node){ 0, 92, "0-91", 261659 * MIB };
	facts.swaps[0] = (struct swap_area){ "/dev/nvme0n1p3", true, 466838272 * KIB };
}

static inline int replan(const char *text)
{
	plan_free(&plan);
	scenario_free(&scenario);
	assert_int_equal(scenario_parse(&scenario, "t.ini", text, &(struct strv){}, &err), 0);
	return plan_make(&plan, &scenario, &facts, &err);
}

static inline void make_plan(const char *text)
{
	reset_facts();
	assert_int_equal(replan(text), 0);
}

#endif
