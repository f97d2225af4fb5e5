/* SPDX-License-Identifier: MIT */
/* A run in the lab. */
#ifndef LAUNCH_LAB_RUN_H
#define LAUNCH_LAB_RUN_H

#include "launch/setup.h"
#include "result/record.h"

/* The hidden command with which the lab's launcher is started: COMMAND TASK SPECIFICATION. */
#define LAB_COMMAND "lab-host"

/* Boots the lab, and has it do run_native(). It fails as that does. */
int run_in_lab(const struct setup *setup, struct record *record, struct error *err);

#endif
