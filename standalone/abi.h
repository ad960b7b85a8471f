/* What `neurula build` generates code against. The text of this file is pasted into that code. */
#ifndef NEURULA_ABI_H
#define NEURULA_ABI_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct NeurulaEmbedded {
  const char* name;
  const char* world;      /* A world file that needs no other. */
  int peripheryIsOpen;    /* Whether another schedule may bring other numbers of sensors and actuators. */
  const uint32_t* genome; /* Optimised and encoded. */
  size_t genomeWords;
  void (*kernels[3])(float* const* rows, size_t lanes, float threshold); /* One for each SIMD level. */
};

/* The `main` of a built executable. */
int neurula_simulator_main(const struct NeurulaEmbedded* embedded, int argc, char** argv);

/* The functions of a built library. Its own header documents them. */
struct NeurulaOrganism;
struct NeurulaOrganism* neurula_create(const struct NeurulaEmbedded* embedded, uint64_t seed,
                                       const char* const* settings);
void neurula_destroy(struct NeurulaOrganism* organism);
int neurula_reset(struct NeurulaOrganism* organism, uint64_t seed);
int neurula_step(struct NeurulaOrganism* organism, const float* inputs, float reward, float* outputs);
uint64_t neurula_neurons(const struct NeurulaOrganism* organism);
uint64_t neurula_synapses(const struct NeurulaOrganism* organism);
const char* neurula_error(void);

#ifdef __cplusplus
}
#endif

#endif
