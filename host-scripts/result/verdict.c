// SPDX-License-Identifier: MIT
/* Verdicts, and which of two is the graver. */
#include "result/verdict.h"

#include "common/text.h"

/* From the mildest to the gravest. */
const struct choice verdict_names[] = {
	{ "pass", STATUS_PASS },
	{ "invalid", STATUS_INVALID },
	{ "skip", STATUS_SKIP },
	{ "error", STATUS_ERROR },
	{ "fail", STATUS_FAIL },
	{ "interrupted", STATUS_INTERRUPTED },
	{},
};

static const struct choice *rank(enum status status)
{
	const struct choice *error = NULL;

	for (const struct choice *choice = verdict_names; choice->name; choice++) {
		if (choice->value == (int)status)
			return choice;
		if (choice->value == STATUS_ERROR)
			error = choice;
	}
	return error;
}

const char *verdict_name(enum status status)
{
	return rank(status)->name;
}

enum status verdict_by_name(const char *name)
{
	for (const struct choice *choice = verdict_names; choice->name; choice++)
		if (streq(choice->name, name))
			return choice->value;
	return STATUS_PENDING;
}

void verdict_add(struct verdict *verdict, enum status status, const char *format, ...)
{
	auto_free char *reason = FORMAT_ARGS(format);

	strv_add(&verdict->reasons, make_printable(reason));
	verdict->latest = rank(status)->value;
	if (verdict->status == STATUS_PENDING || rank(status) > rank(verdict->status))
		verdict->status = verdict->latest;
}

void verdict_add_error(struct verdict *verdict, const struct error *err)
{
	verdict_add(verdict, err->status, "%s%s%s", err->text, *err->fix ? "\n  " : "", err->fix);
}

void verdict_add_part(struct verdict *verdict, const char *name, const struct verdict *part)
{
	for (size_t i = 0; part->status != STATUS_SKIP && i < part->reasons.count; i++)
		verdict_add(verdict, part->status, "%s: %s", name, part->reasons.items[i]);
}

char *verdict_headline(const struct verdict *verdict)
{
	const char *reason = strv_first(&verdict->reasons) ?: "";

	return xasprintf("%.*s", (int)strcspn(reason, "\n"), reason);
}

void verdict_free(struct verdict *verdict)
{
	strv_free(&verdict->reasons);
}
