#include "lsp/workspace.hpp"

#include <unistd.h>

namespace neurula::lsp {
namespace {

namespace fs = std::filesystem;

/// A source drops one byte-order mark, so the one that is added here keeps the client's own in its positions.
SourcePtr makeSource(const std::string& name, const std::string& text) {
  return std::make_shared<Source>(name, "\uFEFF" + text);
}

/// Makes the position lie between two characters. Where it is between the halves of a surrogate pair, each
/// half becomes U+FFFD, which keeps every position as the client counts it.
SourcePtr splitPairAt(SourcePtr source, const Json& position) {
  constexpr uint32_t kPairBytes = 4;
  const Positions positions(source);
  const uint32_t end = positions.offsetOf(position);
  const Positions::Position reached = positions.at(end);
  if (reached.line != position.at("line") || reached.character <= position.at("character")) return source;
  return makeSource(source->name(),
                    std::string(source->text()).replace(end - kPairBytes, kPairBytes, "\uFFFD\uFFFD"));
}

}  // namespace

void Workspace::open(const std::string& uri, const std::string& text, const Json& version) {
  const std::string name = pathOfUri(uri).value_or(uri);
  documents_[uri] = {makeSource(name, text), version, identify(name)};
}

void Workspace::change(const std::string& uri, const Json& changes, const Json& version) {
  SourcePtr source = (*this)[uri].source;
  for (const Json& change : changes) {
    Span span{0, static_cast<uint32_t>(source->text().size())};
    if (const Json range = change.value("range", Json()); !range.is_null()) {
      source = splitPairAt(splitPairAt(source, range.at("start")), range.at("end"));
      span = Positions(source).spanOf(range);
    }
    std::string text(source->text());
    source = makeSource(source->name(), text.replace(span.begin, span.end - span.begin,
                                                     change.at("text").get_ref<const std::string&>()));
  }
  documents_[uri].source = std::move(source);
  documents_[uri].version = version;
}

std::string Workspace::close(const std::string& uri) {
  std::string identity = (*this)[uri].identity;
  documents_.erase(uri);
  return identity;
}

bool Workspace::uses(const Module& module, const std::set<std::string>& identities) const {
  return std::ranges::any_of(module.files, [&](const syntax::Tree& file) {
    return identities.contains(identify(file.source->name()));
  });
}

bool Workspace::dependsOn(const Document& document, const std::string& identity) const {
  if (document.identity == identity) return true;
  if (document.world) return identify(WorldAnalysis::genomeBeside(*document.source)) == identity;
  return !document.analysis || uses(document.analysis->module, {identity});
}

std::vector<std::string> Workspace::analyse(const std::optional<std::string>& identity) {
  // Each edit that names other sensors makes another world, and a loader keeps them all.
  constexpr size_t kMaxWorlds = 64;
  if (loader_->worldCount() > kMaxWorlds) forgetWorlds();
  std::vector<std::string> analysed;
  for (auto& [uri, document] : documents_) {
    if (identity && !dependsOn(document, *identity)) continue;
    if (WorldAnalysis::isFor(*document.source)) {
      document.world = std::make_shared<WorldAnalysis>(document.source, *this);
    } else {
      document.analysis = std::make_shared<Analysis>(uri, document.source, *this, *loader_);
    }
    analysed.push_back(uri);
  }
  return analysed;
}

void Workspace::forgetWorlds() { loader_ = std::make_unique<Loader>(); }

const Workspace::Document& Workspace::operator[](const std::string& uri) const {
  const auto found = documents_.find(uri);
  if (found == documents_.end())
    throw ResponseError(ResponseError::Code::InvalidParams, "this document is not open: " + uri);
  return found->second;
}

const std::pair<const std::string, Workspace::Document>* Workspace::findOpen(const std::string& name) const {
  const auto byName =
      std::ranges::find(documents_, name, [](const auto& entry) { return entry.second.source->name(); });
  if (byName != documents_.end()) return &*byName;
  const auto found =
      std::ranges::find(documents_, identify(name), [](const auto& entry) { return entry.second.identity; });
  return found == documents_.end() ? nullptr : &*found;
}

std::string Workspace::uriOf(const Source& source) const {
  const auto* open = findOpen(source.name());
  return open != nullptr ? open->first : uriOfPath(source.name());
}

std::optional<std::string> Workspace::find(const std::string& from, std::string_view path) const {
  if (const auto* open = findOpen((Path(from).parent_path() / path).lexically_normal()))
    return open->second.source->name();
  return DiskFiles::find(from, path);
}

SourcePtr Workspace::read(const std::string& name) const {
  const auto* open = findOpen(name);
  return open != nullptr ? open->second.source : DiskFiles::read(name);
}

std::vector<Dependent> Workspace::dependentsOf(const Source& source) const {
  DependentFinder finder(*this, nullptr, kQuickSearchEntries);
  for (const auto& [uri, document] : documents_)
    if (document.analysis) finder.addGenome(document.source->name());
  for (const Path& folder : folders_) finder.addTree(folder, kQuickSearchEntries);
  return finder.find(source.name());
}

std::vector<std::shared_ptr<const Module>> Workspace::usersOf(const std::set<std::string>& identities) const {
  std::vector<std::shared_ptr<const Module>> users;
  for (const auto& [uri, document] : documents_)
    if (document.analysis && uses(document.analysis->module, identities))
      users.emplace_back(document.analysis, &document.analysis->module);
  for (const Path& folder : folders_) {
    for (const Path& path : genomesUnder(folder, kQuickSearchEntries)) {
      std::error_code unreadable;
      if (findOpen(path) != nullptr || fs::file_size(path, unreadable) > kGenomeLimitInMiB << 20 ||
          access(path.c_str(), R_OK) != 0)
        continue;
      if (auto module = std::make_shared<Module>(check(read(path), this)); uses(*module, identities))
        users.push_back(std::move(module));
    }
  }
  return users;
}

}  // namespace neurula::lsp
