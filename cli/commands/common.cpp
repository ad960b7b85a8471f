#include "cli/commands/common.hpp"

#include <chrono>
#include <cmath>
#include <csignal>

#include "cli/commands/genome_paths.hpp"

namespace neurula::cli {
namespace {

using Clock = std::chrono::steady_clock;

std::atomic<bool> interrupted = false;
std::atomic<Clock::time_point> firstInterruption;

/// `timeout`, and a wrapper that passes Ctrl-C on, send one request to stop as two signals. So only a signal
/// that comes well after the first ends the process.
void onInterruption(int signal) {
  constexpr auto kSameRequest = std::chrono::milliseconds(250);
  const Clock::time_point now = Clock::now();
  if (Clock::time_point first; firstInterruption.compare_exchange_strong(first, now)) {
    interrupted = true;
  } else if (now - first > kSameRequest) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
}

double parseReal(std::string_view flag, const std::string& word) {
  const std::optional<double> value = parseNumber<double>(word);
  if (!value || !std::isfinite(*value))
    throw Error(fmt::format("`{}` cannot be {}", flag, quote(word)), "give a number, such as 0.25");
  return *value;
}

void declareData(Flags flags, Setup& changes) {
  DataOptions& data = changes.data;
  flags.option("--data", "FILE.csv", "A data set, with a row for each example",
               [&changes](const std::string& path) {
                 if (changes.task)
                   throw Error("give only one of `--schedule`, `--table`, `--task` and `--data`");
                 changes.task = TaskSource::ofData(readSource(path, kDataLimitInMiB));
               });
  flags.option("--target", "COLUMN", "The column of the data to predict",
               [&data](const std::string& name) { data.target = name; });
  flags.option("--holdout", "SHARE", "The share of the rows that a search never sees (default 0.25)",
               [&data](const std::string& word) { data.holdout = parseReal("--holdout", word); });
  flags.repeated("--ignore", "COLUMN", "Leave a column out",
                 [&data](const std::string& name) { data.ignored.push_back(name); });
  flags.repeated("--categories", "COLUMN", "Take a column as categories or classes",
                 [&data](const std::string& name) { data.categories.push_back(name); });
  flags.repeated("--numbers", "COLUMN", "Take a column as numbers",
                 [&data](const std::string& name) { data.numbers.push_back(name); });
  flags.choice("--missing-target",
               {DataOptions::kMissingTargetChoices.begin(), DataOptions::kMissingTargetChoices.end()},
               "What to do with a row that has no target (default skip)",
               [&data](size_t choice) { data.requiresTarget = choice == 1; });
}

}  // namespace

void declareWorldFile(Flags flags, WorldChoice& choice) {
  flags.option("--world", "FILE.toml", "In place of the .toml file beside the genome",
               [&choice](const std::string& path) { choice.file = orInStandardLibrary(path); });
  flags.option("--scenario", "NAME", "One of the world's scenarios",
               [&choice](const std::string& name) { choice.scenario = name; });
}

void declareWorld(Flags flags, WorldChoice& choice) {
  declareWorldFile(flags, choice);
  flags.setup(choice.changes);
  declareData(flags, choice.changes);
  flags.option("--goal", "NUMBER", "The mean return, or a data set's accuracy or R², that solves the task",
               [&choice](const std::string& word) { choice.changes.goal = parseReal("--goal", word); });
}

void declareEngine(Flags flags, EngineKind& engine) {
  flags.option("--engine", "auto|interp|jit", "All give the same results (default auto)",
               [&engine](const std::string& name) {
                 engine = parseEngineKind(name);
                 if (engine == EngineKind::Gpu)
                   throw Error("this command watches each step of a life, which the GPU engine cannot show",
                               "`--engine gpu` is for `score`, `evolve` and `worker`");
               });
}

void declareBatchEngine(Flags flags, EngineKind& engine) {
  flags.option("--engine", "auto|interp|jit|gpu", "All give the same results (default auto)",
               [&engine](const std::string& name) { engine = parseEngineKind(name); });
}

std::string describe(const AcceleratorUse& use, uint64_t allLives) {
  return fmt::format("Lives on the GPU ({}): {}. On the CPU: {}.\n", printable(use.device),
                     withCommas(use.lives), withCommas(allLives - std::min(allLives, use.lives)));
}

void declareThreads(Flags flags, uint32_t& threads) {
  constexpr uint32_t kMostThreads = 1024;
  flags.number("--threads", "Default: one for each core", threads, 1, kMostThreads);
}

void declareQueue(Flags flags, const std::string& help, std::optional<evolve::QueueAddress>& queue) {
  flags.option("--queue", "URL", help,
               [&queue](const std::string& url) { queue = evolve::QueueAddress::parse(url); });
}

const std::atomic<bool>& catchInterruptions() {
  struct sigaction action{};
  action.sa_handler = onInterruption;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction inherited{};
    sigaction(signal, nullptr, &inherited);
    if (signal != SIGHUP || inherited.sa_handler != SIG_IGN)
      sigaction(signal, &action, nullptr);  // `nohup` still works.
  }
  std::signal(SIGXFSZ, SIG_IGN);  // A file that grows past its limit then fails as on a full disk.
  return interrupted;
}

std::string renderInColour(const Diagnostic& diagnostic, const Terminal& terminal) {
  const std::string text = render(diagnostic);
  const size_t heading = text.find('\n');
  return terminal.paint(text.substr(0, heading),
                        diagnostic.isError() ? Terminal::Style::Bad : Terminal::Style::Caution) +
         text.substr(heading);
}

bool printErrors(std::span<const Diagnostic> diagnostics) {
  if (!hasErrors(diagnostics)) return false;
  const Terminal terminal = Terminal::of(stderr);
  for (const Diagnostic& diagnostic : diagnostics)
    if (diagnostic.isError()) std::fputs(renderInColour(diagnostic, terminal).c_str(), stderr);
  return true;
}

}  // namespace neurula::cli
