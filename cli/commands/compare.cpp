#include <vector>

#include "cli/commands/common.hpp"
#include "support/text.hpp"
#include "toolchain/experiment/comparison.hpp"

namespace neurula::cli {
namespace {

class Compare {
 public:
  void declare(Flags flags) {
    flags.paths("DIR", "Two or more folders from `neurula evolve --runs`", folders_);
    flags.option("--report", "FILE.html", "Where the page goes (default comparison.html)",
                 [this](const std::string& path) { report_ = path; });
  }

  Exit perform() const {
    constexpr size_t kMostExperiments = 32;
    if (folders_.size() < 2 || folders_.size() > kMostExperiments)
      throw Error(fmt::format("give from 2 to {} experiments to compare", kMostExperiments));
    std::vector<Experiment> experiments;
    for (const Path& folder : folders_) {
      const ExperimentManifest manifest = ExperimentManifest::read(folder);
      for (const Experiment& earlier : experiments)
        if (std::filesystem::equivalent(earlier.folder, folder))
          throw Error(fmt::format("{} is given twice", printable(folder.string())));
      experiments.push_back(Experiment::read(manifest));
    }

    const page::Comparison comparison = compareExperiments(experiments);
    page::writeComparison(report_, comparison);
    if (report_ != "-")
      writeFile("-", fmt::format("{}\nThe curves are in {}.\n", describeComparison(comparison),
                                 printable(report_.string())));
    return Exit::Success;
  }

 private:
  std::vector<Path> folders_;
  Path report_ = "comparison.html";
};

}  // namespace

void declareCompare(Flags program) {
  addCommand<Compare>(program, "compare", "Compare experiments, with their curves and a test of each pair");
}

}  // namespace neurula::cli
