static __device__ int cell(int row, int column) { return row * 192 + column; }

__global__ void product(const float *first, const float *second, float *result) {
  __shared__ float rows[16][16], columns[16][17];
  int x = threadIdx.x, y = threadIdx.y, column = blockIdx.x * blockDim.x + x, row = blockIdx.y * blockDim.y + y;
  float sum = 0;
  for (int start = 0; start < 192; start += 16) {
    rows[y][x] = first[cell(row, start + x)];
    columns[x][y] = second[cell(column, start + y)];
    __syncthreads();
    for (int k = 0; k < 16; k++) sum += rows[y][k] * columns[x][k];
    __syncthreads();
  }
  result[cell(row, column)] = sum;
}
