#include "compiler/check/module.hpp"

#include <algorithm>
#include <map>

namespace neurula {

void Module::sortDiagnostics() {
  if (diagnostics.empty()) return;
  std::map<const Source*, size_t> order;
  for (const syntax::Tree& file : files) order.emplace(file.source.get(), order.size());
  std::ranges::stable_sort(
      diagnostics, {}, [&](const Diagnostic& d) { return std::pair(order[d.source.get()], d.span.begin); });
}

}  // namespace neurula
