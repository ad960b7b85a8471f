neurula_library(support
  SOURCES drafts.cpp error.cpp files.cpp settings.cpp source.cpp text.cpp
  PUBLIC fmt::fmt)
target_compile_definitions(neurula_support PUBLIC NEURULA_VERSION="${PROJECT_VERSION}")
