neurula_library(runtime EXCLUDE /runtime/gpu/
  USES ir
  PRIVATE external::highway external::toml external::utf8proc external::xxhash)

add_subdirectory(gpu)
