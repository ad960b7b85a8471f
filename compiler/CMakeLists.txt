neurula_library(ir FOLDER compiler/ir
  SOURCES ir/embryo_program.cpp ir/facts.cpp ir/genome.cpp ir/hash.cpp ir/kernel_builder.cpp ir/lower.cpp ir/operand.cpp
          ir/operations.cpp ir/optimise.cpp ir/program.cpp ir/simd_level.cpp ir/usage.cpp
  USES support
  PRIVATE external::xxhash)

neurula_library(syntax FOLDER compiler/syntax
  SOURCES syntax/diagnostic.cpp syntax/formatter.cpp syntax/parser.cpp syntax/recovery.cpp syntax/scanner.cpp
  USES ir grammar
  PRIVATE external::antlr)

neurula_library(check FOLDER compiler/check
  SOURCES check/checker.cpp check/formula.cpp check/lint.cpp check/suggestions.cpp
          check/lints/allowances.cpp check/lints/already_one.cpp check/lints/beyond_paper.cpp check/lints/context.cpp
          check/lints/names.cpp check/lints/never_expressed.cpp check/lints/no_effect.cpp check/lints/no_signal.cpp
          check/lints/runaway_division.cpp check/lints/weight_can_vanish.cpp
  USES syntax)

if(NEURULA_JIT)
  neurula_library(jit FOLDER compiler/jit
    SOURCES jit/codegen.cpp jit/jit.cpp
    USES ir
    PRIVATE external::llvm)
else()
  neurula_library(jit FOLDER compiler/jit SOURCES jit/absent.cpp USES ir)
endif()
