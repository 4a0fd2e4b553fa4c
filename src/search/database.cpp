#include "search/database.h"

#include <sqlite3.h>

#include "core/error.h"
#include "core/interrupt.h"

namespace tandem::search {
namespace {

constexpr int kBusyMilliseconds = 60'000;

}  // namespace

Database::Rows::Rows(const Database& database, std::string_view sql)
    : database_(&database), lock_(database.mutex_), statement_(nullptr, sqlite3_finalize) {
  database.check(sqlite3_prepare_v2(database.connection_.get(), sql.data(), int(sql.size()),
                                    std::out_ptr(statement_), nullptr));
}

void Database::Rows::bind(std::nullopt_t) { sqlite3_bind_null(statement_.get(), ++bound_); }
void Database::Rows::bind(int64_t value) { sqlite3_bind_int64(statement_.get(), ++bound_, value); }
void Database::Rows::bind(double value) { sqlite3_bind_double(statement_.get(), ++bound_, value); }
void Database::Rows::bind(std::string_view value) {
  database_->check(sqlite3_bind_text64(statement_.get(), ++bound_,
                                       value.empty() ? "" : std::to_address(value.begin()),
                                       value.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

bool Database::Rows::next() {
  const int status = sqlite3_step(statement_.get());
  database_->check(status);
  return status == SQLITE_ROW;
}

bool Database::Rows::is_null(int column) const {
  return sqlite3_column_type(statement_.get(), column) == SQLITE_NULL;
}

int64_t Database::Rows::integer(int column) const {
  return sqlite3_column_int64(statement_.get(), column);
}

double Database::Rows::real(int column) const {
  return sqlite3_column_double(statement_.get(), column);
}

std::string Database::Rows::text(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  if (bytes == nullptr) return {};
  return {bytes, size_t(sqlite3_column_bytes(statement_.get(), column))};
}

Database::Database(fs::path path, const DatabaseFormat& format)
    : path_(std::move(path)), what_(format.what), connection_(nullptr, sqlite3_close) {
  std::error_code error;
  fs::create_directories(fs::absolute(path_).parent_path(), error);
  if (error) bad_input("cannot create {}: {}", path_.string(), error.message());
  // An absolute path is never taken for one of SQLite's special names.
  const int status = sqlite3_open(fs::absolute(path_).c_str(), std::out_ptr(connection_));
  check(status);
  sqlite3_busy_timeout(connection_.get(), kBusyMilliseconds);

  const auto is_empty = [&] { return run("SELECT count(*) FROM sqlite_schema") == 0; };
  if (is_empty()) {
    // SQLite does not wait here for another process that is creating the same file.
    while (sqlite3_exec(connection_.get(), "PRAGMA journal_mode = WAL", nullptr, nullptr,
                        nullptr) == SQLITE_BUSY) {
      pause_for(std::chrono::milliseconds(5));
    }
    transaction([&] {
      if (!is_empty()) return;
      run_script(fmt::format("{}; PRAGMA application_id = {}; PRAGMA user_version = {}",
                             format.schema, format.application_id, format.version));
    });
  }
  if (run("PRAGMA application_id") != format.application_id) {
    bad_input("{} is not a Tandem {}", path_.string(), what_);
  }
  if (const int64_t version = *run("PRAGMA user_version"); version > format.version) {
    bad_input("{} is a {} of format {}, newer than this Tandem's {}; upgrade Tandem",
              path_.string(), what_, version, format.version);
  }
}

void Database::transaction(const std::function<void()>& work, bool flush) {
  const std::scoped_lock lock(mutex_);
  if (sqlite3_get_autocommit(connection_.get()) == 0) {
    work();
    return;
  }
  run_script(fmt::format("PRAGMA synchronous = {}; BEGIN IMMEDIATE", flush ? "FULL" : "NORMAL"));
  try {
    work();
    run_script("COMMIT");
  } catch (...) {
    sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    throw;
  }
}

std::optional<int64_t> Database::finish(Rows rows) {
  if (!rows.next()) return std::nullopt;
  const auto first = rows.is_null(0) ? std::nullopt : std::optional(rows.integer(0));
  while (rows.next()) {
  }
  return first;
}

void Database::run_script(const std::string& sql) const {
  check(sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

void Database::check(int status) const {
  if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) return;
  const std::string message = fmt::format("cannot use the {} {}: {}", what_, path_.string(),
                                          sqlite3_errmsg(connection_.get()));
  if (status == SQLITE_NOTADB || status == SQLITE_CORRUPT || status == SQLITE_CANTOPEN ||
      status == SQLITE_READONLY) {
    throw InputError(message);
  }
  throw ToolError(message);
}

}  // namespace tandem::search
