#include "conf/files/files.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <system_error>
#include <utility>

#include "conf/files/encoding.h"
#include "scheduler/model/text.h"

namespace bobbin::conf {
namespace {

FileError unreadable(const std::string& path, std::error_code fault) {
  return {fault == std::errc::no_such_file_or_directory, "cannot read " + quote(path) + ": " + fault.message()};
}

FileError unreadable(const std::string& path, const std::string& cause) {
  return {false, "cannot read " + quote(path) + ": " + cause};
}

FileError oversized(const std::string& path) {
  return unreadable(path, "it is larger than " + std::to_string(kMaxFileBytes >> 20) + " MiB");
}

Result<std::string, FileError> read_from_disk(const std::string& path) {
  // This also fails for pipes and devices, where reading might never end.
  std::error_code fault;
  const std::uintmax_t size = std::filesystem::file_size(path, fault);
  if (fault == std::errc::not_supported) return unreadable(path, "it is not a regular file");
  if (fault) return unreadable(path, fault);
  if (size > kMaxFileBytes) return oversized(path);
  std::ifstream stream(path, std::ios::binary);
  if (!stream) return unreadable(path, std::error_code(errno, std::generic_category()));
  std::string bytes(size, '\0');
  if (!stream.read(bytes.data(), static_cast<std::streamsize>(size))) return unreadable(path, "it ended early");
  return bytes;
}

}  // namespace

std::string Files::locate(std::string_view name) const {
  if (name.starts_with("file:")) name.remove_prefix(name.starts_with("file:///") ? 7 : 5);
  if (name.find("://") != std::string_view::npos) return std::string(name);
  return (std::filesystem::path(folder) / name).string();
}

Result<std::string, FileError> Files::read(const std::string& path) const {
  const auto held = std::ranges::find_if(texts, [&](const auto& text) { return locate(text.first) == path; });
  if (held != texts.end()) {
    if (held->second.size() > kMaxFileBytes) return oversized(path);
    return held->second;
  }
  if (path.find("://") != std::string::npos) return unreadable(path, "only local files are read");
  if (folder.empty() && !path.starts_with('/')) {
    return unreadable(path, std::make_error_code(std::errc::no_such_file_or_directory));
  }
  return read_from_disk(path);
}

Result<std::string, FileError> Files::read_referenced(std::string_view name, const std::string& referrer,
                                                      std::string& path) const {
  path = locate(name);
  Result<std::string, FileError> in_folder = read(path);
  if (in_folder || !in_folder.error().missing) return in_folder;
  path = Files{.folder = std::filesystem::path(referrer).parent_path()}.locate(name);
  return read(path);
}

Result<std::string, FileError> Files::read_text(const std::string& path) const {
  const Result<std::string, FileError> bytes = read(path);
  if (!bytes) return bytes.error();
  Result<std::string, Problem> text = decode_text(*bytes, "", path);
  if (!text) return unreadable(path, "its bytes do not fit its byte order mark; save it as UTF-8");
  if (text->find('\0') != std::string::npos) return unreadable(path, "it holds zero bytes; save it as UTF-8");
  return std::move(*text);
}

}  // namespace bobbin::conf
