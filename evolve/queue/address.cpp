#include "evolve/queue/address.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "support/error.hpp"
#include "support/text.hpp"

namespace neurula::evolve {
namespace {

[[noreturn]] void refuse(std::string_view fault) {
  throw Error(fmt::format("the queue's URL {}", fault),
              "write it as `redis://[USER[:PASSWORD]@]HOST[:PORT][/DATABASE]`");
}

std::string percentDecoded(std::string_view text) {
  std::string decoded;
  for (; !text.empty(); text.remove_prefix(1)) {
    auto byte = static_cast<uint8_t>(text.front());
    if (byte == '%') {
      if (text.size() < 3 || std::from_chars(&text[1], text.data() + 3, byte, 16).ptr != text.data() + 3)
        refuse("has a `%` that is not written as `%25`");
      text.remove_prefix(2);
    }
    decoded += static_cast<char>(byte);
  }
  return decoded;
}

/// Splits `text` at the separator at `place`: it keeps what is before, and what is after is returned. Returns
/// nothing for `npos`.
std::optional<std::string_view> cutAt(std::string_view& text, size_t place) {
  if (place == std::string_view::npos) return std::nullopt;
  const std::string_view tail = text.substr(place + 1);
  text = text.substr(0, place);
  return tail;
}

template <class Number>
Number numberFrom(std::string_view text, std::string_view fault) {
  const std::optional<Number> number = parseNumber<Number>(text);
  if (!number) refuse(fault);
  return *number;
}

}  // namespace

QueueAddress QueueAddress::parse(std::string_view url) {
  constexpr std::string_view kScheme = "redis://";
  if (url.starts_with("rediss://"))
    throw Error("the queue cannot use TLS", "reach the server through a tunnel, as the manual shows");
  if (!equalsIgnoringCase(url.substr(0, kScheme.size()), kScheme)) refuse("does not start with `redis://`");
  url.remove_prefix(kScheme.size());

  QueueAddress address;
  if (const auto server = cutAt(url, url.rfind('@'))) {
    address.password = percentDecoded(cutAt(url, url.find(':')).value_or(""));
    address.user = percentDecoded(url);
    url = *server;
  }
  if (const char* password = std::getenv(kPasswordVariable); password != nullptr && address.password.empty())
    address.password = password;

  if (const auto database = cutAt(url, url.find('/')); database && !database->empty())
    address.database = numberFrom<uint32_t>(*database, "has a database that is not a number");
  if (const auto port = cutAt(url, url.ends_with(']') ? std::string_view::npos : url.rfind(':')))
    address.port = numberFrom<uint16_t>(*port, "has a port that is not a number up to 65,535");
  const bool isBracketed = url.starts_with('[') && url.ends_with(']');
  address.host = isBracketed ? url.substr(1, url.size() - 2) : url;
  const auto fitsHost = [&](char c) {
    return continuesName(c) || c == '.' || c == '-' || (c == ':' && isBracketed);
  };
  if (address.host.empty() || !std::ranges::all_of(address.host, fitsHost)) refuse("names no host");
  return address;
}

std::string QueueAddress::describe() const {
  return fmt::format("redis://{}:{}{}",
                     host.find(':') == std::string::npos ? host : fmt::format("[{}]", host), port,
                     database == 0 ? "" : fmt::format("/{}", database));
}

}  // namespace neurula::evolve
