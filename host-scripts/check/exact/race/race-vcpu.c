// SPDX-License-Identifier: MIT
/* A vCPU of the check "races". It verifies and rewrites the pages that are its own. */
#include "check/exact/race/race.h"

#define BATCH 24

struct visit {
	size_t page;
	uint64_t value;	       /* that was last written */
	unsigned int discards; /* before the batch */
	bool writes;
	const struct bare_access *read;
};

/* Whether a whole discard lies between the last write and the count @now. */
static bool surely_zero(const struct race_page *page, unsigned int now)
{
	return now >= ROUND_UP(page->after_write, 2) + 2;
}

static void plan_visit(struct racer *racer, struct vcpu *vcpu, struct visit *visit)
{
	struct ram *ram = &racer->race->model.ram;
	const struct race_page *page = &racer->race->pages[visit->page];
	uint64_t address = ram_guest_address(ram, visit->page);

	visit->discards = page->discards;
	visit->value = ram_value(ram, visit->page, ram->versions[visit->page]);
	visit->writes = dice_roll(&racer->dice, 2);
	visit->read = &vcpu->order->accesses[vcpu->order->count];
	vcpu_add(vcpu, address, surely_zero(page, visit->discards) ? 0 : visit->value);
	if (visit->writes)
		vcpu_add(vcpu, address | BARE_WRITE, ram_next_value(ram, visit->page));
}

static void judge_visit(struct race *race, const struct visit *visit, unsigned int epoch,
			struct wrong_pages *wrong)
{
	struct race_page *page = &race->pages[visit->page];
	unsigned int now = page->discards;
	bool maybe_zero = now != page->before_write || now % 2;

	if (visit->read->value || !maybe_zero)
		wrong_compare(wrong, &race->model.ram, visit->page, visit->read->value,
			      surely_zero(page, visit->discards) ? 0 : visit->value);
	if (!visit->writes)
		return;
	page->before_write = visit->discards;
	page->after_write = now;
	page->written_in = epoch;
}

/* The used pages are dealt to the vCPUs in turn. Each batch takes a random part of its share. */
static size_t choose_pages(struct racer *racer, struct visit *visits)
{
	const struct race *race = racer->race;
	size_t end = race->model.ram.slots[RACE_MOVING].first, dealt = 0, own = 0;

	for (size_t page = 0; page < end; page++) {
		size_t place;

		if (!race->used[page] || dealt++ % race->exact->vcpus != racer->index)
			continue;
		place = own < BATCH ? own : dice_roll(&racer->dice, own + 1);
		if (place < BATCH)
			visits[place].page = page;
		own++;
	}
	return MIN(own, BATCH);
}

static int visit_moving(struct racer *racer, struct vcpu *vcpu, struct wrong_pages *wrong,
			struct error *err)
{
	const struct ram *ram = &racer->race->model.ram;
	const struct slot *slot = &ram->slots[RACE_MOVING];
	size_t index = dice_roll(&racer->dice, slot->pages), page = slot->first + index;
	unsigned int moves = racer->race->moves, place = dice_roll(&racer->dice, 2);
	uint64_t value = ram_value(ram, page, ram->versions[page]), found;
	bool there = moves / 2 % 3 == place;

	vcpu_add(vcpu, (place ? RACE_ELSEWHERE : slot->address) + index * ram->page_size, value);
	if (vcpu_run(vcpu, 0, err))
		return -1;
	found = vcpu->order->accesses->value;
	if (found != VM_NO_MEMORY)
		wrong_compare(wrong, ram, page, found, value);
	if (!(moves % 2) && moves == racer->race->moves && there == (found == VM_NO_MEMORY))
		wrong_add(wrong, ram, page,
			  there ? "is missing, although its memslot is there" :
				  "can be read where its memslot no longer is");
	return 0;
}

/* Nested guests put the shadow MMU and its rmaps to work beside the TDP MMU. */
static int run_batch(struct racer *racer, struct error *err)
{
	struct race *race = racer->race;
	struct vcpu *vcpu = &race->model.vm.vcpus[racer->index];
	unsigned int epoch = race->epoch;
	unsigned int level = dice_roll(&racer->dice, vcpu->vm->nests ? 1 + BARE_NESTED_GUESTS : 1);
	struct wrong_pages wrong = {};
	struct visit visits[BATCH];
	size_t count = choose_pages(racer, visits);

	vcpu->may_be_refused = false;
	for (size_t i = 0; i < count; i++)
		plan_visit(racer, vcpu, &visits[i]);
	if (vcpu_run(vcpu, level, err))
		return -1;
	for (size_t i = 0; i < count; i++)
		judge_visit(race, &visits[i], epoch, &wrong);
	if (visit_moving(racer, vcpu, &wrong, err))
		return -1;
	return wrong_check(&wrong, err, "the guest reads wrong values") ?: 1;
}

const struct operation vcpu_operation = { "batches of accesses", true, .run = run_batch };
