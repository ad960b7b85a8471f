#include "toolchain/experiment/manifest.hpp"

#include <xxhash.h>

#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/text.hpp"
#include "toolchain/search/run_folder.hpp"

namespace neurula {
namespace {

constexpr int kManifestVersion = 1;
constexpr const char* kManifestName = "neurula-runs.json";

std::string checksumOfTable(const std::string& text) {
  return fmt::format("{:016x}", XXH3_64bits(text.data(), text.size()));
}

bool hasChecksumAmong(const Path& file, const std::set<std::string>& checksums) {
  return !checksums.empty() && std::filesystem::is_regular_file(file) &&
         checksums.contains(checksumOfTable(readBytes(file, (std::filesystem::file_size(file) >> 20) + 1)));
}

}  // namespace

bool ExperimentManifest::isIn(const Path& folder) {
  std::error_code unreadable;
  return std::filesystem::exists(folder / kManifestName, unreadable);
}

ExperimentManifest ExperimentManifest::read(const Path& folder) {
  if (!isIn(folder))
    throw Error(fmt::format("{} holds no experiment", printable(folder.string())),
                "`neurula evolve TASK --runs N --out DIR` makes one");
  const std::string name = printable((folder / kManifestName).string());
  try {
    const nlohmann::json json = nlohmann::json::parse(readBytes(folder / kManifestName, 1));
    if (const int version = json.at("version"); version != kManifestVersion)
      throw Error(fmt::format("{} has format version {}, and this release reads version {}", name, version,
                              kManifestVersion));
    if (json.at("runs") < 1 || json.at("runs") > kMostRuns || json.at("max_lives") < 1 ||
        json.at("first_seed").get<uint64_t>() > ~json.at("runs").get<uint64_t>())
      throw Error(fmt::format("{} is damaged: a number in it is out of range", name));
    return {folder, json.at("first_seed"), json.at("runs"), json.at("max_lives"),
            json.at("tables").get<decltype(tables)>()};
  } catch (const nlohmann::json::exception& error) {
    throw Error(fmt::format("{} is damaged: {}", name, printable(error.what())));
  }
}

void ExperimentManifest::write() const {
  const nlohmann::json json{{"version", kManifestVersion},
                            {"first_seed", firstSeed},
                            {"runs", runs},
                            {"max_lives", maxLives},
                            {"tables", tables}};
  rewriteFile(folder / kManifestName, json.dump(2) + '\n');
}

Path ExperimentManifest::folderOf(uint64_t seed) const { return folder / fmt::format("seed-{}", seed); }

std::optional<Path> ExperimentManifest::firstStore() const {
  for (const uint64_t seed : seeds())
    if (Path store = RunFolder::storeIn(folderOf(seed)); std::filesystem::exists(store)) return store;
  return std::nullopt;
}

Path ExperimentManifest::writeTable(const std::string& stem, const std::string& text) {
  const auto isUsers = [&](const std::string& name) {
    return std::filesystem::exists(folder / name) &&
           !(tables.contains(name) && hasChecksumAmong(folder / name, tables.at(name)));
  };
  std::string name = stem + ".csv";
  for (int number = 2; isUsers(name); ++number) name = fmt::format("{}-{}.csv", stem, number);

  // Wherever the process is killed, the manifest has the checksum of the version that is there.
  const std::string checksum = checksumOfTable(text);
  tables[name].insert(checksum);
  write();
  rewriteFile(folder / name, text);
  tables[name] = {checksum};
  write();
  return folder / name;
}

}  // namespace neurula
