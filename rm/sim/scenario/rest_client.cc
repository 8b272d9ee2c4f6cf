#include "rm/sim/scenario/rest_client.h"

#include <boost/algorithm/string/replace.hpp>

#include "rm/sim/scenario/json.h"

namespace bobbin::sim {

Lines RestClient::call(const Step& step) const {
  RestReply reply = send(step.verb(), step.word(0), step.word_count() > 1 ? step.word(1) : "");
  Lines lines{std::to_string(reply.status)};
  if (step.verb() != "GET" || !reply.is_json) return lines;

  for (const auto& [name, text] : names()) boost::replace_all(reply.body, text, name);
  // Recorded ids have 0 for the cluster's timestamp.
  const std::string started = std::to_string(cluster_.server().service().started().time_since_epoch().count());
  boost::replace_all(reply.body, "_" + started + "_", "_0_");
  boost::replace_all(reply.body, ":" + started + ",", ":0,");
  lines.push_back(mask_json(reply.body));
  return lines;
}

Lines RestClient::queues(const Step& step) const {
  std::vector<std::string> fields = step.arguments();
  if (fields.empty()) {
    fields = {"state", "absoluteCapacity", "absoluteMaxCapacity", "effectiveMinResource", "effectiveMaxResource",
              "used",  "pending",          "numApplications"};
  }
  return queue_table(send("GET", "/ws/v1/cluster/scheduler", "").body, step.option("partition").value_or(""), fields);
}

RestReply RestClient::send(const std::string& method, std::string target, std::string body) const {
  if (!handler_) throw Fault("this player has no REST API");
  for (const auto& [name, text] : names()) {
    boost::replace_all(target, name, text);
    boost::replace_all(body, name, text);
  }
  const char* content_type = body.starts_with('<') ? "application/xml" : "application/json";
  return handler_({method,
                   std::move(target),
                   {{"Host", std::string(kWebAddress)}, {"Accept", "application/json"}, {"Content-Type", content_type}},
                   std::move(body)});
}

std::vector<std::pair<std::string, std::string>> RestClient::names() const {
  std::vector<std::pair<std::string, std::string>> names{{"{web}", std::string(kWebAddress)}};
  const auto add = [&](const auto& member) { names.emplace_back("{" + member.name() + "}", to_string(member.id())); };
  for (const Node& node : cluster_.nodes()) add(node);
  for (const Application& application : cluster_.applications()) add(application);
  return names;
}

}  // namespace bobbin::sim
