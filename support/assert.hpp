#pragma once

/// States an invariant of the code, and never a fact about a user's input. It is checked where `NDEBUG` is
/// not defined, or `NEURULA_ASSERTIONS` is. Elsewhere the condition is compiled but not evaluated.
#if defined(__CUDA_ARCH__) || (defined(NDEBUG) && !defined(NEURULA_ASSERTIONS))
#define NEURULA_ASSERT(condition) static_cast<void>(sizeof(!(condition)))
#else
#include <cstdio>
#include <cstdlib>
#define NEURULA_ASSERT(condition)                                                                        \
  ((condition) ? void()                                                                                  \
               : (std::fprintf(stderr, "%s:%d: assertion failed: %s\n", __FILE__, __LINE__, #condition), \
                  std::abort()))
#endif
