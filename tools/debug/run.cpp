// Reads the page's requests, and hands them to the world's thread.
#include "tools/debug/run.hpp"

#include "tools/debug/sessions.hpp"
#include "tools/text/refusal.hpp"

namespace etho::tools {
namespace {

using Kind = Command::Kind;

// Null if it is left out.
const JsonOutput& member(const JsonOutput& object, const char* key) {
  static const JsonOutput kNull;
  return object.contains(key) ? object[key] : kNull;
}

const JsonOutput& need(const JsonOutput& object, const char* key, bool (JsonOutput::*is)() const noexcept,
                       std::string_view what) {
  const JsonOutput& value = member(object, key);
  if (!(value.*is)()) throw Refusal(concat(quote(key), " must be ", what));
  return value;
}

std::string text(const JsonOutput& object, const char* key) {
  return need(object, key, &JsonOutput::is_string, "a text").get<std::string>();
}

std::optional<std::string> optionalText(const JsonOutput& object, const char* key) {
  return member(object, key).is_null() ? std::nullopt : std::optional(text(object, key));
}

bool flag(const JsonOutput& object, const char* key) {
  return need(object, key, &JsonOutput::is_boolean, "true or false").get<bool>();
}

int64_t whole(const JsonOutput& object, const char* key) {
  return need(object, key, &JsonOutput::is_number_integer, "a whole number").get<int64_t>();
}

Texts texts(const JsonOutput& object, const char* key) {
  Texts all;
  if (member(object, key).is_null()) return all;
  for (const auto& item : need(object, key, &JsonOutput::is_object, "an object").items()) {
    if (!item.value().is_string()) throw Refusal(concat("each of ", quote(key), " must be a text"));
    all[item.key()] = item.value().get<std::string>();
  }
  return all;
}

Breakpoint breakpointOf(const JsonOutput& json) {
  if (!json.contains("machine")) return {text(json, "graph"), "", text(json, "node")};
  return {optionalText(json, "behavior").value_or(""), text(json, "machine"), text(json, "state")};
}

Kind kindOf(const std::string& op) {
  static const std::map<std::string, Kind> kKinds = {{"start", Kind::Start},       {"stop", Kind::Stop},
                                                     {"play", Kind::Play},         {"pause", Kind::Pause},
                                                     {"stepTick", Kind::StepTick}, {"stepNode", Kind::StepNode},
                                                     {"key", Kind::Key},           {"send", Kind::Send},
                                                     {"set", Kind::Set},           {"setState", Kind::SetState},
                                                     {"finish", Kind::Finish},     {"breakpoints", Kind::Breakpoints},
                                                     {"scrub", Kind::Scrub},       {"saveScenario", Kind::SaveScenario},
                                                     {"reload", Kind::Reload}};
  const auto found = kKinds.find(op);
  if (found == kKinds.end()) throw Refusal(concat("there is no command ", quote(op)));
  return found->second;
}

Command commandOf(const JsonOutput& json) {
  Command command;
  command.kind = kindOf(text(json, "op"));
  switch (command.kind) {
    case Kind::Start:
      command.name = text(json, "path");
      command.flag = flag(json, "paused");
      command.texts = texts(json, "others");
      command.texts[command.name] = text(json, "text");
      break;
    case Kind::Key:
      command.name = text(json, "key");
      command.flag = flag(json, "down");
      break;
    case Kind::Send:
      command.name = text(json, "event");
      command.instance = optionalText(json, "to");
      command.texts = texts(json, "with");
      break;
    case Kind::Set:
    case Kind::SetState:
      command.name = text(json, command.kind == Kind::Set ? "variable" : "machine");
      command.value = text(json, command.kind == Kind::Set ? "value" : "state");
      command.instance = optionalText(json, "instance");
      break;
    case Kind::Breakpoints:
      for (const JsonOutput& one : need(json, "breakpoints", &JsonOutput::is_array, "a list"))
        command.breakpoints.push_back(breakpointOf(one));
      break;
    case Kind::Finish: command.name = text(json, "token"); break;
    case Kind::Scrub: command.tick = whole(json, "tick"); break;
    case Kind::Reload: command.texts = texts(json, "drafts"); break;
    case Kind::SaveScenario: command.name = text(json, "path"); break;
    default: break;
  }
  return command;
}

}  // namespace

Run::Run(PlayOptions options) : session_(playedSession(std::move(options))) {}
Run::Run(AttachOptions options) : session_(attachedSession(std::move(options))) {}
Run::~Run() = default;

JsonOutput Run::handle(const JsonOutput& request) {
  const auto read = std::make_shared<Request>();
  if (!request.is_object()) throw Refusal("a request must be an object");
  if (const JsonOutput& command = member(request, "command"); !command.is_null()) read->command = commandOf(command);
  if (request.contains("since")) read->since = static_cast<uint64_t>(std::max<int64_t>(whole(request, "since"), 0));
  read->watch = optionalText(request, "watch");
  return JsonOutput::parse(session_->mailbox().ask(read));
}

void Run::update() { session_->update(); }
void Run::close() { session_->mailbox().close(); }

}  // namespace etho::tools
