#pragma once

#include <set>

#include "lsp/analysis.hpp"
#include "lsp/world_analysis.hpp"
#include "toolchain/load/dependents.hpp"

namespace neurula::lsp {

/// The open documents, which stand in for their files on disk wherever a genome uses one.
class Workspace final : public DiskFiles {
 public:
  struct Document {
    SourcePtr source;
    Json version;
    std::string identity;
    /// Once it has been analysed, a genome has the first of these, and a TOML file the second.
    std::shared_ptr<const Analysis> analysis;
    std::shared_ptr<const WorldAnalysis> world;
  };

  void addFolder(const Path& folder) { folders_.push_back(folder); }

  void open(const std::string& uri, const std::string& text, const Json& version);
  /// Applies the `contentChanges` of a `didChange`, all or none.
  void change(const std::string& uri, const Json& changes, const Json& version);
  /// Returns the identity of its file.
  std::string close(const std::string& uri);

  /// Analyses anew each document that is or uses this file, or else all of them, and returns their URIs.
  std::vector<std::string> analyse(const std::optional<std::string>& identity);
  /// Forgets the worlds that it has read.
  void forgetWorlds();

  /// Throws `ResponseError` for a document that is not open.
  const Document& operator[](const std::string& uri) const;
  /// For an open document it is the URI exactly as the client spelled it.
  std::string uriOf(const Source& source) const;

  /// The genomes, open or in the workspace's folders, that are or use one of these files.
  std::vector<std::shared_ptr<const Module>> usersOf(const std::set<std::string>& identities) const;
  /// What a fix to this file must leave working. Throws `Error` as `DependentFinder::find` does.
  std::vector<Dependent> dependentsOf(const Source& source) const;

  std::optional<std::string> find(const std::string& from, std::string_view path) const override;
  SourcePtr read(const std::string& name) const override;

 private:
  const std::pair<const std::string, Document>* findOpen(const std::string& name) const;
  /// Whether a document has to be analysed anew when the file with this identity changes.
  bool dependsOn(const Document& document, const std::string& identity) const;
  bool uses(const Module& module, const std::set<std::string>& identities) const;

  std::map<std::string, Document> documents_;
  std::vector<Path> folders_;
  std::unique_ptr<Loader> loader_ = std::make_unique<Loader>();
};

}  // namespace neurula::lsp
