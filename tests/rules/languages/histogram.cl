// Groups of 64 count the green of ten rows of pixels, first in shared memory.
typedef struct { uint row, column; } Place;

static uint green_at(Place place) { return (place.row * 4096 + place.column) * 3 + 1; }

kernel void histogram(global const uint *pixels, global uint *counts) {
  local uint bins[320];
  uint own = get_local_id(0);
  for (uint part = 0; part < 5; part++) bins[part * 64 + own] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  Place place = {0, get_global_id(0)};
  do atomic_add(&bins[pixels[green_at(place)] % 320], 1); while (++place.row < 10);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint part = 0; part < 5; part++) atomic_add(&counts[own * 5 + part], bins[own * 5 + part]);
}
