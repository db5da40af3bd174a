__global__ void transpose(const float *source, float *result, int width) {
  __shared__ float tile[32][33];
  int x = threadIdx.x, y = threadIdx.y;
  int left = blockIdx.x * 32, top = blockIdx.y * 32;
  for (int row = 0; row < 32; row += 8) tile[y + row][x] = source[(top + y + row) * width + left + x];
  __syncthreads();
  for (int row = 0; row < 32; row += 8) result[(left + y + row) * width + top + x] = tile[x][y + row];
}
