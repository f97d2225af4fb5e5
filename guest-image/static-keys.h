/* SPDX-License-Identifier: MIT */
/* Has the kernel patch its scheduler now, so that it need not while a run is under way. */
#ifndef STATIC_KEYS_H
#define STATIC_KEYS_H

/* What it opens stays open. A kernel that refuses any of it has nothing to patch for it. */
void static_keys_hold(void);

#endif
