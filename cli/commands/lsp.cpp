#include "cli/commands/common.hpp"
#include "lsp/server.hpp"

namespace neurula::cli {
namespace {

class Lsp {
 public:
  void declare(Flags flags) {
    flags.toggle("--stdio", "Some editors pass this; it is the only way in any case", stdio_);
  }

  /// The protocol asks for the status 1 where the client did not shut the server down first.
  static Exit perform() { return lsp::serve(stdin, stdout) ? Exit::Success : Exit::Findings; }

 private:
  bool stdio_ = false;
};

}  // namespace

void declareLsp(Flags program) {
  addCommand<Lsp>(program, "lsp", "Run the language server on standard input and output");
}

}  // namespace neurula::cli
