// SPDX-License-Identifier: MIT
/* Every way in which a page is read. Each must find what was last written, by anybody. */
#include <fcntl.h>
#include <stddef.h>

#include "check/exact/model/access.h"
#include "check/exact/model/oracle.h"
#include "check/exact/step/step.h"

enum {
	PLAIN,
	NESTED,
	ALIAS,
	SMM,
	FETCH,
	WALK,
	EMULATED,
	/* The rest are not the guest's. */
	VMM,
	CHILD,
	DISK,
};

static const struct way ways[VMM] = {
	[PLAIN] = { 0, ROUTE_PLAIN, "read" },
	[NESTED] = { 0, ROUTE_NESTED, "read by the nested guest" },
	[ALIAS] = { 0, ROUTE_ALIAS, "read through its alias" },
	[SMM] = { 0, ROUTE_SMM, "read in SMM" },
	[FETCH] = { BARE_FETCH, ROUTE_PLAIN, "executed" },
	[WALK] = { BARE_WALK },
	[EMULATED] = { BARE_EMULATED },
};

static int check(struct model *model, const struct step *step, struct error *err)
{
	return step->form->code < VMM ? way_check(model, ways[step->form->code], err) : 0;
}

static bool fits(const struct model *model, const struct step *step, size_t page)
{
	switch (step->form->code) {
	case VMM:
		return model->pages[page].access != MAY_NOT;
	case CHILD:
		return model->child && model->pages[page].child_access != MAY_NOT;
	case DISK:
		return ram_slot(&model->ram, page)->backing == BACKING_FILE;
	default:
		return way_fits(model, ways[step->form->code], page);
	}
}

/* A walk that marks an entry as accessed has written to the page. */
static void expect_walked(struct model *model, const bool *chosen)
{
	for_each_chosen(page, model, chosen) {
		const struct bare_furniture *start = (void *)model_address(model, page);
		struct content *content = &model->pages[page].content;

		if (content->walked || !(start->entry & native_bare_arch.walk.accessed))
			continue;
		content->walked = true;
		oracle_expect_logged(model, page);
	}
}

static int open_source(const struct model *model, int code)
{
	auto_free char *path =
		code == CHILD ? xasprintf("/proc/%d/mem", model->child) :
				xasprintf("/proc/self/fd/%d", model->ram.files[BACKING_FILE]);

	return code == VMM ? -1 : open(path, O_RDONLY | O_CLOEXEC | (code == DISK ? O_DIRECT : 0));
}

/* A direct read first writes back what the kernel knows to be dirty. */
static int read_outside(struct model *model, int code, const bool *chosen, struct error *err)
{
	static const char *const whose[] = { [VMM] = "the VMM reads wrong values",
					     [CHILD] = "the VMM's child reads wrong values",
					     [DISK] = "the disk holds wrong values" };
	const struct ram *ram = &model->ram;
	auto_free uint8_t *copy = aligned_alloc(ram->page_size, ram->page_size);
	auto_close int source = open_source(model, code);
	struct wrong_pages wrong = {};

	for_each_chosen(page, model, chosen) {
		uint8_t *address = model_address(model, page);
		struct content *content = code == CHILD && !ram_backing(ram, page)->shared ?
						  &model->pages[page].in_child :
						  &model->pages[page].content;

		if (code != VMM &&
		    pread(source, copy, ram->page_size,
			  code == DISK ? ram_file_offset(ram, page) : (off_t)(uintptr_t)address) !=
			    (ssize_t)ram->page_size) {
			text_free(&wrong.lines);
			return error_sys_as(err, STATUS_SKIP, "cannot read the %s",
					    code == DISK ? "disk directly" : "child's memory");
		}
		oracle_judge_value(model, page, content,
				   page_find(model, code == VMM ? address : copy, content->value),
				   &wrong);
		model->tally[TALLY_ACCESSES]++;
	}
	return wrong_check(&wrong, err, "%s", whose[code]);
}

static int run(struct model *model, const struct step *step, bool *chosen, struct error *err)
{
	int code = step->form->code;

	if (code >= VMM)
		return read_outside(model, code, chosen, err);
	if (guest_access(model, chosen, ways[code], err))
		return -1;
	if (code == WALK)
		expect_walked(model, chosen);
	return 0;
}

const struct step_kind read_step = {
	"read",
	FORMS({ "", "the guest reads", PLAIN, true },
	      { "nested", "the nested guest reads", NESTED, true },
	      { "alias", "the guest reads through a second memslot", ALIAS, true },
	      { "smm", "a vCPU in SMM reads", SMM, true },
	      { "fetch", "the guest executes code in the pages", FETCH, true },
	      { "walk", "the guest uses the pages as page tables", WALK },
	      { "emulated", "KVM emulates a read by the guest", EMULATED },
	      { "vmm", "the VMM reads", VMM }, { "child", "the VMM's child reads", CHILD },
	      { "disk", "the VMM reads the file from the disk", DISK }),
	.weight = 12,
	.by_page = true,
	.check = check,
	.fits = fits,
	.run = run,
};
