// The C++ API. Each header states its own contract, and every failure is thrown as `neurula::Error`.
#pragma once

#include "compiler/check/lint.hpp"
#include "compiler/syntax/formatter.hpp"
#include "compiler/syntax/parser.hpp"
#include "evolve/lattice/variation.hpp"
#include "toolchain/build.hpp"
#include "toolchain/evolve.hpp"
#include "toolchain/explain.hpp"
#include "toolchain/installation.hpp"
#include "toolchain/population.hpp"
#include "toolchain/run.hpp"
#include "toolchain/stepped_life.hpp"
#include "toolchain/test.hpp"
#include "toolchain/worker.hpp"
