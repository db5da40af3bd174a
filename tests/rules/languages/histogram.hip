struct Place { unsigned row, column; };

static __device__ unsigned green_at(Place place) { return (place.row * 4096 + place.column) * 3 + 1; }

__global__ void histogram(const unsigned *pixels, unsigned *counts) {
  __shared__ unsigned bins[320];
  unsigned own = threadIdx.x;
  for (unsigned part = 0; part < 5; part++) bins[part * 64 + own] = 0;
  __syncthreads();
  Place place = {0, blockIdx.x * blockDim.x + own};
  do atomicAdd(&bins[pixels[green_at(place)] % 320], 1); while (++place.row < 10);
  __syncthreads();
  for (unsigned part = 0; part < 5; part++) atomicAdd(&counts[own * 5 + part], bins[own * 5 + part]);
}
