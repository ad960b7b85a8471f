#include "report/page/responses.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace neurula::page {
namespace {

using ir::Combiner;
using ir::Effect;

constexpr ir::KindSet kSignals{ir::Kind::Transmitter, ir::Kind::Receptor, ir::Kind::ExternalProtein};

bool canFireIn(ir::Gene gene, ir::Operand type) {
  return std::ranges::all_of(gene.atoms, [&](ir::Item atom) {
    const ir::Operation& operation = info(atom.op);
    return operation.role != ir::Role::TypeGuard ||
           (atom.operand == type) == (operation.combiner == Combiner::IfAny);
  });
}

bool shapesSignals(ir::Item command) {
  constexpr std::array kEffects{Effect::Produce, Effect::Excite, Effect::Inhibit,          Effect::Strengthen,
                                Effect::Weaken,  Effect::Relax,  Effect::SwitchTransmitter};
  return std::ranges::find(kEffects, info(command.op).effect) != kEffects.end();
}

/// What a gene adds to `EXT - INH` for each unit of its value.
float driveOf(ir::Gene gene) {
  float drive = 0;
  for (const ir::Item command : gene.commands) {
    if (info(command.op).effect == Effect::Excite) drive += command.gain();
    if (info(command.op).effect == Effect::Inhibit) drive -= command.gain();
  }
  return drive;
}

/// A gene's running value as a constant plus a multiple of each of some levels.
struct LinearForm {
  float constant = 0;
  std::map<ir::Operand, float> slopes;

  void add(ir::Operand operand, float factor) {
    if (operand.is(ir::Kind::Number)) {
      constant += factor * operand.value();
    } else {
      slopes[operand] += factor;
    }
    if (slopes.empty()) constant = std::clamp(constant, 0.0F, 1.0F);
  }

  /// Returns false where the product is not linear.
  bool multiply(ir::Operand operand) {
    if (operand.is(ir::Kind::Number)) {
      constant *= operand.value();
      for (auto& [level, slope] : slopes) slope *= operand.value();
      return true;
    }
    return slopes.emplace(operand, std::exchange(constant, 0.0F)).second && slopes.size() == 1;
  }
};

/// A gene's value in a neuron that passes its type guards, if that is linear.
std::optional<LinearForm> linearFormOf(ir::Gene gene) {
  LinearForm form{gene.start()};
  for (const ir::Item atom : gene.atoms) {
    const ir::Operation& operation = info(atom.op);
    if (operation.role == ir::Role::TypeGuard || operation.combiner == Combiner::None) continue;
    if (operation.combiner == Combiner::Add || operation.combiner == Combiner::Subtract) {
      form.add(atom.operand, operation.combiner == Combiner::Add ? 1 : -1);
    } else if (operation.combiner != Combiner::Multiply || !form.multiply(atom.operand)) {
      return std::nullopt;
    }
  }
  return form;
}

void addGains(ir::Gene gene, Response& response) {
  const float drive = driveOf(gene);
  std::optional<LinearForm> form = linearFormOf(gene);
  for (const ir::Item atom : gene.atoms) {
    if (!atom.operand.is(kSignals)) continue;
    std::optional<float>& gain = response.gains.try_emplace(atom.operand, 0.0F).first->second;
    if (!gain || drive == 0) continue;
    // The slope is taken out, since it already counts every atom that reads the level.
    gain =
        form ? std::optional(*gain + drive * std::exchange(form->slopes[atom.operand], 0.0F)) : std::nullopt;
  }
}

}  // namespace

Response responseOf(const ir::Genome& genome, ir::Operand neuronType) {
  Response response;
  for (const ir::Gene gene : genome.genes()) {
    if (!canFireIn(gene, neuronType) || std::ranges::none_of(gene.commands, shapesSignals)) continue;
    addGains(gene, response);
    for (const ir::Item command : gene.commands)
      if (info(command.op).effect == Effect::Produce && command.operand.is(ir::Kind::ExternalProtein))
        response.externalProteinsMade.insert(command.operand);
  }
  return response;
}

}  // namespace neurula::page
