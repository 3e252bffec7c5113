# How the .ll files here were made. The tests read only those, so they need none of these tools.
# The versions were clang 19.1.7 (and 14.0.6 and 22.1, where a file's name says so),
# rustc 1.95.0, Numba 0.68.1 and numba-cuda 0.30.4.
CLANG ?= clang-19
CLANG_14 ?= clang-14
CLANG_22 ?= clang-22
PYTHON ?= python3
EMIT := -S -emit-llvm -fno-ident
X86 := -target x86_64-linux-gnu

all: loops.ll loops_no_errno.ll device.ll family.ll coerced_x86.ll coerced_arm.ll waves.ll logistic.ll nvvm.ll
all: lifetime.ll features.ll aes.ll skylake.ll clones.ll clones_14.ll old_text_14.ll old_text.ll unasked_22.ll

loops.ll: loops.c
	$(CLANG) $(X86) -O2 $(EMIT) $< -o $@

loops_no_errno.ll: loops.c
	$(CLANG) $(X86) -O2 -fno-math-errno $(EMIT) $< -o $@

device.ll: device.cl
	$(CLANG) -target spir64 -cl-std=CL2.0 -O2 $(EMIT) $< -o $@

family.ll: family.c vectors.h
	$(CLANG) -target spir64 $(EMIT) -Xclang -no-enable-noundef-analysis $< -o - \
		| sed -n 's/^\(declare .*__builtin_bf16_.*\) #[0-9]*$$/\1/p' > $@

coerced_x86.ll: coerced.c vectors.h
	$(CLANG) $(X86) -O1 -Wno-psabi $(EMIT) $< -o $@

coerced_arm.ll: coerced.c vectors.h
	$(CLANG) -target aarch64-linux-gnu -O1 $(EMIT) $< -o $@

waves.ll: waves.rs
	rustc -O --crate-type lib -C panic=abort --emit llvm-ir $< -o $@

logistic.ll: logistic.py
	NUMBA_CPU_NAME=generic $(PYTHON) $< > $@

nvvm.ll: nvvm.py
	$(PYTHON) $< > $@

lifetime.ll: lifetime.cpp
	$(CLANG) $(X86) -std=c++17 -O1 $(EMIT) $< -o $@

features.ll: features.c
	$(CLANG) $(X86) -O1 $(EMIT) $< -o $@

aes.ll: aes.c
	$(CLANG) $(X86) -O1 -maes $(EMIT) $< -o $@

skylake.ll: skylake.c
	$(CLANG) $(X86) -O1 -march=skylake-avx512 $(EMIT) $< -o $@

clones.ll: clones.c
	$(CLANG) $(X86) -O1 $(EMIT) $< -o $@

clones_14.ll: clones.c
	$(CLANG_14) $(X86) -O1 $(EMIT) $< -o $@

old_text.ll: old_text.cpp
	$(CLANG) $(X86) -O1 -fno-rtti -fno-exceptions $(EMIT) $< -o $@

old_text_14.ll: old_text.cpp
	$(CLANG_14) $(X86) -O1 -fno-rtti -fno-exceptions $(EMIT) $< -o $@

unasked_22.ll: unasked.c
	$(CLANG_22) $(X86) -O1 -ffast-math $(EMIT) $< -o $@
