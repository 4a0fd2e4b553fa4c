#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "core/files.h"

struct sqlite3;
struct sqlite3_stmt;

namespace tandem::search {

/// What a database file must be, and how an empty one is laid out.
struct DatabaseFormat {
  std::string_view what;  ///< for messages: "run store"
  int application_id;
  int version;
  std::string_view schema;
};

/// An SQLite file that threads and processes share. A commit survives `kill -9`.
class Database {
 public:
  /// The rows of one statement. Other threads wait while it lives.
  class Rows {
   public:
    /// Moves to the next row, or to the first.
    [[nodiscard]] bool next();

    [[nodiscard]] bool is_null(int column) const;
    [[nodiscard]] int64_t integer(int column) const;
    [[nodiscard]] double real(int column) const;
    [[nodiscard]] std::string text(int column) const;

   private:
    friend class Database;
    Rows(const Database& database, std::string_view sql);

    void bind(std::nullopt_t);
    void bind(int64_t value);
    void bind(int value) { bind(int64_t{value}); }
    void bind(double value);
    void bind(std::string_view value);
    template <typename Value>
    void bind(const std::optional<Value>& value) {
      value ? bind(*value) : bind(std::nullopt);
    }

    const Database* database_;
    std::unique_lock<std::recursive_mutex> lock_;
    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
    int bound_ = 0;
  };

  /// Opens the file, creating it if need be. Another kind of file or a newer one is an InputError.
  Database(fs::path path, const DatabaseFormat& format);

  template <typename... Values>
  [[nodiscard]] Rows query(std::string_view sql, const Values&... values) const {
    Rows rows(*this, sql);
    (rows.bind(values), ...);
    return rows;
  }

  /// Runs a statement to its end, and returns its first value if that is a number.
  template <typename... Values>
  std::optional<int64_t> run(std::string_view sql, const Values&... values) const {
    return finish(query(sql, values...));
  }

  /// All of `work` is stored, or none of it. With `flush` it also survives a power cut.
  void transaction(const std::function<void()>& work, bool flush = false);

 private:
  static std::optional<int64_t> finish(Rows rows);
  void run_script(const std::string& sql) const;
  void check(int status) const;

  fs::path path_;
  std::string_view what_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
  mutable std::recursive_mutex mutex_;
};

}  // namespace tandem::search
