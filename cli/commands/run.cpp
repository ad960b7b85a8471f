#include "cli/commands/common.hpp"
#include "cli/commands/genome_paths.hpp"
#include "toolchain/models/models.hpp"

namespace neurula::cli {
namespace {

class Run {
 public:
  void declare(Flags flags) {
    flags.required("GENOME", "", "A genome; - is standard input", path_);
    flags.run(request_.options);
    flags.option("--report", "FILE.html", "Write a page that plays the life",
                 [this](const std::string& path) { request_.page = path; });
    flags.repeated("--watch", "WHAT[@WHERE]",
                   "Add a column to the trace: ip0@acpt1, act@3, gene:LABEL, weight:spt0@cpt",
                   [this](const std::string& request) { request_.watched.push_back(request); });
    flags.option("--save", "FILE", "Save the organism as the life leaves it",
                 [this](const std::string& path) { request_.save = path; });
    flags.option("--load", "FILE", "Go on from a saved organism",
                 [this](const std::string& path) { request_.load = path; });
    declareThreads(flags, request_.threads);
    declareWorld(flags, world_);
    declareEngine(flags, request_.engine);
  }

  Exit perform() const {
    const Specimen specimen = Loader(world_).load(locateGenome(path_));
    if (printErrors(specimen.module.diagnostics)) return Exit::Findings;
    modelOf(specimen.world->model()).run(specimen, request_);
    return Exit::Success;
  }

 private:
  Path path_;
  RunRequest request_;
  WorldChoice world_;
};

}  // namespace

void declareRun(Flags program) {
  addCommand<Run>(program, "run", "Live one life, and show the tissue and its outputs");
}

}  // namespace neurula::cli
