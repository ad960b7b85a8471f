neurula_library(report
  SOURCES life_files.cpp run.cpp terminal.cpp timeline.cpp tissue_picture.cpp
          page/frame.cpp page/page.cpp page/recording.cpp page/series.cpp
  USES runtime
  PRIVATE nlohmann_json::nlohmann_json)

foreach(name head.html style.css common.js tissue.js network.js cell.js tracks.js search.js player.js)
  neurula_embed(neurula_report ${CMAKE_CURRENT_SOURCE_DIR}/page/web/${name})
endforeach()
