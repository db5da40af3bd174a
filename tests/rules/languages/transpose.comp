#version 450
layout(local_size_x = 32, local_size_y = 8) in;
layout(binding = 0) readonly buffer Source { float at[]; } source;
layout(binding = 1) buffer Result { float at[]; } result;
layout(push_constant) uniform Arguments { int width; } arguments;
shared float tile[32][33];

void main() {
  int x = int(gl_LocalInvocationID.x), y = int(gl_LocalInvocationID.y), width = arguments.width;
  int left = int(gl_WorkGroupID.x) * 32, top = int(gl_WorkGroupID.y) * 32;
  for (int row = 0; row < 32; row += 8) tile[y + row][x] = source.at[(top + y + row) * width + left + x];
  barrier();
  for (int row = 0; row < 32; row += 8) result.at[(left + y + row) * width + top + x] = tile[x][y + row];
}
