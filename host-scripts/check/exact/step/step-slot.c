// SPDX-License-Identifier: MIT
/* The VMM changes the memslots of the pages. The guest must lose them where they no longer are. */
#include "check/exact/model/access.h"
#include "check/exact/model/guest.h"
#include "check/exact/model/oracle.h"
#include "check/exact/step/step.h"

enum {
	DELETE,
	ADD,
	READ_ONLY,
	MOVE,
};

static int check(struct model *model, const struct step *step, struct error *err)
{
	if (step->form->code != READ_ONLY ||
	    ioctl(model->vm.board.vm, KVM_CHECK_EXTENSION, KVM_CAP_READONLY_MEM) > 0)
		return 0;
	return error_set(err, STATUS_SKIP, "this KVM has no read-only memslots");
}

static bool fits(const struct model *model, const struct step *step, size_t page)
{
	int code = step->form->code;

	if (code >= READ_ONLY && model_store(model, page) == STORE_GUEST_MEMFD)
		return false;
	return code == ADD || code == READ_ONLY || model->vm.addresses[model_slot(model, page)];
}

/* The guest goes to the old address, where the model takes the slot to be deleted. */
static int try_old_address(struct model *model, size_t index, const bool *chosen, struct error *err)
{
	auto_free bool *own = model_array(model, bool);
	uint64_t address = model->vm.addresses[index];
	int result;

	for_each_chosen(page, model, chosen)
		own[page] = model_slot(model, page) == index;
	model->vm.addresses[index] = 0;
	result = guest_try(model, own, err);
	model->vm.addresses[index] = address;
	return result;
}

static int change(struct model *model, const struct slot *slot, int code, const bool *chosen,
		  struct error *err)
{
	struct vm *vm = &model->vm;
	size_t index = slot - model->ram.slots;
	uint64_t old = vm->addresses[index];

	for (size_t i = 0; i < slot->pages; i++)
		model->pages[slot->first + i].unlogged = false;
	model->vacated[index] = old ?: model->vacated[index];
	if (code == MOVE) {
		uint64_t address = slot->address + (old == slot->address) * MOVE_DISTANCE;

		return vm_set_slot(vm, slot, address, vm->logged[index], err) ?:
			       try_old_address(model, index, chosen, err);
	}
	if (old && vm_set_slot(vm, slot, 0, false, err))
		return -1;
	vm->read_only[index] = code == READ_ONLY;
	return code == DELETE ? 0 : vm_set_slot(vm, slot, slot->address, slot->logged, err);
}

static int run(struct model *model, const struct step *step, bool *chosen, struct error *err)
{
	for_each_slot(slot, &model->ram)
		if (memchr(chosen + slot->first, true, slot->pages) &&
		    change(model, slot, step->form->code, chosen, err))
			return -1;
	return 0;
}

const struct step_kind slot_step = {
	"slot",
	FORMS({ "delete", "the VMM deletes their memslots", DELETE },
	      { "add", "the VMM adds their memslots afresh", ADD },
	      { "read-only", "the VMM adds their memslots afresh, read-only", READ_ONLY },
	      { "move", "the VMM moves their memslots", MOVE }),
	.weight = 3,
	.by_page = true,
	.room = MOVE_DISTANCE,
	.check = check,
	.fits = fits,
	.run = run,
};
