// Writes a header for each file of a descriptor set. A message `M` becomes `M::In`, with a getter for each field, and
// `M::Out`, with a setter; reader.h and writer.h do the work. A type must be declared before it is used.
//
// protoc's own classes would copy every string and allocate every nested message, and take a minute to compile.

#include <google/protobuf/descriptor.h>
#include <google/protobuf/descriptor.pb.h>

#include <algorithm>
#include <boost/format.hpp>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <string>

namespace {

namespace pb = google::protobuf;

std::string fill(const char* pattern, const auto&... values) {
  boost::format text(pattern);
  text.exceptions(boost::io::all_error_bits ^ boost::io::too_many_args_bit);
  return (text % ... % values).str();
}

std::string header_of(const pb::FileDescriptor& file) {
  return std::filesystem::path(file.name()).replace_extension(".pb.h");
}

/// The C++ type that `Reader::get` and `Writer::put` choose an encoding by.
std::string type_of(const pb::FieldDescriptor& field) {
  switch (field.type()) {
    case pb::FieldDescriptor::TYPE_MESSAGE:
      return field.message_type()->name() + "::In";
    case pb::FieldDescriptor::TYPE_ENUM:
      return field.enum_type()->name();
    case pb::FieldDescriptor::TYPE_STRING:
    case pb::FieldDescriptor::TYPE_BYTES:
      return "std::string_view";
    case pb::FieldDescriptor::TYPE_SINT32:
      return "Zigzag";
    case pb::FieldDescriptor::TYPE_BOOL:
    case pb::FieldDescriptor::TYPE_FLOAT:
      return field.type_name();
    default:
      // Of the other types, only [u]int32 and [u]int64 give a name that compiles.
      return std::string(field.type_name()) + "_t";
  }
}

/// The value of an absent field, as a further argument.
std::string default_of(const pb::FieldDescriptor& field) {
  if (field.enum_type() != nullptr) return fill(", %1%::%2%", type_of(field), field.default_value_enum()->name());
  if (!field.has_default_value()) return "";
  pb::FieldDescriptorProto text;
  field.CopyTo(&text);
  return fill(field.type() == pb::FieldDescriptor::TYPE_STRING ? ", \"%1%\"" : ", %1%", text.default_value());
}

std::string getters(const pb::FieldDescriptor& field) {
  const char* pattern = field.is_repeated() ? "    auto %1%() const { return each<%2%>(%3%); }\n"
                                            : "    %2% %1%() const { return get<%2%>(%3%%4%); }\n"
                                              "    bool has_%1%() const { return has<%2%>(%3%); }\n";
  return fill(pattern, field.name(), type_of(field), field.number(), default_of(field));
}

std::string setter(const pb::FieldDescriptor& field) {
  if (field.message_type() != nullptr) {
    return fill("    %2%::Out %1%() const { return nest<%2%::Out>(%3%); }\n", field.name(),
                field.message_type()->name(), field.number());
  }
  return fill("    void %1%(%2% value) const { put(%3%, value); }\n", field.name(), type_of(field), field.number());
}

void write_enum(std::ostream& out, const pb::EnumDescriptor& type) {
  std::string values;
  std::string test = "false";
  for (int index = 0; index < type.value_count(); ++index) {
    values += fill("  %1% = %2%,\n", type.value(index)->name(), type.value(index)->number());
    test += fill(" || value == %1%::%2%", type.name(), type.value(index)->name());
  }
  out << fill("enum class %1% : int32_t {\n%2%};\nconstexpr bool is_known(%1% value) { return %3%; }\n\n", type.name(),
              values, test);
}

void write_message(std::ostream& out, const pb::Descriptor& type) {
  int last_number = 0;
  std::string reading;
  std::string writing;
  for (int index = 0; index < type.field_count(); ++index) {
    last_number = std::max(last_number, type.field(index)->number());
    reading += getters(*type.field(index));
    writing += setter(*type.field(index));
  }
  out << fill(
      "struct %1% {\n"
      "  struct In : Reader<%2%> {\n    using Reader::Reader;\n%3%  };\n"
      "  struct Out : Writer {\n    using Writer::Writer;\n%4%  };\n"
      "};\n\n",
      type.name(), last_number, reading, writing);
}

void write_file(std::ostream& out, const pb::FileDescriptor& file) {
  out << "// Generated from " << file.name() << ".\n#pragma once\n\n"
      << "#include \"rm/proto/reader.h\"\n#include \"rm/proto/writer.h\"\n";
  for (int index = 0; index < file.dependency_count(); ++index) {
    out << "#include \"rm/proto/schema/" << header_of(*file.dependency(index)) << "\"\n";
  }
  out << "\nnamespace bobbin::proto {\n\n";
  for (int index = 0; index < file.enum_type_count(); ++index) write_enum(out, *file.enum_type(index));
  for (int index = 0; index < file.message_type_count(); ++index) write_message(out, *file.message_type(index));
  out << "}  // namespace bobbin::proto\n";
}

}  // namespace

int main(int argc, char** argv) {
  pb::FileDescriptorSet files;
  std::ifstream in(argc == 3 ? argv[1] : "", std::ios::binary);
  if (!in || !files.ParseFromIstream(&in)) {
    std::cerr << "Usage: proto_generator DESCRIPTOR_SET FOLDER\n";
    return 2;
  }
  pb::DescriptorPool pool;
  for (const pb::FileDescriptorProto& source : files.file()) {
    const pb::FileDescriptor* file = pool.BuildFile(source);
    if (file == nullptr) return 1;
    std::ofstream out(std::filesystem::path(argv[2]) / header_of(*file));
    write_file(out, *file);
    if (!out.flush()) return 1;
  }
}
