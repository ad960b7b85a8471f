#pragma once

#include <memory>
#include <stdexcept>
#include <vector>

#include "evolve/queue/address.hpp"
#include "support/error.hpp"

struct redisContext;
struct redisReply;

namespace neurula::evolve {

/// A failure that may pass: the server is away, is loading or is full, or has lost a key.
struct Outage : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The error for an outage that has lasted too long to wait for.
Error unreachable(const Outage& outage);

/// A reply or a part of one. Whatever is missing, or is of another type, reads as empty.
class Reply {
 public:
  explicit Reply(std::shared_ptr<const redisReply> reply = nullptr) : reply_(std::move(reply)) {}

  size_t size() const;
  Reply operator[](size_t index) const;
  /// The value after `name`, in a list of names and values by turns.
  Reply field(std::string_view name) const;
  std::string_view text() const;
  int64_t integer() const;

 private:
  std::shared_ptr<const redisReply> reply_;
};

/// One thread's connection. It connects when it is first used, and again after an `Outage`. A refused login
/// or permission throws `Error`.
class Redis {
 public:
  using Command = std::vector<std::string_view>;

  explicit Redis(QueueAddress address) : address_(std::move(address)) {}

  /// Sends a command, and waits for its reply.
  Reply call(const Command& command);
  /// Sends without waiting. A failure comes out of the next `call`.
  void post(const Command& command);

  const QueueAddress& address() const { return address_; }

 private:
  void connect();
  void send(const Command& command);
  /// Reads every reply that is due, and returns the last.
  Reply receive();
  [[noreturn]] void fail(const std::string& reason);

  QueueAddress address_;
  std::unique_ptr<redisContext, void (*)(redisContext*)> context_{nullptr, nullptr};
  size_t repliesDue_ = 0;
};

}  // namespace neurula::evolve
