#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/files.h"
#include "core/json.h"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace tandem::cli {

enum Exit : int { kDone = 0, kRejected = 1, kBadInput = 2, kToolFailed = 3, kInterrupted = 130 };

/// One declared argument, to be refined by chained calls.
class Argument {
 public:
  explicit Argument(CLI::Option* option) : option_(option) {}

  Argument& required();
  Argument& choices(const std::vector<std::string>& allowed);
  Argument& range(double min, double max);
  /// The placeholder in the help text, such as FILE.
  Argument& shown_as(const std::string& placeholder);
  /// For a list: one occurrence takes several values, as in `--input a b`.
  Argument& several();

 private:
  CLI::Option* option_;
};

/// Declares a command's arguments. It hides CLI11, which takes seconds to compile in every file.
class Arguments {
 public:
  explicit Arguments(CLI::App& app) : app_(app) {}

  /// `names` is "design" for a positional or "-o,--output" for an option. The value it holds now is
  /// the default. `Value` is one of the types listed in command.cpp; a vector's option repeats.
  template <typename Value>
  Argument add(const std::string& names, Value& value, const std::string& help);

  void flag(const std::string& names, bool& value, const std::string& help);

 private:
  CLI::App& app_;
};

/// Stdout: a result for people, or with `--json` exactly one object.
class Output {
 public:
  explicit Output(bool json) : json_(json) {}

  [[nodiscard]] bool wants_json() const { return json_; }
  void print(const Json& object, std::string_view text) const;

 private:
  bool json_;
};

/// A subcommand. It parses, calls the library and prints; errors are thrown (core/error.h).
class Command {
 public:
  virtual ~Command() = default;
  virtual void declare(Arguments& arguments) = 0;
  virtual Exit run(const Output& output) = 0;
};

struct CommandHelp {
  std::string name;     ///< "map", or "grid score" for a command in a group
  std::string summary;  ///< one line
  std::string example;  ///< a whole command line
  bool hidden = false;  ///< started only by Tandem itself
};

struct RegisteredCommand {
  CommandHelp help;
  std::unique_ptr<Command> command;
};

std::vector<RegisteredCommand>& registered_commands();

/// Each command's file holds one: `const Registration<MapCommand> map_command({.name = "map"});`
template <typename CommandType>
struct Registration {
  explicit Registration(CommandHelp help) {
    registered_commands().push_back({std::move(help), std::make_unique<CommandType>()});
  }
};

/// Parses the command line and runs the command that it names.
int dispatch(int argc, char** argv);

}  // namespace tandem::cli
