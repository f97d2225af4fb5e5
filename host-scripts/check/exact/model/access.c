// SPDX-License-Identifier: MIT
/* Turns a choice of pages into orders for the vCPUs, and hands what comes back to the oracle. */
#include "check/exact/model/access.h"

#include "bare/dirty.h"
#include "check/exact/changes.h"
#include "check/exact/model/oracle.h"
#include "kernelfs/mm-settings.h"

/* So few that they fit into a dirty ring, even if KVM logs each store. */
#define LONGEST_ORDER 256
#define MOST_TRIED 8
/* The host may take a page back at any time, but not so often in a row. */
#define ATTEMPTS 3

/* That prefix lets any guest on the host at KVM's emulator. */
static int check_emulation(struct exact *exact, struct error *err)
{
	const char *path = native_bare_arch.emulation_switch;
	auto_free char *now = path ? setting_read(path) : NULL;

	if (!now)
		return error_set(err, STATUS_SKIP, "this KVM emulates no instruction on request");
	if (*now != '0' && *now != 'N')
		return 0;
	return exact_needs_own_host(exact, "it turns on kvm.force_emulation_prefix", err) ?:
		       exact_set(exact, path, "1", err);
}

int way_check(struct model *model, struct way way, struct error *err)
{
	if (way.route == ROUTE_NESTED && !model->vm.nests)
		return error_set(err, STATUS_SKIP, NO_FIT "the line \"guest\" lacks \"nested\"");
	if ((way.route == ROUTE_ALIAS || way.route == ROUTE_SMM) && !model->vm.aliases)
		return error_set(err, STATUS_SKIP, NO_FIT "the line \"guest\" lacks \"aliases\"");
	if (way.route == ROUTE_SMM && !model->vm.has_smm)
		return error_set(err, STATUS_SKIP, "this KVM has no SMM");
	if (way.flags & BARE_WALK && !native_bare_arch.walk.entry)
		return error_set(err, STATUS_SKIP, "the bare guest has no page tables here");
	return way.flags & BARE_EMULATED ? check_emulation(model->exact, err) : 0;
}

bool way_fits(const struct model *model, struct way way, size_t page)
{
	const struct content *content = &model->pages[page].content;
	bool aliased = way.route == ROUTE_ALIAS || way.route == ROUTE_SMM;

	if (aliased && model_store(model, page) == STORE_GUEST_MEMFD)
		return false;
	/* An atomic write reads first. */
	if (way.flags & BARE_ATOMIC && model_would_warn(model, page))
		return false;
	if (way.flags & (BARE_FETCH | BARE_WALK) && (!content->furnished || content->or_zero))
		return false;
	if (way.route != ROUTE_NESTED && !(way.flags & (BARE_FETCH | BARE_WALK | BARE_ATOMIC)))
		return true;
	/* A walk counts as a write. */
	return !model_forbids(model, page, way.flags & (BARE_WRITE | BARE_WALK));
}

uint64_t guest_address(const struct model *model, size_t page)
{
	size_t slot = model_slot(model, page);

	return (model->vm.addresses[slot] ?: model->vacated[slot]) +
	       (page - model->ram.slots[slot].first) * model->ram.page_size;
}

static void add_access(struct model *model, struct vcpu *vcpu, size_t page, struct way way)
{
	uint64_t value = model->pages[page].content.value;

	if (way.flags & BARE_WRITE)
		value = way.value ? *way.value : ram_next_value(&model->ram, page);
	vcpu_add(vcpu,
		 guest_address(model, page) + (way.route == ROUTE_ALIAS) * VM_ALIAS_DISTANCE +
			 way.flags,
		 value);
}

/* @pages are those of the vCPU's accesses. */
static int run_order(struct model *model, struct vcpu *vcpu, const size_t *pages, struct way way,
		     struct wrong_pages *wrong, struct error *err)
{
	size_t count = vcpu->order->count;

	vcpu->may_be_refused = true;
	if (count && vcpu_run(vcpu, way.route == ROUTE_NESTED, err))
		return -1;
	for (size_t i = 0; i < count; i++) {
		if (oracle_judge_access(model, pages[i], &vcpu->order->accesses[i], wrong, err))
			return -1;
		model_expect_touched(model, pages[i], way.route, way.flags & BARE_WRITE, way.words);
	}
	exact_pulse(model->exact);
	return vcpu_ring_is_filling(vcpu) ? oracle_collect_log(model, err) : 0;
}

