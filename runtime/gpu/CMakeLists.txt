neurula_library(gpu EXCLUDE "/(absent|cuda_device).cpp$" USES runtime)

if(NEURULA_GPU)
  target_sources(neurula_gpu PRIVATE cuda_device.cpp cuda_kernels.cu)
  target_link_libraries(neurula_gpu PRIVATE CUDA::cudart_static)
else()
  target_sources(neurula_gpu PRIVATE absent.cpp)
endif()
