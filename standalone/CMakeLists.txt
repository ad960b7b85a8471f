neurula_library(standalone USES runtime)
