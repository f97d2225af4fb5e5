/* SPDX-License-Identifier: MIT */
/* What must come of an access, and what must be in the dirty log. */
#ifndef CHECK_EXACT_MODEL_ORACLE_H
#define CHECK_EXACT_MODEL_ORACLE_H

#include "check/exact/model/model.h"

/* Somebody has read @found where @content is due. A page that may be zero stays so once it is. */
void oracle_judge_value(const struct model *model, size_t page, struct content *content,
			uint64_t found, struct wrong_pages *wrong);
/* The guest has made that access. Fails only if the host itself is short of such pages. */
int oracle_judge_access(struct model *model, size_t page, const struct bare_access *access,
			struct wrong_pages *wrong, struct error *err);
/* KVM or the guest has written the page. */
void oracle_expect_logged(struct model *model, size_t page);

/*
 * KVM may give the guest no more than the host's page table would give the VMM. So after an access
 * by the guest, the host's entry must be as if the VMM had made it: present, and after a write
 * soft-dirty and free of userfaultfd's protection. This shows a stale mapping even while the page
 * that it leads to holds the right value. Both go by the last model_look().
 */
bool oracle_entry_is_right(const struct model *model, size_t page, bool write);
int oracle_judge_entries(struct model *model, const bool *chosen, bool write, struct error *err);

/* The log has just been collected into vm.dirty. It may name pages that were not written. */
int oracle_judge_log(struct model *model, struct error *err);
/* Collects it first. */
int oracle_collect_log(struct model *model, struct error *err);

#endif
