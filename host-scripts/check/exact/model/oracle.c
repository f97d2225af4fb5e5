// SPDX-License-Identifier: MIT
/* Holds what the guest, the host's page table and the dirty log show against the model. */
#include "check/exact/model/oracle.h"

#include "bare/dirty.h"

void oracle_judge_value(const struct model *model, size_t page, struct content *content,
			uint64_t found, struct wrong_pages *wrong)
{
	if (content->or_zero && !found)
		*content = (struct content){};
	wrong_compare(wrong, &model->ram, page, found, content->value);
}

void oracle_expect_logged(struct model *model, size_t page)
{
	model->pages[page].unlogged = model->vm.logged[model_slot(model, page)];
}

/* Huge pages and disk blocks can run out on a healthy host. */
static bool is_unavailable(const struct model *model, size_t page)
{
	enum store store = model_store(model, page);

	return (store == STORE_HUGETLB || store == STORE_DISK) &&
	       model->pages[page].access == MAY_WRITE &&
	       ram_advise(&model->ram, page, 1, MADV_POPULATE_WRITE);
}

static void expect_written(struct model *model, size_t page, const struct bare_access *access)
{
	struct content *content = &model->pages[page].content;

	/* Without its furniture, the write leaves that of a page that may have been dropped. */
	if (access->address & BARE_FURNISH || content->or_zero)
		*content = (struct content){ .furnished = access->address & BARE_FURNISH &&
							  access->value };
	content->value = access->value;
	oracle_expect_logged(model, page);
}

int oracle_judge_access(struct model *model, size_t page, const struct bare_access *access,
			struct wrong_pages *wrong, struct error *err)
{
	bool write = access->address & BARE_WRITE, refused = access->address & BARE_REFUSED;
	const char *forbidden = model_forbids(model, page, write),
		   *done = write ? "written" : "read";

	if (refused && !forbidden && is_unavailable(model, page))
		return error_set(err, STATUS_INVALID, "the host has run out of pages for %s",
				 ram_backing(&model->ram, page)->words);
	if (refused && !forbidden)
		wrong_add(wrong, &model->ram, page, "cannot be %s", done);
	else if (!refused && forbidden)
		wrong_add(wrong, &model->ram, page, "can be %s, although %s", done, forbidden);
	else if (!refused && write)
		expect_written(model, page, access);
	else if (!refused)
		oracle_judge_value(model, page, &model->pages[page].content, access->value, wrong);
	model->tally[TALLY_ACCESSES]++;
	model->tally[TALLY_REFUSED] += refused;
	return 0;
}

/* KVM takes the pages of a guest_memfd from the file, and hugetlb has no soft-dirty bit. */
static const char *find_flaw(const struct model *model, size_t page, bool write)
{
	enum trap trap = model->pages[page].trap;
	enum store store = model_store(model, page);
	uint64_t entry = model->entries[page];

	if (store == STORE_GUEST_MEMFD || model->restless || model_forbids(model, page, write))
		return NULL;
	if (!(entry & PAGEMAP_PRESENT))
		return "the host does not map it";
	if (entry & PAGEMAP_UFFD_PROTECTED && (write ? trap : trap == TRAP_ACCESS))
		return "userfaultfd still protects it";
	if (write && model->soft_dirty && store != STORE_HUGETLB && !(entry & PAGEMAP_SOFT_DIRTY))
		return "it is not soft-dirty";
	return NULL;
}

bool oracle_entry_is_right(const struct model *model, size_t page, bool write)
{
	return !find_flaw(model, page, write);
}

/* If the VMM's own access leaves the entry wrong too, that has nothing to do with KVM. */
static int try_as_vmm(struct model *model, const char **flaws, bool write, struct error *err)
{
	for_each_chosen(page, model, flaws) {
		volatile uint8_t *byte = model_address(model, page) + model->ram.page_size - 1;
		uint8_t value = *byte;

		if (write)
			*byte = value;
	}
	return model_look(model, err);
}

int oracle_judge_entries(struct model *model, const bool *chosen, bool write, struct error *err)
{
	auto_free const char **flaws = model_array(model, const char *);
	struct wrong_pages wrong = {};
	bool any = false;

	for_each_chosen(page, model, chosen)
		any |= !!(flaws[page] = find_flaw(model, page, write));
	if (any && try_as_vmm(model, flaws, write, err))
		return -1;
	for_each_chosen(page, model, flaws)
		if (!find_flaw(model, page, write))
			wrong_add(&wrong, &model->ram, page, "was %s without a fault: %s",
				  write ? "written" : "read", flaws[page]);
	return wrong_check(&wrong, err, "KVM keeps mappings that the host has taken back");
}

int oracle_judge_log(struct model *model, struct error *err)
{
	struct wrong_pages wrong = {};

	for_each_page(page, model) {
		struct page *state = &model->pages[page];

		if (state->unlogged && !model->vm.dirty[page])
			wrong_add(&wrong, &model->ram, page, "was written, but is not in the log");
		model->tally[TALLY_LOGGED] += state->unlogged;
		if (state->unlogged || model->vm.dirty[page])
			state->writable = 0;
		state->unlogged = model->vm.dirty[page] = false;
	}
	return wrong_check(&wrong, err, "the dirty log loses writes");
}

int oracle_collect_log(struct model *model, struct error *err)
{
	return vm_collect_dirty(&model->vm, model->vm.dirty, err) ?: oracle_judge_log(model, err);
}
