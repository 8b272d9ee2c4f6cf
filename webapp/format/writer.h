#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "scheduler/model/time.h"

namespace bobbin::webapp {

enum class Format : uint8_t { kJson, kXml };

/// The outermost element of a document. XML always names it; Hadoop's JSON does for some documents only.
struct Root {
  std::string_view name;
  bool named_in_json = true;
};

/// Writes a document straight to text. One description serves both formats, the way Hadoop's serialiser maps them: a
/// list is a repeated element in XML and an array in JSON, and an empty list leaves no trace in either.
///
/// Names are trusted literals. Text may be any bytes: what is not UTF-8, or has no place in XML, becomes U+FFFD.
class Writer {
 public:
  /// A stretch of what was written already.
  struct Span {
    std::size_t begin = 0;
    std::size_t size = 0;
  };

  /// Opens the root. `expected_bytes`, a guess at the size as JSON, saves a big document from being moved as it grows.
  static std::unique_ptr<Writer> create(Format format, Root root, std::size_t expected_bytes = 0);
  virtual ~Writer() = default;
  /// Closes the root and gives the text.
  virtual std::string finish() = 0;

  virtual void field(std::string_view name, std::string_view text) = 0;
  void field(std::string_view name, const char* text) { field(name, std::string_view(text)); }
  void field(std::string_view name, bool flag) { literal(name, flag ? "true" : "false"); }
  /// Always with a fraction, because typed clients tell 1 from 1.0. What is not finite is written as 0.0.
  void field(std::string_view name, float number);
  void field(std::string_view name, double number);
  void field(std::string_view name, std::integral auto number) { integer(name, static_cast<int64_t>(number)); }
  /// In milliseconds since 1970.
  void field(std::string_view name, Time time) { integer(name, time.time_since_epoch().count()); }

  /// Names the subclass of the element just opened, before any of its fields.
  virtual void subtype(std::string_view type) = 0;

  template <typename Fields>
  void object(std::string_view name, const Fields& fields) {
    open(name);
    fields();
    close(name);
  }
  void empty_object(std::string_view name) {
    open(name);
    close(name);
  }

  /// One object for each of `items`, whose fields `fields_of(item)` writes.
  template <typename Items, typename FieldsOf>
  void list(std::string_view name, const Items& items, const FieldsOf& fields_of) {
    if (!std::empty(items)) array(name, items, fields_of);
  }
  /// The same, but an empty one shows in JSON.
  template <typename Items, typename FieldsOf>
  void array(std::string_view name, const Items& items, const FieldsOf& fields_of) {
    open_list(name);
    for (const auto& item : items) {
      open_item(name);
      fields_of(item);
      close(name);
    }
    close_list();
  }
  /// A list inside an object that holds nothing else.
  template <typename Items, typename FieldsOf>
  void wrapped_list(std::string_view wrapper, std::string_view name, const Items& items, const FieldsOf& fields_of) {
    open(wrapper);
    list(name, items, fields_of);
    close(wrapper);
  }
  template <typename Texts>
  void text_list(std::string_view name, const Texts& texts) {
    if (std::empty(texts)) return;
    open_list(name);
    for (const auto& text : texts) text_item(name, text);
    close_list();
  }

  void number_list(std::string_view name, std::span<const int64_t> numbers);

  /// Like `object`, and notes in `span` where the fields went; or copies them from there, if `span` is set already.
  template <typename Fields>
  void repeated_object(std::string_view name, Span& span, const Fields& fields) {
    open(name);
    if (span.size != 0) {
      text_.append(text_, span.begin, span.size);
    } else {
      span.begin = text_.size();
      fields();
      // Closing writes over JSON's last comma.
      span.size = text_.size() - span.begin - (text_.ends_with(',') ? 1 : 0);
    }
    close(name);
  }

 protected:
  virtual void open(std::string_view name) = 0;
  virtual void open_item(std::string_view name) = 0;
  virtual void close(std::string_view name) = 0;
  virtual void open_list(std::string_view name) = 0;
  virtual void close_list() = 0;
  virtual void text_item(std::string_view name, std::string_view text) = 0;
  /// A number or a boolean, already spelled.
  virtual void literal(std::string_view name, std::string_view value) = 0;
  virtual void literal_item(std::string_view name, std::string_view value) = 0;

  template <typename... Pieces>
  void put(const Pieces&... pieces) {
    ((text_ += pieces), ...);
  }

  std::string text_;

 private:
  void integer(std::string_view name, int64_t number);
};

}  // namespace bobbin::webapp
