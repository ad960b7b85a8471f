neurula_library(ir FOLDER compiler/ir
  SOURCES ir/facts.cpp ir/genome.cpp ir/hash.cpp ir/kernel_builder.cpp ir/lower.cpp ir/operand.cpp
          ir/operations.cpp ir/optimise.cpp ir/program.cpp ir/simd_level.cpp ir/usage.cpp
  USES support
  PRIVATE external::xxhash)

neurula_library(syntax FOLDER compiler/syntax
  SOURCES syntax/diagnostic.cpp syntax/formatter.cpp syntax/parser.cpp syntax/recovery.cpp syntax/scanner.cpp
  USES ir grammar
  PRIVATE external::antlr)

neurula_library(check FOLDER compiler/check
  SOURCES check/checker.cpp check/suggestions.cpp
  USES syntax)

if(NEURULA_JIT)
  neurula_library(jit FOLDER compiler/jit
    SOURCES jit/codegen.cpp jit/jit.cpp
    USES ir
    PRIVATE external::llvm)
else()
  neurula_library(jit FOLDER compiler/jit SOURCES jit/absent.cpp USES ir)
endif()
