// Groups of 32 by 8 turn a tile of 32 by 32, padded by one column.
kernel void transpose(global const float *source, global float *result, int width) {
  local float tile[32][33];
  int x = get_local_id(0), y = get_local_id(1);
  int left = get_group_id(0) * 32, top = get_group_id(1) * 32;
  for (int row = 0; row < 32; row += 8) tile[y + row][x] = source[(top + y + row) * width + left + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int row = 0; row < 32; row += 8) result[(left + y + row) * width + top + x] = tile[x][y + row];
}
