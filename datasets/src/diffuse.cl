// Heat spreads round a ring, one cell to a thread. It has a race on purpose: a fast wave starts the next step, and
// overwrites cells that a slower one has yet to read.
#include "gpu.h"

kernel void diffuse(global float *heat, int steps) {
    local float ring[GROUP];
    int lane = lane_x();
    float own = heat[thread_index()];
    for (int step = 0; step < steps; ++step) {
        ring[lane] = own;
        group_barrier();
        own = 0.5f * (own + ring[(lane + 1) % GROUP]);
    }
    heat[thread_index()] = own;
}
