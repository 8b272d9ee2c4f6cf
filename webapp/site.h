#pragma once

#include <utility>

#include "rm/service/mutation/scheduler_conf.h"
#include "rm/service/service.h"
#include "webapp/http/renderer.h"
#include "webapp/http/sessions.h"
#include "webapp/monitoring/auditor.h"
#include "webapp/snapshot/history.h"
#include "webapp/web_app.h"

namespace bobbin::webapp {

/// What all requests share.
struct Site {
  Site(service::Service& service, Surroundings surroundings)
      : service(service),
        surroundings(std::move(surroundings)),
        renderer(this->surroundings.offload),
        scheduler_conf(service) {}

  const conf::ServerSpec& settings() const { return service.configuration().server; }

  service::Service& service;
  Surroundings surroundings;
  Renderer renderer;
  Sessions sessions;
  service::SchedulerConf scheduler_conf;
  History history;
  Auditor auditor;
  /// Each request that /proxy is relaying holds a copy, so that they can be counted.
  std::shared_ptr<const bool> relay_ticket = std::make_shared<const bool>();
};

}  // namespace bobbin::webapp
