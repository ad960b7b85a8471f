#include "evolve/queue/redis.hpp"

#include <fmt/format.h>
#include <hiredis/hiredis.h>

#include <csignal>

#include "support/assert.hpp"
#include "support/text.hpp"

namespace neurula::evolve {

Error unreachable(const Outage& outage) {
  return Error(outage.what(), "start `redis-server` there, or check the URL");
}

size_t Reply::size() const { return reply_ && reply_->type == REDIS_REPLY_ARRAY ? reply_->elements : 0; }

Reply Reply::operator[](size_t index) const {
  return index < size() ? Reply({reply_, reply_->element[index]}) : Reply();
}

Reply Reply::field(std::string_view name) const {
  for (size_t index = 0; index < size(); index += 2)
    if ((*this)[index].text() == name) return (*this)[index + 1];
  return Reply();
}

std::string_view Reply::text() const {
  return reply_ && reply_->str != nullptr ? std::string_view(reply_->str, reply_->len) : std::string_view();
}

int64_t Reply::integer() const { return reply_ ? reply_->integer : 0; }

Reply Redis::call(const Command& command) {
  post(command);
  return receive();
}

void Redis::post(const Command& command) {
  if (!context_) connect();
  send(command);
}

void Redis::connect() {
  constexpr timeval kTimeout{.tv_sec = 5};
  // hiredis writes with no MSG_NOSIGNAL, so a lost server would end the process.
  std::signal(SIGPIPE, SIG_IGN);
  context_ = {redisConnectWithTimeout(address_.host.c_str(), address_.port, kTimeout), redisFree};
  if (!context_) throw std::bad_alloc();
  repliesDue_ = 0;
  if (context_->err != 0 || redisSetTimeout(context_.get(), kTimeout) != REDIS_OK) fail(context_->errstr);
  if (!address_.user.empty()) {
    send({"AUTH", address_.user, address_.password});
  } else if (!address_.password.empty()) {
    send({"AUTH", address_.password});
  }
  if (address_.database != 0) send({"SELECT", fmt::to_string(address_.database)});
  receive();
}

void Redis::send(const Command& command) {
  NEURULA_ASSERT(context_ != nullptr && !command.empty());
  std::vector<const char*> words;
  std::vector<size_t> lengths;
  for (const std::string_view word : command) {
    words.push_back(word.data());
    lengths.push_back(word.size());
  }
  if (redisAppendCommandArgv(context_.get(), static_cast<int>(words.size()), words.data(), lengths.data()) !=
      REDIS_OK)
    fail(context_->errstr);
  for (int done = 0; done == 0;) {
    const size_t before = sdslen(context_->obuf);
    if (redisBufferWrite(context_.get(), &done) != REDIS_OK) fail(context_->errstr);
    if (done == 0 && sdslen(context_->obuf) == before) fail("it takes no more data");
  }
  ++repliesDue_;
}

Reply Redis::receive() {
  std::shared_ptr<redisReply> reply;
  for (; repliesDue_ > 0; --repliesDue_) {
    void* raw = nullptr;
    if (redisGetReply(context_.get(), &raw) != REDIS_OK) fail(context_->errstr);
    reply = {static_cast<redisReply*>(raw), freeReplyObject};
    if (reply->type != REDIS_REPLY_ERROR) continue;

    std::string reason(reply->str, reply->len);
    reason.resize(std::min(reason.size(), reason.find(", with args")));  // They may hold the password.
    for (const char* refusal :
         {"NOAUTH", "WRONGPASS", "NOPERM", "DENIED", "ERR AUTH", "ERR DB", "ERR unknown"}) {
      if (!reason.starts_with(refusal)) continue;
      context_.reset();
      throw Error(
          fmt::format("{} refuses: {}", address_.describe(), printable(reason)),
          fmt::format("check the URL, and the password in it or in {}", QueueAddress::kPasswordVariable));
    }
    fail(reason);
  }
  return Reply(std::move(reply));
}

void Redis::fail(const std::string& reason) {
  context_.reset();
  throw Outage(fmt::format("cannot use {}: {}", address_.describe(), printable(reason)));
}

}  // namespace neurula::evolve
