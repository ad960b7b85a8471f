#include "toolchain/embryo/run.hpp"

#include "report/embryo_report.hpp"
#include "support/text.hpp"
#include "toolchain/genome_text.hpp"

namespace neurula {

void runEmbryo(const Specimen& specimen, const RunRequest& request) {
  if (request.save || request.load || !request.watched.empty())
    throw Error("`--watch`, `--save` and `--load` are for the lattice model",
                "`--report` and `--state` show an embryo");
  const RunOptions& options = request.options;
  std::optional<OutputFile> trace, state, report;
  if (options.trace) trace.emplace(*options.trace);
  if (options.state) state.emplace(*options.state);
  if (request.page) report.emplace(*request.page);

  const uint64_t seed = options.seed.value_or(0);
  const std::string& title = specimen.module.root().source->name();
  const embryo::Inspection life(specimen.module.genome, specimen.embryo, seed, *makeEngine(request.engine));
  if (trace) writeTrace(*trace, life);
  if (state) writeState(*state, life);
  if (report) page::writePage(*report, {Path(title).filename(), seed, textOf(specimen.module)}, life);
  for (std::optional<OutputFile>* file : {&trace, &state, &report})
    if (*file) (*file)->commit();
  if (options.trace == "-" || options.state == "-" || request.page == "-") return;

  const Terminal terminal = Terminal::of(stdout);
  writeFile(
      "-", fmt::format("{}, seed {}\n{}\n{}\n\n{}", terminal.paint(printable(title), Terminal::Style::Strong),
                       seed, summarise(life.outcome, *life.world), describe(life.outcome.modularity),
                       drawEmbryo(life, terminal)));
}

}  // namespace neurula
