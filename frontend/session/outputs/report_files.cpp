#include "frontend/session/outputs/report_files.h"

#include "frontend/report/formats/json.h"

namespace warpsim::session {

ReportFiles::ReportFiles(const ReportOptions& options) {
  if (!options.report_file.empty()) json_.emplace(options.report_file);
  if (!options.sarif_file.empty()) sarif_.emplace(options.sarif_file);
}

void ReportFiles::write(const report::Report& report) {
  if (json_) {
    json_->write(report::to_json(report));
    json_->close();
  }
  if (sarif_) {
    sarif_->write(report::to_sarif(report));
    sarif_->close();
  }
}

void ReportFiles::commit() {
  if (json_) json_->commit();
  if (sarif_) sarif_->commit();
}

}  // namespace warpsim::session
