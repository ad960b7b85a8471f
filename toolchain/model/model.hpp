#pragma once

#include "evolve/method.hpp"
#include "report/page/page.hpp"
#include "report/run_options.hpp"
#include "toolchain/engines/engines.hpp"
#include "toolchain/model/life_description.hpp"
#include "toolchain/model/specimen.hpp"

namespace neurula {

/// What `neurula run` is asked to do.
struct RunRequest {
  RunOptions options;
  std::optional<Path> page, save, load;
  std::vector<std::string> watched;
  EngineKind engine = EngineKind::Auto;
  uint32_t threads = 0;  ///< For a large organism. 0 means one for each core.
};

/// Asked after each step of a life, with the number of steps so far. False ends the life there.
using StepLimit = std::function<bool(uint64_t)>;

/// A model of development, as the commands see it. It resolves worlds, which compile genomes and live them,
/// and it shows what happens inside a life. Each function that takes a world or a genome needs one of this
/// model, and throws `Error` for what it cannot do.
class Model {
 public:
  virtual ~Model() = default;

  virtual ir::Model id() const = 0;

  /// What it adds to world files.
  virtual ModelSyntax syntax() const { return {}; }
  /// The names that `--set` can give to its worlds.
  virtual std::vector<std::string> settingNames() const = 0;
  /// Whether a setup can be for no other model.
  virtual bool isChosenBy(const Setup& /*setup*/) const { return false; }
  /// Fills in what the setup leaves unsaid. `named` is the periphery that a genome names.
  virtual std::shared_ptr<const World> resolve(const Setup& setup, ir::Periphery named) const = 0;
  /// A world's parts by name, for people to query in a run store and for a change to be refused by. One is
  /// `task`.
  virtual std::vector<Assignment> partsOf(const World& world) const = 0;

  /// Lives one life of a genome with no errors, writes the files that are asked for, and shows the life on
  /// standard output unless one of them goes there.
  virtual void run(const Specimen& specimen, const RunRequest& request) const = 0;
  /// Lives a genome as it is written, with no shortcut, and says what each gene did.
  virtual LifeDescription describeLife(const ir::Genome& genome, const World& world, uint64_t seed,
                                       const Engine& engine, const StepLimit& goesOn) const = 0;
  /// Whether `describeLife` is quick enough to be tried while a user types, given a limit on its steps.
  virtual bool isQuickToDescribe(const ir::Genome& genome, const World& world) const = 0;
  /// Writes a page that plays the life with the seed of `contents`.
  virtual void writePage(OutputFile& file, const page::Contents& contents, const ir::Genome& genome,
                         const World& world, const StepLimit& goesOn) const = 0;

  /// The ways to search in it. The first is the default.
  virtual std::span<const evolve::Method> methods() const = 0;
};

}  // namespace neurula
