struct Well { float x, y, depth; };
struct Particle {
  float x, y, speed_x, speed_y, mass;
  __device__ float pull(const Well &well) const { return well.depth * mass / (well.x - x); }
};

__global__ void move(Particle *particles, const Well *wells, float *pulls, int last) {
  int own = blockIdx.x * blockDim.x + threadIdx.x;
  Particle &particle = particles[own];
  float total = 0;
  for (int well = 23; well >= 0; well--) total += particle.pull(wells[well]);
  particle.speed_x += total;
  pulls[last - own] = total;
}
