"""A folder that builds as a kernel's source does, in a second. Its image is its vmlinux."""
import os

from support import run

MAKEFILE = """\
tinyconfig:
\techo CONFIG_TINY=y >$(O)/.config
olddefconfig:
\tsed -i /CONFIG_UNKNOWN/d $(O)/.config
$(O)/%.o: %.c
\t@echo "  CC      $<"; echo $< >>$(O)/compiled
\t@mkdir -p $(@D) && gcc -g -O2 -Wall -c $(CURDIR)/$< -o $@
$(O)/vmlinux: $(O)/mm/age.o $(O)/mm/evict.o
\tgcc -nostdlib -no-pie -Wl,-e,age,--defsym=_stext=age $^ -o $@
bzImage: $(O)/vmlinux
\tmkdir -p $(O)/arch/x86/boot && cp $< $(O)/arch/x86/boot/$@ && cp $(O)/compiled $(O)/System.map
"""
AGE = """\
const char *age(void)
{
\treturn "first of age";
}
"""
FILES = {"Makefile": MAKEFILE, "Kbuild": "", "Kconfig": "", ".gitignore": "*.o\n",
         "mm/age.c": AGE, "mm/evict.c": AGE.replace("age", "evict"),
         "scripts/kconfig/merge_config.sh": '#!/bin/bash\ncat "${@:5}" >>"$4"\n'}
# This one has kbuild's lists of objects, and its records of their sources and headers.
KBUILD = """\
include mm/Makefile
COMPILE = @echo "  CC      $<"; echo $< >>$(O)/.compiled; mkdir -p $(@D) && \\
\tgcc -I$(O)/mm -I$(O)/include/generated -I$(CURDIR)/first -I$(CURDIR)/include \\
\t\t-MMD -MP -MF $@.d -c $(abspath $<) -o $@ && \\
\t{ echo 'source_$*.o := $(abspath $<)'; sed 's| $(abspath $<)||' $@.d; } >$(@D)/.$(@F).cmd
$(O)/%.o: %.c | prepare
\t$(COMPILE)
$(O)/%.o: %.S | prepare
\t$(COMPILE)
-include $(wildcard $(O)/*/.*.cmd)
.PHONY: prepare
prepare:
tinyconfig:
\techo CONFIG_TINY=y >$(O)/.config
olddefconfig:
\tsed -i -f kconfig.sed $(O)/.config
bzImage: $(addprefix $(O)/mm/,$(obj-y))
\tgcc -nostdlib -no-pie -Wl,-e,age,--defsym=_stext=age $^ $(LINK) -o $(O)/vmlinux
\tmkdir -p $(O)/arch/x86/boot && cp $(O)/vmlinux $(O)/arch/x86/boot/$@
\ttouch $(O)/.compiled && mv $(O)/.compiled $(O)/System.map
modules: $(addprefix $(O)/mm/,$(obj-m))
\tfor name in $(obj-m:.o=); do cp $(O)/mm/$$name.o $(O)/mm/$$name.ko; echo mm/$$name.o; done \\
\t\t>$(O)/modules.order
"""
KBUILD_FILES = FILES | {"Makefile": KBUILD, "mm/Makefile": "obj-y := age.o evict.o\n",
                        "kconfig.sed": "", "first/README": "", "include/README": ""}
# This one is a program, which scripted_qemu.py runs for its counters. Its image has the header of a
# bzImage, and it takes the variables that kbuild does. Only allmodconfig has mm/extra.c.
RUNNING_MAKEFILE = """\
tinyconfig defconfig allnoconfig:
\techo CONFIG_EVENT_TRACING=y >$(O)/.config
allmodconfig:
\techo CONFIG_EXTRA=y >$(O)/.config
olddefconfig:
\tsed -i /CONFIG_UNKNOWN/d $(O)/.config
.SUFFIXES:
.DEFAULT:
\t$(MAKE) -C $(O) -f $(CURDIR)/Kbuild tree=$(CURDIR) $@
"""
RUNNING_KBUILD = """\
include .config
found := $(wildcard $(tree)/init/*.c $(tree)/arch/$(ARCH)/kvm/*/*.c)
real-obj-y := $(found:$(tree)/%.c=%.o) mm/age.o mm/evict.o
real-obj-m := $(if $(CONFIG_EXTRA),mm/extra.o)
VPATH := $(tree)
flags = -O2 -g -Wall -I$(tree)/include $(if $(CONFIG_EXTRA),-DCONFIG_EXTRA) $(CFLAGS_KERNEL) \\
\t$(if $(CONFIG_GCOV_PROFILE_ALL),-fprofile-arcs -ftest-coverage)
%.o: %.c $(wildcard $(tree)/include/*.h) always
\t[ '$(strip $? $(flags))' = '$(strip always $(file <$@.flags))' ] || { mkdir -p $(@D) && \\
\t\t$(CC) -Wp,-MMD,$@.d $(flags) -c -o $@ $< && echo '$(flags)' >$@.flags; }
\t(echo 'source_$@ := $<'; tr ' ' '\\n' <$@.d | sed -n 's/.*\\.h$$/  & \\\\/p') >$(@D)/.$(@F).cmd
bzImage: $(real-obj-y)
\tgcc $^ -lgcov -Wl,--defsym=_stext=main -o vmlinux && touch System.map && mkdir -p arch/x86/boot
\tprintf '%514sHdrS%999s' | tr ' ' '\\0' | cat - vmlinux >arch/x86/boot/$@
always:
"""
MAIN = """\
const char *age(void), *evict(void);
const char *command_line;

int main(int argc, char **argv)
{
\tcommand_line = argv[1];
\treturn !age() || !evict();
}
"""
RUNNING_FILES = FILES | {"Makefile": RUNNING_MAKEFILE, "Kbuild": RUNNING_KBUILD,
                         "init/main.c": MAIN, "mm/extra.c": AGE.replace("age", "extra")}


class ToyKernel:
    def __init__(self, folder, files=FILES):
        self.folder = folder
        self.write(files)
        (folder / "scripts/kconfig/merge_config.sh").chmod(0o755)
        self.git("init")
        self.git("add", ".")
        self.git("commit", "-m", "The base")

    def git(self, *args):
        return run("git", "-c", "user.name=Tests", "-c", "user.email=tests@example.org", *args,
                   cwd=self.folder, check=True,
                   env={**os.environ, "GIT_CONFIG_GLOBAL": "/dev/null"}).stdout

    def write(self, files):
        """A text of None removes the file."""
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            if text is None:
                (self.folder / name).unlink()
            else:
                (self.folder / name).write_text(text)

    def commit(self, title, files):
        self.write(files)
        self.git("add", "--all")
        self.git("commit", "-m", title)

    def edit(self, name, old, new, title=None):
        """With a title, the change is committed."""
        text = (self.folder / name).read_text()
        assert old in text
        (self.folder / name).write_text(text.replace(old, new))
        if title:
            self.git("commit", "-am", title)
