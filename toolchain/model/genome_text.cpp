#include "toolchain/model/genome_text.hpp"

#include <utility>

#include "compiler/check/formula.hpp"

namespace neurula {

page::GenomeText textOf(const Module& module) {
  page::GenomeText text;
  for (const Module::Name& name : module.names)
    if (name.value && name.value->is(ir::kReadable)) text.lets.try_emplace(*name.value, name.text());

  // A gene takes the text after the gene before it, up to the end of its last line or to a gene on that line.
  std::map<const syntax::Tree*, uint32_t> taken;
  for (uint32_t index = 0; index < std::min(module.genome.size(), page::GenomeText::kMostGenes); ++index) {
    const auto& [file, syntax, damaged] = module.genes[index];
    const Source& source = *file->source;
    uint32_t end = source.line(source.lineOf(syntax->span.end)).end;
    if (index + 1 < module.genes.size() && module.genes[index + 1].file == file)
      end = std::min(end, module.genes[index + 1].syntax->span.begin);
    std::string written(source.text({std::exchange(taken[file], end), end}));
    written.erase(0, written.find_first_not_of("\r\n"));
    text.genes.push_back({nameOfGene(module, index), formulaOf(module, index), std::move(written)});
  }
  return text;
}

}  // namespace neurula
