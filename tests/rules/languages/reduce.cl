// Each of 256 threads adds six neighbouring terms, and a tree adds the threads' sums.
static void add_to(float *sum, float term) { *sum += term; }

kernel void reduce(global const float *terms, global float *totals) {
  local float partial[256];
  uint own = get_local_id(0);
  float sum = 0;
  for (uint k = 0; k < 6; k++) add_to(&sum, terms[get_global_id(0) * 6 + k]);
  partial[own] = sum;
  for (uint reach = 128; reach > 0; reach >>= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (own < reach) partial[own] += partial[own + reach];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (own == 255) totals[get_group_id(0)] = partial[0];
}
