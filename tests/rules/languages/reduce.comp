#version 450
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Terms { float at[]; } terms;
layout(binding = 1) buffer Totals { float at[]; } totals;
shared float partial[256];

void add_to(inout float sum, float term) { sum += term; }

void main() {
  uint own = gl_LocalInvocationID.x;
  float sum = 0;
  for (uint k = 0; k < 6; k++) add_to(sum, terms.at[gl_GlobalInvocationID.x * 6 + k]);
  partial[own] = sum;
  for (uint reach = 128; reach > 0; reach >>= 1) {
    barrier();
    if (own < reach) partial[own] += partial[own + reach];
  }
  barrier();
  if (own == 255) totals.at[gl_WorkGroupID.x] = partial[0];
}
