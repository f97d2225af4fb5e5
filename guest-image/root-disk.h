/* SPDX-License-Identifier: MIT */
/* The user's own distribution, on the guest's virtio disk. */
#ifndef INIT_ROOT_DISK_H
#define INIT_ROOT_DISK_H

#include "common/json.h"

#define DISK_ROOT "/disk"

/* Mounts its root read-only on DISK_ROOT. Returns a message of the type "disk", or NULL. */
json_t *disk_mount(struct error *err);

#endif
