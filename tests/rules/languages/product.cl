// Groups of 16 by 16 multiply matrices of 192 by 192. The second is stored by columns.
static int cell(int row, int column) { return row * 192 + column; }

kernel void product(global const float *first, global const float *second, global float *result) {
  local float rows[16][16], columns[16][17];
  int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int start = 0; start < 192; start += 16) {
    rows[y][x] = first[cell(row, start + x)];
    columns[x][y] = second[cell(column, start + y)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 16; k++) sum += rows[y][k] * columns[x][k];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  result[cell(row, column)] = sum;
}
