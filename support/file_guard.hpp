#pragma once

#include <filesystem>
#include <mutex>
#include <set>

namespace neurula {

/// Keeps a command from destroying its own files. While a guard exists, `readBytes` and `readSource` record
/// each input in it, and `OutputFile` refuses a path that is an input or another open output, under any name.
///
/// A program makes one guard around its command, and all its threads share it. A host such as Python makes
/// none, since its calls are no one command: there, a file that was loaded may well be saved again.
class FileGuard {
 public:
  FileGuard();
  FileGuard(const FileGuard&) = delete;
  FileGuard& operator=(const FileGuard&) = delete;
  ~FileGuard();

  // These do nothing while there is no guard.

  static void addInput(const std::filesystem::path& input);
  /// Throws `Error` where `output` is a regular file that the command has read.
  static void requireNotInput(const std::filesystem::path& output);

  /// Reserves a place for one output, for as long as it lives.
  class Reservation {
   public:
    /// `place` has no symbolic link left in it. Throws `Error`, naming `output`, where it is reserved
    /// already.
    Reservation(std::filesystem::path place, const std::filesystem::path& output);
    Reservation(const Reservation&) = delete;
    Reservation& operator=(const Reservation&) = delete;
    ~Reservation();

   private:
    std::filesystem::path place_;
  };

 private:
  std::mutex mutex_;
  // These hold paths, since the system gives a deleted file's inode number to the next new file.
  std::set<std::filesystem::path> inputs_;
  std::set<std::filesystem::path> outputs_;
};

}  // namespace neurula
