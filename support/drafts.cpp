#include "support/drafts.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>

namespace neurula {
namespace {

/// No command writes more files at once.
std::array<std::atomic<const char*>, 8> drafts;

void replaceOne(const char* old, const char* replacement) {
  for (std::atomic<const char*>& draft : drafts)
    if (const char* expected = old; draft.compare_exchange_strong(expected, replacement)) return;
}

}  // namespace

void noteDraft(const char* path) { replaceOne(nullptr, path); }
void forgetDraft(const char* path) { replaceOne(path, nullptr); }

void removeDraftsOnSignals() {
  struct sigaction action{};
  action.sa_flags = SA_RESETHAND;
  action.sa_handler = [](int signal) {
    for (const char* path : drafts)
      if (path != nullptr) unlink(path);
    std::raise(signal);
  };
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    struct sigaction inherited{};
    sigaction(signal, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);
  }
}

}  // namespace neurula
