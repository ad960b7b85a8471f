#pragma once

/// Marks a function that a GPU's kernel calls too.
#ifdef __CUDACC__
#define NEURULA_PORTABLE __host__ __device__
#else
#define NEURULA_PORTABLE
#endif
