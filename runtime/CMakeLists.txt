neurula_library(runtime
  SOURCES embryo/chemical.cpp embryo/dense_learner.cpp embryo/embryo.cpp embryo/embryo_fates.cpp embryo/inspection.cpp
          embryo/network.cpp
          embryo/nursery.cpp embryo/trainer.cpp embryo/world.cpp
          interpreter/interpreter.cpp
          lattice/activity.cpp lattice/cells.cpp lattice/chemistry.cpp lattice/cones.cpp lattice/diffusion.cpp
          lattice/division.cpp lattice/draws.cpp lattice/fates.cpp lattice/fields.cpp lattice/gene_activity.cpp
          lattice/habitat.cpp lattice/organism.cpp lattice/organism_anatomy.cpp lattice/synapses.cpp
          lattice/tissue.cpp lattice/wiring.cpp
          simd/zeroed_memory.cpp
          world/built_in_tasks.cpp world/claim.cpp world/claim_judge.cpp world/csv.cpp
          world/inspection.cpp world/life.cpp world/memory_tasks.cpp
          world/nursery.cpp world/phases.cpp world/pole_tasks.cpp world/schedule.cpp world/task.cpp
          world/schedule_file.cpp world/task_reader.cpp world/toml_library.cpp world/toml_reader.cpp
          world/world.cpp world/world_file.cpp
  USES ir
  PUBLIC external::random123
  PRIVATE external::highway external::csv external::toml external::xxhash)

add_subdirectory(gpu)
