// SPDX-License-Identifier: MIT
/* The helpers that every workload may use. */
#include "workload/workload.h"

#include <inttypes.h>

#include "scenario/parse.h"

#define VCPUS_VARIABLE "${guest.vcpus}"

static bool is_quoting(const char *word)
{
	return *word && !word[strspn(word, ">")];
}

/* "$", or "GUEST $". */
static size_t skip_prompt(const struct strv *all, size_t at)
{
	for (size_t i = at; i < MIN(at + 2, all->count) && all->items[i][0] != '-'; i++)
		if (streq(all->items[i], "$"))
			return i + 1;
	return at;
}

int pasted_split(struct strv *words, const char *line, const char *programs, struct error *err)
{
	auto_strv struct strv all = {};
	auto_strv struct strv names = {};
	size_t at = 0;

	if (strv_split(&all, line, err))
		return -1;
	strv_split_list(&names, programs);
	while (at < all.count && is_quoting(all.items[at]))
		at++;
	at = skip_prompt(&all, at);
	at += at < all.count && strv_contains(&names, basename(all.items[at]));
	for (; at < all.count; at++) {
		const char *word = all.items[at], *next = all.items[at + 1] ?: "";

		if (!streq(word, "\\") && !(is_quoting(word) && (*next == '-' || is_quoting(next))))
			strv_add(words, word);
	}
	return 0;
}

int phase_split(const struct workplan *work, struct strv *words, const char *line,
		const char *programs, struct error *err)
{
	auto_text struct text expanded = {};

	for (const char *dollar; (dollar = strstr(line, "${"));) {
		text_addf(&expanded, "%.*s%" PRIu64, (int)(dollar - line), line,
			  work->scenario->guest.vcpus);
		line = skip_prefix(dollar, VCPUS_VARIABLE);
		if (!line)
			return error_usage(err, "the only variable is " VCPUS_VARIABLE);
	}
	text_addf(&expanded, "%s", line);
	return pasted_split(words, text_str(&expanded), programs, err);
}

int fit_rewrite(const struct fit *fit, const struct phase *phase, const struct strv *args,
		size_t changes, struct error *err)
{
	auto_free char *line = strv_join(args);

	if (changes == fit->scenario->fit_changes.count)
		return 0;
	return scenario_change(fit->scenario, phase->written->command->key, line, "--fit", err);
}

void workplan_warn(struct workplan *work, const char *warning)
{
	if (!strv_contains(&work->warnings, warning))
		strv_add(&work->warnings, warning);
}

void job_object(const struct job *job, struct verdict *verdict, enum status status,
		const char *format, ...)
{
	auto_free char *reason = FORMAT_ARGS(format);

	if (job->guest.known)
		verdict_add(verdict, status, "phase %s: %s: %s", job->phase->name, job->machine,
			    reason);
	else
		verdict_add(verdict, status, "phase %s: %s", job->phase->name, reason);
}

bool job_evidence(const struct job *job, evidence_list *list, struct evidence evidence)
{
	evidence.guest = job->guest;
	return evidence_add(list, evidence)->holds;
}
