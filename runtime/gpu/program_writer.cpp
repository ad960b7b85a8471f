#include "runtime/gpu/program_writer.hpp"

#include "runtime/tissue/rng_key.hpp"

namespace neurula::gpu {
namespace {

using ir::Program;

/// Turns `ir::kNoRow` and `Program::kAbsent` into `kNone`.
uint16_t narrow(uint32_t index) { return static_cast<uint16_t>(index); }

/// The kernel has no death, movement, axis, ranges or gifts.
bool needsCpu(const Program& program) {
  return !program.fates.empty() ||
         std::ranges::count(program.fields, ir::kBodyAxis, &Program::Field::substrate) > 0 ||
         std::ranges::any_of(program.cones, [](const auto& cone) { return cone.command.range != 0; }) ||
         std::ranges::any_of(program.proteins,
                             [](const auto& protein) { return protein.gift != ir::kNoRow; });
}

class ProgramWriter {
 public:
  ProgramWriter(const Program& program, const DeviceTissue& tissue, Words& words)
      : program_(program), tissue_(tissue), words_(words) {}

  Shape write() && {
    const size_t start = words_.size();
    append(words_, shape_);
    writeInstructions();
    writeConstants();
    writeFields();
    writeFieldRows();
    writeTypes();
    writeChannels();
    for (const Program::Chance& birth : program_.births) add(shape_.births, chanceOf(birth));
    for (const Program::Chance& cone : program_.cones) add(shape_.cones, chanceOf(cone));
    for (const ir::Row row : program_.occurrences) add(shape_.occurrences, row);
    writeReceptors();
    shape_.rows = program_.kernel.rows;
    std::memcpy(&words_[start], &shape_, sizeof shape_);
    return shape_;
  }

 private:
  template <class T>
  void add(uint32_t& length, const T& entry) {
    append(words_, entry);
    ++length;
  }

  Store storeOf(ir::Row row) const {
    if (row == ir::kNoRow) return Store::Nowhere;
    const bool isState = row == Program::kActivationRow || row == Program::kTransmitterRow ||
                         std::ranges::binary_search(program_.proteins, row, {}, &Program::Protein::level);
    return isState ? Store::InState : Store::InRow;
  }

  void writeInstructions() {
    for (const auto& [primitive, a, b, c, out] : program_.kernel.instructions) {
      add(shape_.instructions, Instruction{formOf(primitive, a != ir::kNoRow, storeOf(out)), a, b, out});
      if (arity(primitive) == 3) add(shape_.instructions, Instruction{.a = c});
    }
    add(shape_.instructions, Instruction());
  }

  void writeConstants() {
    add(shape_.constants, Constant{Program::kNeuronRow, 1});
    for (const auto& [row, value] : constantsOf(tissue_.context().chemistry()))
      add(shape_.constants, Constant{row, value});
    for (const auto& [row, value] : program_.kernel.constants) add(shape_.constants, Constant{row, value});
  }

  /// The id of the sensor, actuator or reward sensor of this type, or `kNone`.
  uint16_t founderOf(ir::Operand type) const {
    const auto periphery = std::span(tissue_.context().founders()).first(tissue_.data().periphery);
    const auto founder = std::ranges::find(periphery, type, &Founder::type);
    return founder == periphery.end() ? kNone : narrow(founder - periphery.begin());
  }

  void writeReceptors() {
    for (const auto& [source, type, level] : program_.receptors) {
      const uint16_t cellType =
          type == Program::kAbsent ? founderOf(source) : narrow(tissue_.data().periphery + type);
      add(shape_.receptors, Receptor{narrow(level), cellType});
    }
  }

  void writeFields() {
    for (const Program::Field& field : program_.fields) {
      const uint16_t id = founderOf(field.substrate);
      add(shape_.fields, FieldSource{id, field.made != ir::kNoRow});
      shape_.ownFields += id != kNone && tissue_.hasPlume(id) ? 0 : 1;
    }
  }

  void writeFieldRows() {
    for (uint32_t index = 0; index < program_.fields.size(); ++index)
      if (const Program::Field& field = program_.fields[index]; field.level != ir::kNoRow)
        add(shape_.readings, FieldRow{narrow(index), narrow(field.level), field.presenceOnly});
    for (uint32_t index = 0; index < program_.fields.size(); ++index)
      if (const Program::Field& field = program_.fields[index]; field.made != ir::kNoRow)
        add(shape_.products, FieldRow{narrow(index), narrow(field.made)});
  }

  void writeTypes() {
    ir::Contexts mothers = 0;
    for (const Program::Chance& birth : program_.births) mothers |= birth.expressedIn;
    for (const Program::NeuronType& type : program_.types) {
      NeuronType entry{narrow(type.membership), narrow(type.field), type.bornLate};
      if (const ir::Contexts fertile = mothers & type.contexts; fertile != 0)
        entry.fertility = (fertile & ir::kMature) != 0 ? Fertility::Lasting : Fertility::InFirstStep;
      for (size_t kind = 0; kind < program_.cones.size(); ++kind)
        if ((program_.cones[kind].expressedIn & type.contexts) != 0) entry.coneKinds |= 1U << kind;
      add(shape_.types, entry);
    }
  }

  /// Those whose weights change come first, so that a slot is an index.
  void writeChannels() {
    for (const bool plastic : {true, false}) {
      for (size_t number = 0; number < program_.transmitters.size(); ++number) {
        const auto& [substrate, level, change, relax] = program_.transmitters[number];
        if (plastic ? change == ir::kNoRow : change != ir::kNoRow || level == ir::kNoRow) continue;
        add(shape_.channels, Channel{static_cast<float>(number), narrow(level), narrow(change), narrow(relax),
                                     plastic ? narrow(shape_.plasticChannels++) : kNone});
      }
    }
  }

  static Chance chanceOf(const Program::Chance& chance) {
    return {RngKey::tagOf(chance.command), chance.firstOccurrence,
            chance.firstOccurrence + chance.occurrenceCount, narrow(chance.target),
            chance.command.op == ir::Op::Gdr};
  }

  const Program& program_;
  const DeviceTissue& tissue_;
  Words& words_;
  Shape shape_;
};

}  // namespace

std::optional<Shape> writeProgram(const Program& program, const DeviceTissue& tissue, Words& words) {
  // Beyond these an organism's memory is so large that few could be lived at once.
  constexpr size_t kMostRows = 4096;
  constexpr size_t kMostSubstrates = 64;
  if (needsCpu(program) || program.cones.size() > kMostConeKinds || program.kernel.rows > kMostRows ||
      std::max(program.fields.size(), program.transmitters.size()) > kMostSubstrates)
    return std::nullopt;
  return ProgramWriter(program, tissue, words).write();
}

}  // namespace neurula::gpu