/* Every other vCPU goes through its pages from the top down. */
static int run_share(struct model *model, const bool *chosen, size_t share, struct way way,
		     struct wrong_pages *wrong, struct error *err)
{
	size_t index = (share + model->turn) % model->vm.vcpu_count, pages[LONGEST_ORDER] = {};
	struct vcpu *vcpu = way.route == ROUTE_SMM ? vm_spare_vcpu(&model->vm, VCPU_SMM, err) :
						     &model->vm.vcpus[index];

	if (!vcpu)
		return -1;
	for_each_page(place, model) {
		size_t page = index % 2 ? model->ram.pages - 1 - place : place;

		if (!chosen[page] || page % model->vm.vcpu_count != share)
			continue;
		pages[vcpu->order->count] = page;
		add_access(model, vcpu, page, way);
		if (vcpu->order->count == LONGEST_ORDER &&
		    run_order(model, vcpu, pages, way, wrong, err))
			return -1;
	}
	return run_order(model, vcpu, pages, way, wrong, err);
}

/* To cut a VMA has KVM unmap the whole page table, whose accessed bits are then lost. */
static void avoid_warnings(struct model *model, const bool *written)
{
	size_t span = huge_page_size() / model->ram.page_size, reached = 0;

	for_each_chosen(page, model, written) {
		size_t end = MIN(page + span, model->ram.pages);

		if (!model->pages[page].was_read || model->pages[page].access != MAY_WRITE ||
		    !model_would_warn(model, page))
			continue;
		model_invalidate(model, page, model_grain(model, page));
		for (reached = MAX(reached, page - MIN(page, span)); reached < end; reached++)
			model->pages[reached].unsure |= model->pages[reached].touched;
	}
}

static int access_once(struct model *model, const bool *chosen, struct way way, struct error *err)
{
	const char *claim = way.flags & BARE_WRITE ? "the guest's writes go wrong" :
						     "the guest reads wrong values";
	struct wrong_pages wrong = {};

	if (way.flags & BARE_WRITE)
		avoid_warnings(model, chosen);
	for (size_t share = 0; share < model->vm.vcpu_count; share++) {
		if (run_share(model, chosen, share, way, &wrong, err)) {
			text_free(&wrong.lines);
			return -1;
		}
	}
	return wrong_check(&wrong, err, "%s", claim) ?: model_look(model, err);
}

int guest_access(struct model *model, const bool *chosen, struct way way, struct error *err)
{
	auto_free bool *left = memcpy(model_array(model, bool), chosen, model->ram.pages);
	bool write = way.flags & BARE_WRITE;

	if (model->needs_flush && (vm_flush(&model->vm, err) || oracle_judge_log(model, err)))
		return -1;
	model->needs_flush = false;
	model->turn++;
	for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
		if (access_once(model, left, way, err))
			return -1;
		/* With shadow paging, KVM may know a page table without looking at it. */
		for_each_chosen(page, model, left)
			left[page] = !(way.flags & BARE_WALK) &&
				     !oracle_entry_is_right(model, page, write);
		if (!model_count(model, left))
			return 0;
	}
	return oracle_judge_entries(model, left, write, err);
}

int guest_try(struct model *model, const bool *chosen, struct error *err)
{
	auto_free bool *few = model_array(model, bool);
	size_t stride = model_count(model, chosen) / MOST_TRIED + 1, seen = 0;

	for_each_chosen(page, model, chosen)
		few[page] = !(seen++ % stride);
	for_each_span(span, model, chosen)
		few[span.first] = few[span.first + span.count - 1] = true;
	return guest_access(model, few, PLAIN_READ, err);
}

void page_fill(const struct model *model, uint8_t *bytes, uint64_t value)
{
	*(struct bare_furniture *)bytes = (struct bare_furniture){};
	for (size_t at = 0; at < model->ram.page_size; at += BARE_SECTOR)
		memcpy(bytes + at, &value, sizeof(value));
}

uint64_t page_find(const struct model *model, const uint8_t *bytes, uint64_t expected)
{
	uint64_t found = expected;

	for (size_t at = 0; at < model->ram.page_size && found == expected; at += BARE_SECTOR)
		memcpy(&found, bytes + at, sizeof(found));
	return found;
}

void vmm_write(struct model *model, size_t page)
{
	struct content *content = &model->pages[page].content;

	*content = (struct content){ ram_next_value(&model->ram, page) };
	page_fill(model, model_address(model, page), content->value);
}
