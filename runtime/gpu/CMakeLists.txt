neurula_library(gpu
  SOURCES batcher.cpp blueprint_writer.cpp gpu_engine.cpp layout.cpp resident_habitat.cpp script_writer.cpp
  USES runtime)

if(NEURULA_GPU)
  target_sources(neurula_gpu PRIVATE cuda_device.cpp cuda_kernels.cu)
  target_link_libraries(neurula_gpu PRIVATE CUDA::cudart_static)
else()
  target_sources(neurula_gpu PRIVATE absent.cpp)
endif()
