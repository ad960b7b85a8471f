// Compiles toml++ into the runtime, so that a built simulator does not need its shared library.
#define TOML_IMPLEMENTATION
#include <toml++/toml.h>
