// SPDX-License-Identifier: MIT
/* Reads the model, and keeps it up to date. */
#include "check/exact/model/model.h"

/* With a fault, x86's older MMU maps the rest of such a group, and marks those as accessed. */
#define PREFETCH_GROUP 8
/* The host maps up to this many neighbours of a file's page. */
#define FAULT_AROUND 32

bool model_next_span(const struct model *model, const bool *chosen, struct span *span)
{
	size_t first = span->first + span->count, count = 0, most;

	while (first < model->ram.pages && !chosen[first])
		first++;
	if (first == model->ram.pages)
		return false;
	most = ram_run_length(&model->ram, first, model->ram.pages - first);
	while (count < most && chosen[first + count])
		count++;
	*span = (struct span){ first, count };
	return true;
}

struct span model_block(const struct model *model, size_t page, size_t size)
{
	const struct ram *ram = &model->ram;
	size_t within = size == 1 ? 0 : ram_file_offset(ram, page) / ram->page_size % size;

	if (within > page || (size > 1 && ram_run_length(ram, page - within, size) < size))
		return (struct span){};
	return (struct span){ page - within, size };
}

size_t model_count(const struct model *model, const bool *chosen)
{
	size_t count = 0;

	for_each_page(page, model)
		count += chosen[page];
	return count;
}

void model_invalidate(const struct model *model, size_t page, uint64_t bytes)
{
	uint8_t *start = model_address(model, page) - (uintptr_t)model_address(model, page) % bytes;

	mprotect(start, bytes, PROT_READ);
	mprotect(start, bytes, PROT_READ | PROT_WRITE);
}

const char *model_forbids(const struct model *model, size_t page, bool write)
{
	size_t slot = model_slot(model, page);

	if (!model->vm.addresses[slot])
		return "there is no memslot";
	if (write && model->vm.read_only[slot])
		return "its memslot is read-only";
	if (model->pages[page].access == MAY_NOT)
		return "the host has no access to it";
	if (write && model->pages[page].access == MAY_READ)
		return "the host maps it read-only";
	return NULL;
}

char *model_describe(const struct model *model, size_t page)
{
	const struct slot *slot = ram_slot(&model->ram, page);
	uint64_t apart = slot->address - slot->offset;

	return xasprintf(
		"in %s%s%s%s", backings[slot->backing].words,
		model->vm.logged[model_slot(model, page)] ? " with a dirty log" : "",
		model->made_large && apart % huge_page_size() ? ", in an unaligned memslot" : "",
		model->pages[page].was_evicted ? ", back from an eviction" : "");
}

int model_look(struct model *model, struct error *err)
{
	for_each_slot(slot, &model->ram)
		if (pagemap_entries(&model->exact->pagemap,
				    (uintptr_t)model_address(model, slot->first), slot->pages,
				    model->entries + slot->first, err))
			return -1;
	return 0;
}

int model_advise(const struct model *model, const bool *chosen, int advice)
{
	int errnum = 0;

	for_each_span(span, model, chosen)
		if (ram_advise(&model->ram, span.first, span.count, advice))
			errnum = errno;
	errno = errnum;
	return -!!errnum;
}

void model_expect_discarded(struct model *model, size_t page)
{
	struct page *state = &model->pages[page];

	state->content = (struct content){ state->in_file };
	state->was_evicted = false;
}

void model_expect_remapped(struct model *model, size_t page)
{
	struct page *state = &model->pages[page];

	if (!ram_backing(&model->ram, page)->shared)
		model_expect_discarded(model, page);
	state->access = MAY_WRITE;
	state->trap = TRAP_NONE;
	state->marked = state->moved_from = state->moved_to = false;
}

static void expect_fault(struct model *model, size_t page, uint8_t route)
{
	const struct slot *slot = ram_slot(&model->ram, page);
	size_t within =
		ram_guest_address(&model->ram, page) / model->ram.page_size % PREFETCH_GROUP;
	size_t first = MAX(page - MIN(page, within), slot->first);
	size_t end = MIN(page + PREFETCH_GROUP - within, slot->first + slot->pages);

	if (model_store(model, page) && !model_frame(model, page)) {
		first = page - MIN(page, FAULT_AROUND);
		end = MIN(page + FAULT_AROUND, model->ram.pages);
	}
	for (size_t other = first; other < end; other++)
		if (other != page && !(model->pages[other].readable & route))
			model->pages[other].unsure = ALL_USERS;
}

void model_expect_touched(struct model *model, size_t page, enum route route, bool write,
			  const char *words)
{
	struct page *state = &model->pages[page];
	uint8_t bit = 1 << route;
	struct span huge = {};

	if (!((write ? state->writable : state->readable) & bit))
		expect_fault(model, page, bit);
	if (model_forbids(model, page, write)) {
		state->unsure = ALL_USERS;
		return;
	}
	if (model_would_warn(model, page))
		huge = model_block(model, page, huge_page_size() / model->ram.page_size);
	state->touched = ALL_USERS;
	state->last_touch = words;
	state->was_read = !write;
	for (size_t i = 0; !write && i < huge.count; i++)
		model->pages[huge.first + i].was_read = true;
	state->readable |= bit;
	state->writable |= write ? bit : 0;
}

void model_forget_mappings(struct model *model)
{
	for_each_page(page, model)
		model->pages[page].readable = model->pages[page].writable = 0;
}
