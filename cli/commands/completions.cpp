#include "cli/commands/common.hpp"

namespace neurula::cli {
namespace {

using Commands = std::vector<Flags::CommandUsage>;

/// `a|b` as `a b`, and nothing for any other kind of value.
std::string choicesIn(std::string value) {
  if (value.find('|') == std::string::npos) return "";
  std::ranges::replace(value, '|', ' ');
  return value;
}

/// For the inside of double quotes, in which backticks and dollars would run.
std::string plain(std::string help) {
  std::erase_if(help, [](char c) { return std::string_view("\"`$\\:").find(c) != std::string_view::npos; });
  return help;
}

std::string forBash(const Commands& commands) {
  std::string names, cases;
  for (const auto& [name, help, flags] : commands) {
    names += name + ' ';
    std::string all;
    for (const auto& [flag, value] : flags) {
      all += fmt::format("--{} ", flag);
      if (const std::string choices = choicesIn(value); !choices.empty())
        cases += fmt::format("    '{} --{} '*) words='{}' ;;\n", name, flag, choices);
    }
    cases += fmt::format("    '{} '*' -'*) words='{}' ;;\n", name, all);
  }
  return fmt::format(R"(_neurula() {{
  local words=
  case "${{COMP_WORDS[1]}} $3 $2" in
{}  esac
  ((COMP_CWORD > 1)) || words='{}--help --version'
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _neurula neurula
)",
                     cases, names);
}

std::string forZsh(const Commands& commands) {
  std::string names, cases;
  for (const auto& [name, help, flags] : commands) {
    names += fmt::format("    \"{}:{}\"\n", name, plain(help));
    cases += fmt::format("  {}) _arguments", name);
    for (const auto& [flag, value] : flags) {
      const std::string choices = choicesIn(value);
      const std::string action = choices.empty() ? ":value:_files" : fmt::format(":value:({})", choices);
      cases += fmt::format(" '*--{}{}'", flag, value.empty() ? "" : action);
    }
    cases += " '*:file:_files' ;;\n";
  }
  return fmt::format(R"(#compdef neurula
if ((CURRENT == 2)); then
  local -a names=(
{}  )
  _describe command names
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                     names, cases);
}

std::string forFish(const Commands& commands) {
  std::string script;
  for (const auto& [name, help, flags] : commands) {
    script +=
        fmt::format("complete -c neurula -n __fish_use_subcommand -f -a {} -d \"{}\"\n", name, plain(help));
    for (const auto& [flag, value] : flags) {
      const std::string choices = choicesIn(value);
      const std::string takes = choices.empty() ? " -r" : fmt::format(" -x -a '{}'", choices);
      script += fmt::format("complete -c neurula -n '__fish_seen_subcommand_from {}' -l {}{}\n", name, flag,
                            value.empty() ? "" : takes);
    }
  }
  return script;
}

}  // namespace

void declareCompletions(Flags program) {
  const auto shell = std::make_shared<std::optional<size_t>>();
  Flags flags = program.command("completions", "Print a shell's script for completing commands and flags");
  flags.choice("SHELL", {"bash", "zsh", "fish"}, "", *shell);
  flags.action([program, shell] {
    if (!*shell) throw Error("name a shell", "choose from bash, zsh and fish");
    writeFile("-", std::array{forBash, forZsh, forFish}.at(**shell)(program.commands()));
    return Exit::Success;
  });
}

}  // namespace neurula::cli
