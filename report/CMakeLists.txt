neurula_library(report
  SOURCES embryo_report.cpp life_files.cpp run.cpp terminal.cpp timeline.cpp tissue_picture.cpp
          page/embryo_page.cpp page/frame.cpp page/lattice_page.cpp page/recording.cpp page/series.cpp page/shell.cpp
  USES runtime
  PRIVATE nlohmann_json::nlohmann_json)

foreach(name head.html style.css common.js widgets.js search.js embryo.js
             lattice.js tissue.js network.js cell.js tracks.js player.js)
  neurula_embed(neurula_report ${CMAKE_CURRENT_SOURCE_DIR}/page/web/${name})
endforeach()
