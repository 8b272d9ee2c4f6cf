#pragma once

#include <string>
#include <vector>

namespace bobbin::cli {

/// Lines up cells in columns. Whatever could steer a terminal is shown as "?".
class TextTable {
 public:
  struct Column {
    std::string title;
    bool right_aligned = false;
  };

  explicit TextTable(std::vector<Column> columns);

  /// One cell for each column.
  void add(std::vector<std::string> cells);
  std::string text() const;

 private:
  std::vector<Column> columns_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace bobbin::cli
