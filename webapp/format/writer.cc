#include "webapp/format/writer.h"

#include <charconv>

#include "webapp/format/escape.h"
#include "webapp/format/numbers.h"

namespace bobbin::webapp {
namespace {

/// Ends every value with a comma, and takes the last one back on closing.
class JsonWriter final : public Writer {
 public:
  explicit JsonWriter(Root root) : root_(root) {
    put('{');
    if (root_.named_in_json) open(root_.name);
  }
  std::string finish() override {
    if (root_.named_in_json) close(root_.name);
    end_with('}');
    text_.pop_back();
    return std::move(text_);
  }
  void field(std::string_view name, std::string_view text) override {
    put('"', name, "\":");
    text_item(name, text);
  }
  void subtype(std::string_view type) override { field("type", type); }

 private:
  void open(std::string_view name) override { put('"', name, "\":{"); }
  void open_item(std::string_view /*name*/) override { put('{'); }
  void close(std::string_view /*name*/) override { end_with('}'); }
  void open_list(std::string_view name) override { put('"', name, "\":["); }
  void close_list() override { end_with(']'); }
  void text_item(std::string_view /*name*/, std::string_view text) override {
    put('"');
    append_json_text(text_, text);
    put('"', ',');
  }
  void literal(std::string_view name, std::string_view value) override { put('"', name, '"', ':', value, ','); }
  void literal_item(std::string_view /*name*/, std::string_view value) override { put(value, ','); }

  void end_with(char bracket) {
    if (text_.back() == ',') text_.pop_back();
    put(bracket, ',');
  }

  Root root_;
};

class XmlWriter final : public Writer {
 public:
  explicit XmlWriter(Root root) : root_(root) {
    put(R"(<?xml version="1.0" encoding="UTF-8"?>)");
    open(root_.name);
  }
  std::string finish() override {
    close(root_.name);
    return std::move(text_);
  }
  void field(std::string_view name, std::string_view text) override {
    open(name);
    append_xml_text(text_, text);
    close(name);
  }
  void subtype(std::string_view type) override {
    text_.pop_back();
    put(R"( xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:type=")", type, "\">");
  }

 private:
  void open(std::string_view name) override { put('<', name, '>'); }
  void open_item(std::string_view name) override { open(name); }
  void close(std::string_view name) override { put('<', '/', name, '>'); }
  void open_list(std::string_view /*name*/) override {}
  void close_list() override {}
  void text_item(std::string_view name, std::string_view text) override { field(name, text); }
  void literal(std::string_view name, std::string_view value) override {
    put('<', name, '>', value, '<', '/', name, '>');
  }
  void literal_item(std::string_view name, std::string_view value) override { literal(name, value); }

  Root root_;
};

}  // namespace

std::unique_ptr<Writer> Writer::create(Format format, Root root, std::size_t expected_bytes) {
  std::unique_ptr<Writer> writer;
  if (format == Format::kJson) {
    writer = std::make_unique<JsonWriter>(root);
  } else {
    writer = std::make_unique<XmlWriter>(root);
    expected_bytes *= 2;
  }
  writer->text_.reserve(expected_bytes);
  return writer;
}

void Writer::field(std::string_view name, float number) {
  Digits digits;
  literal(name, spell_decimal(digits, number));
}

void Writer::field(std::string_view name, double number) {
  Digits digits;
  literal(name, spell_decimal(digits, number));
}

void Writer::integer(std::string_view name, int64_t number) {
  Digits digits;
  literal(name, spell_whole_number(digits, number));
}

void Writer::number_list(std::string_view name, std::span<const int64_t> numbers) {
  if (numbers.empty()) return;
  Digits digits;
  open_list(name);
  for (const int64_t number : numbers) literal_item(name, spell_whole_number(digits, number));
  close_list();
}

}  // namespace bobbin::webapp
