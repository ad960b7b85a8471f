neurula_library(support PUBLIC fmt::fmt external::random123)
target_compile_definitions(neurula_support PUBLIC NEURULA_VERSION="${PROJECT_VERSION}")
