neurula_library(evolve
  USES runtime
  PUBLIC TBB::tbb
  PRIVATE external::cereal external::hiredis external::sqlitecpp external::sqlite external::xxhash)
