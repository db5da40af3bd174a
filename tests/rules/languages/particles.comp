#version 450
layout(local_size_x = 64) in;
struct Particle { float x, y, speed_x, speed_y, mass; };
struct Well { float x, y, depth; };
layout(binding = 0) buffer Particles { Particle at[]; } particles;
layout(binding = 1) readonly buffer Wells { Well at[]; } wells;
layout(binding = 2) buffer Pulls { float at[]; } pulls;
layout(push_constant) uniform Arguments { int last; } arguments;

float pull(int particle, Well well) {
  return well.depth * particles.at[particle].mass / (well.x - particles.at[particle].x);
}

void main() {
  int own = int(gl_GlobalInvocationID.x);
  float total = 0;
  for (int well = 23; well >= 0; well--) total += pull(own, wells.at[well]);
  particles.at[own].speed_x += total;
  pulls.at[arguments.last - own] = total;
}
