in_lab_main = files('lab/in-lab.c')
