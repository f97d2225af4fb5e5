// SPDX-License-Identifier: MIT
/* Chooses the pages that a method can be asked about, and judges its answers. */
#include "check/exact/aging/question.h"

#include "check/exact/aging/eligible.h"
#include "check/exact/changes.h"
#include "check/exact/model/folios.h"
#include "check/exact/model/lru.h"
#include "check/exact/model/oracle.h"
#include "kernelfs/mm-settings.h"

/* What the guest has done to a folio or, for REACH_TABLE, to a page table. */
struct group {
	uint64_t key;
	size_t touched, unsure; /* pages */
	bool head_touched;
};

struct groups {
	struct group *all; /* sorted by their keys */
	size_t count;
};

int question_prepare(struct exact *exact, const struct aging_method *method, struct error *err)
{
	auto_free char *bits = xasprintf("0x%04lx", exact->lru_gen & ~method->lru_gen_off);

	if (method->user == USER_RECLAIM && exact->lru_gen &&
	    exact_set(exact, LRU_GEN_ENABLED, bits, err))
		return -1;
	return method->check(exact, err);
}

static void drop(struct model *model, enum bit_user user)
{
	const struct aging_method *method = model->questions[user].method;

	if (method && method->abandon)
		method->abandon(model);
	model->questions[user].method = NULL;
}

void questions_drop(struct model *model)
{
	for (enum bit_user user = 0; user < BIT_USERS; user++)
		drop(model, user);
}

/* Reclaim that we did not ask for uses up accessed bits too. */
static int excuse(const struct model *model, struct error *err)
{
	if (err->status != STATUS_FAIL || !lru_kswapd_scans(model->exact))
		return -1;
	err->status = STATUS_INVALID;
	error_wrap(err, "kswapd has scanned the guest's pages meanwhile, so this proves nothing");
	return error_fix(err, "try again when the host has memory to spare");
}

static void begin(struct model *model, const struct aging_method *method, const bool *chosen)
{
	/* DAMON and page_idle keep their answers in one flag, and save reclaim's in another. */
	uint8_t own = 1 << method->user, rivals = ALL_USERS & ~own & ~(1 << USER_RECLAIM);

	for_each_page(page, model) {
		struct page *state = &model->pages[page];

		state->aged = (state->aged & ~own) | (chosen[page] ? own : 0);
		state->unsure = (state->unsure & ~own) | (state->touched & rivals);
		state->touched &= ~own;
		if (!model_frame(model, page))
			state->readable = state->writable = 0;
	}
	free(model->questions[method->user].entries);
	model->questions[method->user].entries =
		memcpy(model_array(model, uint64_t), model->entries,
		       model->ram.pages * sizeof(*model->entries));
	model->questions[method->user].method = method;
	model->needs_flush = true;
}

/* Writeback would take the pages from KVM at a time of its own. */
static void write_files_back(struct model *model)
{
	if (model->ram.files[BACKING_FILE] < 0)
		return;
	fdatasync(model->ram.files[BACKING_FILE]);
	for_each_page(page, model) {
		struct page *state = &model->pages[page];

		if (ram_slot(&model->ram, page)->backing != BACKING_FILE)
			continue;
		state->unsure |= state->touched;
		state->readable = state->writable ? 0 : state->readable;
		state->writable = 0;
	}
}

int question_open(struct model *model, const struct aging_method *method, const bool *named,
		  struct error *err)
{
	auto_free bool *chosen = memcpy(model_array(model, bool), named, model->ram.pages);

	if (method->user == USER_RECLAIM)
		questions_drop(model);
	/* DAMON clears KVM's bit for the next page too, and gives reclaim the wrong one's. */
	if (method->reach == REACH_PAGE && !model->pedantic)
		drop(model, USER_RECLAIM);
	drop(model, method->user);
	write_files_back(model);
	/* The first collection may split KVM's huge entries, into small ones that are young. */
	if (model->vm.log == LOG_MANUAL && oracle_collect_log(model, err))
		return -1;
	/* The others save an access for reclaim in a flag, which MADV_COLD is sure to clear. */
	if (method->user == USER_RECLAIM && model->young_flags)
		lru_make_cold(model);
	if (question_prepare(model->exact, method, err) ||
	    eligible_keep(model, method, chosen, err))
		return -1;
	if (!model_count(model, chosen))
		return error_set(err, STATUS_SKIP,
				 NO_FIT "%s can be asked about none of these pages",
				 method->form.words);
	model->young_flags = method->user != USER_RECLAIM;
	if (method->clear(model, chosen, err) || model_look(model, err)) {
		questions_drop(model);
		model_forget_mappings(model);
		return excuse(model, err);
	}
	begin(model, method, chosen);
	return 0;
}

static int compare_groups(const void *a, const void *b)
{
	uint64_t left = ((const struct group *)a)->key, right = ((const struct group *)b)->key;

	return (left > right) - (left < right);
}

static uint64_t key_of(const struct model *model, const struct aging_method *method, size_t page,
		       const struct folio *folio)
{
	return method->reach == REACH_TABLE ?
		       (uintptr_t)model_address(model, page) / huge_page_size() :
		       folio->head;
}

