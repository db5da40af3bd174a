# Rebuilds compiled/, which is committed so that the tests need no clang. They compile the shaders themselves.
FLAGS := -nogpulib -emit-llvm -S -fno-ident -fno-discard-value-names -fno-strict-aliasing
# These would change how often a loop runs.
FLAGS += -fno-unroll-loops -fno-vectorize -fno-slp-vectorize
OPENCL := clang-22 -x cl -cl-std=CL1.2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -mllvm -amdgpu-internalize-symbols $(FLAGS)
HIP := clang-22 -x hip --offload-device-only --offload-arch=gfx90a -nogpuinc -fuse-cuid=none -include hip.h $(FLAGS)
# Hints to the back end and descriptions of arguments would be a third of the text.
SHORTEN := sed -E 's/ "[-a-z0-9]*(amdgpu-no-[-a-z]*|target-features)"(="[^"]*")?//g; s/ !kernel_arg_[a-z_]+ ![0-9]+//g' | opt-22 -S | grep -v '^;\|^$$'

all: $(foreach source,$(wildcard *.cl *.hip),compiled/$(source).O0.ll compiled/$(source).O2.ll)

compiled/%.cl.O0.ll compiled/%.cl.O2.ll: %.cl
	for level in O0 O2; do $(OPENCL) -$$level $< -o - | $(SHORTEN) > compiled/$<.$$level.ll; done

compiled/%.hip.O0.ll compiled/%.hip.O2.ll: %.hip hip.h
	for level in O0 O2; do $(HIP) -$$level $< -o - | $(SHORTEN) > compiled/$<.$$level.ll; done
