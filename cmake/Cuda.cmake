# The GPU engine is built where there is a CUDA compiler. Nothing of CUDA's is needed to run the other engines.
find_program(CMAKE_CUDA_COMPILER nvcc PATHS /usr/local/cuda/bin)
if(CMAKE_CUDA_COMPILER)
  set(has_nvcc ON)
endif()
option(NEURULA_GPU "Build the GPU engine, which needs the CUDA toolkit, 12.4 or later" ${has_nvcc})
if(NOT NEURULA_GPU)
  return()
endif()

# Machine code for Hopper, and PTX that the driver compiles for any other GPU from Turing on.
set(CMAKE_CUDA_ARCHITECTURES "75-virtual;90-real" CACHE STRING "The GPUs to build for")
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_EXTENSIONS OFF)
set(CMAKE_CUDA_RUNTIME_LIBRARY None)
enable_language(CUDA)
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)  # Debian 12's CMake is one patch too old to know it.
find_package(CUDAToolkit 12.4 REQUIRED)
# As with -ffp-contract=off, every operation rounds as the model says.
string(APPEND CMAKE_CUDA_FLAGS " -fmad=false --expt-relaxed-constexpr -lineinfo")
# Without this the interpreter's switch becomes a tree of branches, which doubles its time.
string(APPEND CMAKE_CUDA_FLAGS " --jump-table-density=50")
