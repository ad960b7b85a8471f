neurula_library(standalone SOURCES embedded.cpp library.cpp USES runtime)
