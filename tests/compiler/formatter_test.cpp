#include "compiler/syntax/formatter.hpp"

#include <gtest/gtest.h>

#include "compiler/syntax/parser.hpp"
#include "support/text.hpp"
#include "tests/support/helpers.hpp"
#include "tests/support/random_genomes.hpp"

namespace neurula::testing {
namespace {

/// Writes a genome in a random layout, with numbered comments wherever one can stand.
class UntidyWriter {
 public:
  explicit UntidyWriter(Random& random) : random_(random) {}

  std::string write(const ir::Genome& genome) {
    for (uint32_t index = 0; index < genome.size(); ++index) {
      const bool labelled = random_.chance(0.5);
      const bool arrow = random_.chance(0.5);
      text_ += random_.pick(std::array{"\n", "\r\n", "\n\n\n", "\n# apart\n"});
      if (random_.chance(0.1)) put({"let", fmt::format("name{}", index), "=", "IP3"}, true);
      if (labelled) put({"gene", fmt::format("g{}", index)}, true);
      if (!arrow) put({"c:"}, true);
      putItems(genome[index].atoms, labelled || !arrow);
      put({arrow ? random_.pick(std::array{"->", "→", "−>"}) : "E :"}, true);
      putItems(genome[index].commands, true);
    }
    return text_;
  }

 private:
  void put(const std::vector<std::string>& words, bool mayBreak) {
    for (const std::string& word : words) {
      text_ += word + random_.pick(std::array{" ", "\t", "\u00A0 "});
      if (!mayBreak || !random_.chance(0.15)) continue;
      text_ += fmt::format(
          fmt::runtime(random_.pick(std::array{"\n", "\n\n", "# note {}\n", "\n\n  #note {}  \n"})),
          ++comments_);
    }
  }

  void putItems(std::span<const ir::Item> items, bool mayBreak) {
    for (const auto [op, operand, range] : items) {
      std::string name(info(op).spelling);
      if (random_.chance(0.5)) std::ranges::transform(name, name.begin(), toLower);
      std::vector<std::string> words{name};
      if (!operand.is(ir::Kind::None)) words.insert(words.end(), {"[", spell(operand), "]"});
      if (range != 0) words.insert(words.end() - 1, {",", fmt::to_string(int{range})});
      put(words, mayBreak);
      if (random_.chance(0.2)) put({","}, mayBreak);
    }
  }

  Random& random_;
  std::string text_;
  int comments_ = 0;
};

std::vector<std::string> commentsOf(const syntax::Tree& tree) {
  std::vector<std::string> comments;
  for (const Span comment : tree.comments) comments.emplace_back(trim(tree.source->text(comment)));
  return comments;
}

TEST(Formatter, KeepsTheGenomeAndItsCommentsAndIsIdempotent) {
  Random random = randomFor(0);
  for (int trial = 0; trial < 1000; ++trial) {
    const ir::Genome genome = randomGenome(random, 6, Mortality::Mortal, Notation::Full);
    const std::string text = UntidyWriter(random).write(genome);
    SCOPED_TRACE(text);
    ASSERT_EQ(genomeOf(text), genome);

    const syntax::Tree before = syntax::parse(sourceOf(text));
    const std::string formatted = format(before);
    const syntax::Tree after = syntax::parse(sourceOf(formatted));
    ASSERT_EQ(genomeOf(formatted), genome) << formatted;
    ASSERT_EQ(commentsOf(after), commentsOf(before));
    ASSERT_EQ(format(after), formatted);
  }
}

TEST(Formatter, LeavesPrintedGenomesAsTheyAre) {
  Random random = randomFor(1);
  for (int trial = 0; trial < 100; ++trial) {
    const std::string printed = print(randomGenome(random));
    ASSERT_EQ(format(syntax::parse(sourceOf(printed))), printed);
  }
}

}  // namespace
}  // namespace neurula::testing
