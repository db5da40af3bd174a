static __device__ void add_to(float &sum, float term) { sum += term; }

__global__ void reduce(const float *terms, float *totals) {
  __shared__ float partial[256];
  unsigned own = threadIdx.x;
  float sum = 0;
  for (unsigned k = 0; k < 6; k++) add_to(sum, terms[(blockIdx.x * blockDim.x + own) * 6 + k]);
  partial[own] = sum;
  for (unsigned reach = 128; reach > 0; reach >>= 1) {
    __syncthreads();
    if (own < reach) partial[own] += partial[own + reach];
  }
  __syncthreads();
  if (own == 255) totals[blockIdx.x] = partial[0];
}
