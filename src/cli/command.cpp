#include "cli/command.h"

#include <CLI/CLI.hpp>
#include <cstring>

#include "core/error.h"
#include "core/installation.h"
#include "core/interrupt.h"
#include "core/text.h"

namespace tandem::cli {
namespace {

template <typename Value>
constexpr bool kIsList = requires(Value list) {
  typename Value::value_type::value_type;
  list.shrink_to_fit();
};

template <typename Value>
struct Held {
  using Type = Value;
};
template <typename Value>
struct Held<std::optional<Value>> {
  using Type = Value;
};

/// CLI11 would wrap a negative number into an unsigned one and read 010 as octal.
template <typename Integer>
CLI::Validator decimal() {
  return CLI::Validator(
      [](std::string& typed) -> std::string {
        const auto value = parse_number<Integer>(replace_all(typed, "_", ""));
        if (!value) {
          return fmt::format("'{}' is not a whole number from {} to {}", typed,
                             std::numeric_limits<Integer>::min(),
                             std::numeric_limits<Integer>::max());
        }
        typed = std::to_string(*value);
        return {};
      },
      "");
}

int fail(Exit exit, std::string_view message, bool json) {
  fmt::print(stderr, "tandem: {}\n", printable(message));
  if (json) fmt::print("{}\n", to_text({{"status", "error"}, {"error", message}}));
  return exit;
}

int run(Command& command, bool json) {
  try {
    const Exit exit = command.run(Output(json));
    if (std::fflush(stdout) != 0) tool_failed("cannot write the output: {}", std::strerror(errno));
    return exit;
  } catch (const InputError& error) {
    return fail(kBadInput, error.what(), json);
  } catch (const Interrupted& error) {
    return fail(kInterrupted, error.what(), json);
  } catch (const std::bad_alloc&) {
    return fail(kToolFailed, "out of memory", json);
  } catch (const std::exception& error) {
    return fail(kToolFailed, error.what(), json);
  }
}

}  // namespace

Argument& Argument::required() {
  option_->required()->default_str("");
  return *this;
}

Argument& Argument::choices(const std::vector<std::string>& allowed) {
  option_->transform(CLI::IsMember(allowed, CLI::ignore_case));
  return *this;
}

Argument& Argument::range(double min, double max) {
  option_->check([min, max](const std::string& typed) -> std::string {
    const auto value = parse_number<double>(typed);
    if (value && *value >= min && *value <= max) return {};
    return fmt::format("{} is out of range; allowed: {} to {}", typed, min, max);
  });
  return *this;
}

Argument& Argument::shown_as(const std::string& placeholder) {
  option_->type_name(placeholder);
  return *this;
}

Argument& Argument::several() {
  option_->allow_extra_args();
  return *this;
}

template <typename Value>
Argument Arguments::add(const std::string& names, Value& value, const std::string& help) {
  CLI::Option* option = app_.add_option(names, value, help);
  using Plain = Held<Value>::Type;
  if constexpr (kIsList<Value>) {
    option->allow_extra_args(option->get_positional());
  } else if constexpr (std::is_same_v<Plain, Value>) {
    if (value != Value{}) option->capture_default_str();
  }
  if constexpr (std::is_integral_v<Plain>) option->transform(decimal<Plain>());
  return Argument(option);
}

#define TANDEM_ARGUMENT(...) \
  template Argument Arguments::add(const std::string&, __VA_ARGS__&, const std::string&)
TANDEM_ARGUMENT(int);
TANDEM_ARGUMENT(int64_t);
TANDEM_ARGUMENT(uint64_t);
TANDEM_ARGUMENT(double);
TANDEM_ARGUMENT(std::string);
TANDEM_ARGUMENT(fs::path);
TANDEM_ARGUMENT(std::optional<int64_t>);
TANDEM_ARGUMENT(std::optional<uint64_t>);
TANDEM_ARGUMENT(std::optional<double>);
TANDEM_ARGUMENT(std::vector<std::string>);
#undef TANDEM_ARGUMENT

void Arguments::flag(const std::string& names, bool& value, const std::string& help) {
  app_.add_flag(names, value, help);
}

void Output::print(const Json& object, std::string_view text) const {
  fmt::print("{}", json_ ? to_text(object, true) + '\n' : printable(text));
}

std::vector<RegisteredCommand>& registered_commands() {
  static std::vector<RegisteredCommand> commands;
  return commands;
}

int dispatch(int argc, char** argv) {
  CLI::App app("Tandem designs a machine and its programs together.", "tandem");
  app.set_version_flag("--version", std::string(version()));
  app.require_subcommand(0, 1)->footer("Example:\n  tandem search tinytpu");
  app.get_formatter()->enable_footer_formatting(false);
  bool json = false;
  const std::string json_help = "Print exactly one JSON object";
  app.add_flag("--json", json, json_help);
  CLI::App* grid =
      app.add_subcommand("grid", "Score, run and optimise programs for the spatial grid");
  grid->require_subcommand(0, 1)->footer("Example:\n  tandem grid score program.json.gz");

  auto& commands = registered_commands();
  std::ranges::sort(commands, {}, [](const RegisteredCommand& entry) { return entry.help.name; });
  Command* chosen = nullptr;
  for (const auto& [help, command] : commands) {
    const auto words = split(help.name, ' ');
    CLI::App* parent = words.size() == 1 ? &app : app.get_subcommand(std::string(words.front()));
    CLI::App* parser = parent->add_subcommand(std::string(words.back()), help.summary);
    if (help.hidden) parser->group("");
    Arguments arguments(*parser);
    command->declare(arguments);
    parser->add_flag("--json", json, json_help);
    parser->footer("Example:\n  " + help.example)->callback([&] { chosen = command.get(); });
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    return fail(kBadInput, fmt::format("{}\nRun with --help for usage.", error.what()), json);
  }
  return chosen != nullptr ? run(*chosen, json)
                           : fail(kBadInput, "name a command\n" + app.help(), json);
}

}  // namespace tandem::cli
