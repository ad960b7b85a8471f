// Command lines, for `neurula` and for the simulators that it builds. Only flags.cpp includes CLI11, which is
// slow to compile.
#pragma once

#include <functional>

#include "report/run_options.hpp"
#include "runtime/world/setup.hpp"

namespace CLI {
class App;
}

namespace neurula::cli {

enum class Exit : uint8_t { Success, Findings, Usage };

/// The flags of a program, or of one of its commands. What they fill in must outlive `runProgram`.
class Flags {
 public:
  using Setter = std::function<void(const std::string&)>;
  using Action = std::function<Exit()>;

  struct CommandUsage {
    std::string name, help;
    /// Each long name, without dashes, and how the help writes its value, if it takes one.
    std::vector<std::pair<std::string, std::string>> flags;
  };

  Flags(CLI::App& app, Action& chosen) : app_(&app), chosen_(&chosen) {}

  Flags command(const std::string& name, const std::string& help);
  std::vector<CommandUsage> commands() const;
  /// What to do if this is the command that was given.
  void action(Action perform);

  /// A name without dashes is an operand. A setter may throw `Error`.
  void option(const std::string& name, const std::string& value, const std::string& help, const Setter& set);
  void required(const std::string& name, const std::string& value, const std::string& help, Path& target);
  void repeated(const std::string& name, const std::string& value, const std::string& help,
                const Setter& add);
  void paths(const std::string& name, const std::string& help, std::vector<Path>& target);
  void toggle(const std::string& name, const std::string& help, bool& target);
  void choice(const std::string& name, const std::vector<std::string>& choices, const std::string& help,
              const std::function<void(size_t)>& set);

  /// The choices are in the order of the enum.
  template <class Enum>
  void choice(const std::string& name, const std::vector<std::string>& choices, const std::string& help,
              std::optional<Enum>& target) {
    choice(name, choices, help, [&target](size_t index) { target = static_cast<Enum>(index); });
  }

  void number(const std::string& name, const std::string& help, uint64_t low, uint64_t high,
              const std::function<void(uint64_t)>& set);

  template <class Number>
  void number(const std::string& name, const std::string& help, Number& target, uint64_t low = 0,
              uint64_t high = ~uint64_t{0}) {
    number(name, help, low, high, [&target](uint64_t value) { target = value; });
  }

  /// `--schedule`, `--table`, `--task`, `--steps`, `--size` and `--set`.
  void setup(Setup& changes);
  /// `--seed`, `--trace` and `--state`.
  void run(RunOptions& options);

 private:
  CLI::App* app_;
  Action* chosen_;
};

/// Parses the command line, performs the chosen action, and turns every failure into a message and a status.
int runProgram(const std::string& description, int argc, char** argv,
               const std::function<void(Flags)>& declare);

}  // namespace neurula::cli
