// SPDX-License-Identifier: MIT
/* Fuzzes the way from a scenario's text to its plan, for the published host and for a lab. */
#include "fuzz.h"
#include "plan/fit.h"
#include "plan/lab-plan.h"
#include "plan/plan-text.h"
#include "plan/published.h"
#include "plan/rules.h"
#include "scenario/parse.h"

static void plan_it(const char *text, bool lab)
{
	static struct facts facts;
	const struct arch *arch = arch_find("x86_64");
	struct scenario scenario;
	struct plan plan = {};
	struct error err;

	published_facts(&facts);
	if (!scenario_parse(&scenario, scenario_rules(), "f.ini", text, &(struct strv){}, &err) &&
	    !(lab && lab_facts(&facts, &scenario, arch, 0, &err)) &&
	    !(scenario_is_fitted(&scenario) && scenario_fit(&scenario, &facts, &err)) &&
	    !(lab ? plan_make_for_lab(&plan, &scenario, arch, 0, &facts, &err) :
		    plan_make(&plan, &scenario, &facts, &err)))
		free(plan_describe(&plan, (struct boot_files){ "k", "i" }));
	plan_free(&plan);
	scenario_free(&scenario);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	auto_free char *text = fuzz_text(data, size);

	plan_it(text, size % 2);
	return 0;
}
