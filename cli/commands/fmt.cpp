#include "cli/commands/common.hpp"
#include "compiler/syntax/formatter.hpp"
#include "compiler/syntax/parser.hpp"
#include "support/text.hpp"

namespace neurula::cli {
namespace {

class Fmt {
 public:
  void declare(Flags flags) {
    flags.paths("PATH", "Genomes, or folders of them; - formats standard input to standard output", paths_);
    flags.toggle("--check", "Change nothing, and list the files that would change", checkOnly_);
  }

  Exit perform() const {
    Exit status = Exit::Success;
    for (const Path& path : findGenomes(paths_)) status = std::max(status, formatFile(path));
    return status;
  }

 private:
  Exit formatFile(const Path& path) const {
    const syntax::Tree tree = syntax::parse(readSource(path, kGenomeLimitInMiB));
    const bool broken = printErrors(tree.errors);
    const std::string formatted = broken ? std::string(tree.source->text()) : syntax::format(tree);
    const bool changes = formatted != tree.source->text();
    if (checkOnly_ && changes) writeFile("-", printable(tree.source->name()) + '\n');
    if (!checkOnly_ && (changes || path == "-")) rewriteFile(path, formatted);
    return broken || (checkOnly_ && changes) ? Exit::Findings : Exit::Success;
  }

  std::vector<Path> paths_;
  bool checkOnly_ = false;
};

}  // namespace

void declareFmt(Flags program) { addCommand<Fmt>(program, "fmt", "Format genomes in place"); }

}  // namespace neurula::cli
