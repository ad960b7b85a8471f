# A new operation, effect or kind of operand must fail to compile until every pass handles it.
add_compile_options(-Werror=switch)

neurula_library(ir FOLDER compiler/ir
  USES support
  PRIVATE external::xxhash)

neurula_library(syntax FOLDER compiler/syntax
  USES ir grammar
  PRIVATE external::antlr)

neurula_library(check FOLDER compiler/check
  USES syntax)

if(NEURULA_JIT)
  neurula_library(jit FOLDER compiler/jit
    SOURCES jit/codegen.cpp jit/jit.cpp
    USES ir
    PRIVATE external::llvm)
else()
  neurula_library(jit FOLDER compiler/jit SOURCES jit/absent.cpp USES ir)
endif()
