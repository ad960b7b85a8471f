#include "cli/flags/flags.hpp"

#include <CLI/CLI.hpp>

#include "runtime/tasks/built_in_tasks.hpp"
#include "support/file_guard.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

namespace neurula::cli {
namespace {

/// CLI11's own message for an unknown word has no suggestion.
void refuseLeftovers(const CLI::App& root) {
  const std::vector<std::string> leftovers = root.remaining(true);
  const auto leftover = std::ranges::find_if(leftovers, [](const std::string& word) { return word != "--"; });
  if (leftover == leftovers.end()) return;
  const CLI::App& app = root.get_subcommands().empty() ? root : *root.get_subcommands().front();
  const std::string word =
      leftover->substr(0, leftover->starts_with("--") ? leftover->find('=') : std::string::npos);
  std::vector<std::string> known;
  for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
  if (word.starts_with('-')) {
    known.clear();
    for (const CLI::Option* option : app.get_options())
      for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
    throw Error(fmt::format("there is no flag {} here", quote(word)), suggestion(word, known));
  }
  throw Error(
      fmt::format("{} {}", known.empty() ? "there is no place for" : "there is no command", quote(word)),
      suggestion(word, known));
}

/// Any other message about a misplaced URL would repeat it, with its password.
void refuseStrayUrls(std::span<char*> words) {
  for (size_t index = 1; index < words.size(); ++index) {
    const std::string_view word = words[index];
    const bool isUrl =
        word.find("redis://") != std::string_view::npos || word.find("rediss://") != std::string_view::npos;
    if (isUrl && !word.starts_with("--queue=") && std::string_view(words[index - 1]) != "--queue")
      throw Error("a queue's URL goes after `--queue`");
  }
}

Exit parseAndPerform(CLI::App& app, int argc, char** argv, const Flags::Action& chosen) {
  refuseStrayUrls({argv, argv + argc});
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return Exit::Success;
  } catch (const CLI::ParseError& error) {
    refuseLeftovers(app);
    throw Error(printable(error.what()), "`--help` lists the flags");
  }
  refuseLeftovers(app);
  if (chosen) return chosen();
  std::fputs(app.help().c_str(), stderr);
  return Exit::Usage;
}

}  // namespace

Flags Flags::command(const std::string& name, const std::string& help) {
  app_->require_subcommand(0, 1);
  return {*app_->add_subcommand(name, help), *chosen_};
}

std::vector<Flags::CommandUsage> Flags::commands() const {
  std::vector<CommandUsage> all;
  for (const CLI::App* command : std::as_const(*app_).get_subcommands({})) {
    CommandUsage& usage = all.emplace_back(CommandUsage{command->get_name(), command->get_description()});
    for (const CLI::Option* option : command->get_options())
      for (const std::string& name : option->get_lnames())
        usage.flags.push_back({name, option->get_expected_max() == 0 ? "" : option->get_type_name()});
  }
  return all;
}

void Flags::action(Action perform) {
  app_->callback([chosen = chosen_, perform = std::move(perform)] { *chosen = perform; });
}

void Flags::option(const std::string& name, const std::string& value, const std::string& help,
                   const Setter& set) {
  app_->add_option_function<std::string>(name, set, help)->type_name(value);
}

void Flags::required(const std::string& name, const std::string& value, const std::string& help,
                     Path& target) {
  app_->add_option_function<std::string>(
          name, [&target](const std::string& path) { target = path; }, help)
      ->type_name(value)
      ->required();
}

void Flags::repeated(const std::string& name, const std::string& value, const std::string& help,
                     const Setter& add) {
  const auto addAll = [add](const std::vector<std::string>& values) { std::ranges::for_each(values, add); };
  app_->add_option_function<std::vector<std::string>>(name, addAll, help)
      ->type_name(value)
      ->allow_extra_args(false);
}

void Flags::paths(const std::string& name, const std::string& help, std::vector<Path>& target) {
  const auto assign = [&target](const std::vector<std::string>& paths) {
    target.assign(paths.begin(), paths.end());
  };
  app_->add_option_function<std::vector<std::string>>(name, assign, help)->type_name("")->required();
}

