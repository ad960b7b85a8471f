#include "toolchain/measure/predict.hpp"

#include "cli/commands/common.hpp"
#include "cli/commands/genome_paths.hpp"
#include "runtime/data/cells.hpp"

namespace neurula::cli {
namespace {

/// A spreadsheet would take text that starts with one of these signs for a formula, so that gets an
/// apostrophe. A number stays a number, and a sign by itself is no formula.
std::string textCell(const std::string& text) {
  const bool isFormula = text.size() > 1 && text.find_first_of("=+-@") == 0 && !parseNumber<double>(text);
  return csvCell(isFormula ? "'" + text : text);
}

class Predict {
 public:
  void declare(Flags flags) {
    flags.required("GENOME", "", "A champion of `neurula evolve --data`", genome_);
    flags.required("FILE", "", "A CSV file with the columns that it learned from; - is standard input",
                   rows_);
    flags.option("-o,--output", "FILE", "Write the predictions there (default: standard output)",
                 [this](const std::string& path) { output_ = path; });
    declareWorldFile(flags, world_);
    declareEngine(flags, engine_);
  }

  Exit perform() const {
    const Specimen specimen = Loader(world_).load(locateGenome(genome_));
    if (printErrors(specimen.module.diagnostics)) return Exit::Findings;
    const std::shared_ptr<const DataSet> data = requireDataSet(*specimen.world);
    const Encoding& encoding = data->encoding();
    const DataTable table = readRowsToPredict(rows_, *specimen.world);
    OutputFile out(output_);
    const Predictions predictions =
        predict(specimen.module.genome, *specimen.world, table, *makeEngine(engine_));

    if (const size_t count = table.file->emptyRows)
      fmt::print(stderr, "There is no prediction for {} with nothing but separators.\n",
                 counted(count, "line"));
    for (const std::string& note : predictions.notes) fmt::print(stderr, "{}\n", note);
    out.print("{}\n", textCell(encoding.target.name));
    for (const double value : predictions.values) out.print("{}\n", textCell(encoding.spell(value)));
    out.commit();
    return Exit::Success;
  }

 private:
  Path genome_, rows_;
  Path output_ = "-";
  WorldChoice world_;
  EngineKind engine_ = EngineKind::Auto;
};

}  // namespace

void declarePredict(Flags program) {
  addCommand<Predict>(program, "predict", "Print what a champion predicts for each row of a CSV file");
}

}  // namespace neurula::cli
