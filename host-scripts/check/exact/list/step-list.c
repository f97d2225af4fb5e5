// SPDX-License-Identifier: MIT
/* Builds a list of steps, and runs it. */
#include "check/exact/list/step-list.h"

#include "check/exact/aging/question.h"

void step_list_add(struct step_list *list, struct step step)
{
	if (step.kind->no_pages)
		step.pages = NULL;
	else
		step.pages =
			memcpy(list_array(list, bool), step.pages, guest_plan_pages(&list->guest));
	*list_add(&list->steps) = step;
}

void step_list_cut(struct step_list *list, size_t count)
{
	while (list->steps.count > count) {
		free(list->steps.items[list->steps.count - 1]->pages);
		list_remove(&list->steps, list->steps.count - 1);
	}
}

void step_list_free(struct step_list *list)
{
	step_list_cut(list, 0);
	list_free(&list->steps);
	*list = (struct step_list){};
}

static bool is_access(const struct step *step)
{
	return streq(step->kind->name, "read") || streq(step->kind->name, "write");
}

/* An access mostly shows what some earlier step has done wrong. */
static int locate(const struct step_list *list, size_t index, struct error *err)
{
	size_t cause = index;
	auto_free char *words = NULL;

	while (cause && is_access(list->steps.items[cause]))
		cause--;
	words = step_words(list->steps.items[cause]);
	return error_wrap(err, "step %zu, %s %s", index + 1, cause == index ? "in which" : "after",
			  words);
}

static bool is_tolerated(struct exact *exact, enum list_rigour rigour, size_t index,
			 const struct error *err)
{
	if (rigour == LIST_REPLAY && err->status == STATUS_SKIP && skip_prefix(err->text, NO_FIT)) {
		exact_note(exact, "step %zu did nothing: %s", index + 1, err->text);
		return true;
	}
	return rigour == LIST_TOLERANT &&
	       (err->status == STATUS_SKIP || err->status == STATUS_INVALID);
}

static void add_name(struct strv *names, const struct step *step)
{
	const char *word = step->form->word;
	auto_free char *name = xasprintf("%s%s%s", step->kind->name, *word ? " " : "", word);

	if (!strv_contains(names, name))
		strv_add(names, name);
}

static int run_steps(struct model *model, const struct step_list *list, enum list_rigour rigour,
		     struct list_outcome *outcome, struct error *err)
{
	model->strict = rigour == LIST_STRICT;
	list_for_each(step, &list->steps) {
		size_t index = outcome->reached++;
		bool done = !step_run(model, step, err);

		if (!done && !is_tolerated(model->exact, rigour, index, err))
			return rigour == LIST_STRICT && err->status == STATUS_SKIP ?
				       -1 :
				       locate(list, index, err);
		outcome->done += done;
		if (outcome->record && (done || !skip_prefix(err->text, NO_FIT)))
			add_name(done ? &outcome->record->done : &outcome->record->lacking, step);
	}
	return 0;
}

int step_list_run(struct exact *exact, const struct step_list *list, enum list_rigour rigour,
		  struct list_outcome *outcome, struct error *err)
{
	struct model model;
	uint64_t room = 0;
	int result;

	list_for_each(step, &list->steps)
		room = MAX(room, step->kind->room);
	result = guest_start(&model, exact, &list->guest, room, err) ?:
			 run_steps(&model, list, rigour, outcome, err);
	memcpy(outcome->tally, model.tally, sizeof(model.tally));
	outcome->ages = model.ages;
	questions_drop(&model);
	guest_stop(&model);
	return result;
}