void Flags::toggle(const std::string& name, const std::string& help, bool& target) {
  app_->add_flag(name, target, help);
}

void Flags::choice(const std::string& name, const std::vector<std::string>& choices, const std::string& help,
                   const std::function<void(size_t)>& set) {
  option(name, fmt::format("{}", fmt::join(choices, "|")), help, [=](const std::string& word) {
    const auto found = std::ranges::find_if(
        choices, [&](const std::string& each) { return equalsIgnoringCase(each, word); });
    if (found == choices.end())
      throw Error(fmt::format("`{}` cannot be {}", name, quote(word)), suggestion(word, choices));
    set(found - choices.begin());
  });
}

void Flags::number(const std::string& name, const std::string& help, uint64_t low, uint64_t high,
                   const std::function<void(uint64_t)>& set) {
  option(name, "N", help, [=](const std::string& word) {
    const std::optional<uint64_t> value = parseNumber<uint64_t>(word);
    if (!value || *value < low || *value > high) {
      throw Error(fmt::format("`{}` cannot be {}", name, quote(word)),
                  fmt::format("give a whole number from {} to {}, in digits alone", withCommas(low),
                              withCommas(high)));
    }
    set(*value);
  });
}

void Flags::setup(Setup& changes) {
  const auto setTask = [&changes](TaskSource task) {
    if (changes.task) throw Error("give only one of `--schedule`, `--table` and `--task`");
    changes.task = std::move(task);
  };
  option("--schedule", "FILE.csv", "Inputs and expected outputs, step by step",
         [setTask](const std::string& path) { setTask(TaskSource::fromFile(RowsKind::Schedule, path)); });
  option("--table", "FILE", "A truth table, as CSV or in the Berkeley PLA format",
         [setTask](const std::string& path) { setTask(TaskSource::fromFile(RowsKind::TruthTable, path)); });
  option("--task", "NAME", fmt::format("A built-in task: {}", fmt::join(builtInTaskNames(), ", ")),
         [setTask](const std::string& name) { setTask({.name = name}); });
  number("--steps", "Cut a life short, or hold its last inputs longer", changes.steps, 0, kMaxSteps);
  option("--noise", "X", "Add noise with this standard deviation to each sensor",
         [&changes](const std::string& word) {
           changes.noise = parseLevel(word);
           if (!changes.noise)
             throw Error(fmt::format("`--noise` cannot be {}", quote(word)), "give a number from 0 to 1");
         });
  option("--size", "WxH", "The tissue's size (default 12x12)",
         [&changes](const std::string& size) { changes.size = Size::parse(size); });
  number("--segments", "Make each sensor and actuator an array of so many cells", changes.segments, 1,
         Segmentation::kMostSegments);
  repeated(
      "--set", "NAME=VALUE", "Change a setting of the chemistry",
      [&changes](const std::string& setting) { changes.settings.push_back(Assignment::parse(setting)); });
}

void Flags::run(RunOptions& options) {
  number("--seed", "The life's seed (default 0)", options.seed);
  option("--trace", "FILE", "Write a CSV row for each step; - is standard output",
         [&options](const std::string& path) { options.trace = path; });
  option("--state", "FILE", "Write the final cells and synapses as JSON",
         [&options](const std::string& path) { options.state = path; });
}

int runProgram(const std::string& description, int argc, char** argv,
               const std::function<void(Flags)>& declare) {
  const FileGuard guard;
  std::string failure;
  try {
    CLI::App app(description, Path(argv[0]).filename());
    app.allow_extras();
    app.set_version_flag("--version", "neurula " NEURULA_VERSION);
    app.get_formatter()->column_width(34);
    Flags::Action chosen;
    declare({app, chosen});
    return static_cast<int>(parseAndPerform(app, argc, argv, chosen));
  } catch (const Error& error) {
    failure = error.what();
  } catch (const std::bad_alloc&) {
    failure = "error: there is not enough memory\n";
  } catch (const std::exception& error) {
    failure = Error(printable(error.what())).what();
  }
  std::fputs(failure.c_str(), stderr);
  return static_cast<int>(Exit::Usage);
}

}  // namespace neurula::cli
