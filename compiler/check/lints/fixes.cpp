#include "compiler/check/lints/fixes.hpp"

#include <algorithm>
#include <functional>

#include "compiler/check/formula.hpp"
#include "compiler/check/lints/lint.hpp"
#include "compiler/ir/optimise.hpp"

namespace neurula {
namespace {

/// Another provider's files, with one file's text replaced.
class EditedFiles final : public FileProvider {
 public:
  EditedFiles(const FileProvider& files, const std::string& name, std::string_view text)
      : files_(files), identity_(files.identify(name)), text_(text) {}

  std::optional<std::string> find(const std::string& from, std::string_view path) const override {
    return files_.find(from, path);
  }
  std::string identify(const std::string& name) const override { return files_.identify(name); }
  SourcePtr read(const std::string& name) const override {
    return isEdited(name) ? std::make_shared<Source>(name, std::string(text_)) : files_.read(name);
  }
  bool isEdited(const std::string& name) const { return identify(name) == identity_; }

 private:
  const FileProvider& files_;
  std::string identity_;
  std::string_view text_;
};

uint64_t behaviourHash(const ir::Genome& genome) {
  return canonicalHash(optimise(genome, ir::Observed::State));
}

/// The edits of the fixes that keep behaviour, in order and apart.
std::vector<Edit> safeEdits(const Module& module) {
  std::vector<Edit> edits;
  for (const Diagnostic& diagnostic : module.diagnostics) {
    if (!diagnostic.fix || !diagnostic.fix->keepsBehaviour) continue;
    NEURULA_ASSERT(diagnostic.fix->edits.size() == 1);
    const Edit& edit = diagnostic.fix->edits.front();
    if (edits.empty() || edits.back().span.end <= edit.span.begin) edits.push_back(edit);
  }
  return edits;
}

/// Adds the candidates to `accepted` if they pass the test together with those, and otherwise tries each
/// half. It gives up when `triesLeft` runs out.
void acceptPassing(std::span<const Edit> candidates, std::vector<Edit>& accepted, size_t& triesLeft,
                   const std::function<bool(const std::vector<Edit>&)>& passes) {
  if (candidates.empty() || triesLeft == 0) return;
  --triesLeft;
  accepted.insert(accepted.end(), candidates.begin(), candidates.end());
  if (passes(accepted)) return;
  accepted.resize(accepted.size() - candidates.size());
  if (candidates.size() == 1) return;
  acceptPassing(candidates.first(candidates.size() / 2), accepted, triesLeft, passes);
  acceptPassing(candidates.subspan(candidates.size() / 2), accepted, triesLeft, passes);
}

size_t bytesOf(const Module& module) {
  size_t bytes = 0;
  for (const syntax::Tree& file : module.files) bytes += file.source->text().size();
  return bytes;
}

}  // namespace

DependentsGuard::DependentsGuard(SourcePtr file, const FileProvider* files, std::vector<Dependent> dependents)
    : file_(std::move(file)), files_(files), dependents_(std::move(dependents)) {
  NEURULA_ASSERT(files != nullptr || dependents_.empty());
  std::erase_if(dependents_, [&](const Dependent& each) {
    return each.name == file_->name() && each.needs.empty() && each.claimedNames.empty();
  });
  for (const Dependent& dependent : dependents_) {
    const EditedFiles original(*files_, file_->name(), file_->text());
    const Module module = check(original.read(dependent.name), &original);
    before_.push_back(fingerprintOf(dependent, module));
    anyIsBroken_ |= std::ranges::any_of(module.diagnostics, [&](const Diagnostic& error) {
      return !original.isEdited(error.source->name());
    });
    cost_ += bytesOf(module) * (1 + dependent.needs.size());
  }
}

DependentsGuard::Fingerprint DependentsGuard::fingerprintOf(const Dependent& dependent,
                                                            const Module& module) const {
  Fingerprint fingerprint{module.diagnostics.size(), behaviourHash(module.genome)};
  // The file's own periphery is left to the caller, since a user may choose a fix that changes it.
  if (dependent.name != file_->name()) fingerprint.periphery = namedPeriphery(module.genome);
  for (const std::string& label : dependent.needs) {
    std::optional<uint64_t>& knockout = fingerprint.knockouts.emplace_back();
    if (const std::optional<uint32_t> gene = lookUpGene(module, label))
      knockout = behaviourHash(without(module.genome, *gene));
  }
  for (const std::string& claimed : dependent.claimedNames) {
    const auto name = std::ranges::find(module.names, claimed, &Module::Name::text);
    fingerprint.claimed.push_back(name == module.names.end() ? std::nullopt : name->value);
  }
  return fingerprint;
}

bool DependentsGuard::allows(const std::string& text) const {
  if (anyIsBroken_) return false;
  for (size_t index = 0; index < dependents_.size(); ++index) {
    const EditedFiles edited(*files_, file_->name(), text);
    const Dependent& dependent = dependents_[index];
    if (fingerprintOf(dependent, check(edited.read(dependent.name), &edited)) != before_[index]) return false;
  }
  return true;
}

std::string applyEdits(std::string_view text, std::vector<Edit> edits) {
  std::ranges::stable_sort(edits, {}, &Edit::span);
  std::string result;
  uint32_t copied = 0;
  for (const Edit& edit : edits) {
    NEURULA_ASSERT(copied <= edit.span.begin && edit.span.end <= text.size());
    result.append(text.substr(copied, edit.span.begin - copied)).append(edit.replacement);
    copied = edit.span.end;
  }
  return result.append(text.substr(copied));
}

std::string applySafeFixes(SourcePtr source, const FileProvider* files, std::vector<Dependent> dependents) {
  Module module = check(source, files);
  if (hasErrors(module.diagnostics)) return std::string(source->text());
  // Without a world, a genome gets the sensors and actuators that it names, so those must stay too.
  const auto behaviourOf = [](const Module& each) {
    return std::pair(behaviourHash(each.genome), namedPeriphery(each.genome));
  };
  const auto behaviour = behaviourOf(module);
  const DependentsGuard guard(source, files, std::move(dependents));
  const auto edited = [&](const std::vector<Edit>& edits) {
    return std::make_shared<Source>(source->name(), applyEdits(source->text(), edits));
  };
  // Even a dead gene's removal can change the file's own meaning, as where two genes share a line.
  const auto keepsBehaviour = [&](const std::vector<Edit>& edits) {
    const SourcePtr fixed = edited(edits);
    const Module after = check(fixed, files);
    return !hasErrors(after.diagnostics) && behaviourOf(after) == behaviour &&
           guard.allows(std::string(fixed->text()));
  };

  // Each try analyses everything again, so a budget keeps the time in proportion to the input.
  constexpr size_t kFewestTries = 32;
  constexpr size_t kBudgetInBytes = size_t{16} << 20;
  size_t triesLeft = std::max(kFewestTries, kBudgetInBytes / (bytesOf(module) + guard.cost() + 1));
  while (true) {
    lint(module);
    std::vector<Edit> accepted;
    acceptPassing(safeEdits(module), accepted, triesLeft, keepsBehaviour);
    if (accepted.empty()) return std::string(source->text());
    source = edited(accepted);
    module = check(source, files);
  }
}

}  // namespace neurula
