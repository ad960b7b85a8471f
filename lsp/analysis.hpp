#pragma once

#include "lsp/positions.hpp"
#include "toolchain/load/loader.hpp"

namespace neurula::lsp {

/// All that is known of one version of a document. It never changes, so threads can share it.
struct Analysis {
  Analysis(std::string itsUri, const SourcePtr& source, const FileProvider& files, Loader& loader);

  const syntax::Tree& file() const { return module.root(); }

  // These look in the document's own file, and count a position at either end of a thing as on it.
  const Module::Mention* mentionAt(uint32_t offset) const;
  std::optional<uint32_t> geneAt(uint32_t offset) const;
  const syntax::Item* itemAt(uint32_t offset) const;
  bool inComment(uint32_t offset) const;

  /// The operation that an item of any file names.
  static std::optional<ir::Op> operationOf(const syntax::Tree& in, const syntax::Token& name);

  std::string uri;
  Module module;
  Positions positions;
  std::shared_ptr<const World> world;  ///< Null where its world file has an error.
  std::string worldError;
  bool worldIsGiven = false;  ///< Whether a file fixes its cells, so that a genome cannot name others.
};

}  // namespace neurula::lsp
