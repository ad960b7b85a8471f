// The C++ API. Each header states its own contract, and every failure is thrown as `neurula::Error`.
#pragma once

#include "compiler/check/lints/fixes.hpp"
#include "compiler/check/lints/lint.hpp"
#include "compiler/syntax/formatter.hpp"
#include "compiler/syntax/parser.hpp"
#include "evolve/variation/variation.hpp"
#include "toolchain/codegen/build.hpp"
#include "toolchain/lattice/stepped_life.hpp"
#include "toolchain/measure/explain.hpp"
#include "toolchain/measure/predict.hpp"
#include "toolchain/measure/test.hpp"
#include "toolchain/models/models.hpp"
#include "toolchain/search/evolve.hpp"
#include "toolchain/search/worker.hpp"
#include "toolchain/system/installation.hpp"
