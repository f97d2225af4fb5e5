// SPDX-License-Identifier: MIT
/* KVM_PRE_FAULT_MEMORY maps pages for a guest that has not touched them. */
#include "bare/linux-abi.h"
#include "check/exact/model/access.h"
#include "check/exact/step/step.h"

#define LACKING "it needs KVM_PRE_FAULT_MEMORY, which x86 has with nested paging"

static int check(struct model *model, const struct step *step, struct error *err)
{
	if (ioctl(model->vm.board.vm, KVM_CHECK_EXTENSION, ABI_CAP_PRE_FAULT) > 0)
		return 0;
	return error_set(err, STATUS_SKIP, LACKING);
}

static bool fits(const struct model *model, const struct step *step, size_t page)
{
	return !model_forbids(model, page, false);
}

/* In Linux 6.12, it never ends if a memslot has been deleted since the vCPU last ran. */
static int run(struct model *model, const struct step *step, bool *chosen, struct error *err)
{
	if (!model->pedantic && vcpu_run(model->vm.vcpus, 0, err))
		return -1;
	for_each_chosen(page, model, chosen) {
		struct abi_pre_fault range = { guest_address(model, page), model->ram.page_size };

		if (!TEMP_FAILURE_RETRY(ioctl(model->vm.vcpus->cpu.fd, ABI_PRE_FAULT, &range)))
			continue;
		if (errno == EOPNOTSUPP)
			return error_set(err, STATUS_SKIP, LACKING);
		return error_sys_as(err, STATUS_INVALID, "KVM_PRE_FAULT_MEMORY fails");
	}
	return 0;
}

const struct step_kind prefault_step = {
	"prefault",	FORMS({ "", "the VMM has KVM map the pages in advance" }),
	.weight = 1,	.by_page = true,
	.check = check, .fits = fits,
	.run = run,
};
