#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/tissue/tissue.hpp"

namespace neurula::page {

/// A whole number for each square block of a tissue's sites. A block holds the highest that any of its sites
/// is given, so that nothing vanishes from a coarse picture, and 0 where none is given one.
class Raster {
 public:
  /// The smallest side of a block with which the tissue has about `mostBlocks` or fewer.
  static uint32_t strideFor(Size size, size_t mostBlocks);

  /// A block has `stride` sites on a side.
  Raster(Size size, uint32_t stride);

  void raise(Position site, uint32_t value);

  /// Appends a JSON array of the blocks, row after row. In it, -n stands for n more of the number before.
  void appendTo(std::string& json) const;

 private:
  uint32_t stride_, columns_;
  std::vector<uint32_t> blocks_;
};

/// A level to two significant digits, as a number that rises with it: 0 for none, 1 for 1e-12, and 90 more
/// for each power of ten.
uint32_t encodeLevel(float level);

}  // namespace neurula::page
