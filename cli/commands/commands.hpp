#pragma once

#include "cli/flags/flags.hpp"

namespace neurula::cli {

void declareCheck(Flags program);
void declareFmt(Flags program);
void declareRun(Flags program);
void declareScore(Flags program);
void declareBuild(Flags program);
void declareTest(Flags program);
void declareEvolve(Flags program);
void declareCompare(Flags program);
void declarePopulation(Flags program);
void declarePredict(Flags program);
void declareWorker(Flags program);
void declareExplain(Flags program);
void declareLsp(Flags program);
void declareCompletions(Flags program);

}  // namespace neurula::cli
