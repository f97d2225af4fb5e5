// SPDX-License-Identifier: MIT
/* Runs a step of any kind. */
#include "check/exact/step/step.h"

#include "check/exact/aging/question.h"
#include "check/exact/model/busy.h"

const struct form *step_form(const struct step_kind *kind, size_t index)
{
	if (kind->forms)
		return kind->forms[index].word ? &kind->forms[index] : NULL;
	return aging_methods[index] ? &aging_methods[index]->form : NULL;
}

char *step_words(const struct step *step)
{
	return xasprintf("%s%s%s", step->form->words, step->kind->method_words ?: "",
			 step->busy >= 0 ? ", while a vCPU keeps writing" : "");
}

int step_advise(const struct model *model, struct span span, int advice, const char *name,
		struct error *err)
{
	if (ram_advise(&model->ram, span.first, span.count, advice))
		return error_sys(err, "%s fails", name);
	return 0;
}

int step_check_advice(int advice, const char *needs, struct error *err)
{
	return madvise(NULL, 0, advice) ? error_set(err, STATUS_SKIP, "it needs %s", needs) : 0;
}

int step_apply(struct model *model, const struct step *step, const bool *chosen, struct error *err)
{
	const struct step_kind *kind = step->kind;

	for_each_span(span, model, chosen) {
		if (kind->act(model, step, span, err))
			return -1;
		for (size_t i = 0; kind->expect && i < span.count; i++)
			kind->expect(model, step, span.first + i);
	}
	return 0;
}

static size_t block_size(const struct model *model, const struct step *step, size_t page)
{
	if (step->kind->block)
		return step->kind->block(model, step);
	return step->kind->by_page ? 1 : model_grain(model, page) / model->ram.page_size;
}

/* The block of that page, or none unless all of it is there, side by side, and fits. */
static struct span find_block(const struct model *model, const struct step *step, size_t page)
{
	struct span block = model_block(model, page, block_size(model, step, page));

	for (size_t i = 0; step->kind->fits && i < block.count; i++)
		if (!step->kind->fits(model, step, block.first + i))
			return (struct span){};
	return block;
}

static int choose(const struct model *model, const struct step *step, bool *chosen,
		  struct error *err)
{
	bool any = !step->pages;

	for (size_t page = 0; step->pages && page < model->ram.pages; page++) {
		struct span block = {};

		if (step->pages[page] && !chosen[page])
			block = find_block(model, step, page);
		memset(chosen + block.first, true, block.count);
		any |= block.count;
	}
	if (step->busy >= 0 &&
	    (model_forbids(model, step->busy, true) || model_would_warn(model, step->busy) ||
	     model->pages[step->busy].content.or_zero))
		return error_set(err, STATUS_SKIP,
				 NO_FIT "the guest cannot keep writing that page");
	return any ? 0 :
		     error_set(err, STATUS_SKIP, NO_FIT "it cannot be done to any of its pages");
}

static int perform(struct model *model, const struct step *step, bool *chosen, struct error *err)
{
	const struct step_kind *kind = step->kind;
	struct error later;
	struct busy busy;
	int result;

	if (step->busy >= 0 && busy_begin(model, &busy, step->busy, err))
		return -1;
	result = kind->run ? kind->run(model, step, chosen, err) :
			     step_apply(model, step, chosen, err);
	if (step->busy < 0 || !busy_end(model, &busy, kind->discards, &later))
		return result;
	if (!result || err->status != STATUS_FAIL)
		*err = later;
	return -1;
}

static int perform_and_count(struct model *model, const struct step *step, bool *chosen,
			     struct error *err)
{
	auto_free uint64_t *before = model_array(model, uint64_t);

	if (model_look(model, err))
		return -1;
	for_each_page(page, model)
		before[page] = model_frame(model, page);
	if (perform(model, step, chosen, err) || model_look(model, err))
		return -1;
	for_each_page(page, model)
		model->tally[TALLY_MOVED] += (!step->pages || step->pages[page]) && before[page] &&
					     before[page] != model_frame(model, page);
	return 0;
}

int step_run(struct model *model, const struct step *step, struct error *err)
{
	auto_free bool *chosen = model_array(model, bool);
	bool gentle = step->form->gentle && step->busy < 0;
	int result;

	model->ages = (struct wrong_ages){};
	if ((step->kind->check && step->kind->check(model, step, err)) ||
	    (step->busy >= 0 && busy_check(model->exact, err)) || choose(model, step, chosen, err))
		return -1;
	if (!gentle)
		questions_drop(model);
	result = (step->kind->moves ? perform_and_count : perform)(model, step, chosen, err);
	if (!gentle)
		model_forget_mappings(model);
	exact_pulse(model->exact);
	return result;
}
