#include "runtime/data/unicode.hpp"

#include <utf8proc.h>

#include <cstdlib>
#include <memory>

namespace neurula {
namespace {

std::string mappedByUtf8proc(std::string_view text, int options) {
  utf8proc_uint8_t* mapped = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &mapped,
                   static_cast<utf8proc_option_t>(options));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(mapped, std::free);
  return size < 0 ? std::string(text) : std::string(mapped, mapped + size);
}

}  // namespace

std::string composed(std::string_view text) { return mappedByUtf8proc(text, UTF8PROC_COMPOSE); }

std::string caseFolded(std::string_view text) {
  return mappedByUtf8proc(text, UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD);
}

}  // namespace neurula
