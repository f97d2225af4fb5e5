// SPDX-License-Identifier: MIT
/* Tests the parser of a scenario's text and of --set. */
#include "scenario/scenario.h"

#include "common/units.h"
#include "plan/rules.h"
#include "scenario/parse.h"
#include "tests/unit/unit.h"

#define PHASE "[phase p]\nload = -n 1\n"

static struct scenario scenario;
static struct error err;

static int parse(const char *text, const char *override)
{
	auto_strv struct strv overrides = {};

	strv_add_all(&overrides, override);
	scenario_free(&scenario);
	return scenario_parse(&scenario, scenario_rules(), "t.ini", text, &overrides, &err);
}

static void assert_refused(const char *text, const char *override, const char *complaint)
{
	assert_int_equal(parse(text, override), -1);
	assert_int_equal(err.status, STATUS_USAGE);
	assert_contains(err.text, complaint);
}

static void every_spelling_gives_the_same_values(void **state)
{
	static const char *const spellings[] = {
		"[guest]\nmemory = 1G\n[phase read]\nload = -a 1 -b x#y\n",
		"[guest]\r\nmemory = 1G\r\n[phase read]\r\nload = -a 1 \\\r\n -b x#y",
		"[guest]\rmemory = 1G\r[phase read]\rload = -a 1\r-b x#y\r",
		"# note\n [ GUEST ] ; note\n\tMemory\t=\t1024 MiB # note\n[Phase \t Read]\nLOAD=\n-a 1\n\n; note\n  -b x#y",
		"[guest]\nmemory = \"1G\"\n[phase read]\nload = -a \\\n  1 -b x#y \\",
	};

	for (size_t i = 0; i < ARRAY_SIZE(spellings); i++) {
		assert_int_equal(parse(spellings[i], NULL), 0);
		assert_int_equal(scenario.guest.memory, GIB);
		assert_string_equal(scenario.phases[0].name, "read");
		assert_string_equal(scenario.phases[0].command->value, "-a 1 -b x#y");
	}
}

static void a_mistake_names_the_file_and_the_line(void **state)
{
	assert_refused(PHASE "[guest]\n\nmemory = 27O0M", NULL,
		       "t.ini:5: guest.memory: \"27O0M\" is not a size");
	assert_refused("[guest]\nmemroy = 1G", NULL,
		       "t.ini:2: unknown key guest.memroy (the nearest is guest.memory)");
	assert_refused("[host]\novercommit = 2", NULL, "(the nearest is pressure.overcommit)");
	assert_refused("[gust]", NULL, "t.ini:1: unknown section [gust] (the nearest is [guest])");
	assert_refused("[phse read]", NULL, "(the nearest is [phase NAME])");
	assert_refused("[guest]\nvcpus = 1\nvcpus = 2", NULL,
		       "t.ini:3: guest.vcpus is set already, at t.ini:2");
	assert_refused("vcpus = 1", NULL, "t.ini:1: a section");
	assert_refused("[guest]\nvcpus", NULL, "t.ini:2: \"vcpus\" is neither");
	assert_refused("[guest", NULL, "t.ini:1: a section's name ends with ]");
	assert_refused(PHASE PHASE, NULL, "t.ini:3: there is a phase p already");
	assert_refused("[phase a.b]", NULL, "a phase needs a name");
	assert_refused("[phase p]", NULL, "[phase p] needs load");
	assert_refused("", NULL, "there is no phase");
	assert_refused(PHASE "[scenario]\nformat = 2", NULL, "needs a newer kvmpress");
	assert_refused(PHASE "[scenario]\ndescription = caf\xe9", NULL, "not UTF-8");
}

static void set_overrides_the_file(void **state)
{
	assert_int_equal(parse(PHASE "[guest]\nvcpus = 2", "Guest.vcpus = 4"), 0);
	assert_int_equal(scenario.guest.vcpus, 4);
	assert_int_equal(parse(PHASE, "phase.p.load=--ratio=1:0 ; kept"), 0);
	assert_string_equal(scenario.phases[0].command->value, "--ratio=1:0 ; kept");
	assert_refused(PHASE, "guest.vcpus=0", "--set: guest.vcpus: 0 is out of range");
	assert_refused(PHASE, "phase.q.load=-n 1", "has no phase \"q\"");
	assert_refused(PHASE, "guest.vcpus", "is not KEY=VALUE");
}

static void a_limit_stands_in_place_of_an_overcommit(void **state)
{
	assert_int_equal(parse(PHASE "[pressure]\novercommit = 2", "pressure.limit=1G"), 0);
	assert_int_equal(scenario.pressure.limit, GIB);
	assert_int_equal(parse(PHASE "[pressure]\nlimit = 1G", "pressure.overcommit=3"), 0);
	assert_int_equal(scenario.pressure.limit, 0);
	assert_refused(PHASE "[pressure]\novercommit = 2\nlimit = 1G", NULL,
		       "t.ini:5: pressure.limit: this contradicts");
}

RUN_TESTS(T(every_spelling_gives_the_same_values), T(a_mistake_names_the_file_and_the_line),
	  T(set_overrides_the_file), T(a_limit_stands_in_place_of_an_overcommit))
