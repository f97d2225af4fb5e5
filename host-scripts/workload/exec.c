// SPDX-License-Identifier: MIT
/* The workload "exec": a program of the user's, which kvmpress-micro runs, times and reports. */
#include <inttypes.h>

#include "scenario/keys.h"
#include "scenario/user-programs.h"
#include "workload/micro/micro.h"

/* The line is split as it is, since a program's arguments may have a shell's own variables. */
static int plan(struct workplan *work, struct phase *phase, const char *line, struct error *err)
{
	const struct scenario_phase *written = phase->written;
	auto_strv struct strv words = {};
	auto_free char *packed = NULL;

	if (strv_split(&words, line, err))
		return -1;
	packed = user_program_path(written->command->key, strv_first(&words) ?: "");
	strv_add_all(&phase->argv, "kvmpress-micro", "exec");
	if (written->timeout) {
		strv_add(&phase->argv, "--runtime");
		strv_addf(&phase->argv, "%" PRIu64, written->timeout);
	}
	strv_add(&phase->argv, "--");
	for (size_t i = 0; i < words.count; i++)
		strv_add(&phase->argv, i || phase->on_host ? words.items[i] : packed);
	phase->footprint = written->footprint;
	return micro_finish_plan(work, phase, err);
}

static void pack(struct contents *contents, const char *line)
{
	strv_add(&contents->own, "kvmpress-micro");
}

const struct workload exec_workload = {
	.keys = { { "phase.exec", key_check_words, .names_program = true } },
	.value = "PROGRAM",
	.stalled = "its workload has got nowhere",
	.sized_by_user = true,
	.plan = plan,
	.describe = micro_describe,
	.pack = pack,
	MICRO_REPORT_OPERATIONS,
};
