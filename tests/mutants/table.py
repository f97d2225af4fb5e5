# SPDX-License-Identifier: MIT
"""Turns a fault's trials into a row of Markdown, and decides whether that row is acceptable."""
from collections import Counter

HEAD = ("| fault | architecture | caught by | seconds | rate | first message |\n"
        "|---|---|---|---|---|---|")
MESSAGE_WIDTH = 160


def cell(text):
    line = text.partition("\n")[0]
    return (line[:MESSAGE_WIDTH] + "..." * (len(line) > MESSAGE_WIDTH)).replace("|", r"\|")


def row(name, arch, summary, trials, rate="", note=""):
    """The seconds are the mean of the trials that caught the fault, or else of all."""
    telling = [trial for trial in trials if trial.failed] or trials
    seconds = sum(trial.seconds for trial in telling) / len(telling)
    message = next((trial.message for trial in telling if trial.message), note)
    return f"| {name} | {arch} | {summary} | {seconds:.0f} | {rate} | {cell(message)} |"


def failed_checks(trials):
    return list(dict.fromkeys(name for trial in trials for name in trial.failed))


def control_row(arch, append, trial):
    summary = "nothing" if trial.outcome == "pass" else \
        f"**{', '.join(trial.failed) or trial.outcome}**"
    return row(f"no fault, `{append}`" if append else "no fault", arch, summary, [trial])


def fault_row(fault, arch, trials, any_check=False):
    counts = Counter(trial.outcome for trial in trials)
    caught, passed = counts.pop("caught", 0), counts.pop("pass", 0)
    words = [f"`{name}`" for name in failed_checks(trials)]
    if passed and not caught:
        miss = "missed" if any(trial.reached for trial in trials) else "never reached"
        words.append(f"{miss}, as known" if arch in fault.missed else f"**{miss}**")
    elif caught and not acceptable(fault, arch, trials, any_check):
        words.append(f"**but not `{fault.caught_by}`**")
    words += [f"**{word}**" + f" in {count}" * fault.race for word, count in counts.items()]
    rate = f"{caught}/{caught + passed}" if fault.race else ""
    return row(f"`{fault.name}`", arch, ", ".join(words), trials, rate, fault.missed.get(arch, ""))


def acceptable(fault, arch, trials, any_check=False):
    """A race may be missed, and so may a fault that is known to be. Some trial must count."""
    if fault.race or arch in fault.missed:
        return any(trial.outcome in ("pass", "caught") for trial in trials)
    failed = failed_checks(trials)
    return bool(failed) if any_check else fault.caught_by in failed
