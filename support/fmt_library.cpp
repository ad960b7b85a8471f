// The part of fmt that its headers leave to a compiled library. Debian has that only as a shared library of
// one version, which `neurula build` could then neither link nor run without.
#include <fmt/format-inl.h>

namespace fmt::detail {

template dragonbox::decimal_fp<float> dragonbox::to_decimal(float) noexcept;
template dragonbox::decimal_fp<double> dragonbox::to_decimal(double) noexcept;
template thousands_sep_result<char> thousands_sep_impl(locale_ref);
template char decimal_point_impl(locale_ref);
template std::locale locale_ref::get() const;

}  // namespace fmt::detail
