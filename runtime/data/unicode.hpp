#pragma once

#include <string>
#include <string_view>

namespace neurula {

/// UTF-8 text with each accent joined to its letter, as in Unicode's NFC. Other bytes stay as they are.
std::string composed(std::string_view text);
/// The same without differences of letter case, in any alphabet.
std::string caseFolded(std::string_view text);

}  // namespace neurula
