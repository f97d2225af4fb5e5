/* SPDX-License-Identifier: MIT */
/* What an init system would do for the machine. */
#ifndef INIT_MACHINE_H
#define INIT_MACHINE_H

#include "common/error.h"

/* Drivers find their devices in the background. */
#define DEVICE_TIMEOUT_SECONDS 30
#define DEVICE_POLL_MS 20

/* Mounts the kernel's file systems and loads the image's modules. */
int machine_boot(struct error *err);
/* Returns the port to the launcher, or -1. */
int machine_open_port(struct error *err);
/* Returns once it is there, or once it is clear that it will not come. */
void machine_await_device(const char *device);
/* The device of the virtio disk with that serial number, or NULL if none comes. */
char *machine_await_disk(const char *serial);
/*
 * Sets up what a distribution would for running guests: cgroups, tracing, and swap on @device. That
 * is "" where there is a distribution.
 */
int machine_become_host(const char *device, bool ssd, uint64_t in_ram, struct error *err);

#endif
