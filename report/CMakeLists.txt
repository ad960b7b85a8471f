neurula_library(report
  SOURCES life_files.cpp run.cpp terminal.cpp timeline.cpp tissue_picture.cpp
  USES runtime)
