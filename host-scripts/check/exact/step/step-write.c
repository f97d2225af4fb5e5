// SPDX-License-Identifier: MIT
/* Every way in which a page is given a new value. The guest's must be in the dirty log. */
#include "check/exact/model/access.h"
#include "check/exact/step/step.h"

enum {
	PLAIN,
	NESTED,
	ALIAS,
	SMM,
	ATOMIC,
	EMULATED,
	EMULATED_ATOMIC,
	/* The rest are not the guest's. */
	VMM,
	FILE_,
};

/* A plain store of the furniture would make up for whatever goes wrong with the last three. */
static const struct way ways[VMM] = {
	[PLAIN] = { BARE_WRITE | BARE_FURNISH, ROUTE_PLAIN, "written" },
	[NESTED] = { BARE_WRITE | BARE_FURNISH, ROUTE_NESTED, "written by the nested guest" },
	[ALIAS] = { BARE_WRITE | BARE_FURNISH, ROUTE_ALIAS, "written through its alias" },
	[SMM] = { BARE_WRITE | BARE_FURNISH, ROUTE_SMM, "written in SMM" },
	[ATOMIC] = { BARE_WRITE | BARE_ATOMIC, ROUTE_PLAIN, "written atomically" },
	[EMULATED] = { BARE_WRITE | BARE_EMULATED },
	[EMULATED_ATOMIC] = { BARE_WRITE | BARE_EMULATED | BARE_ATOMIC },
};

static int check(struct model *model, const struct step *step, struct error *err)
{
	return step->form->code < VMM ? way_check(model, ways[step->form->code], err) : 0;
}

static bool fits(const struct model *model, const struct step *step, size_t page)
{
	if (step->form->code == FILE_)
		return ram_backing(&model->ram, page)->shared && model_is_evictable(model, page);
	if (step->form->code == VMM)
		return model->pages[page].access == MAY_WRITE;
	return way_fits(model, ways[step->form->code], page);
}

static int write_file(struct model *model, const bool *chosen, struct error *err)
{
	struct ram *ram = &model->ram;
	auto_free uint8_t *bytes = xcalloc(1, ram->page_size);

	model->made_large = true;
	for_each_chosen(page, model, chosen) {
		model->pages[page].content = (struct content){ ram_next_value(ram, page) };
		page_fill(model, bytes, model->pages[page].content.value);
		if (pwrite(ram->files[ram_slot(ram, page)->backing], bytes, ram->page_size,
			   ram_file_offset(ram, page)) != (ssize_t)ram->page_size)
			return error_sys(err, "cannot write to the guest's file");
	}
	return 0;
}

static int run(struct model *model, const struct step *step, bool *chosen, struct error *err)
{
	if (step->form->code < VMM)
		return guest_access(model, chosen, ways[step->form->code], err);
	if (step->form->code == FILE_)
		return write_file(model, chosen, err);
	for_each_chosen(page, model, chosen)
		vmm_write(model, page);
	return 0;
}

const struct step_kind write_step = {
	"write",
	FORMS({ "", "the guest writes", PLAIN, true },
	      { "nested", "the nested guest writes", NESTED, true },
	      { "alias", "the guest writes through a second memslot", ALIAS, true },
	      { "smm", "a vCPU in SMM writes", SMM, true },
	      { "atomic", "the guest writes with an atomic instruction", ATOMIC, true },
	      { "emulated", "KVM emulates a write by the guest", EMULATED },
	      { "emulated-atomic", "KVM emulates an atomic write by the guest", EMULATED_ATOMIC },
	      { "vmm", "the VMM writes", VMM },
	      { "file", "the VMM writes to the file with pwrite()", FILE_ }),
	.weight = 12,
	.by_page = true,
	.check = check,
	.fits = fits,
	.run = run,
};
