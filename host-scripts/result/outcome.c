// SPDX-License-Identifier: MIT
/* Folds a tree of verdicts, and counts what it skipped. */
#include "result/outcome.h"

#include "common/text.h"

static const struct kind {
	const char *noun;
	const char *omitted; /* how the headline counts it; NULL if it does not */
	bool is_case, is_suite;
} kinds[PART_KINDS] = {
	[PART_COMMAND] = { "command", .is_suite = true },
	[PART_ARCH] = { "architecture", "skipped" },
	[PART_STEP] = { "step", .is_suite = true },
	[PART_CELL] = { "cell", "skipped", .is_suite = true },
	[PART_VARIANT] = { "variant", "skipped", .is_case = true },
	[PART_COMPARISON] = { "comparison", .is_suite = true },
	[PART_SIDE] = { "side" },
	[PART_RUN] = { "run", "left out" },
	[PART_CHECK] = { "check", "skipped", .is_case = true },
	[PART_EARLIER_CHECK] = { "check", .is_case = true },
	[PART_METRIC] = { "metric", "not judged", .is_case = true },
};

struct outcome *outcome_add(struct outcome *whole, enum part_kind kind, const char *name)
{
	struct outcome *part = list_add(&whole->parts);

	*part = (struct outcome){ xstrdup(name), .kind = kind };
	return part;
}

static void fold_part(struct outcome *whole, const struct outcome *part)
{
	bool told = whole->speaks_for_parts &&
		    !status_is_graver(part->verdict.status, whole->verdict.status);

	verdict_fold(&whole->verdict, part->names_itself ? NULL : part->name,
		     told ? &(struct verdict){ part->verdict.status } : &part->verdict);
}

/* The failures come first, as a short report cuts the list of reasons. */
/* NOLINTNEXTLINE(misc-no-recursion): the tree is five deep */
void outcome_fold(struct outcome *outcome)
{
	outcome->verdict.parts = outcome->verdict.skipped = 0;
	list_for_each(part, &outcome->parts) {
		outcome_fold(part);
		if (part->verdict.status == STATUS_FAIL)
			fold_part(outcome, part);
	}
	list_for_each(part, &outcome->parts)
		if (part->verdict.status != STATUS_FAIL)
			fold_part(outcome, part);
	if (outcome->parts.count)
		verdict_end_fold(&outcome->verdict, kinds[outcome->parts.items[0]->kind].noun);
	outcome->speaks_for_parts = true;
}

struct tally {
	size_t all[PART_KINDS], omitted[PART_KINDS], pieces;
};

/* NOLINTNEXTLINE(misc-no-recursion): the tree is five deep */
static void count(const struct outcome *outcome, struct tally *tally)
{
	tally->all[outcome->kind]++;
	tally->omitted[outcome->kind] +=
		outcome->left_out || outcome->verdict.status == STATUS_SKIP;
	tally->pieces += outcome->pieces_left_out;
	list_for_each(part, &outcome->parts)
		count(part, tally);
}

static void list_omissions(const struct outcome *outcome, struct strv *items)
{
	struct tally tally = {};

	list_for_each(part, &outcome->parts)
		count(part, &tally);
	for (size_t i = 0; i < PART_KINDS; i++)
		if (tally.omitted[i] && kinds[i].omitted)
			strv_addf(items, "%zu of %zu %s%s %s", tally.omitted[i], tally.all[i],
				  kinds[i].noun, plural(tally.all[i]), kinds[i].omitted);
	if (tally.pieces)
		strv_addf(items, "%zu %s left out", tally.pieces,
			  tally.pieces > 1 ? "parts of checks" : "part of a check");
}

char *outcome_headline(const struct outcome *outcome)
{
	auto_strv struct strv items = {};
	struct text out = {};

	list_omissions(outcome, &items);
	text_addf(&out, "%s", verdict_name(outcome->verdict.status));
	if (outcome->remark)
		text_addf(&out, ", %s", outcome->remark);
	if (items.count) {
		auto_free char *omitted = strv_join_prose(&items);

		text_addf(&out, ", with %s", omitted);
	}
	return text_steal(&out);
}

bool outcome_is_case(const struct outcome *outcome)
{
	return kinds[outcome->kind].is_case;
}

bool outcome_is_suite(const struct outcome *outcome)
{
	return kinds[outcome->kind].is_suite;
}

/* NOLINTNEXTLINE(misc-no-recursion): the tree is five deep */
void outcome_free(struct outcome *outcome)
{
	list_for_each(part, &outcome->parts)
		outcome_free(part);
	list_free(&outcome->parts);
	verdict_free(&outcome->verdict);
	free(outcome->name);
	free(outcome->subject);
	free(outcome->details);
	free(outcome->remark);
	*outcome = (struct outcome){};
}
