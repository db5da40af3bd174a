// As much of HIP's runtime header as these kernels need, so that they compile without ROCm.
#define __device__ __attribute__((device))
#define __global__ extern "C" __attribute__((global))
#define __shared__ __attribute__((shared))
#define INLINE static __device__ inline __attribute__((always_inline))

#define COORDINATES(name, builtin)                    \
  struct name##_t {                                   \
    __declspec(property(get = get_x)) unsigned x;     \
    __declspec(property(get = get_y)) unsigned y;     \
    INLINE unsigned get_x() { return builtin##_x(); } \
    INLINE unsigned get_y() { return builtin##_y(); } \
  };                                                  \
  extern const __device__ __attribute__((weak)) name##_t name;

COORDINATES(threadIdx, __builtin_amdgcn_workitem_id)
COORDINATES(blockIdx, __builtin_amdgcn_workgroup_id)
COORDINATES(blockDim, __builtin_amdgcn_workgroup_size)

INLINE void __syncthreads() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

INLINE unsigned atomicAdd(unsigned *total, unsigned more) {
  return __hip_atomic_fetch_add(total, more, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}
