neurula_library(report
  USES runtime
  PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB external::cereal)

file(GLOB_RECURSE page_files CONFIGURE_DEPENDS page/web/*.html page/web/*.css page/web/*.js)
foreach(path IN LISTS page_files)
  neurula_embed(neurula_report ${path})
endforeach()
