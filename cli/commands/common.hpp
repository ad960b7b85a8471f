#pragma once

#include "cli/commands/commands.hpp"
#include "evolve/queue/address.hpp"
#include "report/terminal.hpp"
#include "toolchain/engines/engines.hpp"
#include "toolchain/load/loader.hpp"

namespace neurula::cli {

/// Declares a command from a type with `void declare(Flags)` and `Exit perform()`.
template <class Command>
void addCommand(Flags program, const std::string& name, const std::string& help) {
  const auto command = std::make_shared<Command>();
  Flags flags = program.command(name, help);
  command->declare(flags);
  flags.action([command] { return command->perform(); });
}

/// `--world` and `--scenario`.
void declareWorldFile(Flags flags, WorldChoice& choice);
/// Those, and the flags that override what they say.
void declareWorld(Flags flags, WorldChoice& choice);
void declareEngine(Flags flags, EngineKind& engine);
/// For a command that asks for lives in batches, and so can use a GPU.
void declareBatchEngine(Flags flags, EngineKind& engine);
/// A line that says where lives were lived.
std::string describe(const AcceleratorUse& use, uint64_t allLives);
void declareThreads(Flags flags, uint32_t& threads);
void declareQueue(Flags flags, const std::string& help, std::optional<evolve::QueueAddress>& queue);

/// Returns a flag that the first Ctrl-C sets. A second ends the process.
const std::atomic<bool>& catchInterruptions();

std::string renderInColour(const Diagnostic& diagnostic, const Terminal& terminal);

/// Prints the errors to standard error, and returns whether there were any.
bool printErrors(std::span<const Diagnostic> diagnostics);

}  // namespace neurula::cli
