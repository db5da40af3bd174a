#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer First { float at[]; } first;
layout(binding = 1) readonly buffer Second { float at[]; } second;
layout(binding = 2) buffer Result { float at[]; } result;
shared float rows[16][16], columns[16][17];

int cell(int row, int column) { return row * 192 + column; }

void main() {
  ivec2 own = ivec2(gl_LocalInvocationID.xy);
  int column = int(gl_GlobalInvocationID.x), row = int(gl_GlobalInvocationID.y);
  float sum = 0;
  for (int start = 0; start < 192; start += 16) {
    rows[own.y][own.x] = first.at[cell(row, start + own.x)];
    columns[own.x][own.y] = second.at[cell(column, start + own.y)];
    barrier();
    for (int k = 0; k < 16; k++) sum += rows[own.y][k] * columns[own.x][k];
    barrier();
  }
  result.at[cell(row, column)] = sum;
}
