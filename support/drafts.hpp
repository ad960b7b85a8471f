// Half-written files, which a signal that ends the process should not leave behind.
#pragma once

namespace neurula {

/// The path must stay where it is until it is forgotten.
void noteDraft(const char* path);
void forgetDraft(const char* path);

/// For a program's `main`. The signals still end the process, and those that it ignores stay ignored.
void removeDraftsOnSignals();

}  // namespace neurula
