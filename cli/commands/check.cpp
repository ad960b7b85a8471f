#include <nlohmann/json.hpp>

#include <limits>
#include <set>

#include "cli/commands/common.hpp"
#include "cli/commands/genome_paths.hpp"
#include "compiler/check/lints/lint.hpp"
#include "support/text.hpp"
#include "toolchain/load/dependents.hpp"

namespace neurula::cli {
namespace {

enum class Format : uint8_t { Text, Json };

std::string toJson(const Diagnostic& diagnostic) {
  const Location start = diagnostic.source->locate(diagnostic.span.begin);
  const Location end = diagnostic.source->locate(diagnostic.span.end);
  const nlohmann::ordered_json object{{"file", diagnostic.source->name()},
                                      {"line", start.line},
                                      {"column", start.column},
                                      {"end_line", end.line},
                                      {"end_column", end.column},
                                      {"severity", diagnostic.severityName()},
                                      {"code", info(diagnostic.code).name},
                                      {"message", diagnostic.message},
                                      {"hint", diagnostic.hint}};
  return object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

class Check {
 public:
  void declare(Flags flags) {
    flags.paths("PATH", "Genomes, or folders of them", paths_);
    flags.choice("--format", {"text", "json"}, "Default: text", format_);
    flags.toggle("--fix", "Apply the fixes that keep behaviour, in place", fix_);
    flags.toggle("--paper", "Also point out what the paper's notation lacks", lints_.paperOnly);
    declareWorld(flags, world_);
  }

  Exit perform() {
    const std::vector<Path> genomes = findGenomes(fix_ ? paths_ : locateGenomes(paths_));
    Loader loader(world_);
    Exit status = fix_ ? fixAll(genomes, loader) : Exit::Success;
    OutputFile out("-");
    if (isJson()) out.write("[");
    for (const Path& path : genomes) {
      try {
        Specimen specimen = loader.load(path);
        lint(specimen.module, lints_);
        for (const Diagnostic& diagnostic : specimen.module.diagnostics) report(diagnostic, out);
      } catch (const Error& error) {
        std::fputs(error.what(), stderr);
        status = Exit::Usage;
      }
    }
    if (isJson()) out.write(errors_ + warnings_ == 0 ? "]\n" : "\n]\n");
    out.commit();
    if (!isJson() && status == Exit::Success && (Terminal::of(stderr).interactive || errors_ + warnings_ > 0))
      fmt::print(stderr, "{} and {} in {}\n", counted(errors_, "error"), counted(warnings_, "warning"),
                 counted(genomes.size(), "file"));
    return std::max(status, errors_ > 0 ? Exit::Findings : Exit::Success);
  }

 private:
  bool isJson() const { return format_ == Format::Json; }

  Exit fixAll(std::span<const Path> genomes, Loader& loader) const {
    if (std::ranges::count(genomes, "-") > 0)
      throw Error("`--fix` changes files in place, so it cannot take `-`");
    const DiskFiles files;
    const std::shared_ptr<const WorldFile> chosenWorld = world_.file ? loader.worldFileFor({}) : nullptr;
    DependentFinder finder(files, chosenWorld.get(), std::numeric_limits<size_t>::max());
    for (const Path& path : genomes) finder.addGenome(path);
    finder.addTree(".", kQuickSearchEntries);
    Exit status = Exit::Success;
    for (const Path& path : genomes) {
      try {
        fix(path, files, finder);
      } catch (const Error& error) {
        fmt::print(stderr, "Did not fix {}, because of this:\n{}", printable(path.string()), error.what());
        status = Exit::Usage;
      }
    }
    return status;
  }

  static void fix(const Path& path, const DiskFiles& files, DependentFinder& finder) {
    const SourcePtr source = files.read(path);
    const std::string fixedAlone = applySafeFixes(source, &files);
    if (fixedAlone == source->text()) return;
    const std::string fixed = applySafeFixes(source, &files, finder.find(path));
    if (fixed != source->text()) {
      rewriteFile(path, fixed);
      fmt::print(stderr, "Fixed {}\n", printable(path.string()));
    }
    if (fixed != fixedAlone)
      fmt::print(stderr, "Kept what a genome that uses {}, or a world's `needs`, may depend on\n",
                 printable(path.string()));
  }

  void report(const Diagnostic& diagnostic, OutputFile& out) {
    // A file that several others use would otherwise be reported with each.
    std::string& identity = identities_[diagnostic.source->name()];
    if (identity.empty()) identity = DiskFiles().identify(diagnostic.source->name());
    if (!reported_.emplace(identity, diagnostic.span, diagnostic.message).second) return;
    if (isJson()) {
      out.print("{}\n{}", errors_ + warnings_ == 0 ? "" : ",", toJson(diagnostic));
    } else {
      out.write(renderInColour(diagnostic, terminal_));
    }
    ++(diagnostic.isError() ? errors_ : warnings_);
  }

  std::vector<Path> paths_;
  std::optional<Format> format_;
  bool fix_ = false;
  LintOptions lints_;
  WorldChoice world_;

  Terminal terminal_ = Terminal::of(stdout);
  std::set<std::tuple<std::string, Span, std::string>> reported_;
  std::map<std::string, std::string> identities_;
  uint64_t errors_ = 0;
  uint64_t warnings_ = 0;
};

}  // namespace

void declareCheck(Flags program) {
  addCommand<Check>(program, "check", "Report the errors and likely mistakes in genomes");
}

}  // namespace neurula::cli
