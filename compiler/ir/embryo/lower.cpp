// An embryo's commands all act by the sum of their genes' values, so its kernel has one result for each
// command.
#include <map>

#include "compiler/ir/embryo/program.hpp"
#include "compiler/ir/lower_condition.hpp"

namespace neurula::ir {

EmbryoProgram lowerEmbryo(const Genome& genome, Exposure exposure) {
  NEURULA_ASSERT(genome.model() == Model::Embryo);
  using Value = KernelBuilder::Value;
  EmbryoProgram program;
  KernelBuilder builder(genome.items().size());
  std::map<Operand, Value> levels, memberships;
  const auto read = [&](Item atom) {
    if (atom.operand.is(Kind::Number)) return builder.constant(atom.operand.value());
    const bool isType = info(atom.op).role == Role::TypeGuard;
    Value& input = (isType ? memberships : levels)[atom.operand];
    if (input == Value::None) {
      input = builder.input();
      (isType ? program.memberships : program.levels).push_back({atom.operand, builder.expose(input)});
    }
    return input;
  };

  std::map<Item, Value> drives;
  for (const Gene gene : genome.genes()) {
    const Value c = lowerCondition(gene, builder, read);
    if (exposure == Exposure::Genes) program.geneValues.push_back(builder.expose(c));
    for (const Item command : gene.commands) {
      Value& drive = drives[command];
      drive = drive == Value::None ? c : builder.apply(Primitive::Add, drive, c);
    }
  }
  for (const auto& [command, drive] : drives) program.drives.push_back({command, builder.expose(drive)});
  program.kernel = std::move(builder).finish();
  return program;
}

}  // namespace neurula::ir
