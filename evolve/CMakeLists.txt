neurula_library(evolve
  SOURCES coordinator.cpp lineage.cpp store.cpp thread_crew.cpp
          embryo/direct_encoding.cpp embryo/embryo_search.cpp embryo/island.cpp embryo/operons.cpp embryo/settings.cpp
          lattice/assessor.cpp lattice/body_plan.cpp lattice/champion.cpp lattice/draft.cpp lattice/idioms.cpp
          lattice/lattice_search.cpp lattice/lexicase_island.cpp lattice/paper_island.cpp lattice/settings.cpp
          lattice/variation.cpp
          queue/address.cpp queue/board.cpp queue/errands.cpp queue/queue_crew.cpp queue/queue_worker.cpp
          queue/redis.cpp queue/roster.cpp
  USES runtime
  PUBLIC TBB::tbb
  PRIVATE external::cereal external::hiredis external::sqlitecpp external::sqlite external::xxhash)
