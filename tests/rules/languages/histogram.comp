#version 450
layout(local_size_x = 64) in;
struct Place { uint row, column; };
layout(binding = 0) readonly buffer Pixels { uint at[]; } pixels;
layout(binding = 1) buffer Counts { uint at[]; } counts;
shared uint bins[320];

uint green_at(Place place) { return (place.row * 4096 + place.column) * 3 + 1; }

void main() {
  uint own = gl_LocalInvocationID.x;
  for (uint part = 0; part < 5; part++) bins[part * 64 + own] = 0;
  barrier();
  Place place = Place(0, gl_GlobalInvocationID.x);
  do atomicAdd(bins[pixels.at[green_at(place)] % 320], 1); while (++place.row < 10);
  barrier();
  for (uint part = 0; part < 5; part++) atomicAdd(counts.at[own * 5 + part], bins[own * 5 + part]);
}
