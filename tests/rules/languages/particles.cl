// Each of a group's 64 threads pulls one particle towards 24 wells, and writes the pull in reverse order.
typedef struct { float x, y, speed_x, speed_y, mass; } Particle;
typedef struct { float x, y, depth; } Well;

static float pull(global const Particle *particle, global const Well *well) {
  return well->depth * particle->mass / (well->x - particle->x);
}

kernel void move(global Particle *particles, global const Well *wells, global float *pulls, int last) {
  int own = get_global_id(0);
  global Particle *particle = particles + own;
  float total = 0;
  for (int well = 23; well >= 0; well--) total += pull(particle, &wells[well]);
  particle->speed_x += total;
  pulls[last - own] = total;
}
