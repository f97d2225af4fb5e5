// SPDX-License-Identifier: MIT
/*
 * KVM itself writes into a page, beside its value, through a mapping that it keeps apart from its
 * page tables. That write must reach the page that the host has there now, and the dirty log.
 */
#include "check/exact/model/access.h"
#include "check/exact/model/oracle.h"
#include "check/exact/step/step.h"

#define OFFSET 128
/* Each costs a run or two of a vCPU. */
#define MOST_PAGES 8

static const struct kvm_record *find_record(const struct step *step)
{
	for (const struct kvm_record *it = native_bare_arch.records; it && it->name; it++)
		if (streq(it->name, step->form->word))
			return it;
	return NULL;
}

static int check(struct model *model, const struct step *step, struct error *err)
{
	if (find_record(step))
		return 0;
	return error_set(err, STATUS_SKIP, "KVM has no %s on this architecture", step->form->word);
}

static bool fits(const struct model *model, const struct step *step, size_t page)
{
	const struct kvm_record *last = model->last_record.record;

	if (last && last->stays &&
	    model->last_record.address != guest_address(model, page) + OFFSET)
		return false;
	return !model_forbids(model, page, true) && !model->pages[page].content.or_zero &&
	       model_store(model, page) != STORE_GUEST_MEMFD;
}

static int have_written(struct model *model, const struct kvm_record *record, size_t page,
			struct error *err)
{
	struct vcpu *vcpu = vm_spare_vcpu(&model->vm, VCPU_RECORDS, err);
	uint64_t address = guest_address(model, page) + OFFSET;
	bool again = model->last_record.record == record && model->last_record.address == address;

	if (!vcpu)
		return -1;
	if (record->request(&vcpu->cpu, address, again))
		return error_sys_as(err, STATUS_SKIP, "KVM refuses %s", record->name);
	model->last_record.record = record;
	model->last_record.address = address;
	if (vcpu_run(vcpu, 0, err))
		return -1;
	if (record->cancel && record->cancel(&vcpu->cpu))
		return error_sys(err, "KVM does not give up %s", record->name);
	return record->cancel ? vcpu_run(vcpu, 0, err) : 0;
}

/* To read a page that is not mapped would map it, and so hide a stale mapping. */
static int write_one(struct model *model, const struct kvm_record *record, size_t page,
		     struct error *err)
{
	const volatile uint32_t *counter =
		(uint32_t *)(model_address(model, page) + OFFSET + MAX(record->counter, 0));
	auto_free bool *one = model_array(model, bool);
	struct wrong_pages wrong = {};
	uint32_t before;

	one[page] = true;
	if (model_look(model, err))
		return -1;
	before = model_frame(model, page) ? *counter : 0;
	if (have_written(model, record, page, err) || model_look(model, err) ||
	    oracle_judge_entries(model, one, true, err))
		return -1;
	if (record->counter >= 0 && *counter == before)
		wrong_add(&wrong, &model->ram, page, "is unchanged");
	oracle_expect_logged(model, page);
	model->tally[TALLY_ACCESSES]++;
	return wrong_check(&wrong, err, "KVM writes its %s to a page that the host has taken back",
			   record->name);
}

static int run(struct model *model, const struct step *step, bool *chosen, struct error *err)
{
	size_t count = 0;

	for_each_chosen(page, model, chosen)
		if (count++ < MOST_PAGES && fits(model, step, page) &&
		    write_one(model, find_record(step), page, err))
			return -1;
	return 0;
}

const struct step_kind record_step = {
	"record",
	FORMS({ "clock", "KVM writes kvmclock into the pages" },
	      { "steal-time", "KVM writes the steal time into the pages" },
	      { "vpa", "KVM writes a virtual processor area into the pages" }),
	.weight = 3,
	.by_page = true,
	.check = check,
	.fits = fits,
	.run = run,
};
