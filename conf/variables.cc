#include <pwd.h>
#include <unistd.h>

#include <array>
#include <filesystem>

#include "conf/load.h"

namespace bobbin::conf {
namespace {

void add_account(Variables& variables) {
  passwd account{};
  passwd* found = nullptr;
  std::array<char, 16384> buffer{};
  getpwuid_r(geteuid(), &account, buffer.data(), buffer.size(), &found);
  // "?" is what Java says for an account without a name.
  variables["user.name"] = found != nullptr ? account.pw_name : "?";
  variables["user.home"] = found != nullptr ? account.pw_dir : "?";
}

/// Hadoop's start scripts pass these environment variables on as system properties.
constexpr std::pair<const char*, const char*> kScriptProperties[] = {
    {"hadoop.home.dir", "env.HADOOP_HOME"},    {"hadoop.log.dir", "env.HADOOP_LOG_DIR"}, {"java.home", "env.JAVA_HOME"},
    {"yarn.home.dir", "env.HADOOP_YARN_HOME"}, {"yarn.log.dir", "env.HADOOP_LOG_DIR"},
};

}  // namespace

Variables process_variables() {
  std::error_code fault;
  Variables variables{{"file.separator", "/"},
                      {"java.io.tmpdir", "/tmp"},
                      {"line.separator", "\n"},
                      {"path.separator", ":"},
                      {"user.dir", std::filesystem::current_path(fault).string()}};
  add_account(variables);
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text(*entry);
    const std::size_t equals = text.find('=');
    variables.try_emplace(std::string("env.").append(text.substr(0, equals)), text.substr(equals + 1));
  }
  for (const auto& [property, source] : kScriptProperties) {
    if (variables.contains(source)) variables.try_emplace(property, std::string(variables.at(source)));
  }
  return variables;
}

}  // namespace bobbin::conf
