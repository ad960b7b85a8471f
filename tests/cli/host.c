/* Drives a built library: holds the bell and the food on for a while, and prints each output. */
#include <stdio.h>

#include "libpavlov.h"

int main(void) {
  const char* const wrong[] = {"emission=7", NULL};
  if (pavlov_create(0, wrong) != NULL) return 1;
  fprintf(stderr, "%s\n", pavlov_error());

  const char* const settings[] = {"emission=0.2", NULL};
  pavlov_organism* organism = pavlov_create(1, settings);
  if (organism == NULL || pavlov_reset(organism, 7) != 0) return 1;
  float inputs[PAVLOV_SENSORS] = {2, 0};
  float outputs[PAVLOV_ACTUATORS];
  if (pavlov_step(organism, inputs, 0, outputs) == 0) return 1;
  for (int step = 0; step < 120; ++step) {
    inputs[0] = 1;
    inputs[1] = step < 80 ? 1.0F : 0.0F;
    if (pavlov_step(organism, inputs, 0, outputs) != 0) return 1;
    printf("%.9g %d %d\n", outputs[0], (int)pavlov_neurons(organism), (int)pavlov_synapses(organism));
  }
  pavlov_destroy(organism);
  return 0;
}