static void merge_groups(struct groups *groups)
{
	size_t kept = 0;

	qsort(groups->all, groups->count, sizeof(*groups->all), compare_groups);
	for (size_t i = 0; i < groups->count; i++) {
		struct group *group = &groups->all[i], *last = &groups->all[kept - !!kept];

		if (!kept || last->key != group->key) {
			groups->all[kept++] = *group;
			continue;
		}
		last->touched += group->touched;
		last->unsure += group->unsure;
		last->head_touched |= group->head_touched;
	}
	groups->count = kept;
}

/* A page that has changed its frame leaves both folios in doubt. */
static int list_groups(const struct model *model, const struct aging_method *method,
		       struct groups *groups, struct error *err)
{
	const uint64_t *before = model->questions[method->user].entries;
	struct folio folio = {};

	for_each_page(page, model) {
		const struct page *state = &model->pages[page];
		uint64_t frames[] = { model_frame(model, page), pagemap_frame(before[page]) };
		bool moved = frames[0] != frames[1], touched = state->touched & 1 << method->user;
		bool unsure = moved || state->unsure & 1 << method->user;

		for (int i = 0; i <= moved && (touched || unsure); i++) {
			if (folio_find(model, page, frames[i], &folio, err))
				return -1;
			groups->all[groups->count++] =
				(struct group){ key_of(model, method, page, &folio),
						touched && !moved, unsure,
						touched && frames[i] == folio.head };
		}
	}
	merge_groups(groups);
	return 0;
}

/* Returns 1 if the page must be young, 0 if it must be old, and -1 if it may be either. */
static int foresee(const struct model *model, const struct aging_method *method, size_t page,
		   const struct folio *folio, const struct groups *groups)
{
	const struct page *state = &model->pages[page];
	const struct group *group =
		bsearch(&(struct group){ key_of(model, method, page, folio) }, groups->all,
			groups->count, sizeof(*group), compare_groups);
	bool one_address =
		method->reach == REACH_PAGE ||
		(method->reach == REACH_HEAD && folio->pages == thp_span() && !model->pedantic);

	if (!group)
		return 0;
	/* The guest's own touch is no longer sure to be known once a rival has marked the page. */
	if (!(state->touched & 1 << method->user) ||
	    state->unsure & state->touched & 1 << method->user)
		return -1;
	if (!one_address)
		return 1;
	return group->touched == 1 && (method->reach == REACH_PAGE || group->head_touched) ? 1 : -1;
}

static int foresee_all(struct model *model, const struct aging_method *method, const bool *named,
		       int *due, struct error *err)
{
	auto_free struct group *all = xcalloc(2 * model->ram.pages, sizeof(*all));
	const uint64_t *before = model->questions[method->user].entries;
	struct groups groups = { all };
	struct folio folio = {};

	if (model_look(model, err) || list_groups(model, method, &groups, err))
		return -1;
	for_each_page(page, model) {
		uint64_t frame = model_frame(model, page);

		due[page] = -1;
		if (!named[page] || !(model->pages[page].aged & 1 << method->user) || !frame ||
		    frame != pagemap_frame(before[page]))
			continue;
		if (folio_find(model, page, frame, &folio, err))
			return -1;
		due[page] = foresee(model, method, page, &folio, &groups);
	}
	return 0;
}

static int judge(struct model *model, const bool *chosen, const int *due, const bool *young,
		 struct error *err)
{
	struct wrong_pages wrong = {};

	for_each_chosen(page, model, chosen) {
		auto_free char *where =
			young[page] == due[page] ? NULL : model_describe(model, page);

		if (where && due[page])
			wrong_add(&wrong, &model->ram, page, "%s, was %s, but is old", where,
				  model->pages[page].last_touch);
		else if (where)
			wrong_add(&wrong, &model->ram, page, "%s, was idle, but is young", where);
		model->ages.missed |= where && due[page];
		if (where && !due[page] && !model->ages.stray)
			model->ages.stray = page + 1;
		model->tally[TALLY_ANSWERS] += !where;
	}
	return wrong_check(&wrong, err, "not exactly the touched pages are young") ?
		       excuse(model, err) :
		       0;
}

static void end(struct model *model, const struct aging_method *method)
{
	model->questions[method->user].method = NULL;
	if (!model->pedantic &&
	    (!method->tells_others || (method->user == USER_RECLAIM && !reclaim_is_tidy(model))))
		questions_drop(model);
	if (method->takes_pages)
		model_forget_mappings(model);
	model->needs_flush = true;
}

int question_ask(struct model *model, const struct aging_method *method, const bool *named,
		 struct error *err)
{
	auto_free bool *chosen = model_array(model, bool), *young = model_array(model, bool);
	auto_free int *due = model_array(model, int);
	int result;

	if (model->questions[method->user].method != method)
		return error_set(err, STATUS_SKIP,
				 NO_FIT
				 "%s has not made pages old, or a step has disturbed them since",
				 method->form.words);
	if (foresee_all(model, method, named, due, err))
		return -1;
	for_each_page(page, model)
		chosen[page] = due[page] >= 0;
	result = method->ask(model, chosen, young, err);
	end(model, method);
	if (result || judge(model, chosen, due, young, err))
		return -1;
	if (model->strict && 4 * model_count(model, chosen) < 3 * model_count(model, named))
		return error_set(
			err, STATUS_INVALID,
			"only %zu of %zu answers could be judged, as the host has moved or shared the pages",
			model_count(model, chosen), model_count(model, named));
	return 0;
}
