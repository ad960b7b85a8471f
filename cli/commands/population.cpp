#include "toolchain/search/population.hpp"

#include "cli/commands/common.hpp"
#include "support/text.hpp"
#include "toolchain/search/run_folder.hpp"

namespace neurula::cli {
namespace {

class Population {
 public:
  void declare(Flags flags) {
    flags.required("RUN", "", "The folder of a search, which may still be running", run_);
    flags.required("--out", "DIR", "A folder with no genomes in it yet", out_);
  }

  Exit perform() const {
    const Path store = RunFolder::storeIn(run_);
    if (!std::filesystem::exists(store))
      throw Error(fmt::format("{} holds no run", printable(run_.string())));
    const size_t count = StoredPopulation::read(store).writeTo(out_);
    writeFile("-", fmt::format("Wrote {} and their world.toml to {}.\n", counted(count, "genome"),
                               printable(out_.string())));
    return Exit::Success;
  }

 private:
  Path run_, out_;
};

}  // namespace

void declarePopulation(Flags program) {
  addCommand<Population>(program, "population", "Write a search's population as genome files");
}

}  // namespace neurula::cli
