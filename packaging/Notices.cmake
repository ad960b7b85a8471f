# Writes the file `copyright`: Neurula's licence, and then the notice of each library whose code is in the binaries or
# comes with the wheel. The notices are those of the very packages that the build used.

# Each entry is a library's name, and then the places where its notice may be.
set(doc /usr/share/doc)
set(libraries
  "ANTLR|${doc}/libantlr4-runtime-dev/copyright"
  "cereal|${doc}/libcereal-dev/copyright"
  "CLI11|${doc}/libcli11-dev/copyright"
  "fmt|${doc}/libfmt-dev/copyright"
  "Highway|${doc}/libhwy-dev/copyright"
  "hiredis|${doc}/libhiredis-dev/copyright"
  "nlohmann JSON|${doc}/nlohmann-json3-dev/copyright"
  "oneTBB|${doc}/libtbb-dev/copyright"
  "Random123|${doc}/librandom123-dev/copyright"
  "SQLite3|${doc}/libsqlite3-dev/copyright"
  "SQLiteCpp|${doc}/libsqlitecpp-dev/copyright"
  "toml++|${doc}/libtomlplusplus-dev/copyright"
  "utf8proc|${doc}/libutf8proc-dev/copyright"
  "xxHash|${doc}/libxxhash-dev/copyright")
if(NEURULA_JIT)
  list(APPEND libraries "LLVM|${doc}/llvm-${LLVM_VERSION_MAJOR}-dev/copyright" "zstd|${doc}/libzstd-dev/copyright")
endif()
if(NEURULA_PYTHON)
  list(APPEND libraries "pybind11|${doc}/pybind11-dev/copyright")
endif()
if(NEURULA_GPU)
  set(toolkit ${CUDAToolkit_BIN_DIR}/..)
  string(JOIN "|" cuda "CUDA runtime" ${toolkit}/EULA.txt ${toolkit}/*/nvidia_cuda_runtime*/licenses/*
         ${doc}/cuda-cudart-*/copyright ${doc}/nvidia-cuda-dev/copyright)
  list(APPEND libraries ${cuda})
endif()

# Appends a heading and a file's text to the variable `notices`.
function(neurula_add_notice heading path)
  file(READ ${path} text)
  set(notices "${notices}\n\n======== ${heading} ========\n\n${text}" PARENT_SCOPE)
endfunction()

file(READ ${PROJECT_SOURCE_DIR}/LICENSE notices)
foreach(patterns IN LISTS libraries)
  string(REPLACE "|" ";" patterns ${patterns})
  list(POP_FRONT patterns name)
  file(GLOB found ${patterns})
  if(found)
    list(GET found 0 path)
    neurula_add_notice("${name}" ${path})
  else()
    message(WARNING "The notice of ${name} was not found. Add it to `copyright` before you pass a package on.")
  endif()
endforeach()

# Debian's notices refer to the licences that it keeps in one place, which another system may lack.
string(REGEX MATCHALL "/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]" licences "${notices}")
list(REMOVE_DUPLICATES licences)
foreach(path IN LISTS licences)
  if(EXISTS ${path})
    neurula_add_notice(${path} ${path})
  endif()
endforeach()

file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/copyright "${notices}")
