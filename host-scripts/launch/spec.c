// SPDX-License-Identifier: MIT
/* Copies a run specification, prints it as a command, and reads its scenario. */
#include "launch/spec.h"

#include "plan/rules.h"
#include "run/phase.h"
#include "scenario/overrides.h"
#include "scenario/parse.h"
#include "scenario/scenario-file.h"
#include "scenario/variants.h"

const struct task phases_task = { "run", .work = run_phases };

#define OWN(member) FIELD(struct run_spec, member)
const struct schema spec_schema =
	SCHEMA(struct run_spec, OWN(scenario), OWN(text), OWN(arch), OWN(kernel), OWN(image),
	       OWN(export_to), OWN(duration), OWN(sweep), OWN(label), OWN(output), OWN(overrides),
	       OWN(tier), OWN(seed), OWN(only), OWN(command), OWN(counters), OWN(lab_files),
	       OWN(term), OWN(native), OWN(fit), OWN(gdb), OWN(fail_if_skipped), OWN(own_boot),
	       OWN(replay), OWN(steps), OWN(shrink), OWN(fail_if_mendable));

void spec_copy(struct run_spec *copy, const struct run_spec *spec)
{
	*copy = *spec;
	schema_own(&spec_schema, copy);
}

void spec_free(struct run_spec *copy)
{
	schema_free(&spec_schema, copy);
}

enum refused_skips spec_refused_skips(const struct run_spec *spec)
{
	if (spec->fail_if_skipped)
		return REFUSE_ALL;
	return spec->fail_if_mendable ? REFUSE_MENDABLE : REFUSE_NONE;
}

static void add_flag(struct strv *argv, const char *flag, const char *value)
{
	if (value)
		strv_add_all(argv, flag, value);
}

void spec_add_flags(const struct run_spec *spec, struct strv *argv)
{
	add_flag(argv, "--duration", spec->duration);
	add_flag(argv, "--tier", spec->tier);
	add_flag(argv, "--seed", spec->seed);
	add_flag(argv, "--replay", spec->replay);
	strv_for_each(name, &spec->only)
		add_flag(argv, "--only", name);
	if (spec->fail_if_skipped)
		strv_add(argv, "--fail-if-skipped");
	if (spec->fail_if_mendable)
		strv_add(argv, "--fail-if-mendable");
	strv_for_each(override, &spec->overrides)
		add_flag(argv, "--set", override);
}

/* kvmpress ab stores these commands to know a folder again, so their order must stay. */
void spec_to_arguments(const struct run_spec *spec, struct strv *argv)
{
	strv_add_all(argv, spec->task->name, spec->scenario);
	if (spec->native)
		strv_add(argv, "--native");
	if (spec->fit)
		strv_add(argv, "--fit");
	add_flag(argv, "--arch", spec->arch);
	/* A native run has one only by way of ab --kexec. */
	add_flag(argv, "--kernel", spec->native ? NULL : spec->kernel);
	add_flag(argv, "--image", spec->image);
	spec_add_flags(spec, argv);
	add_flag(argv, "--sweep", spec->sweep);
	add_flag(argv, "--label", spec->label);
	if (spec->command.count)
		strv_add(argv, "--");
	strv_concat(argv, &spec->command);
}

int spec_read_scenario(const struct run_spec *spec, struct scenario *scenario, struct error *err)
{
	const char *name = spec->scenario ?: DEFAULT_SCENARIO;
	auto_free char *file = NULL, *text = NULL;
	auto_strv struct strv overrides = {};

	*scenario = (struct scenario){};
	strv_concat(&overrides, &spec->overrides);
	if (spec->sweep)
		overrides_add(&overrides, spec->sweep);
	if (spec->task->scenario)
		return scenario_parse(scenario, scenario_rules(), spec->task->name,
				      spec->task->scenario(spec), &overrides, err);
	if ((!spec->text && scenario_file_read(name, &file, &text, err)) ||
	    scenario_parse(scenario, scenario_rules(), file ?: name, text ?: spec->text, &overrides,
			   err))
		return -1;
	if (spec->duration &&
	    scenario_change(scenario, "scenario.duration", spec->duration, "--duration", err))
		return -1;
	if (spec->fit && !scenario_is_fitted(scenario))
		return scenario_change(scenario, "scenario.fit", "shrink", "--fit", err);
	return 0;
}

bool spec_scenario_is(const struct run_spec *spec, bool (*test)(const struct scenario *scenario))
{
	struct scenario scenario;
	struct error ignored;
	bool holds = !spec_read_scenario(spec, &scenario, &ignored) && test(&scenario);

	scenario_free(&scenario);
	return holds;
}

int spec_list_variants(const struct run_spec *spec, struct strv *names, struct error *err)
{
	struct scenario scenario;
	int result = spec_read_scenario(spec, &scenario, err);

	if (!result)
		variants_list(&scenario, names);
	scenario_free(&scenario);
	return result;
}
