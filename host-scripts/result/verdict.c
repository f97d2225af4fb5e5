// SPDX-License-Identifier: MIT
/* Verdicts, which of two is the graver, and how those of parts add up. */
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

bool status_is_graver(enum status status, enum status than)
{
	return rank(status) > rank(than);
}

static void raise_to(struct verdict *verdict, enum status status)
{
	if (verdict->status == STATUS_PENDING || status_is_graver(status, verdict->status))
		verdict->status = rank(status)->value;
}

void verdict_add(struct verdict *verdict, enum status status, const char *format, ...)
{
	auto_free char *reason = FORMAT_ARGS(format);

	if (status_is_graver(status, verdict->own)) {
		verdict->own = rank(status)->value;
		verdict->own_reason = verdict->reasons.count;
	}
	strv_add(&verdict->reasons, make_printable(reason));
	raise_to(verdict, status);
}

void verdict_add_error(struct verdict *verdict, const struct error *err)
{
	verdict_add(verdict, err->status, "%s%s%s", err->text, *err->fix ? "\n  " : "", err->fix);
}

void verdict_fold(struct verdict *whole, const char *name, const struct verdict *part)
{
	whole->parts++;
	if (part->status == STATUS_SKIP) {
		whole->skipped++;
		return;
	}
	raise_to(whole, part->status);
	strv_for_each(reason, &part->reasons)
		strv_addf(&whole->reasons, "%s%s%s", name ?: "", name ? ": " : "", reason);
}

void verdict_end_fold(struct verdict *whole, const char *noun)
{
	if (whole->status == STATUS_PASS && whole->parts && whole->skipped == whole->parts)
		verdict_add(whole, STATUS_SKIP, "every %s was skipped", noun);
}

void verdict_copy(struct verdict *copy, const struct verdict *verdict)
{
	copy->status = verdict->status;
	strv_concat(&copy->reasons, &verdict->reasons);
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
