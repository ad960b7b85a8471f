// The target for the language server. Each line is a message, which is framed here unless it starts with `!`.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <ranges>

#include "lsp/server.hpp"
#include "tests/fuzz/targets.hpp"

namespace neurula::testing {
namespace {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

std::string framed(std::string_view body) {
  return fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
}

void takeSession(std::string_view input) {
  std::string session = framed(R"({"id":0,"method":"initialize","params":{"capabilities":{}}})");
  for (const auto part : std::views::split(input, '\n')) {
    const std::string_view line(part.begin(), part.end());
    session += line.starts_with('!') ? std::string(line.substr(1)) + '\n' : framed(line);
  }
  char* answers = nullptr;
  size_t length = 0;
  {
    const File in(fmemopen(session.data(), session.size(), "r"), &std::fclose);
    const File out(open_memstream(&answers, &length), &std::fclose);
    lsp::serve(in.get(), out.get());
  }
  const std::unique_ptr<char, void (*)(void*)> owner(answers, &std::free);
  EXPECT_EQ(std::string_view(answers, length).find(R"("code":-32603)"), std::string_view::npos)
      << "an internal error:\n"
      << answers;
}

std::vector<std::string> sessionSeeds() {
  constexpr std::string_view kDocument = R"("textDocument":{"uri":"untitled:a"})";
  constexpr std::string_view kRange =
      R"("range":{"start":{"line":1,"character":4},"end":{"line":2,"character":9}})";
  const std::string opening =
      R"({"method":"textDocument/didOpen","params":{"textDocument":{"uri":"untitled:a","text":)"
      R"("let age = ip0 # é😀\nNOC -> PRD[age] GDR[spt0]\r\nfire: C: ADD[age] MUL[0.5]\nE: EXT*2 SPL[ep1]\n"}}})"
      "\n" +
      fmt::format(
          R"({{"method":"textDocument/didChange","params":{{{},"contentChanges":[{{"range":)"
          R"({{"start":{{"line":4,"character":0}},"end":{{"line":4,"character":0}}}},"text":"SUP[ -> "}}]}}}})"
          "\n",
          kDocument);
  std::vector<std::string> seeds{"!Content-Length: 2\n!\n!{}"};
  for (const char* method : {"codeAction", "completion", "signatureHelp", "hover", "definition", "references",
                             "documentHighlight", "prepareRename", "rename", "documentSymbol", "foldingRange",
                             "formatting", "semanticTokens/full", "inlayHint", "codeLens"}) {
    seeds.push_back(
        opening +
        fmt::format(R"({{"id":1,"method":"textDocument/{}","params":{{{},{},"newName":"b",)"
                    R"("position":{{"line":1,"character":12}},"context":{{"includeDeclaration":true}}}}}})",
                    method, kDocument, kRange));
  }
  return seeds;
}

}  // namespace

const FuzzTarget kLspTarget{"lsp", takeSession, sessionSeeds};

}  // namespace neurula::testing
